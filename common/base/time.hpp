#pragma once

#include <backstep/input.hpp>

namespace backstep {

inline constexpr Micros kMillisecond = 1000;
inline constexpr Micros kSecond = 1000 * kMillisecond;

constexpr double to_ms(Micros time) {
    return static_cast<double>(time) / kMillisecond;
}

}  // namespace backstep
