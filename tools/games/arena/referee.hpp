#pragma once

#include "arena/state.hpp"

namespace backstep::arena {

inline constexpr float kGoalPauseS = 3;
inline constexpr float kRoundPauseS = 6;

/// Judges the world as a step has left it: goals, lost balls, the clock, the kick-off after a goal and the
/// reset after a round. The caller holds a StandardFloatMode.
void referee(ArenaState& state, std::vector<Effect>& effects);
/// Before that, with the step's contacts.
void note_touches(ArenaState& state, std::span<const physics::ContactEvent> events);

}  // namespace backstep::arena
