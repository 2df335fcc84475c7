#pragma once

#include "render/draw_list.hpp"
#include "world/split_screen.hpp"

struct ImDrawData;

namespace backstep::client {

/// What one camera sees.
struct Pane {
    const SceneView& view;
    std::span<const BodyView> ghosts;
    std::span<const Streak> streaks;
    std::span<const GroundMark> ground_marks;
    const Camera& camera;
    Area area;
    bool surroundings = true;  ///< As in ClientDefinition.
};

/// All that one frame shows.
struct FrameContent {
    std::span<const Pane> panes;
    ImDrawData& gui;
    std::uint32_t background = 0;  ///< 0xRRGGBB, for where there is no pane.
};

}  // namespace backstep::client
