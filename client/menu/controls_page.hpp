#pragma once

#include "input/key_map.hpp"
#include "menu/menu_parts.hpp"

namespace backstep::client {

/// What went down on this frame, in the numbers of Window and Gamepad.
struct Presses {
    std::optional<int> key;
    std::optional<int> button;
};

/// Where a player chooses keys and buttons.
class ControlsPage {
public:
    /// While it waits for one, Esc and the like are its own to read.
    [[nodiscard]] bool waiting() const { return awaited_.has_value(); }
    /// Changes `chosen` as the player does. True when the player is done.
    [[nodiscard]] bool draw(const MenuPanel& panel, const ClientDefinition& client, ChosenKeys& chosen,
                            const Presses& presses, const Fonts& fonts);

private:
    struct Awaited {
        std::size_t binding = 0;
        InputDevice device = InputDevice::keyboard;
    };

    void await(Awaited awaited, const KeyMap& keys, ChosenKeys& chosen, const Presses& presses);

    std::optional<Awaited> awaited_;
};

/// The same as a table to read, with the controls that cannot be changed.
void draw_controls(const KeyMap& keys, const std::string& move_name, const Fonts& fonts);

}  // namespace backstep::client
