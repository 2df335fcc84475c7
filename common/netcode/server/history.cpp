#include "netcode/server/history.hpp"

#include "netcode/desync/step_failure.hpp"

namespace backstep::netcode {

namespace {

/// So that a frame whose turn has come round seldom has to grow.
constexpr std::size_t kUsualTickBytes = 256;

}  // namespace

History::History(Game& game, const GameState& initial, Tick first_tick, int tick_rate)
    : game_(game),
      spans_(tick_rate),
      codec_(game.identity().held_bytes),
      first_tick_(first_tick),
      input_tick_(first_tick),
      tick_(first_tick),
      frames_(spans_.inputs),
      hashes_(spans_.inputs),
      states_(spans_.states) {
    frames_.put(tick_) = {};
    place_for(tick_).assign(initial);
    hashes_.put(tick_) = state(tick_).hash();
}

GameState& History::place_for(Tick tick) {
    std::unique_ptr<GameState>& state = states_.put(tick);
    if (!state) state = game_.new_state();
    return *state;
}

void History::add_inputs(const TickInputs& inputs) {
    const TickInputs& previous = frame(input_tick_).inputs;
    Frame& next = frames_.put(++input_tick_);
    next.inputs = inputs;
    next.coded.clear();
    next.coded.reserve(kUsualTickBytes);
    codec_.put(next.coded, previous, inputs);
}

void History::release_states_before(Tick tick) {
    for (; oldest_state_ < tick; ++oldest_state_) {
        if (const auto* state = states_.find(oldest_state_)) (*state)->assign(*empty_state_);
    }
}

void History::step() {
    const TickInputs& inputs = frame(tick_ + 1).inputs;
    GameState& next = place_for(tick_ + 1);
    if (std::string problem = try_step(game_, state(tick_), inputs, next, unused_effects_); !problem.empty())
        throw StepError({tick_ + 1, std::move(problem), state(tick_), inputs});
    hashes_.put(++tick_) = next.hash();
}

}  // namespace backstep::netcode
