// The pairs that have no method of their own, which are those with a cylinder.
#include "physics/collision/round_points.hpp"
#include "physics/convex/patch.hpp"

namespace backstep::physics {
namespace {

float gap_along(const Convex& a, const Convex& b, Vec3 normal) {
    return glm::dot(b.support(-normal) - a.support(normal), normal) - a.radius_m() - b.radius_m();
}

/// If b lies over the face of a that its centre is farthest above, that face's normal is the answer.
std::optional<Separation> over_a_face(const Convex& a, const Convex& b) {
    const Shape& shape = a.shape();
    const Vec3 offset_m = b.centre_m() - a.centre_m();
    const int axis = largest_axis(absolute(offset_m) - shape.size_m);
    const Vec3 normal = shape.kind == ShapeKind::box
                            ? unit_axis(axis, component(offset_m, axis))
                            : polyhedron_of(*shape.hull).highest_face(offset_m).normal;
    const Vec3 lowest_m = b.support(-normal);
    const float gap_m = gap_along(a, b, normal);
    if (gap_m < -0.25F * inner_radius_of(b.shape()) || !Patch(a, normal).is_under(lowest_m)) return {};
    return Separation{normal, gap_m, lowest_m - normal * gap_m};
}

/// The shortest line from one shape's axis to the other's.
struct AxisLink {
    Vec3 from_m;
    Vec3 span_m;
};

/// Empty for a box or a hull, which has no axis.
std::optional<AxisLink> link_axes(const Convex& a, const Convex& b) {
    if (a.shape().is_polyhedron() || b.shape().is_polyhedron()) return {};
    const auto axis_of = [](const Convex& convex) {
        return Segment{convex.centre_m(), convex.to_parent({0, 1, 0}), convex.shape().size_m.y};
    };
    const Segment axis_a = axis_of(a);
    const Segment axis_b = axis_of(b);
    const Vec3 from_m = axis_a.at(nearest_between(axis_a, axis_b));
    return AxisLink{from_m, axis_b.at(axis_b.nearest(from_m)) - from_m};
}

/// For two shapes that have axes. They lie within the capsules about those, so it is exact unless a
/// cylinder's end is nearest; and even then if it is past the margin.
std::optional<Separation> between_sides(const Convex& a, const Convex& b, float margin_m) {
    const std::optional<AxisLink> link = link_axes(a, b);
    if (!link) return {};
    const float distance_m = glm::length(link->span_m);
    if (distance_m <= kCoincidentM) return {};
    const Vec3 normal = link->span_m / distance_m;
    const float gap_m = distance_m - a.shape().size_m.x - b.shape().size_m.x;
    const auto is_side = [&](const Convex& convex) {
        return convex.shape().kind != ShapeKind::cylinder ||
               std::fabs(glm::dot(normal, convex.to_parent({0, 1, 0}))) < 1e-4F;
    };
    const float shallow_m = 0.25F * std::min(inner_radius_of(a.shape()), inner_radius_of(b.shape()));
    const bool exact = is_side(a) && is_side(b) && gap_m > -shallow_m;
    if (gap_m <= margin_m && !exact) return {};
    return Separation{normal, gap_m, link->from_m + normal * a.shape().size_m.x};
}

/// An iteration leaves the normal slightly off, and a cylinder would roll away on it. An exact direction
/// replaces it if that separates as well.
void snap(const Convex& a, const Convex& b, float tie_m, Separation& separation) {
    const auto takes = [&](Vec3 normal) {
        if (glm::dot(normal, separation.normal) < 0.99F) return false;
        const float gap_m = gap_along(a, b, normal);
        if (gap_m < separation.gap_m - tie_m) return false;
        separation = {normal, gap_m, separation.on_a_m};
        return true;
    };
    const Patch on_a(a, separation.normal);
    const Patch on_b(b, -separation.normal);
    if ((on_a.count > 2 && takes(on_a.normal)) || (on_b.count > 2 && takes(-on_b.normal))) return;
    const std::optional<AxisLink> link = link_axes(a, b);
    if (link && length_squared(link->span_m) > kCoincidentM * kCoincidentM)
        takes(glm::normalize(link->span_m));
}

}  // namespace

SurfaceOffset offset_from_cylinder(const Shape& cylinder, Vec3 point_m) {
    const float across_m = glm::length(Vec2(point_m.x, point_m.z));
    const Vec3 out = across_m > 1e-12F ? Vec3(point_m.x, 0, point_m.z) / across_m : Vec3(1, 0, 0);
    const Vec3 up = unit_axis(1, point_m.y);
    const Vec2 beyond_m(across_m - cylinder.size_m.x, std::fabs(point_m.y) - cylinder.size_m.y);
    if (std::min(beyond_m.x, beyond_m.y) <= 1e-12F)
        return beyond_m.x > beyond_m.y ? SurfaceOffset{out, beyond_m.x} : SurfaceOffset{up, beyond_m.y};
    const float distance_m = glm::length(beyond_m);
    return {(out * beyond_m.x + up * beyond_m.y) / distance_m, distance_m};
}

bool collide_convex(const Shape& a, const Shape& b, const Pose& b_in_a, float margin_m, Manifold& out) {
    if (a.kind == ShapeKind::cylinder && b.kind == ShapeKind::sphere) {
        const SurfaceOffset offset = offset_from_cylinder(a, b_in_a.position_m);
        out.normal = offset.normal;
        out.separation_m = offset.distance_m - b.size_m.x;
        add_round_point(b_in_a.position_m, b.size_m.x, out.separation_m, out);
        return out.separation_m <= margin_m;
    }
    const Convex first(a);
    const Convex second(b, b_in_a);
    const float inner_radius_m = std::min(inner_radius_of(a), inner_radius_of(b));
    const float graze_m = graze_depth_m(inner_radius_m);
    std::optional<Separation> separation =
        a.is_polyhedron() ? over_a_face(first, second) : between_sides(first, second, margin_m);
    if (!separation) {
        separation = separate(first, second, second.centre_m() - first.centre_m(), {margin_m});
        if (separation) snap(first, second, 0.05F * graze_m, *separation);
    }
    if (!separation || separation->gap_m > margin_m) return false;
    out.normal = separation->normal;
    out.separation_m = separation->gap_m;
    const Patch on_a(first, out.normal);
    if (a.is_polyhedron() && glm::dot(on_a.normal, out.normal) > kAlignedCosine &&
        on_a.is_grazed_by(second, graze_m))
        return true;
    PointList points;
    add_contact_points(on_a, Patch(second, -out.normal), *separation, margin_m, points);
    keep_supporting(points.all(), 0, 0.05F * inner_radius_m, kFlatHalfWeightM, out);
    return true;
}

}  // namespace backstep::physics
