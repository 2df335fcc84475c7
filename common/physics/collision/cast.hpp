// A moving point or sphere against one shape.
#pragma once

#include <optional>

#include "physics/shapes/shape.hpp"

namespace backstep::physics {

/// In the shape's frame.
struct ShapeHit {
    float distance_m;  ///< That the sphere's centre has gone.
    Vec3 point_m;      ///< On the shape's surface.
    Vec3 normal;       ///< Unit, out of the shape.
    std::uint32_t part = 0;
};

/// Where a sphere that goes from `origin_m` along the unit `direction` first touches the shape, if it does
/// within `length_m`. A radius of zero makes it a ray. One that overlaps the shape from the start hits at
/// distance zero, with the normal of the shortest way out.
std::optional<ShapeHit> cast_at_shape(const Shape& shape, Vec3 origin_m, Vec3 direction, float length_m,
                                      float radius_m);

}  // namespace backstep::physics
