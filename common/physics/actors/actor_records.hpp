// Characters and vehicles are actors: bodies with a record of their own. This keeps the two in step.
#pragma once

#include "physics/world/tables.hpp"

namespace backstep::physics {

/// Without what it knew of its ground.
inline Character lifted(const Character& character) {
    return {.id = character.id,
            .tuning = character.tuning,
            .walk = character.walk,
            .wants_crouch = character.wants_crouch,
            .crouched = character.crouched};
}
/// For an actor that is being teleported, and any other body: it no longer knows its ground.
void lift_actor(Tables& tables, Motion& motion);
void erase_actor(Tables& tables, BodyId id);
/// Gives `changed` the role of `before`, or says why that role forbids the change.
std::optional<Problem> keep_role(const Properties& before, Properties& changed);
/// After a change to a vehicle's shape or wheels.
void refit_actor(World& world, BodyId id);
/// For a snapshot whose bodies have been checked: throws DecodeError unless the actors are such as edits and
/// steps could have left. It fills `rising`.
void check_actors(Tables& tables);

/// Before a step: those that want to stand up, and now have room, do.
void raise_characters(World& world);

/// The orientation of a character that faces this way; or none, if the direction is not level at all.
std::optional<Quat> facing_along(Vec3 direction);
/// `body` gives its id, mass, gravity scale and layers.
Properties character_properties(const Character& character, const Properties& body);
float wheel_probe_m(const Tables& tables, const Properties& chassis);

}  // namespace backstep::physics
