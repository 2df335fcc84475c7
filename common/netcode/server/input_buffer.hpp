#pragma once

#include <optional>

#include "netcode/protocol/tick_ring.hpp"

namespace backstep::netcode {

/// One player's inputs, between their arrival and their tick. The server never waits for one: a missing input
/// repeats the held controls, and a late press is applied once, late.
class InputBuffer {
public:
    /// As many as one packet can bring. Further late presses of one button are dropped.
    static constexpr std::uint8_t kMaxOwedPresses = 255;

    enum class Timing : std::uint8_t { ignored, on_time, late };

    /// Inputs are kept for up to `capacity` ticks ahead.
    explicit InputBuffer(Tick capacity) : waiting_(capacity) {}

    /// Ignores a tick that is too far ahead, or is not newer than every earlier one.
    Timing add(Tick tick, const Input& input, Tick next_tick);
    void hold(const Input& input) { held_ = Input{.held = input.held}; }
    /// Goes on to `tick`. False until the player's first input is due.
    bool advance(Tick tick);
    /// That tick's input. If it is not taken, its presses wait.
    Input take();

    [[nodiscard]] std::optional<Tick> newest() const { return newest_; }

private:
    void apply(const Input& input);

    TickRing<Input> waiting_;
    std::optional<Tick> newest_;
    std::optional<Input> held_;
    std::array<std::uint8_t, 16> owed_presses_{};
};

}  // namespace backstep::netcode
