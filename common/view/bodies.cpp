#include "view/bodies.hpp"

#include "geometry/surface.hpp"

namespace backstep {

const geometry::Surface* surface_of(const SceneView& view, const BodyView& body) {
    const MeshView* mesh = is_composite(body.shape) ? view.mesh_of(body) : nullptr;
    if (mesh == nullptr || mesh->asset == nullptr || !geometry::is_surface(*mesh->asset)) return nullptr;
    const geometry::Surface& surface = geometry::surface_of(*mesh->asset);
    return surface.bounds().empty() ? nullptr : &surface;
}

float bounding_radius_m(const SceneView& view, const BodyView& body) {
    switch (body.shape) {
        case ShapeKind::box: return glm::length(body.size_m);
        case ShapeKind::sphere: return body.size_m.x;
        case ShapeKind::cylinder: return glm::length(Vec2(body.size_m));
        case ShapeKind::capsule: return body.size_m.x + body.size_m.y;
        default: break;
    }
    if (const geometry::Surface* surface = surface_of(view, body))
        return glm::length(glm::max(-surface->bounds().low, surface->bounds().high));
    float radius_m = 0;
    for (const Vec3& corner : view.corners_of(body)) radius_m = std::max(radius_m, glm::length(corner));
    return radius_m;
}

float height_above_m(const SceneView& view, const BodyView& body) {
    const Vec3 up = glm::conjugate(body.orientation) * Vec3(0, 1, 0);
    if (body.shape == ShapeKind::box) return glm::dot(glm::abs(up), body.size_m);
    const float radius_m = bounding_radius_m(view, body);
    const geometry::Surface* surface = surface_of(view, body);
    if (surface == nullptr) return radius_m;
    const Vec3 reach_m = glm::max(up * surface->bounds().low, up * surface->bounds().high);
    return std::min(radius_m, reach_m.x + reach_m.y + reach_m.z);
}

}  // namespace backstep
