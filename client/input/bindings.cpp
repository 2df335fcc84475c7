#include "input/bindings.hpp"

#include <GLFW/glfw3.h>

namespace backstep::client {
namespace {

constexpr float kRadiansPerPixel = 0.004F;
constexpr float kKeyTurnRadiansPerSecond = 2.4F;
constexpr Vec2 kStickTurnRadiansPerSecond{3.2F, -1.6F};
constexpr float kPadZoomStepsPerSecond = 8;
constexpr float kFastFlight = 4;

float any_held(const Window& window, auto... keys) {
    return (window.held(keys) || ...) ? 1.0F : 0.0F;
}

bool toggled(const Window& window, int key) {
    return window.presses(key) % 2 == 1;
}

ViewCommands read_view_commands(const Window& window, bool mouse_on_gui, float elapsed_s) {
    ViewCommands commands{.toggle_overlay = toggled(window, GLFW_KEY_F1),
                          .toggle_camera = toggled(window, GLFW_KEY_C),
                          .next_colourings = window.presses(GLFW_KEY_V)};
    commands.camera.turn_rad.x =
        (any_held(window, GLFW_KEY_E) - any_held(window, GLFW_KEY_Q)) * kKeyTurnRadiansPerSecond * elapsed_s;
    if (mouse_on_gui) return commands;

    commands.camera.zoom_steps = window.wheel_steps();
    // On the frame of the press, the motion is mostly the pointer's way to where the drag starts.
    const bool dragging = drags_camera(window) && window.presses(GLFW_MOUSE_BUTTON_RIGHT) == 0;
    if (window.mouse_captured() || dragging)
        commands.camera.turn_rad += window.mouse_motion() * kRadiansPerPixel;
    return commands;
}

}  // namespace

Commands read_commands(const Window& window, std::span<const BoundAction> actions, bool mouse_on_gui,
                       float elapsed_s) {
    const auto any = [&](auto... keys) { return any_held(window, keys...); };
    Commands commands{read_view_commands(window, mouse_on_gui, elapsed_s)};
    commands.move = {any(GLFW_KEY_D, GLFW_KEY_RIGHT) - any(GLFW_KEY_A, GLFW_KEY_LEFT),
                     any(GLFW_KEY_W, GLFW_KEY_UP) - any(GLFW_KEY_S, GLFW_KEY_DOWN)};
    for (std::size_t action = 0; action < actions.size(); ++action) {
        for (const int key : actions[action].keys) {
            if (key == GLFW_MOUSE_BUTTON_LEFT && mouse_on_gui) continue;
            commands.taps[action] += window.presses(key);
            if (window.held(key)) commands.held |= static_cast<std::uint16_t>(1U << action);
        }
    }
    commands.toggle_ghosts = toggled(window, GLFW_KEY_G);
    commands.scoreboard = window.held(GLFW_KEY_TAB);
    commands.menu = window.presses(GLFW_KEY_ESCAPE) > 0;
    commands.chat =
        window.presses(GLFW_KEY_F2) > 0 || (enter_opens_chat(actions) && window.presses(GLFW_KEY_ENTER) > 0);
    commands.toggle_ready = toggled(window, GLFW_KEY_R);
    commands.next_vote = window.presses(GLFW_KEY_N) > 0;
    for (int key = GLFW_KEY_1; key <= GLFW_KEY_9; ++key) {
        if (window.presses(key) > 0) commands.vote = key - GLFW_KEY_1;
    }
    return commands;
}

void add_gamepad_commands(const Gamepad& pad, std::span<const BoundAction> actions, float elapsed_s,
                          Commands& commands) {
    commands.move += pad.left_stick();
    for (std::size_t action = 0; action < actions.size(); ++action) {
        for (const int button : actions[action].buttons) {
            commands.taps[action] += pad.pressed(button) ? 1 : 0;
            if (pad.held(button)) commands.held |= static_cast<std::uint16_t>(1U << action);
        }
    }
    // Squared, so that a small push aims finely.
    commands.camera.turn_rad +=
        pad.right_stick() * glm::length(pad.right_stick()) * kStickTurnRadiansPerSecond * elapsed_s;
    if (pad.held(GLFW_GAMEPAD_BUTTON_DPAD_UP))
        commands.camera.zoom_steps += kPadZoomStepsPerSecond * elapsed_s;
    if (pad.held(GLFW_GAMEPAD_BUTTON_DPAD_DOWN))
        commands.camera.zoom_steps -= kPadZoomStepsPerSecond * elapsed_s;
    commands.toggle_camera |= pad.pressed(GLFW_GAMEPAD_BUTTON_Y);
    commands.toggle_overlay |= pad.pressed(GLFW_GAMEPAD_BUTTON_DPAD_RIGHT);
    commands.scoreboard |= pad.held(GLFW_GAMEPAD_BUTTON_BACK);
    commands.menu |= pad.pressed(GLFW_GAMEPAD_BUTTON_START);
    commands.toggle_ready |= pad.pressed(GLFW_GAMEPAD_BUTTON_DPAD_LEFT);
    commands.next_vote |= pad.pressed(GLFW_GAMEPAD_BUTTON_DPAD_LEFT);
}

bool enter_opens_chat(std::span<const BoundAction> actions) {
    return std::ranges::none_of(actions, [](const BoundAction& action) {
        return std::ranges::count(action.keys, GLFW_KEY_ENTER) > 0;
    });
}

bool asks_back(const Window& window) {
    return asks_back_by_key(window) || window.gamepad().pressed(GLFW_GAMEPAD_BUTTON_B);
}

bool asks_back_by_key(const Window& window) {
    return window.presses(GLFW_KEY_ESCAPE) > 0;
}

bool drags_camera(const Window& window) {
    return window.held(GLFW_MOUSE_BUTTON_RIGHT);
}

bool toggles_fullscreen(const Window& window) {
    return toggled(window, GLFW_KEY_F11);
}

ReplayCommands read_replay_commands(const Window& window, bool mouse_on_gui, float elapsed_s) {
    const auto axis = [&](int more, int less) { return any_held(window, more) - any_held(window, less); };
    const auto count = [&](int more, int less) { return window.presses(more) - window.presses(less); };
    const bool fast = any_held(window, GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT) > 0;
    ReplayCommands commands{read_view_commands(window, mouse_on_gui, elapsed_s)};
    commands.fly =
        Vec3(axis(GLFW_KEY_D, GLFW_KEY_A), axis(GLFW_KEY_R, GLFW_KEY_F), axis(GLFW_KEY_W, GLFW_KEY_S)) *
        (fast ? kFastFlight : 1);
    commands.toggle_pause = toggled(window, GLFW_KEY_SPACE);
    commands.next_player = window.presses(GLFW_KEY_N) > 0;
    commands.to_start = window.presses(GLFW_KEY_HOME) > 0;
    commands.to_end = window.presses(GLFW_KEY_END) > 0;
    commands.steps = count(GLFW_KEY_PERIOD, GLFW_KEY_COMMA);
    commands.skips = count(GLFW_KEY_RIGHT, GLFW_KEY_LEFT);
    commands.speed_notches = count(GLFW_KEY_UP, GLFW_KEY_DOWN);
    return commands;
}

}  // namespace backstep::client
