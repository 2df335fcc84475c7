// Poses and axis-aligned boxes.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#if defined(__SSE2__)
#include <xmmintrin.h>
#endif

#include "base/math.hpp"

namespace backstep::physics {

inline float length_squared(Vec3 v) {
    return glm::dot(v, v);
}
/// As std::min and std::max, whose references tempt compilers into branches.
inline float lowest(float a, float b) {
    return b < a ? b : a;
}
inline float highest(float a, float b) {
    return a < b ? b : a;
}
inline Vec3 lowest(Vec3 a, Vec3 b) {
    return {lowest(a.x, b.x), lowest(a.y, b.y), lowest(a.z, b.z)};
}
inline Vec3 highest(Vec3 a, Vec3 b) {
    return {highest(a.x, b.x), highest(a.y, b.y), highest(a.z, b.z)};
}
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

/// Takes points from a body's frame to its parent's, which is usually the world.
struct Pose {
    Vec3 position_m{};
    Quat orientation = kNoRotation;

    [[nodiscard]] Vec3 to_parent(Vec3 local) const { return position_m + orientation * local; }
    [[nodiscard]] Vec3 to_local(Vec3 point) const {
        return glm::conjugate(orientation) * (point - position_m);
    }
    [[nodiscard]] Pose to_local(const Pose& pose) const {
        return {to_local(pose.position_m), glm::conjugate(orientation) * pose.orientation};
    }

    static constexpr void fields(auto&& visit, auto&... pose) {
        visit("position", pose.position_m...);
        visit("orientation", pose.orientation...);
    }
};

struct Ball {
    Vec3 centre_m{};
    float radius_m = 0;

    [[nodiscard]] bool overlaps(const Ball& other) const {
        const float reach_m = radius_m + other.radius_m;
        return length_squared(other.centre_m - centre_m) <= reach_m * reach_m;
    }
};

struct Aabb {
    Vec3 low{};
    Vec3 high{};

    [[nodiscard]] bool overlaps(const Aabb& other) const {
        // Which of the six tests fails is unpredictable, so one branch beats six.
#if defined(__SSE2__)
        const auto starts_in_time = [](const Aabb& a, const Aabb& b) {
            const __m128 last_four = _mm_loadu_ps(&b.low.z);
            return _mm_cmple_ps(_mm_loadu_ps(&a.low.x),
                                _mm_shuffle_ps(last_four, last_four, _MM_SHUFFLE(3, 3, 2, 1)));
        };
        return (_mm_movemask_ps(_mm_and_ps(starts_in_time(*this, other), starts_in_time(other, *this))) &
                7) == 7;
#else
        const auto holds = [](float a, float b) { return static_cast<int>(a <= b); };
        return (holds(low.x, other.high.x) & holds(low.y, other.high.y) & holds(low.z, other.high.z) &
                holds(other.low.x, high.x) & holds(other.low.y, high.y) & holds(other.low.z, high.z)) != 0;
#endif
    }
    [[nodiscard]] bool contains(const Aabb& other) const {
        return low.x <= other.low.x && low.y <= other.low.y && low.z <= other.low.z &&
               other.high.x <= high.x && other.high.y <= high.y && other.high.z <= high.z;
    }
    [[nodiscard]] Aabb merged(const Aabb& other) const {
        return {lowest(low, other.low), highest(high, other.high)};
    }
    [[nodiscard]] Aabb grown(float margin_m) const {
        return {low - margin_m, high + margin_m};
    }
    /// All that the box passes through as it moves by `travel_m`.
    [[nodiscard]] Aabb swept(Vec3 travel_m) const {
        return merged({low + travel_m, high + travel_m});
    }
    [[nodiscard]] float half_area() const {
        const Vec3 size = high - low;
        return size.x * size.y + size.y * size.z + size.z * size.x;
    }
    bool operator==(const Aabb&) const = default;

    static constexpr void fields(auto&& visit, auto&... box) {
        visit("low", box.low...);
        visit("high", box.high...);
    }
};

}  // namespace backstep::physics
