#pragma once

#include <backstep/game.hpp>

#include "netcode/protocol/input_codec.hpp"
#include "netcode/protocol/tick_ring.hpp"

namespace backstep::netcode {

/// The authoritative match: its newest state, and its recent inputs, hashes and states.
class History {
public:
    /// One tick's inputs, coded once for all clients.
    struct Frame {
        TickInputs inputs;
        Bytes coded;  ///< Against the tick before.
    };

    History(Game& game, const GameState& initial, Tick first_tick, int tick_rate);

    /// A tick is added in two parts, so that its inputs can be sent before its step has run.
    void add_inputs(const TickInputs& inputs);
    /// Throws StepError, after which the newest tick is still whole.
    void step();
    /// Frees what only they hold. `tick` is no later than the newest.
    void release_states_before(Tick tick);

    [[nodiscard]] const Spans& spans() const { return spans_; }
    [[nodiscard]] const InputCodec& codec() const { return codec_; }

    /// The newest tick whose inputs are known.
    [[nodiscard]] Tick input_tick() const { return input_tick_; }
    /// The newest tick that has been stepped.
    [[nodiscard]] Tick tick() const { return tick_; }
    /// Inputs and hashes are kept from here on.
    [[nodiscard]] Tick oldest_tick() const { return std::max(first_tick_, input_tick_ - spans_.inputs + 1); }

    [[nodiscard]] const Frame& frame(Tick tick) const { return frames_.at(tick); }
    [[nodiscard]] std::uint64_t hash(Tick tick) const { return hashes_.at(tick); }
    [[nodiscard]] bool has_state(Tick tick) const {
        return tick >= oldest_state_ && states_.find(tick) != nullptr;
    }
    [[nodiscard]] const GameState& state(Tick tick) const { return *states_.at(tick); }

private:
    GameState& place_for(Tick tick);

    Game& game_;
    Spans spans_;
    InputCodec codec_;
    Tick first_tick_;
    Tick input_tick_;
    Tick tick_;
    Tick oldest_state_ = first_tick_;
    std::unique_ptr<GameState> empty_state_ = game_.new_state();
    TickRing<Frame> frames_;
    TickRing<std::uint64_t> hashes_;
    TickRing<std::unique_ptr<GameState>> states_;
    std::vector<Effect> unused_effects_;
};

}  // namespace backstep::netcode
