#pragma once

#include <backstep/math.hpp>

#include <glm/common.hpp>

#include <limits>

namespace backstep::geometry {

/// An axis-aligned box that starts out empty.
struct Bounds {
    Vec3 low{std::numeric_limits<float>::max()};
    Vec3 high{std::numeric_limits<float>::lowest()};

    void add(const Bounds& other) {
        low = glm::min(low, other.low);
        high = glm::max(high, other.high);
    }
    void add(Vec3 point) { add({point, point}); }
    [[nodiscard]] bool empty() const { return low.x > high.x; }
    [[nodiscard]] bool overlaps(const Bounds& other) const {
        const Vec3 gap = glm::max(low - other.high, other.low - high);
        return glm::max(gap.x, glm::max(gap.y, gap.z)) <= 0;
    }
    /// A bit for each.
    [[nodiscard]] unsigned sides_passed_by(Vec3 point) const {
        const auto bit = [](bool set, int place) { return static_cast<unsigned>(set) << place; };
        return bit(point.x < low.x, 0) | bit(point.y < low.y, 1) | bit(point.z < low.z, 2) |
               bit(point.x > high.x, 3) | bit(point.y > high.y, 4) | bit(point.z > high.z, 5);
    }
    [[nodiscard]] Vec3 centre() const { return 0.5F * (low + high); }
    [[nodiscard]] Vec3 half_size() const { return 0.5F * (high - low); }
};

inline Bounds bounds_of(const std::array<Vec3, 3>& corners) {
    return {glm::min(corners[0], glm::min(corners[1], corners[2])),
            glm::max(corners[0], glm::max(corners[1], corners[2]))};
}

/// False for NaN.
inline bool is_coordinate(float value, float limit) {
    return value >= -limit && value <= limit;
}

}  // namespace backstep::geometry
