#include "device/gamepad.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>

namespace backstep::client {
namespace {

static_assert(Gamepad::kLeftTrigger == GLFW_GAMEPAD_BUTTON_LAST + 1);

/// A worn stick rests anywhere within this.
constexpr float kDeadZone = 0.2F;
/// A trigger goes from -1 to 1. The gap keeps a trembling finger from firing twice.
constexpr float kTriggerDown = 0.1F;
constexpr float kTriggerUp = -0.3F;

Vec2 stick(float right, float down) {
    const Vec2 raw(right, -down);
    const float length = glm::length(raw);
    if (length <= kDeadZone) return {};
    return raw / length * std::min((length - kDeadZone) / (1 - kDeadZone), 1.0F);
}

}  // namespace

void Gamepad::update(const GLFWgamepadstate* state) {
    if (state == nullptr) {
        *this = {};
        return;
    }
    before_ = held_;
    for (std::size_t button = 0; button <= GLFW_GAMEPAD_BUTTON_LAST; ++button)
        held_[button] = state->buttons[button] == GLFW_PRESS;
    const auto pull = [&](std::size_t trigger, int axis) {
        held_[trigger] = state->axes[axis] > (before_[trigger] ? kTriggerUp : kTriggerDown);
    };
    pull(kLeftTrigger, GLFW_GAMEPAD_AXIS_LEFT_TRIGGER);
    pull(kRightTrigger, GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER);
    left_ = stick(state->axes[GLFW_GAMEPAD_AXIS_LEFT_X], state->axes[GLFW_GAMEPAD_AXIS_LEFT_Y]);
    right_ = stick(state->axes[GLFW_GAMEPAD_AXIS_RIGHT_X], state->axes[GLFW_GAMEPAD_AXIS_RIGHT_Y]);
}

void Gamepads::update(std::span<const GLFWgamepadstate* const> joysticks, bool focused) {
    for (Place& place : places_) {
        if (place.joystick && joysticks[*place.joystick] == nullptr) place.joystick.reset();
    }
    for (std::size_t joystick = 0; joystick < joysticks.size(); ++joystick) {
        const auto has_it = [&](const Place& place) { return place.joystick == joystick; };
        if (joysticks[joystick] == nullptr || std::ranges::any_of(places_, has_it)) continue;
        const auto free = std::ranges::find_if(places_, [](const Place& place) { return !place.joystick; });
        if (free != places_.end()) free->joystick = joystick;
    }
    for (std::size_t i = 0; i < places_.size(); ++i) {
        Place& place = places_[i];
        place.pad.update(place.joystick && focused ? joysticks[*place.joystick] : nullptr);
        if (place.pad.any_pressed() || (place.joystick && !places_[latest_].joystick)) latest_ = i;
    }
}

const Gamepad* Gamepads::of_player(std::size_t player, std::size_t players) const {
    const Place& place = places_.at(players == 1 ? latest_ : (player + players - 1) % players);
    return place.joystick ? &place.pad : nullptr;
}

}  // namespace backstep::client
