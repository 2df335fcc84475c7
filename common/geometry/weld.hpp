#pragma once

#include "geometry/mesh_data.hpp"

namespace backstep::geometry {

/// Which triangles of a mesh meet along an edge, whether or not they share vertices.
struct Neighbours {
    explicit Neighbours(const MeshData& mesh);

    /// By triangle. False for one that repeats an earlier one, or is too thin to have a reliable normal.
    std::vector<bool> used;
    std::vector<std::array<std::uint32_t, 3>> across;  ///< By triangle, as Triangle::across.
};

}  // namespace backstep::geometry
