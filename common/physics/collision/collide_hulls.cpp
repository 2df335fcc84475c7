// The contact points of a hull and a hull or a box: one face clipped to another, or the crossing of two
// edges.
#include <limits>

#include "physics/collision/polygon.hpp"
#include "physics/collision/polyhedra_gap.hpp"

namespace backstep::physics {
namespace {

/// An edge pair whose normal is this near one of its faces' is treated as that face, as for boxes.
constexpr float kFaceLikeCosine = 0.995F;
/// A face that turns away from its neighbour by about a right angle, or more, is a side of it.
constexpr float kSideCosine = 0.1F;

/// A face of one solid, and the face of the other that is pressed against it. All is in the first one's
/// frame.
struct FacePair : Facing {
    FaceGap reference;
    const HullFace& incident;  ///< In the other's frame.

    [[nodiscard]] const HullFace& face() const { return solid.faces[reference.face]; }

    /// Whether the other solid only reaches over the rim; see graze_depth_m.
    [[nodiscard]] bool grazes(float graze_m) const {
        return std::ranges::any_of(solid.sides_of(face()), [&](std::uint8_t index) {
            const HullEdge& edge = solid.edges[index];
            const std::size_t side = edge.left == reference.face ? edge.right : edge.left;
            return glm::dot(solid.faces[side].normal, face().normal) < kSideCosine &&
                   solid.faces[side].height_m(other_centre()) > 0 && gap_at(*this, side).gap > -graze_m;
        });
    }

    /// A bit for each vertex of the other that is less than so high over the face.
    [[nodiscard]] std::uint64_t vertices_under(float level_m) const {
        const Vec3 up = face().normal * axes;
        const Four limit_m = Four{} + (level_m - face().height_m(origin_m));
        std::uint64_t found = 0;
        for (std::size_t i = 0; i < other.vertices.size(); i += 4)
            found |= std::uint64_t{geometry::below(other.columns->vertices_m.dot(i, up), limit_m)} << i;
        return found & ~std::uint64_t{0} >> (64 - other.vertices.size());
    }

    /// The points of the incident face that are over the reference face.
    void clip(float graze_m, float margin_m, Manifold& out) const {
        std::array<Polygon, 2> polygons;
        Polygon* polygon = &polygons[0];
        Polygon* spare = &polygons[1];
        polygon->count = 0;
        std::uint64_t used = 0;
        for (const std::uint8_t corner : other.corners_of(incident)) {
            polygon->corners[polygon->count++] = other_vertex(corner);
            used |= std::uint64_t{1} << corner;
        }
        // The slack spares the corners of equal faces that are stacked all but exactly.
        solid.for_each_side(face(), [&](Vec3 corner, Vec3 outwards) {
            if (cut(*polygon, corner, outwards, graze_m, *spare)) std::swap(polygon, spare);
        });

        std::array<ManifoldPoint, std::tuple_size_v<decltype(Polygon::corners)> + kMaxHullVertices> points;
        std::size_t count = 0;
        float deepest_m = margin_m;
        const auto add = [&](Vec3 point) {
            const float separation_m = face().height_m(point);
            if (separation_m > margin_m) return;
            points[count++] = {point - face().normal * (0.5F * separation_m), separation_m};
            deepest_m = std::min(deepest_m, separation_m);
        };
        for (std::size_t i = 0; i < polygon->count; ++i) add(polygon->corners[i]);
        // A hull would rock between two faces that are almost in one plane, if it stood on one at a time.
        // So the lowest of its other vertices join in: any that are about level, or the next to touch.
        const std::size_t clipped = count;
        const float level_m = clipped < kMaxContactPoints ? margin_m : deepest_m + graze_m;
        for (std::uint64_t left = vertices_under(level_m) & ~used; left != 0; left &= left - 1) {
            const Vec3 vertex = other_vertex(static_cast<std::size_t>(std::countr_zero(left)));
            if (solid.is_over(face(), vertex)) add(vertex);
        }
        if (clipped < kMaxContactPoints && count > kMaxContactPoints) {
            for (std::size_t i = clipped; i < kMaxContactPoints; ++i) {
                std::swap(points[i], *std::ranges::min_element(&points[i], points.data() + count, {},
                                                               &ManifoldPoint::separation_m));
            }
            count = kMaxContactPoints;
        }
        keep_widest({points.data(), count}, out);
        if (count == clipped && count == polygon->count && count > kMaxContactPoints) {
            balance({polygon->corners.data(), count}, std::min(deepest_m + 3 * graze_m, margin_m), graze_m,
                    out);
        }
    }

