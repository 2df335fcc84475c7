#pragma once

#include "arena/view.hpp"
#include "base/time.hpp"

namespace backstep::client {

/// The two newest ticks, as the simulation thread hands them to the window's thread.
struct TickPair {
    arena::ArenaView previous;
    arena::ArenaView current;
    PlayerSlot self = kNoSlot;
    Micros due_time = 0;     ///< When to draw `previous`; `current` is for one period later.
    Micros tick_period = 0;  ///< Zero until the first tick has been simulated.

    [[nodiscard]] bool empty() const { return tick_period == 0; }
};

/// Overwrites `out` with the world as it should look at `now`. It holds exactly the bodies of `current`; one
/// that is new or was teleported is drawn where it is, and not on its way there.
void interpolate(const TickPair& ticks, Micros now, arena::ArenaView& out);

/// Null if there is none.
const arena::BodyView* find_avatar(const arena::ArenaView& view, PlayerSlot player);
const arena::BodyView* find_ball(const arena::ArenaView& view);

/// The radius of a sphere about the body's position that holds all of it.
float bounding_radius_m(const arena::ArenaView& view, const arena::BodyView& body);

}  // namespace backstep::client
