// A step that throws, or leaves a state that no snapshot could carry.
#pragma once

#include <backstep/asset.hpp>
#include <backstep/game.hpp>

#include <stdexcept>

#include "netcode/protocol/protocol.hpp"

namespace backstep::netcode {

/// All that it takes to run that step again.
struct StepFailure {
    /// The problem is as `try_step` or `find_invalid_state` gives it.
    StepFailure(Tick at, std::string its_problem, const GameState& before, const TickInputs& its_inputs);

    /// One line, with the tick and the inputs.
    [[nodiscard]] std::string text(std::size_t held_bytes) const;

    Tick tick;
    std::string problem;
    bool predicted = false;  ///< Whether the inputs were a guess.
    TickInputs inputs;
    Bytes state_before;
    std::vector<AssetRef> assets;  ///< Of that state.
    std::uint64_t hash_before;
};

class StepError : public std::runtime_error {
public:
    explicit StepError(StepFailure cause)
        : std::runtime_error("tick " + std::to_string(cause.tick) + ": " + cause.problem),
          failure(std::move(cause)) {}
    StepFailure failure;
};

struct Culling {
    std::span<const Region> regions;  ///< Empty: none is wanted.
    bool left_out = false;
};

/// Makes `state` the tick after `before`, and replaces `effects` with its own. If the step throws, this
/// returns "the step threw: ...", and leaves a copy of `before` and no effects.
std::string try_step(Game& game, const GameState& before, const TickInputs& inputs, GameState& state,
                     std::vector<Effect>& effects, Culling* culling = nullptr);

/// GameState::find_invalid, as a problem of the step that made `state`.
std::string find_invalid_state(const GameState& state, const GameState* before);

}  // namespace backstep::netcode
