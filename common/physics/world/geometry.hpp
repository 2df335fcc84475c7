// Small pieces of vector arithmetic.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include <backstep/bodies.hpp>

namespace backstep::physics {

inline float length_squared(Vec3 v) {
    return glm::dot(v, v);
}
using detail::highest;
using detail::lowest;
inline Vec3 absolute(Vec3 v) {
    return {std::fabs(v.x), std::fabs(v.y), std::fabs(v.z)};
}
inline int largest_axis(Vec3 v) {
    const int x_wins = static_cast<int>(v.x > v.y) & static_cast<int>(v.x > v.z);
    const int y_wins = static_cast<int>(!(v.x > v.y)) & static_cast<int>(v.y >= v.z);
    return 2 - 2 * x_wins - y_wins;
}
/// For an axis that is not known when compiling. GLM's operator[] is a switch, and mispredicts.
inline float component(Vec3 v, int axis) {
    return std::array{v.x, v.y, v.z}[static_cast<std::size_t>(axis)];
}
/// The unit vector along an axis, pointing back if `sign` is negative.
inline Vec3 unit_axis(int axis, float sign) {
    static constexpr std::array<Vec3, 6> kAxes{
        {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}};
    return kAxes[static_cast<std::size_t>(axis) + 3 * static_cast<std::size_t>(sign < 0)];
}
/// False for NaN.
inline bool within(float value, float low, float high) {
    return value >= low && value <= high;
}
inline bool within(Vec3 v, float low, float high) {
    return within(v.x, low, high) && within(v.y, low, high) && within(v.z, low, high);
}
inline bool is_unit(Quat q) {
    return within(glm::dot(q, q), 0.999F, 1.001F);
}
inline bool is_unit(Vec3 v) {
    return within(length_squared(v), 0.99F, 1.01F);
}
/// Some unit vector at right angles to `unit`.
inline Vec3 perpendicular(Vec3 unit) {
    return glm::normalize(std::fabs(unit.x) > 0.6F ? Vec3(unit.y, -unit.x, 0) : Vec3(0, unit.z, -unit.y));
}

/// Without its part along y.
inline Vec3 level(Vec3 v) {
    return {v.x, 0, v.z};
}
inline Vec3 cut_to(Vec3 v, float limit) {
    const float squared = length_squared(v);
    return squared > limit * limit ? v * (limit / std::sqrt(squared)) : v;
}
/// Zeroes the components whose bits are set, of the lowest three.
inline Vec3 without_axes(Vec3 v, unsigned bits) {
    return {(bits & 1) != 0 ? 0 : v.x, (bits & 2) != 0 ? 0 : v.y, (bits & 4) != 0 ? 0 : v.z};
}
inline Vec3 unlocked_velocity(Vec3 velocity, Locks locks) {
    return without_axes(velocity, locks);
}
inline Vec3 unlocked_spin(Vec3 angular_velocity, Locks locks) {
    return without_axes(angular_velocity, locks >> 3U);
}

struct Ball {
    Vec3 centre_m{};
    float radius_m = 0;

    [[nodiscard]] bool overlaps(const Ball& other) const {
        const float reach_m = radius_m + other.radius_m;
        return length_squared(other.centre_m - centre_m) <= reach_m * reach_m;
    }
};

}  // namespace backstep::physics
