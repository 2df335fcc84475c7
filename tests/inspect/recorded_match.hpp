#pragma once

#include <backstep/payload.hpp>

#include <functional>

#include "arena/offline_match.hpp"
#include "netcode/recording/recorder.hpp"

namespace backstep::inspect {

struct Script {
    MatchSetup setup{"arena"};
    int bots = 2;
    Tick ticks = 700;
    std::uint32_t revision = arena::kSimulationRevision;
    /// Optional. Each is called for every tick: before its step, and between its step and its hash.
    std::function<void(Tick, TickInputs&)> change_inputs;
    std::function<void(Tick, GameState&)> change_state;
};

/// A match between bots, as a server would record it. Element T of `states` belongs to tick T.
struct RecordedMatch {
    explicit RecordedMatch(const Script& script) {
        arena::ArenaGame game;
        arena::Bots bots(script.bots, 1);
        arena::ArenaState state = arena::ArenaState::of(*arena::load_match(script.setup));
        states.push_back(state);
        RecordingInfo info{game.identity(), script.setup.tick_rate, "test", "yard", "some build"};
        info.game.revision = script.revision;
        netcode::Recorder recorder(info, arena::make_viewer(), 0, state);
        recorder.add_event({1, RecordedEvent::Kind::entered, 1, "ann"});
        std::vector<Effect> effects;
        for (Tick tick = 1; tick <= script.ticks; ++tick) {
            TickInputs inputs = bots.next_inputs(state);
            if (script.change_inputs) script.change_inputs(tick, inputs);
            effects.clear();
            if (!inputs.paused) game.step(state, inputs, effects);
            if (script.change_state) script.change_state(tick, state);
            recorder.add_tick(inputs, state, state.hash());
            states.push_back(state);
        }
        recorder.add_event({script.ticks - 1, RecordedEvent::Kind::left, 1, "ann"});
        recorder.finish(state);
        drafts = recorder.drafts();
        file = netcode::ChunkSealer().seal(drafts);
    }

    [[nodiscard]] const arena::ArenaState& at(Tick tick) const {
        return states.at(static_cast<std::size_t>(tick));
    }
    [[nodiscard]] std::string text() const {
        return {reinterpret_cast<const char*>(file.data()), file.size()};
    }

    std::vector<arena::ArenaState> states;
    netcode::Bytes drafts;
    netcode::Bytes file;
};

/// For Script::change_inputs: a player in the last slot joins, changes team, waits out a pause and leaves.
inline void add_a_visit(Tick tick, TickInputs& inputs) {
    constexpr PlayerSlot kLast = kMaxPlayers - 1;
    if (tick >= 10 && tick < 50) inputs.set(kLast, {});
    if (tick == 10) inputs.events = {{PlayerEvent::Kind::joined, kLast, "zoe", "ab12", pack(Picks{{1}})}};
    if (tick == 20)
        inputs.commands = {{kLast, 1, pack(Picks{{2}})}, {kNoSlot, 0, {"rain", netcode::Bytes(4096)}}};
    inputs.paused = tick >= 30 && tick < 40;
    if (tick == 50) inputs.events = {{PlayerEvent::Kind::left, kLast}};
}

}  // namespace backstep::inspect
