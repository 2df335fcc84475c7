// No gap is more than the height of any one point of the other solid, so a few of its vertices rule out most
// faces and edges. Of the remaining edges, only those whose arcs cross on the Gauss map give an axis
// (Gregorius, "The Separating Axis Test between Convex Polyhedra").
#include "physics/collision/polyhedra_gap.hpp"

namespace backstep::physics {
namespace {

using geometry::below;
using EdgeSet = std::array<std::uint64_t, (kMaxHullEdges + 63) / 64>;

template <class Visit>
void for_each_bit(std::uint64_t bits, std::size_t base, const Visit& visit) {
    for (; bits != 0; bits &= bits - 1) visit(base + static_cast<std::size_t>(std::countr_zero(bits)));
}

/// An edge can have a gap above `to_beat` only if each point of the other solid is this high over one of its
/// two faces.
float least_height_m(const Polyhedron& solid, float to_beat) {
    return to_beat > 0 ? to_beat * solid.links->sharpest_cosine : to_beat;
}

/// What the other solid's vertices have shown of one solid's faces.
class FaceSearch {
public:
    explicit FaceSearch(const Facing& pair) : pair_(pair), count_(pair.solid.faces.size()) {}

    /// Starts from any point of the other solid. The result is the widest gap, unless that is no more than
    /// `to_beat`; or the first one past the margin.
    FaceGap widest_gap(Vec3 point_m, float to_beat, float margin_m) {
        FaceGap best{0, 0, to_beat};
        FaceValues bounds_m;
        bounds_m[0] = pair_.solid.columns->heights_m(0, point_m);
        for (std::size_t i = 4; i < count_; i += 4)
            bounds_m[i / 4] = pair_.solid.columns->heights_m(i, point_m);
        for (std::size_t round = 0; round < count_; ++round) {
            const std::size_t face = place_of_highest(bounds_m, count_);
            if (round > 0 && !(bounds_m[face / 4][face % 4] > best.gap)) break;
            const FaceGap here = gap_at(pair_, std::min(face, count_ - 1));
            if (here.gap > best.gap) best = here;
            if (here.gap > margin_m) return here;
            const Vec3 vertex_m = pair_.other_vertex(here.vertex);
            FaceValues& heights_m = heights_m_[witnesses_++ % kKeptWitnesses];
            for (std::size_t i = 0; i < count_; i += 4) {
                heights_m[i / 4] = pair_.solid.columns->heights_m(i, vertex_m);
                bounds_m[i / 4] = lowest(bounds_m[i / 4], heights_m[i / 4]);
            }
        }
        return best;
    }

    /// Those that may have a gap above `to_beat`.
    [[nodiscard]] EdgeSet candidate_edges(float to_beat) const {
        const Polyhedron& solid = pair_.solid;
        const Four least_m = Four{} + least_height_m(solid, to_beat);
        EdgeSet all;
        all.fill(~std::uint64_t{0});
        for (const FaceValues& heights_m :
             std::span(heights_m_).first(std::min(witnesses_, kKeptWitnesses))) {
            EdgeSet seen{};
            for (std::size_t base = 0; base < count_; base += 64) {
                std::uint64_t faces = 0;
                for (std::size_t i = base; i < std::min(count_, base + 64); i += 4)
                    faces |= std::uint64_t{below(least_m, heights_m[i / 4])} << (i - base);
                for_each_bit(faces, base, [&](std::size_t face) {
                    for (const std::uint8_t edge : solid.sides_of(solid.faces[std::min(face, count_ - 1)]))
                        seen[edge / 64U] |= std::uint64_t{1} << edge % 64U;
                });
            }
            for (std::size_t i = 0; i < all.size(); ++i) all[i] &= seen[i];
        }
        return all;
    }

private:
    static constexpr std::size_t kKeptWitnesses = 3;

    const Facing& pair_;
    std::size_t count_;
    std::array<FaceValues, kKeptWitnesses> heights_m_;
    std::size_t witnesses_ = 0;
};

template <class Visit>
void for_each_edge(const Polyhedron& solid, const EdgeSet& set, const Visit& visit) {
    for (std::size_t word = 0; word < set.size(); ++word)
        for_each_bit(set[word], 64 * word, [&](std::size_t index) { visit(solid.edges[index]); });
}

/// Some of a solid's edges, in its frame. The last group of four is filled up with edges of no length.
struct EdgeColumns {
    static constexpr std::size_t kCapacity = kMaxHullEdges + 4;
    Columns<kCapacity> along;
    Columns<kCapacity> left;
    Columns<kCapacity> right;
    std::array<const HullEdge*, kCapacity> edges;
    std::size_t count = 0;

