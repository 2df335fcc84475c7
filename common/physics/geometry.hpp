// Poses and axis-aligned boxes.
#pragma once

#include <algorithm>
#include <cmath>

#include "base/math.hpp"

namespace backstep::physics {

inline float length_squared(Vec3 v) {
    return glm::dot(v, v);
}
inline Vec3 lowest(Vec3 a, Vec3 b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}
inline Vec3 highest(Vec3 a, Vec3 b) {
    return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}
inline Vec3 absolute(Vec3 v) {
    return {std::fabs(v.x), std::fabs(v.y), std::fabs(v.z)};
}
inline int largest_axis(Vec3 v) {
    if (v.x > v.y) return v.x > v.z ? 0 : 2;
    return v.y >= v.z ? 1 : 2;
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

struct Aabb {
    Vec3 low{};
    Vec3 high{};

    [[nodiscard]] bool overlaps(const Aabb& other) const {
        // Which of the six tests fails is unpredictable, so one branch beats six.
        const auto holds = [](float a, float b) { return static_cast<int>(a <= b); };
        return (holds(low.x, other.high.x) & holds(low.y, other.high.y) & holds(low.z, other.high.z) &
                holds(other.low.x, high.x) & holds(other.low.y, high.y) & holds(other.low.z, high.z)) != 0;
    }
    [[nodiscard]] bool contains(const Aabb& other) const {
        return low.x <= other.low.x && low.y <= other.low.y && low.z <= other.low.z &&
               other.high.x <= high.x && other.high.y <= high.y && other.high.z <= high.z;
    }
    [[nodiscard]] Aabb merged(const Aabb& other) const {
        return {lowest(low, other.low), highest(high, other.high)};
    }
    [[nodiscard]] Aabb grown(float margin_m) const { return {low - margin_m, high + margin_m}; }
    /// All that the box passes through as it moves by `travel_m`.
    [[nodiscard]] Aabb swept(Vec3 travel_m) const { return merged({low + travel_m, high + travel_m}); }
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
