#include <fmt/chrono.h>

#include <ctime>

#include "commands/commands.hpp"
#include "netcode/desync/tick_news.hpp"
#include "netcode/recording/compare.hpp"
#include "netcode/recording/resimulation.hpp"
#include "netcode/recording/verify.hpp"
#include "runtime/output/desync_text.hpp"
#include "runtime/output/recording_file.hpp"
#include "runtime/platform/stop_signal.hpp"
#include "runtime/program/build_identity.hpp"

namespace backstep::commands {
namespace {

using netcode::Comparison;
using netcode::Recording;

/// Empty if it printed the help or the version.
std::optional<std::string> parse_path(const GameDefinition& game, std::span<char*> arguments,
                                      const std::string& description) {
    const std::string command = std::string("replay ") + arguments[0];
    GameCommandLine command_line(game, command, description, {command + " match.replay"});
    std::string path;
    command_line.text("file", "FILE", path, "A recording");
    command_line.require("file");
    if (!command_line.parse(arguments)) return std::nullopt;
    return path;
}

std::string date_text(std::time_t time) {
    try {
        return fmt::format("{:%Y-%m-%d %H:%M:%S} UTC", fmt::gmtime(time));
    } catch (const fmt::format_error&) {
        return "an unknown time";
    }
}

void print_event(const RecordedEvent& event) {
    if (event.kind == RecordedEvent::Kind::ended)
        return fmt::print("  tick {}: the match ended: {}\n", event.tick, event.name);
    fmt::print("  tick {}: {} ({}) {}\n", event.tick, event.name,
               event.slot == kNoSlot ? "spectator" : fmt::format("player {}", event.slot),
               runtime::deed_of(event));
}

int replay_info(const GameDefinition& game, std::span<char*> arguments) {
    const std::optional<std::string> path =
        parse_path(game, arguments, "Says what a recording holds, without reading its ticks.");
    if (!path) return 0;
    const Recording recording = runtime::open_recording(*path);
    const RecordingInfo& info = recording.info();
    fmt::print("Game:      {}, simulation revision {}\n", info.game.name, info.game.revision);
    if (!info.scene.empty()) fmt::print("Scene:     {}\n", info.scene);
    fmt::print("Server:    {}\nBuild:     {}\n", info.server_name, info.build);
    fmt::print("Started:   {}\n", date_text(info.start_time_s));
    fmt::print(
        "Ticks:     {} to {}, {:.1f} s at {} a second\n", recording.first_tick(), recording.last_tick(),
        static_cast<double>(recording.last_tick() - recording.first_tick()) / info.tick_rate, info.tick_rate);
    fmt::print("Keyframes: {}\n", recording.chunks(netcode::ChunkKind::state).size());
    fmt::print("File:      format {}, {} bytes, {}\n", recording.format_version(), recording.size_bytes(),
               recording.complete() ? "complete" : "cut off");
    if (!recording.events().empty()) fmt::print("Events:\n");
    for (const RecordedEvent& event : recording.events()) print_event(event);
    if (const auto& failure = recording.failure())
        fmt::print("It ends with a failure in tick {}: {}.\n", recording.last_tick() + 1, failure->problem);
    for (const std::string& damage : recording.damages()) fmt::print("Damage in {}.\n", damage);
    if (const std::string objection = recording.objection_to(game.make_game({})->identity());
        !objection.empty())
        fmt::print("It {}cannot be simulated again: {}.\n",
                   !recording.has_pose_track() ? "" : "plays and exports from its pose track, and ",
                   objection);
    return 0;
}

int replay_commands(const GameDefinition& game, std::span<char*> arguments) {
    const std::optional<std::string> path =
        parse_path(game, arguments, "Lists each command, join, leave and pause, with its tick.");
    if (!path) return 0;
    const Recording recording = runtime::open_recording(*path);
    netcode::TickCursor ticks(recording);
    netcode::Roster names;
    bool paused = false;
    for (Tick tick = recording.first_tick(); tick <= recording.last_tick(); ++tick) {
        if (runtime::stop_requested())
            throw std::runtime_error("interrupted before the end of the recording");
        const TickInputs& inputs = ticks.at(tick).inputs;
        if (std::exchange(paused, inputs.paused) != inputs.paused)
            fmt::print("tick {}: the match {}\n", tick, paused ? "stands still" : "goes on");
        for (const PlayerEvent& event : inputs.events) {
            if (!event.name.empty()) names[event.slot] = event.name;
        }
        for (const std::string& line : netcode::describe_news(inputs, names, game.describe))
            fmt::print("tick {}: {}\n", tick, line);
    }
    return 0;
}

int print(const Recording& recording, const netcode::Verification& result, const std::string& our_build) {
    for (const std::string& damage : result.damages) fmt::print("Damage in {}.\n", damage);
    if (result.interrupted) throw std::runtime_error("interrupted before the end of the recording");
    if (!recording.complete()) fmt::print("The recording is cut off after tick {}.\n", recording.last_tick());
    if (!result.declined.empty()) {
        fmt::print("{}The recording cannot be simulated again: {}.\n",
                   result.damages.empty() ? "Every checksum is right. " : "", result.declined);
        return result.damages.empty() ? 2 : 1;
    }
    if (result.matching_ticks == 0 && result.damages.empty() && result.divergence.empty())
        throw UsageError(
            "nothing can be verified, because the recording ends before its first keyframe does");
    if (!result.divergence.empty()) {
        fmt::print("The simulation differs: {}.\n  Recorded by: {}\n  This build:  {}\n", result.divergence,
                   recording.info().build, our_build);
    }
    fmt::print("{} of {} hashes match, from tick {} to {}.\n", result.matching_ticks,
               recording.last_tick() - recording.first_tick() + 1, recording.first_tick(),
               recording.last_tick());
    if (const auto& failure = recording.failure()) {
        fmt::print("Tick {} failed when it was recorded: {}.\n", recording.last_tick() + 1, failure->problem);
        if (result.failure == "") {
            fmt::print(
                "It does not fail here. Either that is fixed, or it depends on something outside the "
                "state.\n");
        } else if (result.failure) {
            fmt::print("It fails here too: {}.\n  In gdb, `catch throw` stops where a step throws.\n",
                       *result.failure);
        }
    }
    return result.damages.empty() && result.divergence.empty() && result.failure.value_or("").empty() ? 0 : 1;
}

int replay_verify(const GameDefinition& game, std::span<char*> arguments) {
    const std::optional<std::string> path = parse_path(
        game, arguments, "Checks every checksum, simulates the match again, and compares every hash.");
    if (!path) return 0;
    const std::unique_ptr<Game> rules = game.make_game({.reuse_results = false});
    try {
        const Recording recording(runtime::file_source(*path));
        return print(recording, netcode::verify(recording, *rules, runtime::stop_requested),
                     runtime::build_identity(game));
    } catch (const netcode::DamageError& error) {
        fmt::print("Damage in {}.\nNothing can be read without the head.\n", error.what());
        return 2;
    } catch (const DecodeError& error) {
        throw UsageError(fmt::format("cannot read {}: {}", *path, error.what()));
    }
}

void print_differences(const Comparison& result) {
    if (result.basis == Comparison::Basis::pose_track) {
        fmt::print("This build cannot simulate both again, so their pose tracks are compared, to 1 mm.\n");
    } else if (result.basis == Comparison::Basis::keyframes) {
        fmt::print("This build does not reproduce both, so their next keyframes are compared.\n");
    }
    if (result.differences.empty()) {
        fmt::print("No difference shows there.\n");
        return;
    }
    fmt::print("At tick {}:\n", result.compared_tick);
    runtime::print_differences(result.differences, {"in A", "in B"});
}

int print(const Comparison& result) {
    const char* what = result.by_hashes ? "hashes" : "poses";
    if (!result.by_hashes)
        fmt::print("They are of different simulations, so their hashes cannot be compared.\n");
    if (result.tick) {
        fmt::print("The {} first differ at tick {}.\n", what, *result.tick);
    } else {
        fmt::print("The {} agree from tick {} to {}, which is all that both have.\n", what, result.first_tick,
                   result.last_tick);
    }
    if (result.inputs) {
        fmt::print(
            "The inputs first differ at tick {}, for {}.\n", result.inputs->tick,
            result.inputs->slot == kNoSlot ? "the server" : fmt::format("player {}", result.inputs->slot));
    } else {
        fmt::print("The inputs are the same up to there.\n");
    }
    if (result.tick) print_differences(result);
    return result.tick || result.inputs ? 1 : 0;
}

int replay_diff(const GameDefinition& game, std::span<char*> arguments) {
    std::array<std::string, 2> paths;
    GameCommandLine command_line(game, "replay diff",
                                 "Names the first tick, object and field in which two recordings differ.",
                                 {"replay diff monday.replay tuesday.replay"});
    command_line.text("first", "A", paths[0], "A recording");
    command_line.text("second", "B", paths[1], "Another one");
    command_line.require("first");
    command_line.require("second");
    if (!command_line.parse(arguments)) return 0;
    const Recording first = runtime::open_recording(paths[0]);
    const Recording second = runtime::open_recording(paths[1]);
    try {
        return print(netcode::compare(first, second, *game.make_game({})));
    } catch (const netcode::DamageError& error) {
        throw UsageError(
            fmt::format("one of them has damage in {} (see {} replay verify)", error.what(), game.program));
    } catch (const DecodeError& error) {
        throw UsageError(fmt::format("cannot compare {} and {}: {}", paths[0], paths[1], error.what()));
    }
}

}  // namespace

int replay_command(const GameDefinition& game, std::span<char*> arguments) {
    const std::string_view job = arguments.size() > 1 ? arguments[1] : "";
    if (job == "info") return replay_info(game, arguments.subspan(1));
    if (job == "commands") return replay_commands(game, arguments.subspan(1));
    if (job == "verify") return replay_verify(game, arguments.subspan(1));
    if (job == "diff") return replay_diff(game, arguments.subspan(1));
    if (job == "export") return replay_export(game, arguments.subspan(1));

    std::string unknown;
    GameCommandLine command_line(
        game, "replay", "Works on the recordings that " + game.program + "-server --record writes.",
        {"replay info match.replay", "replay verify match.replay", "replay diff monday.replay tuesday.replay",
         "replay export match.replay > match.csv"});
    command_line.text("job", "JOB", unknown,
                      "info, commands, verify, diff or export; each has its own --help");
    command_line.has_commands({"info", "commands", "verify", "diff", "export"});
    if (!command_line.parse(arguments.first(std::min<std::size_t>(arguments.size(), 2)))) return 0;
    throw UsageError("replay needs one of info, commands, verify, diff and export (see " + game.program +
                     " replay --help)");
}

}  // namespace backstep::commands
