// The gap between one triangle and a convex shape at the origin. The commonest shapes have a closed form.
#include "physics/collision/round_points.hpp"
#include "physics/composite/pieces.hpp"
#include "physics/convex/patch.hpp"

namespace backstep::physics {
namespace {

Separation between(Vec3 on_triangle, Vec3 core, float radius_m, Vec3 up) {
    const float distance_m = glm::length(core - on_triangle);
    return {distance_m > kCoincidentM ? (core - on_triangle) / distance_m : up, distance_m - radius_m,
            on_triangle};
}

Separation from_capsule(const Corners& triangle, Vec3 up, float height_m, const Shape& capsule) {
    const float half_m = capsule.size_m.y;
    const Segment axis{{}, {0, 1, 0}, half_m};
    // The axis is nearest at one of its ends, where it passes an edge, or where it pierces the triangle.
    Vec3 core = axis.at(std::copysign(half_m, -up.y));
    const float end_height_m = height_m + glm::dot(core, up);
    if (end_height_m < 0) core *= height_m / (height_m - end_height_m);
    Vec3 nearest = nearest_on_triangle(triangle, core);
    if (end_height_m < 0 && length_squared(nearest - core) <= kCoincidentM * kCoincidentM)
        return {up, end_height_m - capsule.size_m.x, nearest};
    for (std::size_t i = 0; i < 3; ++i) {
        const Segment edge = segment_between(triangle[i], triangle[(i + 1) % 3]);
        const Vec3 on_axis = axis.at(nearest_between(axis, edge));
        const Vec3 on_edge = edge.at(edge.nearest(on_axis));
        if (length_squared(on_axis - on_edge) >= length_squared(core - nearest)) continue;
        core = on_axis;
        nearest = on_edge;
    }
    return between(nearest, core, capsule.size_m.x, up);
}

/// The separating-axis test. Near ties go to the triangle's face, and then to the box's.
std::optional<Separation> from_box(const Corners& triangle, Vec3 up, float height_m, const Shape& box,
                                   const Horizon& horizon) {
    const Vec3 half = box.size_m;
    const float tie_m = 0.05F * graze_depth_m(inner_radius_of(box));
    Separation best{up, height_m - glm::dot(absolute(up), half), {}};
    const geometry::Bounds bounds = geometry::bounds_of(triangle);
    const Vec3 gaps_m = highest(bounds.low, -bounds.high) - half;
    if (const int axis = largest_axis(gaps_m); component(gaps_m, axis) > best.gap_m + tie_m) {
        best = {unit_axis(axis, -component(bounds.centre(), axis)), component(gaps_m, axis), {}};
        if (horizon.excludes(best.normal, best.gap_m)) return {};
    }
    float to_beat_m = best.gap_m + tie_m;
    for (std::size_t i = 0; i < 3; ++i) {
        const Vec3 from = triangle[i];
        const Vec3 edge = triangle[(i + 1) % 3] - from;
        const Vec3 rest = triangle[(i + 2) % 3] - from;
        for (Vec3 axis : {Vec3(0, -edge.z, edge.y), Vec3(edge.z, 0, -edge.x), Vec3(-edge.y, edge.x, 0)}) {
            axis *= std::copysign(1.0F, -glm::dot(axis, rest));  // out of the triangle
            const float squared = length_squared(axis);
            const float gap = -glm::dot(axis, from) - glm::dot(absolute(axis), half);
            if (gap * std::fabs(gap) <= to_beat_m * std::fabs(to_beat_m) * squared ||
                squared <= 1e-6F * length_squared(edge))
                continue;
            const float scale = 1 / std::sqrt(squared);
            best = {axis * scale, gap * scale, {}};
            to_beat_m = best.gap_m;
        }
    }
    return best;
}

}  // namespace

std::optional<Separation> separate_from_triangle(const Corners& triangle, Vec3 up, float height_m,
                                                 const Shape& shape, const Horizon& horizon) {
    std::optional<Separation> found;
    switch (shape.kind) {
        case ShapeKind::sphere:
            found = between(nearest_on_triangle(triangle, {}), {}, shape.size_m.x, up);
            break;
        case ShapeKind::capsule: found = from_capsule(triangle, up, height_m, shape); break;
        case ShapeKind::box: found = from_box(triangle, up, height_m, shape, horizon); break;
        default: {
            const Vec3 lowest_m = core_support(shape, -up);
            found = separate(Convex(triangle), Convex(shape), -nearest_on_triangle(triangle, {}), horizon);
            const float face_gap_m = height_m + glm::dot(lowest_m, up);
            if (found && face_gap_m >= found->gap_m - 0.05F * graze_depth_m(inner_radius_of(shape)))
                found = {up, face_gap_m, found->on_a_m};
        }
    }
    return found && !horizon.excludes(found->normal, found->gap_m) ? found : std::nullopt;
}

}  // namespace backstep::physics
