#include "menu/showcase.hpp"

#include <algorithm>

namespace backstep::client {
namespace {

constexpr int kBots = 4;
constexpr float kLongestFrameSeconds = 0.1F;
constexpr float kDistanceMetres = 20;
constexpr float kOrbitRadiansPerSecond = 0.04F;
/// The menu covers the left of the picture, so the ball belongs to the right of the middle.
constexpr float kAsideRadians = 0.3F;

}  // namespace

Showcase::Showcase() : match_({.scene = "arena"}, kBots), camera_{.yaw_rad = 0.9F, .pitch_rad = 0.44F} {
    ticks_.tick_period = kSecond / MatchSetup().tick_rate;
    step();
    step();
    advance(0);
}

void Showcase::step() {
    match_.run(1);
    std::swap(ticks_.previous, ticks_.current);
    arena::fill_view(match_.state(), kNoSlot, ticks_.current);
    for (const Effect& effect : match_.effects()) flair_.note({.effect = effect});
}

void Showcase::advance(float elapsed_s) {
    elapsed_s = std::min(elapsed_s, kLongestFrameSeconds);
    now_ += static_cast<Micros>(elapsed_s * kSecond);
    for (; ticks_.due_time + ticks_.tick_period <= now_; ticks_.due_time += ticks_.tick_period) step();
    view_at(ticks_, now_, {}, view_);
    flair_.advance(view_, elapsed_s);

    if (const arena::BodyView* ball = find_ball(view_))
        focus_m_ =
            glm::mix(focus_m_, Vec3(0.6F * ball->position_m.x, 2, 0.6F * ball->position_m.z), elapsed_s);
    camera_.yaw_rad += kOrbitRadiansPerSecond * elapsed_s;
    const Camera facing{.yaw_rad = camera_.yaw_rad - kAsideRadians, .pitch_rad = camera_.pitch_rad};
    camera_.eye_m = focus_m_ - facing.forward() * kDistanceMetres;
}

}  // namespace backstep::client
