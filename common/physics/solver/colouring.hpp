#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "physics/step/scratch.hpp"

namespace backstep::physics {

/// Colours constraints greedily in the order that they come, so that those of one colour share no dynamic
/// body and can be solved in any order: eight at a time, and on any thread. A constraint's colour depends on
/// its own island only.
class Colouring {
public:
    static constexpr std::uint32_t kColours = 32;
    /// For the constraints of a body that has used every colour. They are solved one after another.
    static constexpr std::uint32_t kOverflow = kColours;
    /// Where each colour starts in an array, and where the last one ends.
    using Starts = std::array<std::uint32_t, kColours + 2>;

    void reserve(std::size_t bodies) { make_room(used_, bodies); }
    void reset(std::size_t bodies) { used_.assign(bodies, 0); }

    /// For a constraint between the dynamic body with this index and any other body.
    std::uint32_t take(std::uint32_t index, std::uint32_t other, bool dynamic_other) {
        std::uint32_t& used = used_[index];
        if (!dynamic_other) {
            // The last word goes to what cannot give way.
            const auto taken = static_cast<std::uint32_t>(std::countl_one(used));
            if (taken >= kColours) return kOverflow;
            const std::uint32_t colour = kColours - 1 - taken;
            used |= 1U << colour;
            return colour;
        }
        std::uint32_t& used_by_other = used_[other];
        const auto colour = static_cast<std::uint32_t>(std::countr_one(used | used_by_other));
        if (colour == kOverflow) return kOverflow;
        used |= 1U << colour;
        used_by_other |= 1U << colour;
        return colour;
    }

private:
    std::vector<std::uint32_t> used_;  ///< A bit set for each body.
};

/// The unit of the kernels' own memory.
struct alignas(64) CacheLine {
    std::array<std::byte, 64> bytes;
};

}  // namespace backstep::physics
