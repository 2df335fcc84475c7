#include "physics/convex/patch.hpp"

#include "physics/collision/round_points.hpp"

namespace backstep::physics {
namespace {

/// A polygon this near to square with the normal has the other patch clipped to it.
constexpr float kFacingCosine = 0.98F;
/// A cap whose rim is within this of level keeps its corners where they are on the body.
constexpr float kLevelCapM = 0.0002F;

void set_box_face(Vec3 half, Vec3 direction, Patch& patch) {
    const int axis = largest_axis(absolute(direction));
    const float sign = component(direction, axis);
    patch.normal = unit_axis(axis, sign);
    const Vec3 middle = patch.normal * half;
    const Vec3 u = unit_axis((axis + 1) % 3, sign) * half;
    const Vec3 v = unit_axis((axis + 2) % 3, 1) * half;
    for (const Vec3 corner : {middle + u + v, middle - u + v, middle - u - v, middle + u - v})
        patch.corners[patch.count++] = corner;
}

void set_hull_face(const Hull& hull, Vec3 direction, Patch& patch) {
    const Polyhedron solid = polyhedron_of(hull);
    const HullFace& face = solid.face_against(solid.lowest_vertex(-direction), -direction);
    patch.normal = face.normal;
    for (const std::uint8_t corner : solid.corners_of(face))
        patch.corners[patch.count++] = solid.vertices[corner];
}

void set_cylinder_patch(float radius_m, float half_height_m, Vec3 direction, Patch& patch) {
    const float across = glm::length(Vec2(direction.x, direction.z));
    const bool level = across * radius_m < kLevelCapM && across < 0.01F;
    const Vec3 out = level ? Vec3(1, 0, 0) : Vec3(direction.x, 0, direction.z) / across;
    if (across > std::fabs(direction.y)) {
        patch.normal = out;
        for (const float y : {-half_height_m, half_height_m})
            patch.corners[patch.count++] = out * radius_m + Vec3(0, y, 0);
        return;
    }
    static constexpr std::array<float, 16> kCosines{
        1,  0.9238795F,  0.7071068F,  0.3826834F,  0, -0.3826834F, -0.7071068F, -0.9238795F,
        -1, -0.9238795F, -0.7071068F, -0.3826834F, 0, 0.3826834F,  0.7071068F,  0.9238795F};
    patch.normal = unit_axis(1, direction.y);
    patch.disc_radius_m = radius_m;
    const Vec3 side = glm::cross(patch.normal, out);
    // The solver takes a point for part of the body, so one just ahead would trip a coin that rolls.
    for (std::size_t i = 0; i<kCosines.size(); i += across> 0.05F ? 2 : 1) {
        patch.corners[patch.count++] =
            patch.normal * half_height_m + (out * kCosines[i] + side * kCosines[(i + 12) % 16]) * radius_m;
    }
}

/// The side of the patch that lies farthest along the direction.
Segment leading_edge(const Patch& patch, Vec3 direction) {
    const auto height = [&](std::size_t i) { return glm::dot(patch.corners[i], direction); };
    std::size_t top = 0;
    for (std::size_t i = 1; i < patch.count; ++i) top = height(i) > height(top) ? i : top;
    const Segment next = segment_between(patch.corners[top], patch.corners[(top + 1) % patch.count]);
    const Segment before =
        segment_between(patch.corners[top], patch.corners[(top + patch.count - 1) % patch.count]);
    return glm::dot(next.axis - before.axis, direction) >= 0 ? next : before;
}

void add_parallel_points(const Segment& a, const Segment& b, Vec3 normal, float margin_m, PointList& out) {
    const float from = b.nearest(a.at(-a.half_length_m));
    const float to = b.nearest(a.at(a.half_length_m));
    if (std::fabs(glm::dot(a.axis, b.axis)) <= kAlignedCosine || from == to) return;
    for (const Vec3 on_b : {b.at(from), b.at(to)}) {
        const float separation_m = glm::dot(on_b - a.at(a.nearest(on_b)), normal);
        if (separation_m <= margin_m) out.add(on_b - normal * (0.5F * separation_m), separation_m);
    }
}

}  // namespace

Patch::Patch(const Convex& convex, Vec3 direction) : normal(convex.to_local(direction)), disc_radius_m(0) {
    const Shape& shape = convex.shape();
    const Vec3 size = shape.size_m;
    count = 0;
    switch (shape.kind) {
        case ShapeKind::box: set_box_face(size, normal, *this); break;
        case ShapeKind::hull: set_hull_face(*shape.hull, normal, *this); break;
        case ShapeKind::cylinder: set_cylinder_patch(size.x, size.y, normal, *this); break;
        case ShapeKind::capsule:
            for (const float y : {-size.y, size.y}) corners[count++] = normal * size.x + Vec3(0, y, 0);
            break;
        default: corners[count++] = normal * size.x;
    }
    normal = convex.to_parent(normal);
    for (std::size_t i = 0; i < count; ++i) corners[i] = convex.centre_m() + convex.to_parent(corners[i]);
}

Patch::Patch(const Corners& triangle, Vec3 direction)
    : normal(glm::normalize(glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]))),
      disc_radius_m(0) {
    std::ranges::copy(triangle, corners.begin());
    count = triangle.size();
    if (glm::dot(normal, direction) >= 0) return;
    normal = -normal;
    std::swap(corners[1], corners[2]);
}

bool Patch::is_under(Vec3 point_m) const {
    bool under = true;
    for_each_side([&](Vec3 corner, Vec3 outwards) { under &= glm::dot(point_m - corner, outwards) <= 0; });
    return under;
}

