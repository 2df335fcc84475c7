// What players do. Inputs are the only way that anything enters a simulation.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace backstep {

/// State T is what stepping state T-1 with the inputs of tick T gives. State 0 is the scene as loaded.
using Tick = std::int64_t;
using PlayerSlot = std::uint8_t;
/// A time on a monotonic clock, or a length of time.
using Micros = std::int64_t;

inline constexpr int kMinTickRate = 15;
inline constexpr int kMaxTickRate = 240;
inline constexpr std::size_t kMaxPlayers = 64;
inline constexpr PlayerSlot kNoSlot = 0xFF;
inline constexpr std::size_t kMaxHeldBytes = 14;

/// One player's controls for one tick. Every bit pattern can arrive from the network.
struct Input {
    /// Sticks and held buttons, laid out by the game. They are repeated while a player's input is missing.
    std::array<std::uint8_t, kMaxHeldBytes> held{};
    /// One bit for each one-shot action. A press is never repeated or guessed; a late one acts once, late.
    std::uint16_t pressed = 0;

    bool operator==(const Input&) const = default;

    /// So that a state can keep one.
    static constexpr void fields(auto&& visit, auto&... input) {
        visit("held", input.held...);
        visit("pressed", input.pressed...);
    }
};

/// Everything that enters one tick. A player joins or leaves by appearing in or vanishing from `present`.
struct TickInputs {
    std::uint64_t present = 0;                 ///< One bit for each slot.
    std::array<Input, kMaxPlayers> players{};  ///< All zero for an absent slot.

    [[nodiscard]] bool has(std::size_t slot) const { return (present >> slot & 1U) != 0; }
    void set(std::size_t slot, const Input& input) {
        present |= std::uint64_t{1} << slot;
        players[slot] = input;
    }
    bool operator==(const TickInputs&) const = default;
};

/// Calls `visit(slot)` for each bit of `slots`, in rising order.
template <class Visit>
void for_each_slot(std::uint64_t slots, Visit&& visit) {
    for (; slots != 0; slots &= slots - 1) visit(static_cast<PlayerSlot>(std::countr_zero(slots)));
}

}  // namespace backstep
