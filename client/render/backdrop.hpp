#pragma once

#include <glm/vec4.hpp>

#include "render/meshes.hpp"

namespace backstep::client {

/// Adds the sky, a sea of cloud and the mountains that rise from it, from back to front. All is coloured at
/// the vertices, which leaves a software renderer almost nothing to do for each pixel.
void add_backdrop(MeshSet& set);

/// What that sky, and sunlit ground below it, give to light bodies with. In linear units.
struct SkyLight {
    glm::vec4 zenith{};
    std::array<glm::vec4, 6> on_faces{};  ///< That face +x, +y, +z, -x, -y and -z.
};
const SkyLight& sky_light();

}  // namespace backstep::client
