// A hull against a hull or a box: the separating-axis test, then one face clipped to another, or the crossing
// of two edges. Only edges whose arcs cross on the Gauss map give an axis (Gregorius, "The Separating Axis
// Test between Convex Polyhedra"), and most faces and edges are ruled out by a single vertex before that.
#include <limits>

#include "physics/collision/polygon.hpp"
#include "physics/collision/polyhedron.hpp"

namespace backstep::physics {
namespace {

/// An edge pair whose normal is this near one of its faces' is treated as that face, as for boxes.
constexpr float kFaceLikeCosine = 0.995F;
/// A face that turns away from its neighbour by about a right angle, or more, is a side of it.
constexpr float kSideCosine = 0.1F;

struct FaceGap {
    std::size_t face;
    std::size_t vertex;  ///< The other solid's lowest.
    float gap;
};

FaceGap gap_at(const Polyhedron& solid, std::size_t face, const Polyhedron& other) {
    const std::size_t vertex = other.lowest_vertex(solid.faces[face].normal);
    return {face, vertex, solid.faces[face].height_m(other.vertices[vertex])};
}

/// Stops at the first gap past the margin.
FaceGap widest_face_gap(const Polyhedron& solid, const Polyhedron& other, float margin_m) {
    const auto facing = static_cast<std::size_t>(&solid.highest_face(other.centre) - solid.faces.data());
    FaceGap best = gap_at(solid, facing, other);
    for (std::size_t face = 0; face < solid.faces.size() && best.gap <= margin_m; ++face) {
        if (solid.faces[face].height_m(other.vertices[best.vertex]) <= best.gap) continue;
        if (const FaceGap here = gap_at(solid, face, other); here.gap > best.gap) best = here;
    }
    return best;
}

/// The edges that may have a gap above `to_beat`. No gap is more than the height of any one point of the
/// other solid, and along an edge's arc of normals that height is bounded by those above the edge's two
/// faces.
struct CandidateEdges {
    struct Entry {
        const HullEdge* edge;
        Vec3 along;
    };
    std::array<Entry, kMaxHullEdges> entries;
    std::size_t count = 0;

    CandidateEdges(const Polyhedron& solid, Vec3 other_point, float to_beat) {
        for (const HullEdge& edge : solid.edges) {
            const Vec3 left = solid.faces[edge.left].normal;
            const Vec3 right = solid.faces[edge.right].normal;
            const Vec3 offset = other_point - solid.vertices[edge.from];
            const float height = std::max(glm::dot(left, offset), glm::dot(right, offset));
            const float half_angle_cosine = height > 0 ? 0.5F * glm::length(left + right) : 1;
            if (height <= to_beat * half_angle_cosine) continue;
            entries[count++] = {&edge, solid.vertices[edge.to] - solid.vertices[edge.from]};
        }
    }
    [[nodiscard]] std::span<const Entry> all() const { return {entries.data(), count}; }
};

struct EdgeGap {
    float gap;
    const HullEdge* on_a = nullptr;
    const HullEdge* on_b = nullptr;
    Vec3 normal{};
};

/// The pair of edges with the widest gap, if any has more than `to_beat`.
EdgeGap widest_edge_gap(const Polyhedron& a, Vec3 point_of_a, const Polyhedron& b, Vec3 point_of_b,
                        float to_beat) {
    EdgeGap best{to_beat};
    const CandidateEdges edges_a(a, point_of_b, to_beat);
    if (edges_a.count == 0) return best;
    const CandidateEdges edges_b(b, point_of_a, to_beat);
    for (const auto& [edge_a, along_a] : edges_a.all()) {
        const Vec3 left = a.faces[edge_a->left].normal;
        const Vec3 right = a.faces[edge_a->right].normal;
        for (const auto& [edge_b, along_b] : edges_b.all()) {
            // Each arc has its ends on either side of the other's great circle, and at the same crossing.
            const float left_a = glm::dot(left, along_b);
            if (left_a * glm::dot(right, along_b) >= 0) continue;
            const float left_b = glm::dot(b.faces[edge_b->left].normal, along_a);
            if (left_b * glm::dot(b.faces[edge_b->right].normal, along_a) >= 0 || left_a * left_b <= 0)
                continue;

            const Vec3 across = glm::cross(along_a, along_b);
            const float squared = length_squared(across);
            if (squared <= 1e-8F * length_squared(along_a) * length_squared(along_b)) continue;
            const Vec3 normal = across * ((left_a > 0 ? 1.0F : -1.0F) / std::sqrt(squared));
            if (glm::dot(normal, b.vertices[edge_b->from] - a.vertices[edge_a->from]) <= best.gap) continue;
            // Rounding and merged faces bend the arcs, so only the whole solids can confirm a gap.
            const float gap =
                glm::dot(normal, b.vertices[b.lowest_vertex(normal)] - a.vertices[a.lowest_vertex(-normal)]);
            if (gap > best.gap) best = {gap, edge_a, edge_b, normal};
        }
    }
    return best;
}

/// A face of one solid, and the face of the other that is pressed against it.
struct FacePair {
    const Polyhedron& solid;
    const Polyhedron& other;
    FaceGap reference;
    const HullFace& incident;

    [[nodiscard]] const HullFace& face() const { return solid.faces[reference.face]; }

