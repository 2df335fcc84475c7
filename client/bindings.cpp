#include "bindings.hpp"

#include <GLFW/glfw3.h>

namespace backstep::client {
namespace {

constexpr float kRadiansPerPixel = 0.004F;
constexpr float kKeyTurnRadiansPerSecond = 2.4F;

}  // namespace

Commands read_commands(const Window& window, bool mouse_on_gui, float elapsed_s) {
    const auto any = [&](auto... keys) { return (window.held(keys) || ...) ? 1.0F : 0.0F; };
    Commands commands;
    commands.move = {any(GLFW_KEY_D, GLFW_KEY_RIGHT) - any(GLFW_KEY_A, GLFW_KEY_LEFT),
                     any(GLFW_KEY_W, GLFW_KEY_UP) - any(GLFW_KEY_S, GLFW_KEY_DOWN)};
    commands.taps = {.jump = window.presses(GLFW_KEY_SPACE),
                     .dash = window.presses(GLFW_KEY_LEFT_SHIFT) + window.presses(GLFW_KEY_RIGHT_SHIFT),
                     .fire = window.presses(GLFW_KEY_F)};
    commands.camera.turn_rad.x = (any(GLFW_KEY_E) - any(GLFW_KEY_Q)) * kKeyTurnRadiansPerSecond * elapsed_s;
    commands.toggle_overlay = window.presses(GLFW_KEY_F1) % 2 == 1;
    commands.toggle_ball_camera = window.presses(GLFW_KEY_C) % 2 == 1;
    commands.release_mouse = window.presses(GLFW_KEY_ESCAPE) > 0;
    if (mouse_on_gui) return commands;

    commands.taps.fire += window.presses(GLFW_MOUSE_BUTTON_LEFT);
    commands.capture_mouse = window.presses(GLFW_MOUSE_BUTTON_LEFT) > 0;
    commands.camera.zoom_steps = window.wheel_steps();
    // On the frame of the press, the motion is mostly the pointer's way to where the drag starts.
    const bool dragging =
        window.held(GLFW_MOUSE_BUTTON_RIGHT) && window.presses(GLFW_MOUSE_BUTTON_RIGHT) == 0;
    if (window.mouse_captured() || dragging)
        commands.camera.turn_rad += window.mouse_motion() * kRadiansPerPixel;
    return commands;
}

}  // namespace backstep::client
