// The shapes of Mesh::land and Mesh::tree.
#pragma once

#include "render/meshes.hpp"

namespace backstep::client {

/// The lake ends before this distance from the middle.
inline constexpr float kLakeReach = 2.2F;

void add_land(MeshSet& set);
void add_tree(MeshSet& set);
/// Where trees stand on that land.
std::vector<Vec3> tree_places();

}  // namespace backstep::client
