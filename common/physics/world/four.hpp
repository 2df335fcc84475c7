// Arithmetic on four floats at once, which every platform rounds alike.
#pragma once

#include <cstring>

#include "geometry/bounds.hpp"
#include "physics/world/geometry.hpp"

namespace backstep::physics {

using geometry::Four;

inline Four four_at(const float* first) {
    Four four;
    std::memcpy(&four, first, sizeof four);
    return four;
}
inline Four lowest(Four a, Four b) {
    return b < a ? b : a;
}
inline Four highest(Four a, Four b) {
    return a < b ? b : a;
}
inline Four magnitude(Four a) {
    return highest(a, -a);
}
/// In all four places.
inline Four lowest_of(Four a) {
    a = lowest(a, __builtin_shufflevector(a, a, 2, 3, 0, 1));
    return lowest(a, __builtin_shufflevector(a, a, 1, 0, 3, 2));
}
inline Four highest_of(Four a) {
    a = highest(a, __builtin_shufflevector(a, a, 2, 3, 0, 1));
    return highest(a, __builtin_shufflevector(a, a, 1, 0, 3, 2));
}

}  // namespace backstep::physics
