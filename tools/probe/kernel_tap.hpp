// Stands between the physics and its vector kernels, by way of the linker, so that the probe can choose the
// kernels of a whole game and can report those that were called rather than those that were asked for.
#pragma once

#include <backstep/physics.hpp>

#include <string>

namespace backstep::probe {

/// Call it before the first Stepper is made. The path must be available; `best` leaves the choice to the
/// physics.
void tap_kernels(physics::VectorPath path);

/// "scalar", "SSE2", "NEON" or "AVX2"; several joined by "+"; or "none".
std::string kernels_called();

}  // namespace backstep::probe