    /// Whether the other solid only reaches over the rim; see graze_depth_m.
    [[nodiscard]] bool grazes(float graze_m) const {
        return std::any_of(solid.edges.begin(), solid.edges.end(), [&](const HullEdge& edge) {
            if (edge.left != reference.face && edge.right != reference.face) return false;
            const std::size_t side = edge.left == reference.face ? edge.right : edge.left;
            return glm::dot(solid.faces[side].normal, face().normal) < kSideCosine &&
                   solid.faces[side].height_m(other.centre) > 0 && gap_at(solid, side, other).gap > -graze_m;
        });
    }

    /// The points of the incident face that are over the reference face.
    void clip(float graze_m, float margin_m, Manifold& out) const {
        std::array<Polygon, 2> polygons;
        Polygon* polygon = &polygons[0];
        Polygon* spare = &polygons[1];
        polygon->count = 0;
        std::uint64_t used = 0;
        for (const std::uint8_t corner : other.corners_of(incident)) {
            polygon->corners[polygon->count++] = other.vertices[corner];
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
        for (std::size_t i = 0; i < other.vertices.size(); ++i) {
            const Vec3 vertex = other.vertices[i];
            if ((used >> i & 1) == 0 && face().height_m(vertex) < level_m && solid.is_over(face(), vertex))
                add(vertex);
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
        const float facing = glm::dot(incident.normal, normal);
        const auto is_high = [&](Vec3 corner) { return face().height_m(corner) > top_m; };
        if (out.count < 4 || facing > -kFaceLikeCosine ||
            std::any_of(polygon.begin(), polygon.end(), is_high))
            return;
        Vec3 middle = other.outer_radius_m <= solid.outer_radius_m ? other.centre : solid.centre;
        middle -= normal * (glm::dot(middle - polygon[0], incident.normal) / facing);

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
        const auto for_each_edge = [](const Polyhedron& owner, const HullFace& polygon, const auto& visit) {
            std::uint8_t from = owner.corners_of(polygon).back();
            for (const std::uint8_t to : owner.corners_of(polygon)) {
                visit(segment_between(owner.vertices[from], owner.vertices[to]));
                from = to;
            }
        };
        Vec3 middle = other.vertices[reference.vertex];
        float least = std::numeric_limits<float>::max();
        for_each_edge(solid, face(), [&](const Segment& ours) {
            for_each_edge(other, incident, [&](const Segment& theirs) {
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

void collide_edges(const Polyhedron& a, const Polyhedron& b, const EdgeGap& edges, float graze_m,
                   float margin_m, Manifold& out) {
    const std::size_t face_a = face_towards(a, *edges.on_a, edges.normal);
    const std::size_t face_b = face_towards(b, *edges.on_b, -edges.normal);
    const float cosine_a = glm::dot(a.faces[face_a].normal, edges.normal);
    const float cosine_b = -glm::dot(b.faces[face_b].normal, edges.normal);
    if (std::max(cosine_a, cosine_b) > kFaceLikeCosine) {
        const bool on_b = cosine_b > cosine_a;
        const FacePair pair = on_b ? FacePair{b, a, gap_at(b, face_b, a), a.faces[face_a]}
                                   : FacePair{a, b, gap_at(a, face_a, b), b.faces[face_b]};
        out.normal = on_b ? -pair.face().normal : pair.face().normal;
        out.separation_m = pair.reference.gap;
        if (pair.grazes(graze_m)) return;
        pair.clip(graze_m, margin_m, out);
        if (out.count != 0) return;
    }
    const Segment edge_a = segment_between(a.vertices[edges.on_a->from], a.vertices[edges.on_a->to]);
    const Segment edge_b = segment_between(b.vertices[edges.on_b->from], b.vertices[edges.on_b->to]);
    const Vec3 on_a = edge_a.at(nearest_between(edge_a, edge_b));
    out.normal = edges.normal;
    out.separation_m = edges.gap;
    out.add(0.5F * (on_a + edge_b.at(edge_b.nearest(on_a))), edges.gap);
}

}  // namespace

bool collide_polyhedra(const Polyhedron& a, const Polyhedron& b, float margin_m, Manifold& out) {
    const FaceGap gap_a = widest_face_gap(a, b, margin_m);
    if (gap_a.gap > margin_m) return false;
    const FaceGap gap_b = widest_face_gap(b, a, margin_m);
    if (gap_b.gap > margin_m) return false;

    // Near ties go to a's face, then b's, so that rounding does not flip the choice from tick to tick.
    const float graze_m = graze_depth_m(std::min(a.inner_radius_m, b.inner_radius_m));
    const float tie_m = 0.2F * graze_m + 2e-7F * (a.outer_radius_m + b.outer_radius_m);
    const bool on_b = gap_b.gap > gap_a.gap + tie_m;
    const FaceGap& reference = on_b ? gap_b : gap_a;
    const EdgeGap edges = widest_edge_gap(a, a.vertices[gap_b.vertex], b, b.vertices[gap_a.vertex],
                                          std::min(reference.gap + tie_m, margin_m));
    if (edges.on_a != nullptr) {
        if (edges.gap > margin_m) return false;
        collide_edges(a, b, edges, graze_m, margin_m, out);
        return true;
    }

    const Polyhedron& solid = on_b ? b : a;
    const Polyhedron& other = on_b ? a : b;
    const Vec3 normal = solid.faces[reference.face].normal;
    const FacePair pair{solid, other, reference, other.face_against(reference.vertex, normal)};
    out.normal = on_b ? -normal : normal;
    out.separation_m = reference.gap;
    if (pair.grazes(graze_m)) return true;
    pair.clip(graze_m, margin_m, out);
    if (out.count == 0) out.add(pair.between_rims(), reference.gap);
    return true;
}

}  // namespace backstep::physics
