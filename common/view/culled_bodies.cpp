#include "view/culled_bodies.hpp"

namespace backstep {
namespace {

/// The clock aims at so many ticks before the confirmed one, which it has in hand when a packet is late.
constexpr double kLagTicks = 2;
/// The share of its error that it makes up in a tick.
constexpr double kGain = 0.1;
constexpr double kMostErrorTicks = 30;

void put_between(const BodyView& from, const BodyView& to, double share, BodyView& out) {
    const auto blend = static_cast<float>(share);
    out.position_m = from.position_m + (to.position_m - from.position_m) * blend;
    out.orientation = glm::normalize(glm::slerp(from.orientation, to.orientation, blend));
}

}  // namespace

double CulledBodies::advance(Tick confirmed, Tick passed) {
    const auto newest = static_cast<double>(confirmed);
    const auto ticks = static_cast<double>(passed);
    if (earlier_ids_.empty() || std::abs(newest - clock_) > kMostErrorTicks)
        clock_ = newest - kLagTicks - ticks;
    const double error = newest - kLagTicks - (clock_ + ticks);
    const double moved = std::max(std::min(ticks * (1 + kGain * error), newest - clock_), 0.0);
    clock_ += moved;
    if (passed > 0) pace_ = moved / ticks;
    return moved;
}

void CulledBodies::place(TickPair& ticks, std::optional<Tick> culled_since, std::span<const BodyView> shown,
                         Tick passed, std::vector<Original>& originals) {
    ids_.swap(earlier_ids_);
    ids_.clear();
    if (!culled_since || ticks.paused) return;
    const double moved = advance(*culled_since, passed);
    const double behind = std::max(static_cast<double>(*culled_since) - clock_ + moved, 1e-3);

    auto before = ticks.previous.bodies.begin();
    auto last = shown.begin();
    for (BodyView& body : ticks.current.bodies) {
        if (body.asleep || !body.dynamic) continue;
        while (before != ticks.previous.bodies.end() && before->id < body.id) ++before;
        if (before == ticks.previous.bodies.end() || before->id != body.id ||
            before->position_m != body.position_m || before->orientation != body.orientation)
            continue;
        while (last != shown.end() && last->id < body.id) ++last;
        // One that was predicted until now is ahead of its own past. A fade takes that up.
        const bool goes_on =
            last != shown.end() && last->id == body.id &&
            (last->asleep || std::ranges::binary_search(earlier_ids_, body.id)) &&
            continues(*last, body, static_cast<Micros>(behind * static_cast<double>(ticks.tick_period)));
        const BodyView confirmed = body;
        BodyView from = goes_on ? *last : body;
        if (!goes_on) coast(from, static_cast<float>(-behind) * seconds(ticks.tick_period));
        ids_.push_back(body.id);
        originals.push_back({body.id, body.position_m, body.orientation});
        put_between(from, confirmed, (moved - pace_) / behind, *before);
        put_between(from, confirmed, moved / behind, body);
    }
}

void CulledBodies::restore(TickPair& ticks, std::vector<Original>& originals) {
    for (const Original& original : originals) {
        for (SceneView* view : {&ticks.previous, &ticks.current}) {
            BodyView& body = *view->find(original.id);
            body.position_m = original.position_m;
            body.orientation = original.orientation;
        }
    }
    originals.clear();
}

}  // namespace backstep
