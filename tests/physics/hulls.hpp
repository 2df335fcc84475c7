// Hulls for the physics tests.
#pragma once

#include <stdexcept>

#include "physics/scenes.hpp"

namespace backstep::physics::testing {

using Points = std::vector<Vec3>;

inline Hull hull_of(const Points& points_m) {
    Hull built;
    if (const auto problem = build_hull(points_m, built))
        throw std::runtime_error(std::string(problem->reason));
    return built;
}

/// The definition points at the hull.
inline BodyDef hull_body(Vec3 position_m, const Hull& hull) {
    return {.shape = ShapeKind::hull, .hull = &hull, .position_m = position_m};
}

inline Points box_corners(Vec3 half_m = Vec3(0.5F), const Pose& pose = {}) {
    Points corners;
    for (const float x : {-1.0F, 1.0F}) {
        for (const float y : {-1.0F, 1.0F}) {
            for (const float z : {-1.0F, 1.0F}) corners.push_back(pose.to_parent(Vec3(x, y, z) * half_m));
        }
    }
    return corners;
}

/// Upright, about the origin.
inline Points prism_corners(int sides, float radius_m, float half_height_m) {
    Points corners;
    for (int i = 0; i < sides; ++i) {
        const SinCos turn = sin_cos(2 * kPi * static_cast<float>(i) / static_cast<float>(sides));
        for (const float y : {-half_height_m, half_height_m}) {
            corners.emplace_back(radius_m * turn.cos, y, radius_m * turn.sin);
        }
    }
    return corners;
}

inline Pose pose_within(Random& random, float reach_m) {
    const Vec3 position_m = random_vector(random, reach_m);
    return {position_m, rotation_from_degrees(random_vector(random, 180))};
}

/// Points on an ellipsoid whose half axes are from 0.3 to 0.6 m, near the origin.
inline Points rock_corners(Random& random, std::uint32_t count) {
    const Vec3 half_m = Vec3(0.45F) + random_vector(random, 0.15F);
    const Vec3 centre_m = random_vector(random, 0.1F);
    Points corners;
    while (corners.size() < count)
        corners.push_back(centre_m + half_m * glm::normalize(random_vector(random, 1)));
    return corners;
}

}  // namespace backstep::physics::testing
