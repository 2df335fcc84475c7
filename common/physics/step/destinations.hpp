#pragma once

#include "physics/world/tables.hpp"

namespace backstep::physics {

/// Before a step: gives each kinematic body that has a target the velocities for this tick, or stops it.
void steer_to_destinations(Tables& tables);

}  // namespace backstep::physics
