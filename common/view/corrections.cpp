#include "view/corrections.hpp"

#include <algorithm>

namespace backstep {
namespace {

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
    lingering_.reserve(kMaxLingering);
}

bool Corrections::follows_on(const TickPair& ticks) const {
    const Tick passed = ticks.tick - timing_.tick;
    return !timing_.empty() && ticks.match == timing_.match && passed >= 0 &&
           passed * ticks.tick_period <= kLongestGap;
}

void Corrections::place_culled(TickPair& ticks, std::optional<Tick> culled_since,
                               std::vector<CulledBodies::Original>& originals) {
    if (follows_on(ticks))
        return culled_.place(ticks, culled_since, shown_, ticks.tick - timing_.tick, originals);
    culled_ = {};
    culled_.place(ticks, culled_since, {}, 1, originals);
}

void Corrections::note(TickPair& ticks) {
    const Tick passed = ticks.tick - timing_.tick;
    ticks.slip = 0;
    if (!follows_on(ticks)) {
        fades_.clear();
        lingering_.clear();
    } else {
        compare(ticks, passed);
        const Micros slip =
            ticks.due_time - timing_.due_time - passed * ticks.tick_period + timing_.slip_at(ticks.published);
        // More than this is not the clock's slewing but a stall, which is over.
        if (std::abs(slip) <= ticks.tick_period / 8) ticks.slip = slip;
    }
    ticks.fades.reserve(kMaxFades);
    ticks.lingering.reserve(kMaxLingering);
    ticks.fades = fades_;
    ticks.lingering = lingering_;
    shown_ = ticks.current.bodies;
    timing_ = static_cast<const TickTiming&>(ticks);
}

void Corrections::compare(const TickPair& ticks, Tick passed) {
    const Micros now = ticks.published;
    // The tick that was shown last, as the newest run has it. If ticks were left out since, the picture ran
    // on for a while and then stood, and the rest of their motion is faded in as well.
    const SceneView& rerun = passed == 0 ? ticks.current : ticks.previous;
    const Micros run_on = timing_.paused ? 0 : timing_.run_on();
    const float coast_s = seconds(std::clamp<Micros>((passed - 1) * ticks.tick_period, 0, run_on));

    std::erase_if(lingering_, [&](const LingeringBody& lingerer) {
        const BodyView* after = rerun.find(lingerer.body.id);
        if (after != nullptr) correct(lingerer.body, *after, coast_s, now);
        return after != nullptr;
    });
    auto after = rerun.bodies.begin();
    for (const BodyView& before : shown_) {
        while (after != rerun.bodies.end() && after->id < before.id) ++after;
        if (after != rerun.bodies.end() && after->id == before.id) {
            if (before.position_m != after->position_m || before.orientation != after->orientation)
                correct(before, *after, coast_s, now);
        } else if (before.style == BodyStyle::projectile && passed <= 1 &&
                   lingering_.size() < kMaxLingering) {
            lingering_.push_back({before, now + kFadeTime});
        }
    }

    std::erase_if(lingering_, [&](const LingeringBody& lingerer) {
        return ticks.paused || now >= lingerer.until || ticks.current.find(lingerer.body.id) != nullptr;
    });
    for (LingeringBody& lingerer : lingering_) coast(lingerer.body, seconds(passed * ticks.tick_period));
    std::erase_if(fades_, [&](const Fade& fade) {
        if (now >= fade.start + fade.duration) return true;
        const BodyView* previous = ticks.previous.find(fade.body);
        const BodyView* current = ticks.current.find(fade.body);
        return previous == nullptr || current == nullptr ||
               !continues(*previous, *current, ticks.tick_period);
    });
}

void Corrections::correct(const BodyView& before, const BodyView& after, float coast_s, Micros now) {
    BodyView shown = before;
    coast(shown, coast_s);
    const Fade fade{after.id, shown.position_m - after.position_m,
                    shown.orientation * glm::conjugate(after.orientation), now,
                    culled_.has_crossed(after.id) ? kCrossingFadeTime : kFadeTime};
    const float distance_m = glm::length(fade.offset_m);
    const float speed = std::max(glm::length(before.velocity), glm::length(after.velocity));
    const bool visible = distance_m > kLeastMetres ||
                         glm::length(Vec3(fade.turn.x, fade.turn.y, fade.turn.z)) > kLeastHalfTurnRad;
    if (visible && distance_m <= kSnapMetres + kSnapSeconds * speed && fades_.size() < kMaxFades)
        fades_.push_back(fade);
}

}  // namespace backstep