    EdgeColumns(const Polyhedron& solid, const EdgeSet& set) {
        for_each_edge(solid, set, [&](const HullEdge& edge) {
            along.set(count, solid.vertices[edge.to] - solid.vertices[edge.from]);
            left.set(count, solid.faces[edge.left].normal);
            right.set(count, solid.faces[edge.right].normal);
            edges[count++] = &edge;
        });
        for (auto* vectors : {&along, &left, &right}) {
            for (auto* column : {&vectors->x, &vectors->y, &vectors->z})
                std::fill_n(column->begin() + static_cast<std::ptrdiff_t>(count), 4, 0.0F);
        }
    }
};

/// For two edges whose arcs cross.
void try_edges(const Facing& pair, const HullEdge& on_a, const HullEdge& on_b, EdgeGap& best) {
    const Polyhedron& a = pair.solid;
    const Vec3 along_a = a.vertices[on_a.to] - a.vertices[on_a.from];
    const Vec3 along_b = pair.axes * (pair.other.vertices[on_b.to] - pair.other.vertices[on_b.from]);
    const Vec3 across = glm::cross(along_a, along_b);
    const float squared = length_squared(across);
    if (squared <= 1e-8F * length_squared(along_a) * length_squared(along_b)) return;
    const float sign = std::copysign(1.0F, glm::dot(a.faces[on_a.left].normal, along_b));
    const Vec3 normal = across * (sign / std::sqrt(squared));
    if (glm::dot(normal, pair.other_vertex(on_b.from) - a.vertices[on_a.from]) <= best.gap) return;
    // Rounding and merged faces bend the arcs, so only the whole solids can confirm a gap.
    const float gap = glm::dot(
        normal, pair.other_vertex(pair.lowest_of_other(normal)) - a.vertices[a.lowest_vertex(-normal)]);
    if (gap > best.gap) best = {gap, &on_a, &on_b, normal};
}

void widen_by_edges(const Facing& pair, const EdgeSet& of_a, const EdgeSet& of_b, EdgeGap& best) {
    const Polyhedron& a = pair.solid;
    const EdgeColumns b(pair.other, of_b);
    if (b.count == 0) return;
    for_each_edge(a, of_a, [&](const HullEdge& edge) {
        const Vec3 along = (a.vertices[edge.to] - a.vertices[edge.from]) * pair.axes;
        const Vec3 left = a.faces[edge.left].normal * pair.axes;
        const Vec3 right = a.faces[edge.right].normal * pair.axes;
        for (std::size_t first = 0; first < b.count; first += 4) {
            // Each arc has its ends on either side of the other's great circle, and at the same crossing.
            const Four left_a = b.along.dot(first, left);
            const Four left_b = b.left.dot(first, along);
            const Four worst =
                highest(highest(left_a * b.along.dot(first, right), left_b * b.right.dot(first, along)),
                        -left_a * left_b);
            for_each_bit(below(worst, Four{}), first,
                         [&](std::size_t index) { try_edges(pair, edge, *b.edges[index], best); });
        }
    });
}

}  // namespace

bool find_widest_gap(const Facing& from_a, const Facing& from_b, float tie_m, float margin_m,
                     PolyhedraGap& out) {
    FaceSearch faces_a(from_a);
    const FaceGap gap_a =
        faces_a.widest_gap(from_a.other_centre(), std::numeric_limits<float>::lowest(), margin_m);
    if (gap_a.gap > margin_m) return false;
    FaceSearch faces_b(from_b);
    const FaceGap gap_b =
        faces_b.widest_gap(from_b.other_centre(), lowest(gap_a.gap + tie_m, margin_m), margin_m);
    if (gap_b.gap > margin_m) return false;
    out.on_b = gap_b.gap > gap_a.gap + tie_m;
    out.face = out.on_b ? gap_b : gap_a;
    out.edges = {std::min(out.face.gap + tie_m, margin_m)};
    const EdgeSet of_a = faces_a.candidate_edges(out.edges.gap);
    if ((of_a[0] | of_a[1] | of_a[2]) != 0)
        widen_by_edges(from_a, of_a, faces_b.candidate_edges(out.edges.gap), out.edges);
    return out.edges.on_a == nullptr || out.edges.gap <= margin_m;
}

}  // namespace backstep::physics
