// How far legs and wheels feel beyond their bodies.
#pragma once

#include "physics/step/body_cache.hpp"

namespace backstep::physics {

/// A step must be free for this share of a character's radius beyond its edge.
inline constexpr float kTreadShare = 0.4F;

/// How far below the edge that a character stands on there must be more ground, or the edge is a cliff's.
inline float leg_reach_m(const CharacterTuning& tuning) {
    return tuning.step_height_m + 1.1F * tuning.radius_m;
}
inline float crouch_height_m(const CharacterTuning& tuning) {
    return lowest(highest(tuning.crouch_height_m, 2 * tuning.radius_m), tuning.height_m);
}
/// What it needs above its head to stand up.
inline float headroom_m(const Character& character) {
    return character.crouched ? character.tuning.height_m - crouch_height_m(character.tuning) : 0;
}

/// Grows an actor's reach.
inline void add_probes(CachedBody& actor) {
    const Properties& body = actor.properties;
    const float side_m = body.role == BodyRole::character ? kTreadShare * body.size_m.x : body.probe_m;
    const Vec3 growth_m(side_m, body.probe_m, side_m);
    actor.reach = {actor.reach.low - growth_m, actor.reach.high + growth_m};
    actor.reach_ball.radius_m += body.probe_m;
}

/// Whether one is an actor, and the other a body that can move and that its legs or wheels may meet in this
/// tick. Like a contact, this depends on the two alone.
bool feel_each_other(const Tables& tables, const CachedBody& owner, const CachedBody& other);

}  // namespace backstep::physics
