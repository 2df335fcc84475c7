#include "netcode/server/history.hpp"

namespace backstep::netcode {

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
    hashes_.put(tick_) = new_state(tick_, initial).hash();
}

GameState& History::new_state(Tick tick, const GameState& source) {
    std::unique_ptr<GameState>& state = states_.put(tick);
    if (!state) state = game_.new_state();
    state->assign(source);
    return *state;
}

void History::add_inputs(const TickInputs& inputs) {
    const TickInputs& previous = frame(input_tick_).inputs;
    frames_.put(++input_tick_) = {inputs, codec_.size_bits(previous, inputs),
                                  codec_.size_bits(TickInputs{}, inputs)};
}

void History::step() {
    GameState& next = new_state(tick_ + 1, state(tick_));
    ++tick_;
    unused_effects_.clear();
    game_.step(next, frame(tick_).inputs, unused_effects_);
    hashes_.put(tick_) = next.hash();
}

}  // namespace backstep::netcode
