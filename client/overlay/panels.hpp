// The tabs below the graphs. Each draws into the current window, and none knows a game.
#pragma once

#include "overlay/conditions.hpp"
#include "overlay/gui.hpp"
#include "overlay/match_log.hpp"
#include "overlay/view_options.hpp"

namespace backstep::client {

/// Desyncs go by their numbers, and zero is none.
struct ListChoice {
    std::size_t clicked = 0;
    std::size_t hovered = 0;
};
ListChoice draw_desync_list(const MatchLog& log, std::size_t selected, const Fonts& fonts);

void draw_players(const MatchLog& log);
/// Of the players that the table warns about.
int count_troubled(const MatchLog& log);

enum class LabFault : std::uint8_t { none, outside_write, arithmetic, hidden_state };
/// Returns the fault that was asked for.
LabFault draw_lab(Conditions& conditions, bool with_faulty_steps, const Fonts& fonts);

void draw_view_options(ViewOptions& options);

}  // namespace backstep::client