    /// Four corners of a pentagon are lopsided, and as contacts are soft a stack of prisms would lean on
    /// them. So a polygon that lies flat, below `top_m`, gets a parallelogram about the smaller solid's
    /// centre instead, unless that has under a third of the area.
    void balance(std::span<const Vec3> polygon, float top_m, float graze_m, Manifold& out) const {
        const Vec3 normal = face().normal;
        const Vec3 incident_normal = axes * incident.normal;
        const float facing = glm::dot(incident_normal, normal);
        const auto is_high = [&](Vec3 corner) { return face().height_m(corner) > top_m; };
        if (out.count < 4 || facing > -kFaceLikeCosine ||
            std::any_of(polygon.begin(), polygon.end(), is_high))
            return;
        Vec3 middle = other.outer_radius_m <= solid.outer_radius_m ? other_centre() : solid.centre;
        middle -= normal * (glm::dot(middle - polygon[0], incident_normal) / facing);

        // Towards the corner with the best score, as far as the polygon reaches both ways.
        const auto arm_by = [&](const auto& score) {
            const auto worse = [&](Vec3 a, Vec3 b) { return score(a - middle) < score(b - middle); };
            const Vec3 arm = *std::max_element(polygon.begin(), polygon.end(), worse) - middle;
            float fraction = 1;
            Vec3 from = polygon.back();
            for (const Vec3 to : polygon) {
                const Vec3 outwards = glm::cross(normal, to - from);
                const float room = glm::dot(from - middle, outwards);
                const float needed = std::fabs(glm::dot(arm, outwards));
                if (length_squared(outwards) > graze_m * graze_m && room < fraction * needed) {
                    fraction = room > 0 ? room / needed : 0;
                }
                from = to;
            }
            return arm * fraction;
        };
        const auto area = [&](Vec3 u, Vec3 v) { return std::fabs(glm::dot(glm::cross(u, v), normal)); };
        const Vec3 u = arm_by(length_squared);
        const Vec3 v = arm_by([&](Vec3 arm) { return area(u, arm); });
        const auto& kept = out.points;  // two diagonals
        if (12 * area(u, v) <=
            area(kept[1].position_m - kept[0].position_m, kept[3].position_m - kept[2].position_m)) {
            return;
        }
        out.count = 0;
        for (const Vec3 point : {middle + u, middle - u, middle + v, middle - v}) {
            out.add(point - normal * (0.5F * face().height_m(point)), face().height_m(point));
        }
    }

