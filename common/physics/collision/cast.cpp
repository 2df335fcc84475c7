#include "physics/collision/cast.hpp"

#include "physics/collision/ray.hpp"
#include "physics/composite/pieces.hpp"

namespace backstep::physics {
namespace {

std::optional<ShapeHit> cast_at_convex(const Shape& shape, Ray ray, float radius_m) {
    if (shape.is_polyhedron()) {
        ray.meet_polyhedron(PlacedPolyhedron(shape), radius_m);
    } else if (shape.kind == ShapeKind::sphere) {
        ray.meet_sphere({}, shape.size_m.x + radius_m);
    } else if (shape.kind == ShapeKind::capsule) {
        ray.meet_capsule({{}, {0, 1, 0}, shape.size_m.y}, shape.size_m.x + radius_m);
    } else {
        ray.meet_cylinder(shape, radius_m);
    }
    return ray.hit(radius_m);
}

}  // namespace

std::optional<ShapeHit> cast_at_shape(const Shape& shape, Vec3 origin_m, Vec3 direction, float length_m,
                                      float radius_m) {
    if (is_surface(shape.kind) && radius_m == 0) {
        const auto hit = surface_of(shape).cast_ray(origin_m, direction, length_m);
        if (!hit) return {};
        return ShapeHit{hit->distance_m, origin_m + direction * hit->distance_m, hit->normal, hit->triangle};
    }
    if (const auto start = find_deepest(shape, Shape::sphere(radius_m), {origin_m});
        start && start->gap_m < 0)
        return ShapeHit{0, origin_m - start->normal * (radius_m + start->gap_m), start->normal, start->part};
    if (!has_pieces(shape)) return cast_at_convex(shape, {origin_m, direction, length_m}, radius_m);

    std::optional<ShapeHit> first;
    const auto keep = [&](const std::optional<ShapeHit>& hit, const Pose& pose, std::uint32_t index) {
        if (!hit || (first && std::pair(first->distance_m, first->part) < std::pair(hit->distance_m, index)))
            return;
        first = {hit->distance_m, pose.to_parent(hit->point_m), pose.orientation * hit->normal, index};
        length_m = hit->distance_m;
    };
    if (is_surface(shape.kind)) {
        surface_of(shape).search_along(origin_m, direction, radius_m, length_m,
                                       [&](const geometry::Triangle& triangle) {
                                           Ray ray(origin_m, direction, length_m);
                                           ray.meet_triangle(triangle.corners_m, radius_m);
                                           keep(ray.hit(radius_m), {}, triangle.index);
                                       });
        return first;
    }
    const auto meet_part = [&](std::uint32_t index) {
        const Part part = part_of(shape, index);
        const Ray ray(part.pose.to_local(origin_m), glm::conjugate(part.pose.orientation) * direction,
                      length_m);
        keep(cast_at_convex(part.shape, ray, radius_m), part.pose, index);
    };
    if (shape.off_centre) {
        meet_part(0);
    } else {
        compound_of(shape).tree.cast(origin_m - shape.centroid_m, direction, radius_m, length_m, meet_part);
    }
    return first;
}

}  // namespace backstep::physics
