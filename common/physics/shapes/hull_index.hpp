// What makes the searches of a polyhedron quick: its vertices and planes four at a time, and who is next to
// whom.
#pragma once

#include <bit>
#include <span>

#include "physics/world/four.hpp"

namespace backstep::physics {

// By Euler's formula, for a hull made of triangles.
inline constexpr std::uint32_t kMaxHullFaces = 2 * kMaxHullVertices - 4;
inline constexpr std::uint32_t kMaxHullEdges = 3 * kMaxHullVertices - 6;

struct HullFace;
struct HullEdge;

/// Vectors by coordinate. The last group of four is filled up with the last vector.
template <std::size_t Capacity>
struct Columns {
    std::array<float, Capacity> x;
    std::array<float, Capacity> y;
    std::array<float, Capacity> z;

    void set(std::size_t index, Vec3 v) {
        x[index] = v.x;
        y[index] = v.y;
        z[index] = v.z;
    }
    /// Of the four from `first` on.
    [[nodiscard]] Four dot(std::size_t first, Vec3 v) const {
        return four_at(&x[first]) * v.x + four_at(&y[first]) * v.y + four_at(&z[first]) * v.z;
    }

    static constexpr void fields(auto&& visit, auto&... columns) {
        visit("x", columns.x...);
        visit("y", columns.y...);
        visit("z", columns.z...);
    }
};

/// One number for each face, in groups of four.
using FaceValues = std::array<Four, kMaxHullFaces / 4>;

/// The first of the highest.
inline std::size_t place_of_highest(const FaceValues& values, std::size_t count) {
    Four most = values[0];
    for (std::size_t i = 4; i < count; i += 4) most = highest(most, values[i / 4]);
    most = highest_of(most);
    for (std::size_t base = 0; base < count; base += 64) {
        std::uint64_t found = 0;
        for (std::size_t i = base; i < std::min(count, base + 64); i += 4)
            found |= std::uint64_t{geometry::below(values[i / 4], most) ^ 15U} << (i - base);
        if (found != 0) return base + static_cast<std::size_t>(std::countr_zero(found));
    }
    return 0;
}

struct HullColumns {
    Columns<kMaxHullVertices> vertices_m;
    Columns<kMaxHullFaces> normals;
    std::array<float, kMaxHullFaces> offsets_m;

    void assign(std::span<const Vec3> vertices, std::span<const HullFace> faces);

    /// Of `count` vertices, the first that is farthest against the direction.
    [[nodiscard]] std::size_t lowest_vertex(std::size_t count, Vec3 direction) const {
        std::array<Four, kMaxHullVertices / 4> along;
        Four least = along[0] = vertices_m.dot(0, direction);
        for (std::size_t i = 4; i < count; i += 4)
            least = lowest(least, along[i / 4] = vertices_m.dot(i, direction));
        least = lowest_of(least);
        std::uint64_t found = 0;
        for (std::size_t i = 0; i < count; i += 4)
            found |= std::uint64_t{geometry::below(least, along[i / 4]) ^ 15U} << i;
        return static_cast<std::size_t>(std::countr_zero(found));
    }
    /// Of a point over the four faces from `first` on.
    [[nodiscard]] Four heights_m(std::size_t first, Vec3 point_m) const {
        return normals.dot(first, point_m) - four_at(&offsets_m[first]);
    }

    static constexpr void fields(auto&& visit, auto&... columns) {
        visit("vertices", columns.vertices_m...);
        visit("normals", columns.normals...);
        visit("offsets", columns.offsets_m...);
    }
};

struct HullLinks {
    /// For each entry in a hull's `corners`, the edge that ends there as one goes round the face.
    std::array<std::uint8_t, std::size_t{2} * kMaxHullEdges> sides{};
    /// A run of faces for each vertex, which starts at its `first_fan`.
    std::array<std::uint8_t, std::size_t{2} * kMaxHullEdges> fans{};
    std::array<std::uint16_t, kMaxHullVertices + 2> first_fan{};
    /// The least cosine of half the angle between the normals of an edge's two faces.
    float sharpest_cosine = 1;

    void assign(std::span<const HullFace> faces, std::span<const HullEdge> edges,
                const std::uint8_t* corners);

    static constexpr void fields(auto&& visit, auto&... links) {
        visit("sides", links.sides...);
        visit("fans", links.fans...);
        visit("first_fan", links.first_fan...);
        visit("sharpest_cosine", links.sharpest_cosine...);
    }
};

}  // namespace backstep::physics
