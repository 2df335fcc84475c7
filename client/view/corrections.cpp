#include "view/corrections.hpp"

#include <algorithm>

namespace backstep::client {
namespace {

using arena::BodyView;

/// After a longer gap, as in a rejoin, the two pictures have nothing to do with each other.
constexpr Micros kLongestGap = kSecond;
/// A correction beyond this distance, and what the body travels in this time, is a teleport.
constexpr float kSnapMetres = 2;
constexpr float kSnapSeconds = 0.3F;
/// Nobody sees less.
constexpr float kLeastMetres = 0.001F;
constexpr float kLeastHalfTurnRad = 0.001F;

}  // namespace

Corrections::Corrections() {
    fades_.reserve(kMaxFades);
    stragglers_.reserve(kMaxStragglers);
}

void Corrections::note(TickPair& ticks) {
    const Tick passed = ticks.tick - timing_.tick;
    ticks.slip = 0;
    if (timing_.empty() || passed < 0 || passed * ticks.tick_period > kLongestGap) {
        fades_.clear();
        stragglers_.clear();
    } else {
        compare(ticks, passed);
        const Micros slip =
            ticks.due_time - timing_.due_time - passed * ticks.tick_period + timing_.slip_at(ticks.published);
        // More than this is not the clock's slewing but a stall, which is over.
        if (std::abs(slip) <= ticks.tick_period / 8) ticks.slip = slip;
    }
    ticks.fades.reserve(kMaxFades);
    ticks.stragglers.reserve(kMaxStragglers);
    ticks.fades = fades_;
    ticks.stragglers = stragglers_;
    shown_ = ticks.current.bodies;
    timing_ = static_cast<const TickTiming&>(ticks);
}

void Corrections::compare(const TickPair& ticks, Tick passed) {
    const Micros now = ticks.published;
    // The tick that was shown last, as the newest run has it. If ticks were left out since, the picture ran
    // on for a while and then stood, and the rest of their motion is faded in as well.
    const arena::ArenaView& rerun = passed == 0 ? ticks.current : ticks.previous;
    const float coast_s = seconds(std::clamp<Micros>((passed - 1) * ticks.tick_period, 0, ticks.run_on()));

    std::erase_if(stragglers_, [&](const Straggler& straggler) {
        const BodyView* after = find_body(rerun, straggler.body.id);
        if (after != nullptr) correct(straggler.body, *after, coast_s, now);
        return after != nullptr;
    });
    auto after = rerun.bodies.begin();
    for (const BodyView& before : shown_) {
        while (after != rerun.bodies.end() && after->id < before.id) ++after;
        if (after != rerun.bodies.end() && after->id == before.id) {
            if (before.position_m != after->position_m || before.orientation != after->orientation)
                correct(before, *after, coast_s, now);
        } else if (before.role == arena::Role::projectile && passed <= 1 &&
                   stragglers_.size() < kMaxStragglers) {
            stragglers_.push_back({before, now + kFadeTime});
        }
    }

    std::erase_if(stragglers_, [&](const Straggler& straggler) {
        return now >= straggler.until || find_body(ticks.current, straggler.body.id) != nullptr;
    });
    for (Straggler& straggler : stragglers_) coast(straggler.body, seconds(passed * ticks.tick_period));
    std::erase_if(fades_, [&](const Fade& fade) {
        if (now >= fade.start + kFadeTime) return true;
        const BodyView* previous = find_body(ticks.previous, fade.body);
        const BodyView* current = find_body(ticks.current, fade.body);
        return previous == nullptr || current == nullptr ||
               !continues(*previous, *current, ticks.tick_period);
    });
}

void Corrections::correct(const BodyView& before, const BodyView& after, float coast_s, Micros now) {
    BodyView shown = before;
    coast(shown, coast_s);
    const Fade fade{after.id, shown.position_m - after.position_m,
                    shown.orientation * glm::conjugate(after.orientation), now};
    const float distance_m = glm::length(fade.offset_m);
    const float speed = std::max(glm::length(before.velocity), glm::length(after.velocity));
    const bool visible = distance_m > kLeastMetres ||
                         glm::length(Vec3(fade.turn.x, fade.turn.y, fade.turn.z)) > kLeastHalfTurnRad;
    if (visible && distance_m <= kSnapMetres + kSnapSeconds * speed && fades_.size() < kMaxFades)
        fades_.push_back(fade);
}

}  // namespace backstep::client
