#pragma once

#include <backstep/physics.hpp>

namespace backstep::scene {

/// Up to 16 places where a person can stand on the world's static meshes and height fields, apart from each
/// other and on its main floor. Empty only if it has no such body.
std::vector<Vec3> find_floor(const physics::World& world);

}  // namespace backstep::scene
