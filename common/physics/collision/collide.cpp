#include "physics/collision/collide.hpp"

#include "base/assert.hpp"
#include "physics/convex/convex.hpp"

namespace backstep::physics {
namespace {

constexpr int pairing(ShapeKind a, ShapeKind b) {
    return static_cast<int>(a) * static_cast<int>(ShapeKind::count) + static_cast<int>(b);
}

Segment segment_of(const Shape& capsule, const Pose& pose) {
    return {pose.position_m, pose.orientation * Vec3(0, 1, 0), capsule.size_m.y};
}

/// Of two shapes, the one with more flat faces comes first.
bool in_order(const Shape& a, const Shape& b) {
    if (a.is_polyhedron() || b.is_polyhedron()) return a.is_polyhedron();
    return a.kind == ShapeKind::cylinder || (b.kind != ShapeKind::cylinder && a.kind <= b.kind);
}

bool collide_in_order(const Shape& a, const Shape& b, const Pose& b_in_a, float margin_m, Manifold& out) {
    using enum ShapeKind;
    if (const ShapeKind last = std::max(a.kind, b.kind); last >= hull) {
        return last == hull ? collide_with_hull(a, b, b_in_a, margin_m, out)
                            : collide_convex(a, b, b_in_a, margin_m, out);
    }
    const float radius_a = a.size_m.x;
    const float radius_b = b.size_m.x;
    switch (pairing(a.kind, b.kind)) {
        case pairing(box, box): return collide_boxes(a.size_m, b.size_m, b_in_a, margin_m, out);
        case pairing(box, sphere):
            return collide_box_sphere(a.size_m, b_in_a.position_m, radius_b, margin_m, out);
        case pairing(box, capsule):
            return collide_box_capsule(a.size_m, segment_of(b, b_in_a), radius_b, margin_m, out);
        case pairing(sphere, sphere):
            return collide_spheres({}, radius_a, b_in_a.position_m, radius_b, margin_m, out);
        case pairing(sphere, capsule): {
            const Segment segment = segment_of(b, b_in_a);
            return collide_spheres({}, radius_a, segment.at(segment.nearest({})), radius_b, margin_m, out);
        }
        case pairing(capsule, capsule):
            return collide_capsules({{}, {0, 1, 0}, a.size_m.y}, radius_a, segment_of(b, b_in_a), radius_b,
                                    margin_m, out);
        default: BACKSTEP_ASSERT(false); return false;
    }
}

}  // namespace

[[gnu::flatten]] bool collide(const Shape& a, const Shape& b, const Pose& b_in_a, float margin_m,
                              Manifold& out) {
    out.count = 0;
    if (in_order(a, b)) return collide_in_order(a, b, b_in_a, margin_m, out);
    if (!collide_in_order(b, a, b_in_a.to_local(Pose{}), margin_m, out)) return false;
    out.normal = -(b_in_a.orientation * out.normal);
    for (std::uint32_t i = 0; i < out.count; ++i) {
        out.points[i].position_m = b_in_a.to_parent(out.points[i].position_m);
    }
    return true;
}

void keep_widest(std::span<const ManifoldPoint> points, Manifold& out) {
    out.count = 0;
    if (points.size() <= kMaxContactPoints) {
        for (const ManifoldPoint& point : points) out.points[out.count++] = point;
        return;
    }
    const auto best = [&](const auto& score) {
        const ManifoldPoint* found = points.data();
        float found_score = score(*found);
        for (const ManifoldPoint& point : points.subspan(1)) {
            if (const float value = score(point); value > found_score) {
                found = &point;
                found_score = value;
            }
        }
        return found;
    };
    // Among points that are all but equally deep, a slight slope picks one at a far corner.
    const Vec3 across = perpendicular(out.normal);
    const Vec3 slope = 0.001F * across + 0.0007F * glm::cross(out.normal, across);
    const ManifoldPoint* first = best(
        [&](const ManifoldPoint& point) { return glm::dot(point.position_m, slope) - point.separation_m; });
    const auto offset = [&](const ManifoldPoint& point) { return point.position_m - first->position_m; };
    const ManifoldPoint* second =
        best([&](const ManifoldPoint& point) { return length_squared(offset(point)); });
    const Vec3 side = glm::cross(out.normal, offset(*second));
    const ManifoldPoint* left =
        best([&](const ManifoldPoint& point) { return glm::dot(offset(point), side); });
    const ManifoldPoint* right =
        best([&](const ManifoldPoint& point) { return -glm::dot(offset(point), side); });

    out.points[out.count++] = *first;
    if (second != first) out.points[out.count++] = *second;
    if (left != first && left != second) out.points[out.count++] = *left;
    if (right != first && right != second && right != left) out.points[out.count++] = *right;
}

}  // namespace backstep::physics
