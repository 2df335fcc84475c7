#pragma once

#include "geometry/mesh_data.hpp"

namespace backstep::geometry {

/// Which triangles of a mesh meet along an edge, whether or not they share vertices.
struct Neighbours {
    static constexpr std::uint32_t kOpen = 0xFFFFFFFF;

    explicit Neighbours(const MeshData& mesh);

    /// By triangle. False for one that repeats an earlier one, or is too thin to have a reliable normal.
    std::vector<bool> used;
    /// By triangle and edge, the far vertex of the triangle across it; kOpen unless there is just one.
    std::vector<std::array<std::uint32_t, 3>> across;
    std::vector<std::uint8_t> bends;  ///< By triangle, as Triangle::bend_steps.
};

}  // namespace backstep::geometry
