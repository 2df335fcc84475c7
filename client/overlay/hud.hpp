#pragma once

#include <span>

#include "netcode/telemetry.hpp"
#include "overlay/gui.hpp"
#include "view/camera.hpp"

namespace backstep::client {

struct HudContent {
    const arena::ArenaView& view;
    const Camera& camera;
    const netcode::Roster& roster;
    PlayerSlot self = kNoSlot;
    std::string_view server_name;
    float rtt_ms = 0;
    bool autoplay = false;
    bool ball_camera = false;
    bool mouse_captured = false;
};

/// Draws over the scene, which fills the top left `size` of the window.
void draw_hud(const HudContent& content, Vec2 size, const Fonts& fonts);
/// In place of the HUD, until there is a match to show.
void draw_connecting(std::string_view address, Vec2 size, const Fonts& fonts);

}  // namespace backstep::client
