// Questions about one place in a shape, answered piece by piece.
#include "physics/composite/pieces.hpp"
#include "physics/convex/patch.hpp"

namespace backstep::physics {
namespace {

using geometry::Triangle;

void keep_deeper(std::optional<Deepest>& deepest, const Deepest& found) {
    if (found.gap_m <= 0 && (!deepest || found.gap_m < deepest->gap_m)) deepest = found;
}

/// The triangle is in the shape's frame, as is the result.
std::optional<Deepest> deepest_in_triangle(const Corners& corners, const Shape& shape) {
    std::optional<Deepest> deepest;
    const geometry::Bounds box = geometry::bounds_of(corners);
    if (is_surface(shape.kind)) {
        surface_of(shape).search(box, [&](const Triangle& other) {
            const auto found = separate(Convex(corners), Convex(other.corners_m), {0, 1, 0}, {});
            if (found) keep_deeper(deepest, {found->normal, found->gap_m, 0});
        });
        return deepest;
    }
    for_each_part(shape, {box.low, box.high}, [&](const Part& part, std::uint32_t /*index*/) {
        const Corners local = to_local(part.pose, corners);
        const Vec3 up = Patch(local, -local[0]).normal;
        const auto found = separate_from_triangle(local, up, -glm::dot(local[0], up), part.shape, {});
        if (found) keep_deeper(deepest, {part.pose.orientation * found->normal, found->gap_m, 0});
    });
    return deepest;
}

/// Conservative advancement: nothing of a convex piece lies beyond the plane at its nearest point.
template <class OffsetOf>
float sweep_piece(const OffsetOf& offset_of, Vec3 centre_m, float radius_m, Vec3 travel_m, float shrink) {
    constexpr int kMaxAdvances = 16;
    float fraction = 0;
    for (int advance = 0; advance < kMaxAdvances; ++advance) {
        const SurfaceOffset nearest = offset_of(centre_m + travel_m * fraction);
        if (advance == 0) {
            if (nearest.distance_m <= 0) return 1;
            radius_m = std::min(radius_m, shrink * nearest.distance_m);
        }
        const float gap_m = nearest.distance_m - radius_m;
        const float closing_m = -glm::dot(travel_m, nearest.normal);
        if (closing_m * (1 - fraction) <= std::max(gap_m, 0.0F)) return 1;
        if (gap_m <= 0.05F * radius_m) break;
        fraction += gap_m / closing_m;
    }
    return fraction;
}

SurfaceOffset offset_from(const Corners& triangle, Vec3 point_m) {
    const Vec3 offset_m = point_m - nearest_on_triangle(triangle, point_m);
    const float distance_m = glm::length(offset_m);
    return {offset_m / highest(distance_m, 1e-20F), distance_m};
}

SurfaceOffset offset_from(const Part& part, Vec3 point_m) {
    Manifold nearest{};
    collide(part.shape, Shape::sphere(0), {part.pose.to_local(point_m)}, 16 * kWorldExtentM, nearest);
    return {part.pose.orientation * nearest.normal, nearest.separation_m};
}

}  // namespace

std::optional<Deepest> find_deepest(const Shape& a, const Shape& b, const Pose& b_in_a) {
    std::optional<Deepest> deepest;
    if (!has_pieces(a) && !has_pieces(b)) {
        if (Manifold found; collide(a, b, b_in_a, 0, found))
            keep_deeper(deepest, {found.normal, found.separation_m, 0});
        return deepest;
    }
    const Aabb box = bounds_of(b, b_in_a);
    if (is_surface(a.kind)) {
        surface_of(a).search({box.low, box.high}, [&](const Triangle& triangle) {
            if (const auto found = deepest_in_triangle(to_local(b_in_a, triangle.corners_m), b))
                keep_deeper(deepest, {b_in_a.orientation * found->normal, found->gap_m, triangle.index});
        });
        return deepest;
    }
    for_each_part(a, box, [&](const Part& part, std::uint32_t index) {
        if (const auto found = find_deepest(b, part.shape, b_in_a.to_local(part.pose)))
            keep_deeper(deepest, {-(b_in_a.orientation * found->normal), found->gap_m, index});
    });
    return deepest;
}

float sweep_core(const Shape& shape, Vec3 centre_m, float radius_m, Vec3 travel_m, float shrink) {
    float fraction = 1;
    const auto meet = [&](const auto& piece) {
        const auto offset_of = [&](Vec3 point_m) { return offset_from(piece, point_m); };
        fraction = std::min(fraction, sweep_piece(offset_of, centre_m, radius_m, travel_m, shrink));
    };
    if (is_surface(shape.kind)) {
        const float length_m = glm::length(travel_m);
        surface_of(shape).search_along(centre_m, travel_m / highest(length_m, 1e-20F), radius_m, length_m,
                                       [&](const Triangle& triangle) { meet(triangle.corners_m); });
    } else {
        for_each_part(shape, Aabb{centre_m, centre_m}.swept(travel_m).grown(radius_m),
                      [&](const Part& part, std::uint32_t /*index*/) { meet(part); });
    }
    return fraction;
}

bool rises_at(const Shape& shape, Vec3 point_m, Vec3 normal, float level_m) {
    const auto rises_to = [&](Vec3 top_m) {
        return glm::dot(top_m - point_m, normal) - level_m > 0.0002F + 0.001F * glm::length(top_m - point_m);
    };
    const Aabb box = Aabb{point_m, point_m}.grown(kSeamM);
    bool rises = false;
    if (is_surface(shape.kind)) {
        surface_of(shape).search({box.low, box.high}, [&](const Triangle& triangle) {
            rises = rises || (std::ranges::any_of(triangle.corners_m, rises_to) &&
                              offset_from(triangle.corners_m, point_m).distance_m <= kSeamM);
        });
        return rises;
    }
    for_each_part(shape, box, [&](const Part& part, std::uint32_t /*index*/) {
        const Convex convex(part.shape, part.pose);
        rises = rises || (rises_to(convex.support(normal) + normal * convex.radius_m()) &&
                          offset_from(part, point_m).distance_m <= kSeamM);
    });
    return rises;
}

}  // namespace backstep::physics
