// Seats, and sets of them.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <stdexcept>

namespace backstep {

using PlayerSlot = std::uint16_t;

inline constexpr std::size_t kMaxPlayers = 256;
inline constexpr PlayerSlot kNoSlot = 0xFFFF;
/// How many players can share one client.
inline constexpr std::size_t kMaxLocalPlayers = 4;

/// A set of slots, which a state can keep as a field.
struct Slots {
    std::array<std::uint64_t, kMaxPlayers / 64> words{};

    /// Takes any number, kNoSlot too.
    [[nodiscard]] constexpr bool has(std::size_t slot) const {
        return slot < kMaxPlayers && (words[slot / 64] >> slot % 64 & 1U) != 0;
    }
    constexpr void add(std::size_t slot) { words.at(slot / 64) |= std::uint64_t{1} << slot % 64; }
    constexpr void remove(std::size_t slot) { words.at(slot / 64) &= ~(std::uint64_t{1} << slot % 64); }

    [[nodiscard]] constexpr bool empty() const { return *this == Slots{}; }
    [[nodiscard]] constexpr int count() const {
        int total = 0;
        for (const std::uint64_t word : words) total += std::popcount(word);
        return total;
    }
    /// The lowest that is at least `from`; or kNoSlot.
    [[nodiscard]] constexpr PlayerSlot first(std::size_t from = 0) const {
        for (; from < kMaxPlayers; from += 64 - from % 64) {
            if (const std::uint64_t rest = words[from / 64] >> from % 64; rest != 0)
                return static_cast<PlayerSlot>(from + static_cast<std::size_t>(std::countr_zero(rest)));
        }
        return kNoSlot;
    }

    friend constexpr Slots operator&(Slots a, const Slots& b) {
        for (std::size_t i = 0; i < a.words.size(); ++i) a.words[i] &= b.words[i];
        return a;
    }
    friend constexpr Slots operator~(Slots a) {
        for (std::uint64_t& word : a.words) word = ~word;
        return a;
    }
    friend constexpr Slots operator|(const Slots& a, const Slots& b) { return ~(~a & ~b); }
    friend constexpr bool operator==(const Slots&, const Slots&) = default;

    /// One bit for each slot, which is all that a game of up to 64 seats needs. Throws for a higher slot.
    constexpr operator std::uint64_t() const {
        if (first(64) != kNoSlot) throw std::out_of_range("a slot past 63 does not fit 64 bits; use Slots");
        return words[0];
    }

    static constexpr void fields(auto&& visit, auto&... slots) { visit("words", slots.words...); }
};

/// Calls `visit(slot)` for each of `slots`, in rising order.
template <class Visit>
void for_each_slot(const Slots slots, Visit&& visit) {
    for (PlayerSlot slot = slots.first(); slot != kNoSlot; slot = slots.first(slot + 1U)) visit(slot);
}

template <class Visit>
void for_each_slot(std::uint64_t bits, Visit&& visit) {
    for_each_slot(Slots{{bits}}, visit);
}

}  // namespace backstep
