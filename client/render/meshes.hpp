// The few meshes that everything is an instance of.
#pragma once

#include <backstep/math.hpp>

#include <array>
#include <cstdint>
#include <vector>

namespace backstep::client {

enum class Mesh : std::uint8_t {
    cube,          ///< From -1 to 1.
    fine_round,    ///< A sphere of radius 1, cut at the equator so that it stretches into a capsule.
    coarse_round,  ///< The same with few triangles.
    cylinder,      ///< From -1 to 1, along y.
    facet,         ///< The triangle (origin, x, y). Any triangle of a hull is an instance of it.
    square,        ///< From 0 to 1 in x and y.
    backdrop,      ///< Sky and mountains. Its positions are directions, and its normals sRGB colours.
    land,  ///< Hills around a lake whose level is 0, and whose shore is further than 1 from the middle.
    tree,  ///< 1 high.
    count,
};

struct Vertex {
    Vec3 position{};
    float cap = 0;  ///< 1 or -1 on the halves of a round mesh: the way that stretching moves it.
    Vec3 normal{};
    /// These two are for models. The colour is the square root of the linear one, in 255ths.
    std::array<std::uint8_t, 4> colour{255, 255, 255, 255};
    Vec2 uv{};
};

struct MeshSet {
    struct Range {
        std::uint32_t first_index = 0;
        std::uint32_t index_count = 0;
    };

    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices;  ///< Triangles, anticlockwise from outside.
    std::array<Range, static_cast<std::size_t>(Mesh::count)> ranges{};

    void add_triangle(const Vertex& a, const Vertex& b, const Vertex& c);
    /// Adds the quads between `rows` × `columns` vertices that `vertex_at(row, column)` gives. From the
    /// front, rows run upwards and columns to the right.
    template <class VertexAt>
    void add_grid(std::uint32_t rows, std::uint32_t columns, const VertexAt& vertex_at) {
        for (std::uint32_t row = 0; row < rows; ++row) {
            for (std::uint32_t column = 0; column < columns; ++column) {
                const auto here = static_cast<std::uint32_t>(vertices.size());
                vertices.push_back(vertex_at(row, column));
                if (row == 0 || column == 0) continue;
                const std::uint32_t below = here - columns;
                indices.insert(indices.end(), {below - 1, below, here, below - 1, here, here - 1});
            }
        }
    }
};

MeshSet build_meshes();

}  // namespace backstep::client
