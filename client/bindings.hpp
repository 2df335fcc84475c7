#pragma once

#include "view/camera.hpp"
#include "view/input_channel.hpp"
#include "window.hpp"

namespace backstep::client {

/// What the keyboard and the mouse asked for during one frame.
struct Commands {
    Vec2 move{};  ///< As in Intent.
    Taps taps;
    CameraInput camera;
    bool toggle_overlay = false;
    bool toggle_ball_camera = false;
    bool capture_mouse = false;
    bool release_mouse = false;
};

/// `mouse_on_gui` leaves the mouse to the overlay.
Commands read_commands(const Window& window, bool mouse_on_gui, float elapsed_s);

}  // namespace backstep::client
