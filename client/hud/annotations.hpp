// What the debugging views write over the scene, which fills the top left `size` of the window.
#pragma once

#include "hud/canvas.hpp"
#include "overlay/match_log.hpp"
#include "world/camera.hpp"
#include "world/marks.hpp"
#include "world/split_screen.hpp"

namespace backstep::client {

/// Rings and names for the highlights, a thread from each ghost to its body, and the legend. Gives the
/// room that the names take.
std::vector<LabelBox> draw_marks(const Marks& marks, const Camera& camera, Area area, const Fonts& fonts);
/// Something that the player must know, across the top.
void draw_notice(std::string_view title, std::string_view detail, Vec2 size, const Fonts& fonts,
                 std::uint32_t colour = palette::kWarning);
/// The notice for a silent or lost connection, a diverging build or an overload, if there is any.
void draw_trouble(const MatchLog& log, Vec2 size, const Fonts& fonts);

}  // namespace backstep::client
