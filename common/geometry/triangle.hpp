#pragma once

#include <backstep/math.hpp>

namespace backstep::geometry {

/// A triangle of a Surface. Its edge i leads from corner i to the next.
struct Triangle {
    static constexpr std::uint32_t kOpen = 0xFFFFFFFF;

    std::array<Vec3, 3> corners_m;
    std::uint32_t index;  ///< As Hit::part.
    /// Only in a mesh. For each edge, the vertex of the triangle across it; kOpen unless there is just one.
    std::array<std::uint32_t, 3> across;
};

}  // namespace backstep::geometry
