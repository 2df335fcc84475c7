#include "input/key_names.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>

#include "base/text.hpp"
#include "device/gamepad.hpp"

namespace backstep::client {
namespace {

std::vector<KeyName> keyboard_names() {
    std::vector<KeyName> all{{"Space", {GLFW_KEY_SPACE}},
                             {"Enter", {GLFW_KEY_ENTER}},
                             {"Tab", {GLFW_KEY_TAB}},
                             {"Backspace", {GLFW_KEY_BACKSPACE}},
                             {"Caps Lock", {GLFW_KEY_CAPS_LOCK}},
                             {"Shift", {GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT}},
                             {"Ctrl", {GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL}},
                             {"Alt", {GLFW_KEY_LEFT_ALT, GLFW_KEY_RIGHT_ALT}},
                             {"Up", {GLFW_KEY_UP}},
                             {"Down", {GLFW_KEY_DOWN}},
                             {"Left", {GLFW_KEY_LEFT}},
                             {"Right", {GLFW_KEY_RIGHT}},
                             {"Insert", {GLFW_KEY_INSERT}},
                             {"Delete", {GLFW_KEY_DELETE}},
                             {"Home", {GLFW_KEY_HOME}},
                             {"End", {GLFW_KEY_END}},
                             {"Page Up", {GLFW_KEY_PAGE_UP}},
                             {"Page Down", {GLFW_KEY_PAGE_DOWN}},
                             {"Comma", {GLFW_KEY_COMMA}},
                             {"Num Enter", {GLFW_KEY_KP_ENTER}},
                             {"Click", {GLFW_MOUSE_BUTTON_LEFT}},
                             {"Middle click", {GLFW_MOUSE_BUTTON_MIDDLE}},
                             {"Mouse 4", {GLFW_MOUSE_BUTTON_4}},
                             {"Mouse 5", {GLFW_MOUSE_BUTTON_5}}};
    // GLFW numbers these as ASCII does.
    for (const char letter : std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789'-./;=[\\]`"))
        all.push_back({{letter}, {letter}});
    for (int number = 1; number <= 12; ++number) {
        if (number != 11) all.push_back({'F' + std::to_string(number), {GLFW_KEY_F1 + number - 1}});
    }
    int code = GLFW_KEY_KP_0;
    for (const char sign : std::string_view("0123456789./*-+"))
        all.push_back({std::string("Num ") + sign, {code++}});
    return all;
}

const KeyName* find_if(InputDevice device, const auto& matches) {
    const std::span<const KeyName> all = key_names(device);
    const auto found = std::ranges::find_if(all, matches);
    return found != all.end() ? &*found : nullptr;
}

}  // namespace

std::span<const KeyName> key_names(InputDevice device) {
    static const std::vector<KeyName> keyboard = keyboard_names();
    static const std::vector<KeyName> gamepad{{"A", {GLFW_GAMEPAD_BUTTON_A}},
                                              {"B", {GLFW_GAMEPAD_BUTTON_B}},
                                              {"X", {GLFW_GAMEPAD_BUTTON_X}},
                                              {"Y", {GLFW_GAMEPAD_BUTTON_Y}},
                                              {"LB", {GLFW_GAMEPAD_BUTTON_LEFT_BUMPER}},
                                              {"RB", {GLFW_GAMEPAD_BUTTON_RIGHT_BUMPER}},
                                              {"LT", {Gamepad::kLeftTrigger}},
                                              {"RT", {Gamepad::kRightTrigger}},
                                              {"LS", {GLFW_GAMEPAD_BUTTON_LEFT_THUMB}},
                                              {"RS", {GLFW_GAMEPAD_BUTTON_RIGHT_THUMB}},
                                              {"Back", {GLFW_GAMEPAD_BUTTON_BACK}},
                                              {"Pad up", {GLFW_GAMEPAD_BUTTON_DPAD_UP}},
                                              {"Pad down", {GLFW_GAMEPAD_BUTTON_DPAD_DOWN}},
                                              {"Pad left", {GLFW_GAMEPAD_BUTTON_DPAD_LEFT}},
                                              {"Pad right", {GLFW_GAMEPAD_BUTTON_DPAD_RIGHT}}};
    return device == InputDevice::keyboard ? keyboard : gamepad;
}

const KeyName* find_key(InputDevice device, std::string_view name) {
    const auto capital = [](unsigned char letter) { return std::toupper(letter); };
    return find_if(device, [&](const KeyName& key) {
        return std::ranges::equal(key.name, trimmed(name), {}, capital, capital);
    });
}

const KeyName* find_key(InputDevice device, int code) {
    return find_if(device, [&](const KeyName& key) { return std::ranges::count(key.codes, code) > 0; });
}

std::string label_of(InputDevice device, const KeyName& key) {
    const char* printed = device == InputDevice::keyboard && key.name.size() == 1
                              ? glfwGetKeyName(key.codes.front(), 0)
                              : nullptr;
    std::string label = printed != nullptr ? printed : key.name;
    if (label.size() == 1) label[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(label[0])));
    return label;
}

}  // namespace backstep::client
