// Two boxes: the separating-axis test, then one face clipped to another, or the crossing of two edges.
#include "physics/collision/collide.hpp"

namespace backstep::physics {
namespace {

/// An edge pair whose normal is this near a face's is treated as that face: a box that is about to lie flat
/// needs all of its points, and the crossing of the edges is one of them.
constexpr float kFaceLikeCosine = 0.995F;

using geometry::below;

float sign_of(float value) {
    return static_cast<float>(1 - 2 * static_cast<int>(value < 0));
}

/// One box as the other sees it.
struct PlacedBox {
    Vec3 centre;
    Mat3 axes;
    Vec3 half;

    /// The gaps to a box at the origin, along that one's axes.
    [[nodiscard]] Vec3 gaps_to(Vec3 other_half) const {
        const Vec3 extent =
            absolute(axes[0]) * half.x + absolute(axes[1]) * half.y + absolute(axes[2]) * half.z;
        return absolute(centre) - extent - other_half;
    }
};

/// Narrows the shares from `enter` to `leave` of four segments to where they are within `half` of zero.
void clip_to_slab(Four from, Four along, float half, Four& enter, Four& leave) {
    constexpr float kLeast = 1e-20F;
    const Four per_m = 1 / (along < 0 ? along - kLeast : along + kLeast);
    const Four at_low = (-half - from) * per_m;
    const Four at_high = (half - from) * per_m;
    enter = highest(enter, lowest(at_low, at_high));
    leave = lowest(leave, highest(at_low, at_high));
}

/// The points of `incident` over a face of the box at the origin.
void clip_to_face(Vec3 half, int axis, const PlacedBox& incident, float slack_m, float margin_m,
                  Manifold& out) {
    const Vec3 facing(component(incident.axes[0], axis), component(incident.axes[1], axis),
                      component(incident.axes[2], axis));
    const int face = largest_axis(absolute(facing));
    const float sign = component(out.normal, axis);
    const Vec3 middle = incident.centre - incident.axes[face] * (sign * sign_of(component(facing, face)) *
                                                                 component(incident.half, face));
    const Vec3 u = incident.axes[(face + 1) % 3] * component(incident.half, (face + 1) % 3);
    const Vec3 v = incident.axes[(face + 2) % 3] * component(incident.half, (face + 2) % 3);

    // The outline of two overlapping quadrilaterals has its corners where the four sides of one enter and
    // leave the other, and at the other's own corners. All four of a kind are found at once, without a
    // branch.
    const std::array<int, 3> order{(axis + 1) % 3, (axis + 2) % 3, axis};
    const auto on_face = [&](Vec3 of) {
        const std::array parts{of.x, of.y, of.z};
        return Vec3(parts[static_cast<std::size_t>(order[0])], parts[static_cast<std::size_t>(order[1])],
                    sign * parts[static_cast<std::size_t>(axis)]);
    };
    const Vec3 size = absolute(on_face(half));
    const Vec3 m = on_face(middle) - Vec3(0, 0, size.z);
    const Vec3 a = on_face(u);
    const Vec3 b = on_face(v);
    // The slack spares the corners of equal boxes that are stacked all but exactly.
    const Vec3 reach = absolute(m) + absolute(a) + absolute(b);
    const Vec2 limit(reach.x <= size.x + slack_m ? 2 * kMaxSizeM : size.x,
                     reach.y <= size.y + slack_m ? 2 * kMaxSizeM : size.y);

    constexpr Four kFirst{1, -1, -1, 1};
    constexpr Four kSecond{1, 1, -1, -1};
    const std::array corners{m.x + kFirst * a.x + kSecond * b.x, m.y + kFirst * a.y + kSecond * b.y,
                             m.z + kFirst * a.z + kSecond * b.z};
    const auto to_previous = [](Four of) { return __builtin_shufflevector(of, of, 3, 0, 1, 2) - of; };
    const std::array sides{to_previous(corners[0]), to_previous(corners[1]), to_previous(corners[2])};
    Four enter{};
    Four leave = Four{} + 1;
    clip_to_slab(corners[0], sides[0], limit.x, enter, leave);
    clip_to_slab(corners[1], sides[1], limit.y, enter, leave);
    const unsigned crossing = below(enter, leave);

    const float per_area = 1 / (a.x * b.y - a.y * b.x);
    const Four own_x = kFirst * limit.x;
    const Four own_y = kSecond * limit.y;
    const Four along_a = ((own_x - m.x) * b.y - (own_y - m.y) * b.x) * per_area;
    const Four along_b = ((own_y - m.y) * a.x - (own_x - m.x) * a.y) * per_area;
    const unsigned covered = below(highest(magnitude(along_a), magnitude(along_b)), Four{} + 1.000001F);

    const std::array xs{corners[0] + sides[0] * enter, corners[0] + sides[0] * leave, own_x};
    const std::array ys{corners[1] + sides[1] * enter, corners[1] + sides[1] * leave, own_y};
    const std::array heights{corners[2] + sides[2] * enter, corners[2] + sides[2] * leave,
                             m.z + along_a * a.z + along_b * b.z};
    const auto near = [&](std::size_t kind) { return ~below(Four{} + margin_m, heights[kind]); };
    // Round the outline: the solver takes the points in this order, and a stack drifts on another.
    const auto spread = [](unsigned bits) {
        return (bits & 1) | (bits & 2) << 1 | (bits & 4) << 2 | (bits & 8) << 3;
    };
    const unsigned found = spread(crossing & below(leave, Four{} + 1) & near(1)) |
                           spread(crossing & near(0)) << 1 | (covered & near(2)) << 8;

    const Vec3 x_axis = unit_axis(order[0], 1);
    const Vec3 y_axis = unit_axis(order[1], 1);
    std::array<ManifoldPoint, 12> points;
    std::size_t count = 0;
    for (unsigned left = found; left != 0; left &= left - 1) {
        const auto bit = static_cast<std::size_t>(std::countr_zero(left));
        const std::size_t kind = bit < 8 ? 1 - bit % 2 : 2;
        const std::size_t lane = bit < 8 ? bit / 2 : bit - 8;
        const float height_m = heights[kind][lane];
        points[count++] = {
            x_axis * xs[kind][lane] + y_axis * ys[kind][lane] + out.normal * (size.z + 0.5F * height_m),
            height_m};
    }
    keep_widest({points.data(), count}, out);
}

struct EdgePair {
    float gap;
    int axis_a = -1;
    int axis_b = -1;
    Vec3 normal{};
};

/// The pair of edges with the widest gap, if any has more than `to_beat`.
EdgePair widest_edge_gap(Vec3 half_a, const PlacedBox& b, float to_beat) {
    // Each lane has one of b's axes. `rows[i]` is their part along a's axis i.
    const Mat3& axes = b.axes;
    const std::array rows{Four{axes[0].x, axes[1].x, axes[2].x, 0}, Four{axes[0].y, axes[1].y, axes[2].y, 0},
                          Four{axes[0].z, axes[1].z, axes[2].z, 0}};
    const std::array sizes{magnitude(rows[0]), magnitude(rows[1]), magnitude(rows[2])};
    const auto next = [](Four of) { return __builtin_shufflevector(of, of, 1, 2, 0, 3); };
    const Four half_next{b.half.y, b.half.z, b.half.x, 0};
    const Four half_last = next(half_next);
    std::array<Four, 3> offsets;
    std::array<Four, 3> gaps;
#pragma GCC unroll 3
    for (std::size_t i = 0; i < 3; ++i) {
        const std::size_t p = (i + 1) % 3;
        const std::size_t q = (i + 2) % 3;
        const auto part = [](Vec3 of, std::size_t axis) { return of[static_cast<int>(axis)]; };
        offsets[i] = rows[p] * part(b.centre, q) - rows[q] * part(b.centre, p);
        const Four reach = sizes[q] * part(half_a, p) + sizes[p] * part(half_a, q) +
                           next(next(sizes[i])) * half_next + next(sizes[i]) * half_last;
        const Four sine_squared = rows[p] * rows[p] + rows[q] * rows[q];
        // Squared with its sign, which keeps the order. For parallel edges, a face does as well.
        const Four gap = magnitude(offsets[i]) - reach;
        gaps[i] = sine_squared < 1e-3F ? Four{} - std::numeric_limits<float>::max()
                                       : gap * magnitude(gap) / highest(sine_squared, Four{} + 1e-3F);
    }
    const Four widest = highest_of(highest(highest(gaps[0], gaps[1]), gaps[2]));
    if (!(widest[0] > to_beat * std::fabs(to_beat))) return {to_beat};
    const auto first = static_cast<std::size_t>(
        std::countr_one(below(gaps[0], widest) | below(gaps[1], widest) << 4 | below(gaps[2], widest) << 8));
    const auto axis_a = static_cast<int>(first / 4);
    const auto axis_b = static_cast<int>(first % 4 % 3);
    const Vec3 across = glm::normalize(glm::cross(unit_axis(axis_a, 1), axes[axis_b]));
    return {std::copysign(std::sqrt(std::fabs(widest[0])), widest[0]), axis_a, axis_b,
            across * sign_of(offsets[first / 4][first % 4])};
}

void cross_edges(Vec3 half_a, const PlacedBox& b, const EdgePair& pair, Manifold& out) {
    Segment edge_a{{}, unit_axis(pair.axis_a, 1), component(half_a, pair.axis_a)};
    Segment edge_b{b.centre, b.axes[pair.axis_b], component(b.half, pair.axis_b)};
    for (int i = 0; i < 3; ++i) {
        if (i != pair.axis_a) edge_a.centre_m[i] = sign_of(pair.normal[i]) * half_a[i];
        if (i != pair.axis_b)
            edge_b.centre_m -= b.axes[i] * (sign_of(glm::dot(pair.normal, b.axes[i])) * b.half[i]);
    }
    const Vec3 on_a = edge_a.at(nearest_between(edge_a, edge_b));
    out.normal = pair.normal;
    out.separation_m = pair.gap;
    out.count = 0;
    out.add(0.5F * (on_a + edge_b.at(edge_b.nearest(on_a))), pair.gap);
}

}  // namespace

[[gnu::flatten]] bool collide_boxes(Vec3 half_a, Vec3 half_b, const Pose& b_in_a, float margin_m,
                                    Manifold& out) {
    const PlacedBox b{b_in_a.position_m, glm::mat3_cast(b_in_a.orientation), half_b};
    const Vec3 gaps_a = b.gaps_to(half_a);
    const int face_a = largest_axis(gaps_a);
    if (component(gaps_a, face_a) > margin_m) return false;

    const Mat3 to_b = glm::transpose(b.axes);
    const PlacedBox a{-(to_b * b.centre), to_b, half_a};
    const Vec3 gaps_b = a.gaps_to(half_b);
    const int face_b = largest_axis(gaps_b);
    if (component(gaps_b, face_b) > margin_m) return false;

    // Near ties go to a's face, then b's, so that rounding does not flip the choice from tick to tick.
    const float graze_m =
        graze_depth_m(std::min({half_a.x, half_a.y, half_a.z, half_b.x, half_b.y, half_b.z}));
    const float tie_m = 0.2F * graze_m;
    const bool on_b = component(gaps_b, face_b) > component(gaps_a, face_a) + tie_m;
    const Vec3 gaps = on_b ? gaps_b : gaps_a;
    const int face = on_b ? face_b : face_a;
    const EdgePair edges = widest_edge_gap(half_a, b, component(gaps, face) + tie_m);
    if (edges.gap > margin_m && edges.axis_a >= 0) return false;

    const PlacedBox& incident = on_b ? a : b;
    out.normal = unit_axis(face, component(incident.centre, face));
    out.separation_m = edges.axis_a < 0 ? component(gaps, face) : edges.gap;
    const Vec3 face_normal = on_b ? b.axes[face] * -component(out.normal, face) : out.normal;
    const bool face_like = edges.axis_a < 0 || glm::dot(edges.normal, face_normal) > kFaceLikeCosine;
    const bool grazing =
        std::max(component(gaps, (face + 1) % 3), component(gaps, (face + 2) % 3)) > -graze_m;
    if (face_like && !grazing) clip_to_face(on_b ? half_b : half_a, face, incident, graze_m, margin_m, out);
    if (out.count == 0 && edges.axis_a >= 0 && !(face_like && grazing)) {
        cross_edges(half_a, b, edges, out);
        return true;
    }
    out.normal = face_normal;
    for (std::uint32_t i = 0; on_b && i < out.count; ++i) {
        out.points[i].position_m = b.centre + b.axes * out.points[i].position_m;
    }
    return true;
}

}  // namespace backstep::physics
