#include "audio/cue.hpp"

#include <backstep/math.hpp>

#include <algorithm>
#include <cmath>

#include "arena/effects.hpp"
#include "view/bodies.hpp"

namespace backstep::client {
namespace {

/// In m/s. A faster impact is no louder.
constexpr float kLoudestImpactSpeed = 16;

Cue impact(const EffectEvent& event, const arena::ArenaView& view, Vec3 at_m) {
    const Effect& effect = event.effect;
    const float gain = std::min(effect.strength / kLoudestImpactSpeed, 1.0F);
    // The smaller of the two rings, and the smaller it is, the higher.
    float radius_m = 2;
    for (const std::uint32_t id : {effect.subject, effect.other}) {
        const arena::BodyView* body = find_body(view, id);
        if (body == nullptr) continue;
        if (body->role == arena::Role::ball) return {Clip::thump, at_m, gain, 1, 14};
        radius_m = std::min(radius_m, bounding_radius_m(view, *body));
    }
    // Equal pitches would make a falling stack sound like a machine.
    const float detune = Random(effect.other, event.tick, effect.subject).between(0.88F, 1.12F);
    return {Clip::knock, at_m, 0.7F * gain, std::min(detune * std::sqrt(0.8F / radius_m), 2.0F)};
}

}  // namespace

std::optional<Cue> cue_for(const EffectEvent& event, const arena::ArenaView& view) {
    using arena::EffectKind;
    const auto kind = static_cast<EffectKind>(event.effect.kind);
    if (event.status != (kind == EffectKind::goal ? EffectStatus::confirmed : EffectStatus::predicted))
        return {};
    const auto& [x, y, z] = event.effect.position_m;
    const Vec3 at_m(x, y, z);
    switch (kind) {
        case EffectKind::jump: return Cue{Clip::jump, at_m, 0.3F};
        case EffectKind::dash: return Cue{Clip::dash, at_m, 0.55F};
        case EffectKind::shot: return Cue{Clip::shot, at_m, 0.4F};
        case EffectKind::impact: return impact(event, view, at_m);
        case EffectKind::goal: return Cue{Clip::horn, at_m, 0.8F, 1, 60};
    }
    return {};
}

}  // namespace backstep::client
