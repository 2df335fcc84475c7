#pragma once

#include "physics/world/geometry.hpp"

namespace backstep::physics {

/// Each cut adds at most one corner to a convex polygon; rounding can make it slightly concave.
struct Polygon {
    std::array<Vec3, std::size_t{2} * kMaxHullVertices + 8> corners;
    std::size_t count;
};

/// Keeps the part behind a plane. False, with `out` unset, if none of it is more than `slack_m` in front.
inline bool cut(const Polygon& in, Vec3 on_plane, Vec3 outwards, float slack_m, Polygon& out) {
    const auto excess_of = [&](Vec3 corner) { return glm::dot(corner - on_plane, outwards); };
    const float slack = slack_m * glm::length(outwards);
    const std::span corners(in.corners.data(), in.count);
    if (std::all_of(corners.begin(), corners.end(),
                    [&](Vec3 corner) { return excess_of(corner) <= slack; })) {
        return false;
    }
    out.count = 0;
    Vec3 previous = corners.back();
    float previous_excess = excess_of(previous);
    for (std::size_t i = 0; i < in.count && out.count + 2 <= out.corners.size(); ++i) {
        const float excess = excess_of(corners[i]);
        if ((excess > 0) != (previous_excess > 0)) {
            out.corners[out.count++] =
                previous + (corners[i] - previous) * (previous_excess / (previous_excess - excess));
        }
        if (excess <= 0) out.corners[out.count++] = corners[i];
        previous = corners[i];
        previous_excess = excess;
    }
    return true;
}

}  // namespace backstep::physics
