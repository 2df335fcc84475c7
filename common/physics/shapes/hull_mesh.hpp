// The first stage of building a hull: a closed surface of triangles around a cloud of points.
#pragma once

#include "physics/shapes/hull.hpp"

namespace backstep::physics {

/// Points are snapped to a grid of about a million cells across, on which the side of a plane that a point is
/// on is an exact integer. So the surface is convex and closed however degenerate the cloud is.
struct HullMesh {
    using Cell = glm::vec<3, std::int64_t>;

    /// There is room for vertices that merging faces will drop.
    static constexpr std::size_t kMaxVertices = std::size_t{2} * kMaxHullVertices;
    static constexpr std::size_t kMaxTriangles = 2 * kMaxVertices - 4;

    struct Triangle {
        std::array<std::uint8_t, 3> corners;  ///< Anticlockwise from outside.
        Cell normal;                          ///< As long as twice the area.
        std::int64_t offset;
        double length;  ///< Of the normal.

        /// Exact: the height above the plane, in cells, times `length`.
        [[nodiscard]] std::int64_t side(const Cell& cell) const {
            return normal.x * cell.x + normal.y * cell.y + normal.z * cell.z - offset;
        }
    };

    double cell_m = 0;
    double extent_m = 0;     ///< The longest side of the bounds.
    double thickness_m = 0;  ///< Within a small factor.
    bool complete = false;   ///< Whether no point is left outside.
    std::size_t vertex_count = 0;
    std::size_t triangle_count = 0;
    std::array<Vec3, kMaxVertices> points_m;
    std::array<Cell, kMaxVertices> cells;
    std::array<Triangle, kMaxTriangles> triangles;
    /// The triangle that has an edge from one vertex to another, where there is such an edge.
    std::array<std::array<std::uint8_t, kMaxVertices>, kMaxVertices> left_of;
};

inline bool comes_before(Vec3 a, Vec3 b) {
    if (a.x != b.x) return a.x < b.x;
    return a.y != b.y ? a.y < b.y : a.z < b.z;
}

/// With `most` vertices at most. The result does not depend on the order of the points.
std::optional<Problem> wrap_points(std::span<const Vec3> points_m, std::size_t most, HullMesh& mesh);

/// Sets the centroid, the volume and the inertia.
void measure_solid(const HullMesh& mesh, Hull& hull);

}  // namespace backstep::physics
