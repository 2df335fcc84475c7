// A convex shape against any shape: how near it is, and where it hits when it moves.
#pragma once

#include "physics/collision/cast.hpp"
#include "physics/shapes/compound.hpp"

namespace backstep::physics {

// `mover` and the results are in the shape's frame.

/// Its `distance_m` is the gap, or minus the overlap. Empty if that is over `within_m`.
std::optional<ShapeHit> find_nearest(const Shape& shape, const Part& mover, float within_m);

/// As `cast_at_shape`. One that touches from the start hits only if it moves inwards.
std::optional<ShapeHit> cast_convex(const Shape& shape, const Part& mover, Vec3 direction, float length_m);

}  // namespace backstep::physics