    /// For faces that miss each other: the middle of the shortest line between their rims.
    [[nodiscard]] Vec3 between_rims() const {
        const auto for_each_edge = [](std::span<const std::uint8_t> corners, const auto& vertex_at,
                                      const auto& visit) {
            Vec3 from = vertex_at(corners.back());
            for (const std::uint8_t corner : corners) {
                const Vec3 to = vertex_at(corner);
                visit(segment_between(std::exchange(from, to), to));
            }
        };
        const auto own_at = [&](std::size_t index) { return solid.vertices[index]; };
        const auto other_at = [&](std::size_t index) { return other_vertex(index); };
        Vec3 middle = other_vertex(reference.vertex);
        float least = std::numeric_limits<float>::max();
        for_each_edge(solid.corners_of(face()), own_at, [&](const Segment& ours) {
            for_each_edge(other.corners_of(incident), other_at, [&](const Segment& theirs) {
                const Vec3 from = ours.at(nearest_between(ours, theirs));
                const Vec3 to = theirs.at(theirs.nearest(from));
                if (length_squared(to - from) >= least) return;
                least = length_squared(to - from);
                middle = 0.5F * (from + to);
            });
        });
        return middle;
    }
};

/// Of an edge's two faces, the one that is turned most towards the direction.
std::size_t face_towards(const Polyhedron& solid, const HullEdge& edge, Vec3 direction) {
    const Vec3 difference = solid.faces[edge.left].normal - solid.faces[edge.right].normal;
    return glm::dot(difference, direction) >= 0 ? edge.left : edge.right;
}

/// From b's frame to a's, where the normal points the other way.
void carry_over(const Facing& from_a, Manifold& out) {
    out.normal = -(from_a.axes * out.normal);
    for (ManifoldPoint& point : std::span(out.points.data(), out.count))
        point.position_m = from_a.origin_m + from_a.axes * point.position_m;
}

void collide_edges(const Facing& from_a, const Facing& from_b, const EdgeGap& edges, float graze_m,
                   float margin_m, Manifold& out) {
    const Polyhedron& a = from_a.solid;
    const Polyhedron& b = from_b.solid;
    const Vec3 normal_in_b = -(edges.normal * from_a.axes);
    const std::size_t face_a = face_towards(a, *edges.on_a, edges.normal);
    const std::size_t face_b = face_towards(b, *edges.on_b, normal_in_b);
    const float cosine_a = glm::dot(a.faces[face_a].normal, edges.normal);
    const float cosine_b = glm::dot(b.faces[face_b].normal, normal_in_b);
    if (std::max(cosine_a, cosine_b) > kFaceLikeCosine) {
        const bool on_b = cosine_b > cosine_a;
        const FacePair pair = on_b ? FacePair{from_b, gap_at(from_b, face_b), a.faces[face_a]}
                                   : FacePair{from_a, gap_at(from_a, face_a), b.faces[face_b]};
        out.normal = pair.face().normal;
        out.separation_m = pair.reference.gap;
        const bool grazes = pair.grazes(graze_m);
        if (!grazes) pair.clip(graze_m, margin_m, out);
        if (on_b) carry_over(from_a, out);
        if (grazes || out.count != 0) return;
    }
    const Segment edge_a = segment_between(a.vertices[edges.on_a->from], a.vertices[edges.on_a->to]);
    const Segment edge_b =
        segment_between(from_a.other_vertex(edges.on_b->from), from_a.other_vertex(edges.on_b->to));
    const Vec3 on_a = edge_a.at(nearest_between(edge_a, edge_b));
    out.normal = edges.normal;
    out.separation_m = edges.gap;
    out.add(0.5F * (on_a + edge_b.at(edge_b.nearest(on_a))), edges.gap);
}

}  // namespace

bool collide_polyhedra(const Polyhedron& a, const Polyhedron& b, const Pose& b_in_a, float margin_m,
                       Manifold& out) {
    const Facing from_a{a, b, glm::mat3_cast(b_in_a.orientation), b_in_a.position_m};
    const Facing from_b = from_a.reversed();
    const float graze_m = graze_depth_m(std::min(a.inner_radius_m, b.inner_radius_m));
    const float tie_m = 0.2F * graze_m + 2e-7F * (a.outer_radius_m + b.outer_radius_m);
    PolyhedraGap gap;
    if (!find_widest_gap(from_a, from_b, tie_m, margin_m, gap)) return false;
    if (gap.edges.on_a != nullptr) {
        collide_edges(from_a, from_b, gap.edges, graze_m, margin_m, out);
        return true;
    }
    const Facing& facing = gap.on_b ? from_b : from_a;
    out.normal = facing.solid.faces[gap.face.face].normal;
    out.separation_m = gap.face.gap;
    const FacePair pair{facing, gap.face,
                        facing.other.face_against(gap.face.vertex, out.normal * facing.axes)};
    if (!pair.grazes(graze_m)) {
        pair.clip(graze_m, margin_m, out);
        if (out.count == 0) out.add(pair.between_rims(), gap.face.gap);
    }
    if (gap.on_b) carry_over(from_a, out);
    return true;
}

}  // namespace backstep::physics
