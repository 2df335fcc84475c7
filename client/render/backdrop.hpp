#pragma once

#include "render/meshes.hpp"

namespace backstep::client {

/// Adds the sky, a sea of cloud and the mountains that rise from it, from back to front. All is coloured at
/// the vertices, which leaves a software renderer almost nothing to do for each pixel.
void add_backdrop(MeshSet& set);

}  // namespace backstep::client
