#pragma once

#include <backstep/scene_view.hpp>

namespace backstep {

namespace geometry {
class Surface;
}

/// Null unless the body is composite, and the view has its triangles.
const geometry::Surface* surface_of(const SceneView& view, const BodyView& body);

/// The radius of a sphere about the body's position that holds all of it.
float bounding_radius_m(const SceneView& view, const BodyView& body);

/// The body reaches no higher above its position than this. A long, flat one gets much less than its radius.
float height_above_m(const SceneView& view, const BodyView& body);

}  // namespace backstep
