// The inertia tensor that contacts use. It is held for a whole tick, which is a hazard for a thin rod that
// turns meanwhile: the cheap spin that a contact gives it about where its axis was is by then a costly
// tumble, and energy comes from nowhere. So each moment of inertia takes in what the larger ones will bring
// to its direction during the tick. That leaves a body at rest, or one that rolls about its axis, exactly as
// it is.
#pragma once

#include "physics/step/active_set.hpp"

namespace backstep::physics {

/// Whether its moments of inertia differ greatly.
bool is_slender(const MassData& mass);
/// For a slender body, after `allow_for_impacts`. A rod that is stopped at one end turns at up to 1.5 times
/// its speed over its half length.
inline float impact_turn_rad(const CachedBody& body) {
    return 1.5F * body.impact_m / body.properties.outer_radius_m;
}

/// Sets the tensor in the body's frame record. `extra_turn_rad` is how far impacts may turn it about any
/// axis.
void set_tick_inertia(CachedBody& body, float tick_s, float extra_turn_rad = 0);

/// Sets it anew for the slender bodies that are about to be struck.
void allow_for_impacts(const ActiveSet& set, BodyCache& cache, float tick_s);

}  // namespace backstep::physics
