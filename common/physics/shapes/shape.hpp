// All that depends on the kind of one shape. What depends on a pair of shapes is in collide.hpp.
#pragma once

#include <backstep/physics.hpp>

#include "physics/shapes/hull.hpp"

namespace backstep::geometry {
class Surface;
}

namespace backstep::physics {

struct Compound;

/// In the body's centred frame. `hull` and `geometry` are the body's, if it has one.
Shape shape_of(const Properties& body, const Hull* hull = nullptr, const Asset* geometry = nullptr);

inline const Compound& compound_of(const Shape& shape) {
    return *static_cast<const Compound*>(shape.pieces);
}
inline const geometry::Surface& surface_of(const Shape& shape) {
    return *static_cast<const geometry::Surface*>(shape.pieces);
}

/// Whether it must be taken piece by piece, as pieces.hpp does.
inline bool has_pieces(const Shape& shape) {
    return is_composite(shape.kind) || shape.off_centre;
}

// Of a convex shape, about its centroid.

inline float inner_radius_of(const Shape& shape) {
    if (shape.kind == ShapeKind::hull) return shape.hull->inner_radius_m;
    if (shape.kind == ShapeKind::capsule) return shape.size_m.x;
    return std::min({shape.size_m.x, shape.size_m.y, shape.size_m.z});
}
inline float outer_radius_of(const Shape& shape) {
    switch (shape.kind) {
        case ShapeKind::box: return glm::length(shape.size_m);
        case ShapeKind::sphere: return shape.size_m.x;
        case ShapeKind::capsule: return shape.size_m.x + shape.size_m.y;
        case ShapeKind::cylinder: return glm::length(Vec2(shape.size_m));
        default: return shape.hull->outer_radius_m;
    }
}

std::optional<Problem> find_shape_problem(const BodyDef& def);
/// Sets the size, the radii and the mass data.
void measure_shape(const BodyDef& def, Properties& body);

Aabb bounds_of(const Shape& shape, const Pose& pose);

/// Whether it is a box or round, with its middle at its origin.
inline bool is_centred(const Shape& shape) {
    return shape.kind != ShapeKind::hull && !has_pieces(shape);
}
/// Of the box around a shape that is a box or round.
inline Vec3 half_extents_m(const Shape& shape, Quat orientation) {
    const Vec3 size_m = shape.size_m;
    if (shape.kind == ShapeKind::sphere) return size_m;
    if (shape.kind == ShapeKind::capsule) return absolute(orientation * Vec3(0, size_m.y, 0)) + size_m.x;
    if (shape.kind == ShapeKind::box) {
        const Mat3 axes = glm::mat3_cast(orientation);
        return absolute(axes[0]) * size_m.x + absolute(axes[1]) * size_m.y + absolute(axes[2]) * size_m.z;
    }
    const Vec3 axis = orientation * Vec3(0, 1, 0);
    const Vec3 across(glm::length(Vec2(axis.y, axis.z)), glm::length(Vec2(axis.z, axis.x)),
                      glm::length(Vec2(axis.x, axis.y)));
    return absolute(axis) * size_m.y + across * size_m.x;
}
inline Aabb bounds_about(Vec3 centre_m, Vec3 half_m) {
    return {centre_m - half_m, centre_m + half_m};
}
/// How far the surface can advance for each radian that the body turns about its centre of mass.
float turning_reach_m(const Properties& body);
/// The angular speed, without a cylinder's about its own axis, which leaves its surface where it is.
inline float turning_speed(const Properties& body, const Motion& motion) {
    if (body.shape != ShapeKind::cylinder || body.off_centre) return glm::length(motion.angular_velocity);
    return glm::length(glm::cross(motion.angular_velocity, motion.orientation * Vec3(0, 1, 0)));
}

}  // namespace backstep::physics
