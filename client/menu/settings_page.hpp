#pragma once

#include <vector>

#include "menu/menu_parts.hpp"
#include "preferences.hpp"

namespace backstep::client {

/// What the renderer has found, and made of the preferences.
struct GraphicsFacts {
    std::vector<std::string> gpus;
    std::string gpu;
    std::string quality;
};

/// Changes `preferences` as the player does. True when the player is done.
[[nodiscard]] bool draw_settings(const MenuPanel& panel, Preferences& preferences, const GraphicsFacts& facts,
                                 const Fonts& fonts);

}  // namespace backstep::client
