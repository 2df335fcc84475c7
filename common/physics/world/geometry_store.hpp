// The compounds, meshes and height fields of a world. It keeps each for as long as a body uses it.
#pragma once

#include "physics/world/tables.hpp"

namespace backstep::physics {

/// Counts one more user, and returns the id that the world knows it by, which no hull has.
HullId acquire_geometry(Tables& tables, const Asset& asset);
void release_geometry(Tables& tables, HullId id);

/// Finds the assets that the `geometry_uses` of a snapshot name. Throws DecodeError unless the process holds
/// each, and it has the users that it claims.
void resolve_geometries(Tables& tables);

}  // namespace backstep::physics