bool Patch::is_grazed_by(const Convex& other, float graze_m) const {
    bool grazed = false;
    for_each_side([&](Vec3 corner, Vec3 outwards) {
        if (grazed || glm::dot(other.centre_m() - corner, outwards) <= 0) return;
        const Vec3 inwards = -glm::normalize(outwards);
        grazed = glm::dot(other.support(inwards) - corner, inwards) + other.radius_m() < graze_m;
    });
    return grazed && disc_radius_m == 0;
}

void add_clipped_points(const Patch& reference, const Polygon& incident, float margin_m, PointList& out) {
    const auto add = [&](Vec3 point_m) {
        const float separation_m = glm::dot(point_m - reference.corners[0], reference.normal);
        if (separation_m <= margin_m)
            out.add(point_m - reference.normal * (0.5F * separation_m), separation_m);
    };
    std::array<Polygon, 2> buffers;
    const Polygon* polygon = &incident;
    reference.for_each_side([&](Vec3 corner, Vec3 outwards) {
        Polygon& spare = buffers[polygon == buffers.data() ? 1 : 0];
        if (cut(*polygon, corner, outwards, kCoincidentM, spare)) polygon = &spare;
    });
    for (std::size_t i = 0; i < polygon->count; ++i) add(polygon->corners[i]);
    if (reference.disc_radius_m == 0 || polygon == &incident) return;
    const Vec3 centre_m = 0.5F * (reference.corners[0] + reference.corners[reference.count / 2]);
    for (const Vec3 corner : std::span(incident.corners.data(), incident.count)) {
        if (glm::length(glm::cross(corner - centre_m, reference.normal)) <= 1.001F * reference.disc_radius_m)
            add(corner);
    }
}

void add_contact_points(const Patch& a, const Patch& b, const Separation& separation, float margin_m,
                        PointList& out) {
    const Vec3 normal = separation.normal;
    const float facing_a = a.count > 2 ? glm::dot(a.normal, normal) : 0;
    const float facing_b = b.count > 2 ? -glm::dot(b.normal, normal) : 0;
    if (std::max(facing_a, facing_b) > kFacingCosine) {
        add_clipped_points(facing_a >= facing_b ? a : b, facing_a >= facing_b ? b : a, margin_m, out);
    } else if (a.count > 1 && b.count > 1) {
        add_parallel_points(leading_edge(a, normal), leading_edge(b, -normal), normal, margin_m, out);
    }
    constexpr float kAsDeepM = 0.0003F;
    const auto is_deepest = [&](const ManifoldPoint& point) {
        return point.separation_m <= separation.gap_m + kAsDeepM;
    };
    if (std::ranges::any_of(out.all(), is_deepest)) return;
    const auto where_edges_cross = [&] {
        const Segment edge = leading_edge(a, normal);
        return edge.at(nearest_between(edge, leading_edge(b, -normal)));
    };
    const Vec3 on_a_m = separation.on_a_m ? *separation.on_a_m : where_edges_cross();
    out.add(on_a_m + normal * (0.5F * separation.gap_m), separation.gap_m);
}

void keep_supporting(std::span<const ManifoldPoint> points, float closing_m, float spacing_m,
                     float half_weight_m, Manifold& out) {
    out.count = 0;
    if (points.empty()) return;
    // Among points that are all but equally deep, a slight slope picks one at a far corner.
    const auto depth = [](const ManifoldPoint& point) {
        return point.separation_m + glm::dot(point.position_m, Vec3(0.0004F, 0.0003F, 0.0002F));
    };
    out.points[out.count++] = std::ranges::min(points, {}, depth);
    const float level_m = highest(out.points[0].separation_m, closing_m);
    const float per_m = 1 / half_weight_m;
    const auto beyond_kept = [&](Vec3 at_m) {
        const Corners kept{out.points[0].position_m, out.points[out.count / 2].position_m,
                           out.points[out.count - 1].position_m};
        return length_squared(at_m - (out.count == 3 ? nearest_on_triangle(kept, at_m)
                                                     : nearest_on_segment(kept[0], kept[2], at_m)));
    };
    while (out.count < std::min<std::size_t>(kMaxContactPoints, points.size())) {
        const ManifoldPoint* best = nullptr;
        float best_score = 0;
        for (const ManifoldPoint& point : points) {
            const float squared = beyond_kept(point.position_m);
            const float excess = highest(point.separation_m - level_m, 0) * per_m;
            if (squared <= spacing_m * spacing_m || squared <= best_score * (1 + excess * excess)) continue;
            best = &point;
            best_score = squared / (1 + excess * excess);
        }
        if (best == nullptr) return;
        out.points[out.count++] = *best;
    }
}

Vec3 nearest_on_segment(Vec3 from, Vec3 to, Vec3 point) {
    const Vec3 along = to - from;
    return from +
           along * lowest(highest(glm::dot(point - from, along) / (length_squared(along) + 1e-30F), 0), 1);
}

Vec3 nearest_on_triangle(const Corners& triangle, Vec3 point) {
    const Vec3 normal = glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
    std::optional<Vec3> nearest;
    for (std::size_t i = 0; i < 3; ++i) {
        const Vec3 from = triangle[i];
        const Vec3 to = triangle[(i + 1) % 3];
        if (glm::dot(point - from, glm::cross(to - from, normal)) < 0) continue;
        const Vec3 on_edge = nearest_on_segment(from, to, point);
        if (!nearest || length_squared(on_edge - point) < length_squared(*nearest - point)) nearest = on_edge;
    }
    return nearest ? *nearest
                   : point - normal * (glm::dot(point - triangle[0], normal) / length_squared(normal));
}

}  // namespace backstep::physics
