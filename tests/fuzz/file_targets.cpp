// Recordings and desync reports. A checksum would stop a fuzzer at the door, so each input is tried both as a
// file and as the contents of one.
#include <backstep/error.hpp>

#include <backstep/payload.hpp>

#include "arena/offline_match.hpp"
#include "netcode/desync/diagnosis.hpp"
#include "netcode/desync/report_assets.hpp"
#include "netcode/recording/pose_cursor.hpp"
#include "netcode/recording/recorder.hpp"
#include "netcode/recording/verify.hpp"
#include "seed_scenes.hpp"
#include "targets.hpp"

namespace backstep::fuzz {
namespace {

constexpr int kMaxSteps = 40;

template <class Open>
bool opens(const Open& open, ByteView file) {
    seed_scenes();
    try {
        open(file);
        return true;
    } catch (const DecodeError&) {
        return false;
    }
}

bool run_recording(ByteView input) {
    const auto open = [](ByteView file) {
        const netcode::Recording recording(netcode::memory_source(file));
        arena::ArenaGame game;
        netcode::verify(recording, game, [steps = 0]() mutable { return ++steps > kMaxSteps; });
        netcode::PoseCursor(recording).seek(
            std::min(recording.last_tick(), recording.first_tick() + kMaxSteps));
    };
    opens(open, input);
    return opens(open, netcode::ChunkSealer().seal(input));
}

bool run_report(ByteView input) {
    const auto open = [](ByteView file) {
        arena::ArenaGame game;
        netcode::diagnose(netcode::decode_desync_report(file), game, {.max_runs = 4});
    };
    opens(open, input);
    return opens(open, netcode::seal_report(input));
}

Bytes recording_of(arena::ArenaState state) {
    arena::ArenaGame game;
    arena::Bots bots(2, 1);
    netcode::Recorder recorder({game.identity()}, arena::make_viewer(), 0, state);
    std::vector<Effect> effects;
    for (int tick = 0; tick < 7; ++tick) {
        TickInputs inputs = bots.next_inputs(state);
        if (tick == 2) inputs.commands.push_back({0, 1, pack(Picks{{2}})});
        game.step(state, inputs, effects);
        recorder.add_tick(inputs, state, state.hash());
    }
    recorder.add_event({});
    recorder.finish(state);
    return recorder.drafts();
}

std::vector<Bytes> recording_seeds() {
    return {recording_of(seed_state(0)), recording_of(seed_state(3))};
}

std::vector<Bytes> report_seeds() {
    arena::ArenaState state = seed_state(1);
    arena::ArenaGame game;
    netcode::DesyncReport report{
        .game = game.identity(), .agreed_hash = state.hash(), .client_reruns = {1, 2}};
    state.save(report.agreed_state);
    report.inputs.set(0, {});
    report.inputs.events.push_back({.name = "x", .data = pack(Picks{{1}})});
    std::vector<Effect> effects;
    game.step(state, report.inputs, effects);
    state.save(report.server_state);
    const arena::ArenaState servers = state;
    state.inject_desync();
    state.save(report.client_state);
    report.assets = netcode::report_assets({&state});
    report.desync = {.tick = 1, .compared_tick = 1};
    state.diff(servers, netcode::kMaxDifferences, report.desync.differences);
    return {netcode::report_body(report)};
}

}  // namespace

const Target kRecordings{"recordings", run_recording, recording_seeds};
const Target kReports{"reports", run_report, report_seeds};

}  // namespace backstep::fuzz
