#pragma once

#include "arena/view.hpp"
#include "overlay/gui.hpp"
#include "overlay/match_log.hpp"

namespace backstep::client {

/// Both teams with their players, over the scene, which fills the top left `size` of the window.
void draw_scoreboard(const arena::ArenaView& view, const MatchLog& log, Vec2 size, const Fonts& fonts);

}  // namespace backstep::client
