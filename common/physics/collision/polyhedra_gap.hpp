// The separating-axis test between two polyhedra. Each stays in its own frame, and only what the test looks
// at is carried over into the other's.
#pragma once

#include "physics/collision/polyhedron.hpp"

namespace backstep::physics {

/// One solid of a pair, with the other as it sees it. Points and directions are in `solid`'s frame.
struct Facing {
    const Polyhedron& solid;
    const Polyhedron& other;
    Mat3 axes;  ///< The other's, as is the origin.
    Vec3 origin_m;

    [[nodiscard]] Facing reversed() const { return {other, solid, glm::transpose(axes), -(origin_m * axes)}; }
    [[nodiscard]] Vec3 other_centre() const { return origin_m + axes * other.centre; }
    [[nodiscard]] Vec3 other_vertex(std::size_t index) const {
        return origin_m + axes * other.vertices[index];
    }
    [[nodiscard]] std::size_t lowest_of_other(Vec3 direction) const {
        return other.lowest_vertex(direction * axes);
    }
};

struct FaceGap {
    std::size_t face;
    std::size_t vertex;  ///< The other solid's lowest.
    float gap;
};

inline FaceGap gap_at(const Facing& pair, std::size_t face) {
    const std::size_t vertex = pair.lowest_of_other(pair.solid.faces[face].normal);
    return {face, vertex, pair.solid.faces[face].height_m(pair.other_vertex(vertex))};
}

struct EdgeGap {
    float gap;
    const HullEdge* on_a = nullptr;
    const HullEdge* on_b = nullptr;
    Vec3 normal{};
};

/// The widest gap over a face of either solid, and a pair of edges if that has a wider one.
struct PolyhedraGap {
    bool on_b;
    FaceGap face;
    EdgeGap edges;
};

/// False as soon as a gap is past the margin. Gaps within `tie_m` of each other go to a's face, then b's, so
/// that rounding does not flip the choice from tick to tick.
bool find_widest_gap(const Facing& from_a, const Facing& from_b, float tie_m, float margin_m,
                     PolyhedraGap& out);

}  // namespace backstep::physics
