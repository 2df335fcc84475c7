#pragma once

#include <vector>

#include "menu/controls_page.hpp"
#include "settings/preferences.hpp"

namespace backstep::client {

/// What the window and the renderer have found, and made of the preferences.
struct DeviceFacts {
    std::vector<std::string> gpus;
    std::string gpu;
    std::string quality;
    std::string graphics_trouble{};  ///< Why these are not what was asked for; or empty.
    std::string gamepad_trouble{};
    Presses presses{};
};

/// Whatever trouble there is, for the top of a menu.
void draw_device_trouble(const DeviceFacts& facts, const Fonts& fonts);

class SettingsPage {
public:
    /// `client` must outlive it.
    explicit SettingsPage(const ClientDefinition& client) : client_(client) {}

    /// Before `draw`, for Esc or the like. True if that leaves the settings.
    [[nodiscard]] bool back();
    /// Changes `preferences` as the player does. True when the player is done.
    [[nodiscard]] bool draw(const MenuPanel& panel, Preferences& preferences, const DeviceFacts& facts,
                            const Fonts& fonts);

private:
    const ClientDefinition& client_;
    std::optional<ControlsPage> controls_;
};

}  // namespace backstep::client
