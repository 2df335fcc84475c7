#pragma once

#include <deque>

#include "geometry/bounds_tree.hpp"
#include "physics/shapes/shape.hpp"

namespace backstep::physics {

/// A convex shape whose centroid is at its origin, and where it is.
struct Part {
    Shape shape;
    Pose pose;
};

/// The contents of a compound asset. See Hull for the meanings.
struct Compound {
    /// Checks every value. Throws DecodeError.
    explicit Compound(const Asset& asset);
    Compound(const Compound&) = delete;
    Compound& operator=(const Compound&) = delete;

    /// Calls `visit(index)` for the parts near a box that is measured from the centroid.
    template <class Visit>
    void search(const Aabb& box, const Visit& visit) const {
        tree.search({box.low, box.high}, visit);
    }

    std::vector<Part> parts;  ///< Measured from the centroid.
    std::deque<Hull> hulls;
    geometry::BoundsTree tree;

    Aabb bounds;
    Vec3 centroid_m{};
    float volume_m3 = 0;  ///< Each part's counts times its relative density.
    Vec3 inertia_per_kg{};
    Quat principal_axes = kNoRotation;
    float outer_radius_m = 0;
    float inner_radius_m = 0;  ///< Of the thickest part.
};

/// Its parts as triangles, for drawing, in the body's frame.
AssetRef mesh_of(const Compound& compound);

}  // namespace backstep::physics
