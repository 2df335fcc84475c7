#pragma once

#include "view/camera.hpp"
#include "view/input_channel.hpp"
#include "window.hpp"

namespace backstep::client {

/// What the keyboard and the mouse asked for during one frame, of what a match and a replay share.
struct ViewCommands {
    CameraInput camera;
    bool toggle_overlay = false;
    bool toggle_camera = false;
    int next_colourings = 0;
};

struct Commands : ViewCommands {
    Vec2 move{};  ///< As in Intent.
    Taps taps;
    bool toggle_ghosts = false;
    bool capture_mouse = false;
    bool release_mouse = false;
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

/// `mouse_on_gui` leaves the mouse to the GUI.
Commands read_commands(const Window& window, bool mouse_on_gui, float elapsed_s);
ReplayCommands read_replay_commands(const Window& window, bool mouse_on_gui, float elapsed_s);

}  // namespace backstep::client
