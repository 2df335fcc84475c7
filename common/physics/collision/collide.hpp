// Contact points between two shapes. Pure geometry: no velocities, no history.
#pragma once

#include "physics/shapes/shape.hpp"

namespace backstep::physics {

struct ManifoldPoint {
    Vec3 position_m;     ///< Midway between the surfaces.
    float separation_m;  ///< Along the normal. Negative: overlap.
};

/// In the frame of shape a.
struct Manifold {
    Vec3 normal;  ///< Unit, from a to b.
    /// The gap along the normal or a direction close to it, or minus the overlap: never more than the
    /// distance.
    float separation_m;
    /// Zero if the shapes would only brush past each other along the normal; see `graze_depth_m`.
    std::uint32_t count;
    std::array<ManifoldPoint, kMaxContactPoints> points;

    void add(Vec3 position_m, float point_separation_m) {
        points[count++] = {position_m, point_separation_m};
    }
};

/// For convex shapes. False if they are certainly more than `margin_m` apart. Points past the margin are left
/// out.
bool collide(const Shape& a, const Shape& b, const Pose& b_in_a, float margin_m, Manifold& out);

/// Faces that overlap sideways by less than this do not collide, so that a crate slides over the seam between
/// two floor tiles although it has sunk a little into the first.
inline float graze_depth_m(float smaller_inner_radius_m) {
    return std::min(0.003F, 0.1F * smaller_inner_radius_m);
}

// The pairings, for `collide` to choose from. A sphere is a capsule whose segment has no length.

struct Segment {
    Vec3 centre_m;
    Vec3 axis;  ///< Unit.
    float half_length_m;

    [[nodiscard]] Vec3 at(float along_m) const { return centre_m + axis * along_m; }
    /// Where along the segment it is nearest to the point.
    [[nodiscard]] float nearest(Vec3 point_m) const {
        return lowest(highest(glm::dot(point_m - centre_m, axis), -half_length_m), half_length_m);
    }
};

/// Where along `a` it is nearest to `b`.
float nearest_between(const Segment& a, const Segment& b);
/// Fills `out` with at most four of the points: a deepest one, and those that span the largest area with it.
void keep_widest(std::span<const ManifoldPoint> points, Manifold& out);

bool collide_spheres(Vec3 centre_a, float radius_a, Vec3 centre_b, float radius_b, float margin_m,
                     Manifold& out);
bool collide_capsules(const Segment& a, float radius_a, const Segment& b, float radius_b, float margin_m,
                      Manifold& out);
bool collide_box_sphere(Vec3 half, Vec3 centre, float radius, float margin_m, Manifold& out);
bool collide_box_capsule(Vec3 half, const Segment& segment, float radius, float margin_m, Manifold& out);
bool collide_boxes(Vec3 half_a, Vec3 half_b, const Pose& b_in_a, float margin_m, Manifold& out);

}  // namespace backstep::physics
