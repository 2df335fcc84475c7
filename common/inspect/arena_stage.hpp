// Arena in the terms of a recording's pose track, and back. Old recordings hold these roles and this
// scoreboard, so their numbers never change.
#pragma once

#include "arena/view.hpp"
#include "netcode/recording/contents.hpp"

namespace backstep::inspect {

/// The scene's bodies, then all that any player can have.
netcode::Stage stage_of(const GameState& state);
/// A netcode::PoseFunction for that stage.
void fill_poses(const GameState& state, netcode::PoseFrame& frame);

/// Overwrites `view`. The stage and the frame may come from any file.
void fill_view(const netcode::Stage& stage, const netcode::PoseFrame& frame, arena::ArenaView& view);

}  // namespace backstep::inspect
