#pragma once

#include <backstep/math.hpp>
#include <backstep/slots.hpp>

#include <bit>
#include <bitset>
#include <optional>
#include <span>

struct GLFWgamepadstate;

namespace backstep::client {

/// A gamepad from frame to frame. Buttons go by GLFW's numbers, which name those of an Xbox pad.
class Gamepad {
public:
    /// The triggers count as two more buttons.
    static constexpr int kLeftTrigger = 15;
    static constexpr int kRightTrigger = 16;

    /// Once a frame. Null if no pad is plugged in.
    void update(const GLFWgamepadstate* state);

    /// x is to the right and y away from the player. Zero near the middle, and never longer than 1.
    [[nodiscard]] Vec2 left_stick() const { return left_; }
    [[nodiscard]] Vec2 right_stick() const { return right_; }
    [[nodiscard]] bool held(int button) const { return held_[static_cast<std::size_t>(button)]; }
    /// Whether it has gone down since the last frame.
    [[nodiscard]] bool pressed(int button) const {
        return held(button) && !before_[static_cast<std::size_t>(button)];
    }
    [[nodiscard]] bool any_pressed() const { return (held_ & ~before_).any(); }
    [[nodiscard]] std::optional<int> first_press() const {
        return any_pressed() ? std::optional(std::countr_zero((held_ & ~before_).to_ulong())) : std::nullopt;
    }
    [[nodiscard]] bool touched() const { return held_.any() || left_ != Vec2(0) || right_ != Vec2(0); }

private:
    std::bitset<kRightTrigger + 1> held_;
    std::bitset<kRightTrigger + 1> before_;
    Vec2 left_{};
    Vec2 right_{};
};

/// The pads that are plugged in. Each keeps its place until it is unplugged, and a new one takes the first
/// that is free, so that nobody's pad goes to another player.
class Gamepads {
public:
    /// Once a frame, with the state of each joystick: null if it is absent, or no gamepad. Without `focused`
    /// all are at rest.
    void update(std::span<const GLFWgamepadstate* const> joysticks, bool focused);

    /// The one whose button went down last; at rest if there is none. It steers the menus.
    [[nodiscard]] const Gamepad& latest() const { return places_[latest_].pad; }
    /// Of one of the `players` who share the window; or null. The first player has the keyboard, and so is
    /// the last to get a pad.
    [[nodiscard]] const Gamepad* of_player(std::size_t player, std::size_t players) const;

private:
    struct Place {
        std::optional<std::size_t> joystick;
        Gamepad pad;
    };

    std::array<Place, kMaxLocalPlayers> places_{};
    std::size_t latest_ = 0;
};

}  // namespace backstep::client
