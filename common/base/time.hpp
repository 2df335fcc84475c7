#pragma once

#include <cstdint>

namespace backstep {

/// A time on some monotonic clock, or a length of time. Logic takes it as an argument and reads no clock.
using Micros = std::int64_t;

inline constexpr Micros kMillisecond = 1000;
inline constexpr Micros kSecond = 1000 * kMillisecond;

constexpr double to_ms(Micros time) {
    return static_cast<double>(time) / kMillisecond;
}

inline constexpr int kMinTickRate = 15;
inline constexpr int kMaxTickRate = 240;

}  // namespace backstep
