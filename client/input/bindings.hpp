#pragma once

#include "device/window.hpp"
#include "input/input_channel.hpp"
#include "input/key_map.hpp"
#include "world/camera.hpp"

namespace backstep::client {

/// What the player asked for during one frame, of what a match and a replay share.
struct ViewCommands {
    CameraInput camera;
    bool toggle_overlay = false;
    bool toggle_camera = false;
    int next_colourings = 0;
};

struct Commands : ViewCommands {
    Vec2 move{};  ///< As in Intent.
    Taps taps{};
    std::uint16_t held = 0;
    bool toggle_ghosts = false;
    bool scoreboard = false;
    bool menu = false;
    bool chat = false;
    // These count only while the match stands still, so a game may use the same keys.
    bool toggle_ready = false;
    bool next_vote = false;
    std::optional<std::size_t> vote;  ///< A line of the list on the screen.
};

struct ReplayCommands : ViewCommands {
    Vec3 fly{};  ///< As in `fly`.
    bool toggle_pause = false;
    bool next_player = false;
    bool to_start = false;
    bool to_end = false;
    // Below zero, these go back or slow down.
    int steps = 0;
    int skips = 0;
    int speed_notches = 0;
};

/// Of the keyboard and the mouse. `mouse_on_gui` leaves the mouse to the GUI.
Commands read_commands(const Window& window, const KeyMap& keys, bool mouse_on_gui, float elapsed_s);
/// Its keys are fixed.
ReplayCommands read_replay_commands(const Window& window, bool mouse_on_gui, float elapsed_s);
void add_gamepad_commands(const Gamepad& pad, const KeyMap& keys, float elapsed_s, Commands& commands);

/// Whether to leave a menu, or its page.
bool asks_back(const Window& window);
bool asks_back_by_key(const Window& window);
bool toggles_fullscreen(const Window& window);
bool drags_camera(const Window& window);

}  // namespace backstep::client
