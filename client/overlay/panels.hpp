// The tabs below the graphs. Each draws into the current window, and none knows a game.
#pragma once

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

/// What this client does to itself, to rehearse a bad day.
struct Conditions {
    float latency_ms = 0;
    float jitter_ms = 0;
    float loss_percent = 0;
    float load_ms = 0;  ///< For each step.

    bool operator==(const Conditions&) const = default;
};
enum class LabFault : std::uint8_t { none, outside_write, arithmetic, hidden_state };
/// Returns the fault that was asked for.
LabFault draw_lab(Conditions& conditions, const Fonts& fonts);

void draw_view_options(ViewOptions& options);

}  // namespace backstep::client
