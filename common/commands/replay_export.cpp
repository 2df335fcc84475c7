#include <fmt/core.h>

#include "commands/commands.hpp"
#include "commands/trace.hpp"
#include "netcode/recording/pose_cursor.hpp"
#include "netcode/recording/resimulation.hpp"
#include "runtime/log.hpp"
#include "runtime/recording_file.hpp"
#include "runtime/stop_signal.hpp"

namespace backstep::commands {
namespace {

using netcode::ChunkKind;
using netcode::Recording;

/// Calls `write_from(tick)`, which leaves `tick` at the first one that it has not written; and after damage
/// calls it again from the next keyframe. False if there was damage.
bool around_damage(const Recording& recording, ChunkKind keyframes,
                   const std::function<void(Tick&)>& write_from) {
    bool whole = recording.damages().empty();
    for (const std::string& damage : recording.damages()) runtime::log_warning("damage in " + damage);
    for (Tick tick = recording.first_tick();;) {
        const Tick start = tick;
        try {
            write_from(tick);
            return whole;
        } catch (const netcode::DamageError& error) {
            whole = false;
            const Recording::Chunk* next = recording.chunk_after(keyframes, std::max(tick - 1, start));
            runtime::log_warning(fmt::format("ticks {} to {} are left out, for damage in {}", tick,
                                             next != nullptr ? next->header.tick - 1 : recording.last_tick(),
                                             error.what()));
            if (next == nullptr) return false;
            tick = next->header.tick;
        }
    }
}

bool export_states(const Recording& recording, const GameDefinition& game, Game& rules, Tick every) {
    netcode::Resimulation resimulation(recording, rules);
    // From a state, since the pose function relies on the stage, and the file may hold any.
    std::optional<Tracer> tracer;
    try {
        return around_damage(recording, ChunkKind::state, [&](Tick& tick) {
            for (; tick <= recording.last_tick() && !runtime::stop_requested(); ++tick) {
                const GameState& state = resimulation.seek(tick);
                if (!tracer) tracer.emplace(game.make_stage(state), game.fill_poses);
                if (tick % every == 0) fmt::print("{}", tracer->rows(tick, state));
            }
        });
    } catch (const netcode::DivergenceError& error) {
        throw std::runtime_error(std::string(error.what()) + "; --poses exports what the server had");
    }
}

bool export_poses(const Recording& recording, Tick every) {
    netcode::PoseCursor poses(recording);
    return around_damage(recording, ChunkKind::poses, [&](Tick& tick) {
        poses.seek(tick);
        do {
            if (poses.tick() % every == 0)
                fmt::print("{}", trace_rows(poses.tick(), recording.stage(), poses.frame()));
            tick = poses.tick() + 1;
        } while (!runtime::stop_requested() && poses.next_sample());
    });
}

}  // namespace

int replay_export(const GameDefinition& game, std::span<char*> arguments) {
    std::string path;
    Tick every = 1;
    bool poses = false;
    GameCommandLine command_line(
        game, "replay export",
        "Prints the dynamic bodies' motion as CSV: exactly on the same "
        "simulation revision, and otherwise from "
        "the pose track.",
        {"replay export match.replay > match.csv", "replay export match.replay --every 60"});
    command_line.text("file", "FILE", path, "A recording");
    command_line.require("file");
    command_line.number("--every", "N", every, 1, 1'000'000'000'000, "Only ticks 0, N, 2N and so on");
    command_line.flag("--poses", poses, "Use the pose track, and simulate nothing");
    if (!command_line.parse(arguments)) return 0;

    const Recording recording = runtime::open_recording(path);
    if (recording.stage().bodies.empty())
        throw UsageError(path + " has no bodies to export, since its game describes none to recordings");
    const std::unique_ptr<Game> rules = game.make_game({});
    const std::string objection = recording.objection_to(rules->identity());
    fmt::print("{}", kTraceHeader);
    if (!poses && objection.empty() && game.make_stage != nullptr)
        return export_states(recording, game, *rules, every) ? 0 : 1;

    if (!objection.empty()) runtime::log_warning("the recording cannot be simulated again: " + objection);
    runtime::log_warning(
        "exporting the pose track: about ten ticks a second, positions to 1 mm, velocities as means since "
        "the "
        "sample before");
    return export_poses(recording, every) ? 0 : 1;
}

}  // namespace backstep::commands
