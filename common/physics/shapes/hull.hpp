// Convex hulls: built once from a cloud of points, then given to any number of bodies.
#pragma once

#include <optional>
#include <span>

#include "physics/shapes/hull_index.hpp"
#include "physics/world/records.hpp"

namespace backstep::physics {

/// A convex polygon. No vertex of the hull is above its plane.
struct HullFace {
    Vec3 normal;  ///< Unit, outwards.
    float offset_m;
    std::uint16_t first_corner;
    std::uint16_t corner_count;

    [[nodiscard]] float height_m(Vec3 point_m) const { return glm::dot(normal, point_m) - offset_m; }

    static constexpr void fields(auto&& visit, auto&... face) {
        visit("normal", face.normal...);
        visit("offset", face.offset_m...);
        visit("first_corner", face.first_corner...);
        visit("corner_count", face.corner_count...);
    }
};

/// Two vertices, and the faces on either side as seen from outside.
struct HullEdge {
    std::uint8_t from;
    std::uint8_t to;
    std::uint8_t left;
    std::uint8_t right;

    static constexpr void fields(auto&& visit, auto&... edge) {
        visit("from", edge.from...);
        visit("to", edge.to...);
        visit("left", edge.left...);
        visit("right", edge.right...);
    }
};

/// A plain value, all of which follows from its points. Only build_hull fills one in.
struct Hull : PerHull {
    HullId id = 0;
    std::uint32_t vertex_count = 0;
    std::uint32_t face_count = 0;
    std::uint32_t edge_count = 0;
    /// The vertices as they were given, in the body's frame, sorted by x, y and z.
    std::array<Vec3, kMaxHullVertices> points_m{};
    Aabb bounds;        ///< In the body's frame.
    Vec3 centroid_m{};  ///< In the body's frame.

    // Measured from the centroid.

    float volume_m3 = 0;
    Vec3 inertia_per_kg{};              ///< About the principal axes.
    Quat principal_axes = kNoRotation;  ///< From their frame to the body's.
    float outer_radius_m = 0;
    float inner_radius_m = 0;
    std::array<Vec3, kMaxHullVertices> vertices_m{};
    std::array<HullFace, kMaxHullFaces> faces{};
    std::array<HullEdge, kMaxHullEdges> edges{};
    /// A run of vertex indices for each face, anticlockwise from outside.
    std::array<std::uint8_t, std::size_t{2} * kMaxHullEdges> corners{};
    HullColumns columns{};
    HullLinks links;

    [[nodiscard]] HullId key() const { return id; }
    [[nodiscard]] std::span<const Vec3> points() const { return {points_m.data(), vertex_count}; }

    static constexpr void fields(auto&& visit, auto&... hull) {
        visit("id", hull.id...);
        visit("vertex_count", hull.vertex_count...);
        visit("face_count", hull.face_count...);
        visit("edge_count", hull.edge_count...);
        visit("points", hull.points_m...);
        visit("bounds", hull.bounds...);
        visit("centroid", hull.centroid_m...);
        visit("volume", hull.volume_m3...);
        visit("inertia_per_kg", hull.inertia_per_kg...);
        visit("principal_axes", hull.principal_axes...);
        visit("outer_radius", hull.outer_radius_m...);
        visit("inner_radius", hull.inner_radius_m...);
        visit("vertices", hull.vertices_m...);
        visit("faces", hull.faces...);
        visit("edges", hull.edges...);
        visit("corners", hull.corners...);
        visit("columns", hull.columns...);
        visit("links", hull.links...);
    }
};

/// As the public one, in place: after a problem `out` is unspecified. Faces that
/// are in one plane to within a thousandth of the size, and a millimetre at most, become one. The result has
/// the same bytes on every platform, and building it again from its own points gives it back.
[[nodiscard]] std::optional<Problem> build_hull(std::span<const Vec3> points_m, Hull& out);

}  // namespace backstep::physics
