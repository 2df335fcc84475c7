// How far legs and wheels feel beyond their bodies.
#pragma once

#include "physics/step/body_cache.hpp"

namespace backstep::physics {

/// How far below its feet a character keeps to the ground. It covers the drop from the edge of a step, round
/// which the capsule first rolls.
inline float snap_m(const CharacterTuning& tuning) {
    return highest(tuning.step_height_m, tuning.radius_m) + 0.07F * tuning.radius_m;
}
inline float crouch_height_m(const CharacterTuning& tuning) {
    return lowest(highest(tuning.crouch_height_m, 2 * tuning.radius_m), tuning.height_m);
}
/// What it needs above its head to stand up.
inline float headroom_m(const Character& character) {
    return character.crouched ? character.tuning.height_m - crouch_height_m(character.tuning) : 0;
}

/// Whether one is an actor, and the other a body that can move and that its legs or wheels may meet in this
/// tick. Like a contact, this depends on the two alone.
bool feel_each_other(const Tables& tables, const CachedBody& owner, const CachedBody& other);

}  // namespace backstep::physics
