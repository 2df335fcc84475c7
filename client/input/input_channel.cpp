#include "input/input_channel.hpp"

#include <cmath>

namespace backstep::client {
namespace {

void add(const Taps& more, Taps& taps) {
    std::ranges::transform(taps, more, taps.begin(), std::plus());
}

Vec2 world_stick(const Intent& intent) {
    const Vec2 ahead(std::sin(intent.camera_yaw_rad), std::cos(intent.camera_yaw_rad));
    const Vec2 right(-ahead.y, ahead.x);
    return (right * intent.move.x + ahead * intent.move.y) / std::max(1.0F, glm::length(intent.move));
}

}  // namespace

void InputChannel::send(Intent intent) {
    add(unsent_, intent.taps);
    unsent_ = queue_.push(intent) ? Taps{} : intent.taps;
}

PlayerControls InputChannel::next_controls(Micros now) {
    const bool was_pushed = newest_.move != Vec2(0);
    Intent pushing;  // a push that is over before the tick counts too
    while (queue_.pop(newest_)) {
        add(newest_.taps, unplayed_);
        if (!was_pushed && newest_.move != Vec2(0)) pushing = newest_;
    }
    if (now > newest_.expires) newest_ = {.camera_yaw_rad = newest_.camera_yaw_rad};
    if (newest_.move != Vec2(0)) pushing = newest_;
    PlayerControls controls{.move = world_stick(pushing),
                            .aim_rad = newest_.camera_yaw_rad,
                            .held = newest_.held,
                            .stick = glm::clamp(pushing.move, -1.0F, 1.0F)};
    for (std::size_t action = 0; action < kMaxActions; ++action) {
        if (unplayed_[action] == 0) continue;
        --unplayed_[action];
        controls.pressed |= static_cast<std::uint16_t>(1U << action);
    }
    controls.held |= controls.pressed;
    return controls;
}

Input InputChannel::next_input(const GameState& /*state*/, PlayerSlot /*self*/) {
    Input input = map_input_(next_controls());
    std::ranges::fill(std::span(input.held).subspan(held_bytes_), 0);
    return input;
}

}  // namespace backstep::client
