#pragma once

#include <span>

#include "hud/canvas.hpp"
#include "netcode/protocol/telemetry.hpp"
#include "world/camera.hpp"
#include "world/split_screen.hpp"

namespace backstep::client {

struct Hint {
    std::string key;
    std::string action;
    bool essential = false;  ///< It stays where others are left out for lack of room.
};

struct HudContent {
    const ClientDefinition& client;
    const SceneView& view;
    const Camera& camera;
    const netcode::Roster& roster;
    PlayerSlot self = kNoSlot;
    std::string_view title;
    std::string_view status;
    std::span<const Hint> hints;                 ///< What matters most comes first.
    bool live = false;                           ///< False in a replay.
    float covered_below = 0;                     ///< How much of the height something else takes.
    std::span<const LabelBox> taken{};           ///< Names keep clear of these.
    std::span<const std::string> action_keys{};  ///< For Hud::key_of.
};

/// Draws over one pane of the scene.
void draw_hud(const HudContent& content, Area area, const Fonts& fonts);

}  // namespace backstep::client
