#pragma once

#include <cstdint>

#include "base/hash.hpp"

namespace backstep {

/// A seeded stream (SplitMix64) that is the same on every platform, unlike <random>'s distributions.
/// Draw each number in a statement of its own: the order of a call's arguments differs between compilers.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}
    /// The stream of one object on one tick. Simulated code uses only these, so that no object's numbers
    /// depend on what another one drew.
    Random(std::uint64_t seed, std::int64_t tick, std::uint64_t object)
        : state_(hash_chain(hash_chain(seed, static_cast<std::uint64_t>(tick)), object)) {}

    std::uint64_t bits() {
        std::uint64_t mixed = state_ += 0x9E3779B97F4A7C15;
        mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9;
        mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB;
        return mixed ^ (mixed >> 31);
    }
    /// In [0, bound).
    std::uint32_t below(std::uint32_t bound) {
        return static_cast<std::uint32_t>((bits() >> 32) * bound >> 32);
    }
    /// In [0, 1).
    float unit() { return static_cast<float>(bits() >> 40) * 0x1p-24F; }
    float between(float low, float high) { return low + (high - low) * unit(); }
    bool chance(float probability) { return unit() < probability; }

private:
    std::uint64_t state_;
};

}  // namespace backstep
