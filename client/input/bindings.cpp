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

/// How one binding was used during the frame.
struct Use {
    int presses = 0;
    bool held = false;

    [[nodiscard]] bool toggles() const { return presses % 2 == 1; }
};

Use use_of(const Binding& binding, const Window& window, bool mouse_on_gui) {
    Use use;
    for (const KeyName* key : binding.on(InputDevice::keyboard)) {
        for (const int code : key->codes) {
            if (code <= GLFW_MOUSE_BUTTON_LAST && mouse_on_gui) continue;
            use = {use.presses + window.presses(code), use.held || window.held(code)};
        }
    }
    return use;
}

Use use_of(const Binding& binding, const Gamepad& pad) {
    Use use;
    for (const KeyName* button : binding.on(InputDevice::gamepad))
        use = {use.presses + (pad.pressed(button->codes.front()) ? 1 : 0),
               use.held || pad.held(button->codes.front())};
    return use;
}

float axis_of(const KeyMap& keys, Control more, Control less, const Window& window, bool mouse_on_gui) {
    const auto push = [&](Control control) {
        return use_of(keys[control], window, mouse_on_gui).held ? 1.0F : 0.0F;
    };
    return push(more) - push(less);
}

/// `use_of_binding` reads one device.
void add_uses(const KeyMap& keys, const auto& use_of_binding, Commands& commands) {
    for (std::size_t action = 0; action < keys.actions().size(); ++action) {
        const Use use = use_of_binding(keys.actions()[action]);
        commands.taps[action] += use.presses;
        if (use.held) commands.held |= static_cast<std::uint16_t>(1U << action);
    }
    commands.scoreboard |= use_of_binding(keys[Control::scoreboard]).held;
}

ViewCommands read_view_commands(const Window& window, const KeyMap& keys, bool mouse_on_gui,
                                float elapsed_s) {
    ViewCommands commands{
        .toggle_overlay = use_of(keys[Control::graphs], window, mouse_on_gui).toggles(),
        .toggle_camera = use_of(keys[Control::face_interest], window, mouse_on_gui).toggles(),
        .next_colourings = keys.uses(InputDevice::keyboard, GLFW_KEY_V) ? 0 : window.presses(GLFW_KEY_V)};
    commands.camera.turn_rad.x =
        axis_of(keys, Control::turn_right, Control::turn_left, window, mouse_on_gui) *
        kKeyTurnRadiansPerSecond * elapsed_s;
    if (mouse_on_gui) return commands;
    commands.camera.zoom_steps = window.wheel_steps();
    // On the frame of the press, the motion is mostly the pointer's way to where the drag starts.
    const bool dragging = drags_camera(window) && window.presses(GLFW_MOUSE_BUTTON_RIGHT) == 0;
    if (window.mouse_captured() || dragging)
        commands.camera.turn_rad += window.mouse_motion() * kRadiansPerPixel;
    return commands;
}

}  // namespace

Commands read_commands(const Window& window, const KeyMap& keys, bool mouse_on_gui, float elapsed_s) {
    Commands commands{read_view_commands(window, keys, mouse_on_gui, elapsed_s)};
    commands.move = {axis_of(keys, Control::right, Control::left, window, mouse_on_gui),
                     axis_of(keys, Control::forward, Control::back, window, mouse_on_gui)};
    add_uses(
        keys, [&](const Binding& binding) { return use_of(binding, window, mouse_on_gui); }, commands);
    commands.toggle_ghosts = toggled(window, GLFW_KEY_G) && !keys.uses(InputDevice::keyboard, GLFW_KEY_G);
    commands.menu = window.presses(GLFW_KEY_ESCAPE) > 0;
    commands.chat = use_of(keys[Control::chat], window, mouse_on_gui).presses > 0;
    commands.toggle_ready = toggled(window, GLFW_KEY_R);
    commands.next_vote = window.presses(GLFW_KEY_N) > 0;
    for (int key = GLFW_KEY_1; key <= GLFW_KEY_9; ++key) {
        if (window.presses(key) > 0) commands.vote = key - GLFW_KEY_1;
    }
    return commands;
}

void add_gamepad_commands(const Gamepad& pad, const KeyMap& keys, float elapsed_s, Commands& commands) {
    commands.move += pad.left_stick();
    add_uses(
        keys, [&](const Binding& binding) { return use_of(binding, pad); }, commands);
    // Squared, so that a small push aims finely.
    commands.camera.turn_rad +=
        pad.right_stick() * glm::length(pad.right_stick()) * kStickTurnRadiansPerSecond * elapsed_s;
    const auto zoom = [&](int button) {
        return pad.held(button) && !keys.uses(InputDevice::gamepad, button) ? 1.0F : 0.0F;
    };
    commands.camera.zoom_steps += (zoom(GLFW_GAMEPAD_BUTTON_DPAD_UP) - zoom(GLFW_GAMEPAD_BUTTON_DPAD_DOWN)) *
                                  kPadZoomStepsPerSecond * elapsed_s;
    commands.toggle_camera |= use_of(keys[Control::face_interest], pad).toggles();
    commands.toggle_overlay |= use_of(keys[Control::graphs], pad).toggles();
    commands.menu |= pad.pressed(GLFW_GAMEPAD_BUTTON_START);
    commands.toggle_ready |= pad.pressed(GLFW_GAMEPAD_BUTTON_DPAD_LEFT);
    commands.next_vote |= pad.pressed(GLFW_GAMEPAD_BUTTON_DPAD_LEFT);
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
    static const KeyMap fixed_keys(ClientDefinition{.actions = {}});
    ReplayCommands commands{read_view_commands(window, fixed_keys, mouse_on_gui, elapsed_s)};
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
