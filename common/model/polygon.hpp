#pragma once

#include <backstep/math.hpp>

#include <vector>

namespace backstep::model {

/// Appends triangles that cover a roughly flat polygon, concave or not, as places in `corners_m`. They keep
/// its winding.
void triangulate(std::span<const Vec3> corners_m, std::vector<std::array<std::uint32_t, 3>>& out);

}  // namespace backstep::model
