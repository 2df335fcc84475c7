#pragma once

#include <backstep/math.hpp>

#include <glm/common.hpp>

#include <limits>

#if defined(__SSE2__)
#include <xmmintrin.h>
#endif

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
    [[nodiscard]] Vec3 centre() const { return 0.5F * (low + high); }
    [[nodiscard]] Vec3 half_size() const { return 0.5F * (high - low); }
};

/// The points that are at least as far along `normal` as `level_m`.
struct HalfSpace {
    Vec3 normal;
    float level_m;
};
/// Stands for a half-space that holds everything, and costs nothing.
struct Everywhere {};

using Four = float __attribute__((vector_size(16)));

/// A bit for each of `a` that is less than its `b`.
inline unsigned below(Four a, Four b) {
#if defined(__SSE2__)
    return static_cast<unsigned>(_mm_movemask_ps(_mm_cmplt_ps(a, b)));
#else
    const auto bits = (a < b) & decltype(a < b){1, 2, 4, 8};
    return static_cast<unsigned>(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

inline Bounds bounds_of(const std::array<Vec3, 3>& corners) {
    return {glm::min(corners[0], glm::min(corners[1], corners[2])),
            glm::max(corners[0], glm::max(corners[1], corners[2]))};
}

/// False for NaN.
inline bool is_coordinate(float value, float limit) {
    return value >= -limit && value <= limit;
}

}  // namespace backstep::geometry
