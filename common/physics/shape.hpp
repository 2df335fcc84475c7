// All that depends on the kind of one shape. What depends on a pair of shapes is in collide.hpp.
#pragma once

#include "physics/hull.hpp"

namespace backstep::physics {

/// A shape in its body's centred frame.
struct Shape {
    ShapeKind kind = ShapeKind::sphere;
    Vec3 size_m{};  ///< As in Properties.
    const Hull* hull = nullptr;
    /// Where a hull's centroid is: at the origin, unless the body has no mass and so keeps its own frame.
    Vec3 centroid_m{};

    static Shape sphere(float radius_m) { return {ShapeKind::sphere, Vec3(radius_m)}; }
    static Shape box(Vec3 half_extents_m) { return {ShapeKind::box, half_extents_m}; }
    static Shape capsule(float radius_m, float half_height_m) {
        return {ShapeKind::capsule, {radius_m, half_height_m, radius_m}};
    }
    /// In the frame of the hull's points. It points at the hull.
    static Shape of(const Hull& hull) { return {ShapeKind::hull, {}, &hull, hull.centroid_m}; }
    /// Whether it has only flat faces, so that its contact points stay put when it turns a little.
    [[nodiscard]] bool is_polyhedron() const { return kind == ShapeKind::box || kind == ShapeKind::hull; }
};

/// `hull` is the body's hull, if it has one.
Shape shape_of(const Properties& body, const Hull* hull = nullptr);

std::optional<Problem> find_shape_problem(const BodyDef& def);
/// Sets the size, the radii and the mass data.
void measure_shape(const BodyDef& def, Properties& body);

Aabb bounds_of(const Shape& shape, const Pose& pose);
/// How far the surface can advance for each radian that the body turns about its centre of mass.
float turning_reach_m(const Properties& body);

}  // namespace backstep::physics
