#include "view/tick_pair.hpp"

#include <algorithm>

namespace backstep {
namespace {

/// Half a period of a high tick rate is less than a thread may take to wake.
constexpr Micros kLeastRunOn = 10 * kMillisecond;
/// The solver also moves bodies apart, which their velocities do not show.
constexpr float kTeleportSlackMetres = 0.5F;

/// `out` holds `current`, and goes to `ahead_s` after it, which is before it unless the next tick is late.
void interpolate(const TickPair& ticks, float ahead_s, SceneView& out) {
    const float blend = 1 + ahead_s / seconds(ticks.tick_period);
    auto before = ticks.previous.bodies.begin();
    const auto end = ticks.previous.bodies.end();
    for (BodyView& body : out.bodies) {
        while (before != end && before->id < body.id) ++before;
        if (before == end || before->id != body.id || !continues(*before, body, ticks.tick_period)) {
            coast(body, ahead_s);  // or a new projectile would hang in the air for a tick
            continue;
        }
        body.position_m = before->position_m + (body.position_m - before->position_m) * blend;
        if (body.orientation != before->orientation) {
            body.orientation = glm::normalize(glm::slerp(before->orientation, body.orientation, blend));
        }
    }
}

void smooth(const TickPair& ticks, Micros now, float ahead_s, SceneView& out) {
    // Each turn was measured before the later corrections, so those are undone first.
    for (std::size_t i = ticks.fades.size(); i-- > 0;) {
        const Fade& fade = ticks.fades[i];
        const float left = std::min(1 - seconds(now - fade.start) / seconds(fade.duration), 1.0F);
        BodyView* body = out.find(fade.body);
        if (left <= 0 || body == nullptr) continue;
        body->position_m += fade.offset_m * left;
        body->orientation = glm::normalize(glm::slerp(kNoRotation, fade.turn, left) * body->orientation);
    }
    for (const LingeringBody& lingerer : ticks.lingering) {
        if (now < lingerer.until) coast(out.put(lingerer.body), ahead_s);
    }
}

}  // namespace

Micros TickTiming::slip_at(Micros now) const {
    return slip * std::clamp<Micros>(published + tick_period - now, 0, tick_period) / tick_period;
}

Micros TickTiming::run_on() const {
    return std::max(tick_period / 2, kLeastRunOn);
}

void view_at(const TickPair& ticks, Micros now, const Smoothing& smoothing, SceneView& out) {
    out = ticks.current;
    if (ticks.empty()) return;
    const Micros since_due =
        std::clamp<Micros>(now + ticks.slip_at(now) - ticks.due_time, 0, ticks.tick_period + ticks.run_on());
    float ahead_s = 0;
    const ViewMode mode = ticks.paused ? ViewMode::latest_tick : smoothing.mode;
    if (mode == ViewMode::interpolate) {
        ahead_s = seconds(since_due - ticks.tick_period);
        interpolate(ticks, ahead_s, out);
    } else if (mode == ViewMode::extrapolate) {
        ahead_s = seconds(since_due);
        for (BodyView& body : out.bodies) coast(body, ahead_s);
    }
    if (smoothing.fade_corrections) smooth(ticks, now, ahead_s, out);
}

void coast(BodyView& body, float time_s) {
    if (body.asleep || time_s == 0) return;
    body.position_m += body.velocity * time_s;
    if (const float rate = glm::length(body.angular_velocity); rate > 1e-4F)
        body.orientation = glm::angleAxis(rate * time_s, body.angular_velocity / rate) * body.orientation;
}

bool continues(const BodyView& before, const BodyView& after, Micros period) {
    const float speed = std::max(glm::length(before.velocity), glm::length(after.velocity));
    return before.shape == after.shape && before.style == after.style &&
           glm::distance(before.position_m, after.position_m) <=
               2 * speed * seconds(period) + kTeleportSlackMetres;
}

}  // namespace backstep
