// The convex pieces of any shape: a compound's parts, a surface's triangles, or the shape itself.
#pragma once

#include "geometry/surface.hpp"
#include "physics/convex/convex.hpp"
#include "physics/shapes/compound.hpp"

namespace backstep::physics {

/// In the frame of a shape that is no surface.
inline Part part_of(const Shape& shape, std::uint32_t index) {
    Part part = shape.kind == ShapeKind::compound ? compound_of(shape).parts[index] : Part{shape, {}};
    part.pose.position_m += shape.centroid_m;
    part.shape.centroid_m = {};
    part.shape.off_centre = false;
    return part;
}

inline std::uint32_t part_count(const Shape& shape) {
    return shape.kind == ShapeKind::compound ? static_cast<std::uint32_t>(compound_of(shape).parts.size())
                                             : 1;
}

/// Calls `visit(part, index)` for the parts near a box, in a fixed order. The shape is no surface.
template <class Visit>
void for_each_part(const Shape& shape, const Aabb& box, const Visit& visit) {
    if (shape.kind != ShapeKind::compound) return visit(part_of(shape, 0), 0U);
    compound_of(shape).search({box.low - shape.centroid_m, box.high - shape.centroid_m},
                              [&](std::uint32_t index) { visit(part_of(shape, index), index); });
}

/// The pose in the parent's frame of what is at `local`.
inline Pose compose(const Pose& parent, const Pose& local) {
    return {parent.to_parent(local.position_m), parent.orientation * local.orientation};
}

inline Corners to_local(const Pose& pose, const Corners& corners) {
    return {pose.to_local(corners[0]), pose.to_local(corners[1]), pose.to_local(corners[2])};
}

/// Where two shapes are deepest inside each other, in the frame of a.
struct Deepest {
    Vec3 normal;         ///< Unit, from a to b.
    float gap_m;         ///< Zero or less.
    std::uint32_t part;  ///< Of a.
};
/// For any two shapes. Empty unless they touch.
std::optional<Deepest> find_deepest(const Shape& a, const Shape& b, const Pose& b_in_a);

/// From a triangle to a convex shape, in whose centred frame the triangle is. `up` is the triangle's normal
/// on the side of the shape's centre, and `height_m` that centre's above it. Empty if the horizon excludes
/// it.
std::optional<Separation> separate_from_triangle(const Corners& triangle, Vec3 up, float height_m,
                                                 const Shape& shape, const Horizon& horizon);

/// The fraction of `travel_m` after which a sphere at `centre_m`, both in the shape's frame, reaches the
/// shape; 1 if it does not. For each piece the sphere's radius is at most `shrink` times its distance at the
/// start. A piece that its very centre starts inside lets it go.
float sweep_core(const Shape& shape, Vec3 centre_m, float radius_m, Vec3 travel_m, float shrink);

/// Whether a piece of the shape lies at the point and rises above the plane through it, so that an edge there
/// with this normal is no real edge. `level_m` is the plane's height over the point.
bool rises_at(const Shape& shape, Vec3 point_m, Vec3 normal, float level_m);
/// How near to the point such a piece must be.
inline constexpr float kSeamM = 0.0015F;

}  // namespace backstep::physics
