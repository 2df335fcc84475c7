#pragma once

#include <backstep/physics.hpp>

#include "physics/step/body_cache.hpp"

namespace backstep::physics {

class Actors;

/// What the search for islands needs of a joint, which is large. Bodies are places in ActiveSet::bodies.
struct JointEnds {
    std::uint32_t dynamic;  ///< `a`, if both are.
    std::uint32_t other;    ///< The same again, if the other one does not move.
    bool other_is_dynamic;
    bool soft;  ///< It may give: a spring, or a joint between soft bodies.
    bool breakable;
};

/// What one step works on: whole islands, in canonical order.
struct ActiveSet {
    /// By rising id: the awake dynamic bodies, and the other bodies that move.
    std::vector<CachedBody*> bodies;
    /// For each of them, the contacts that it owns, by the other body's rising id.
    std::vector<std::span<ActiveContact>> contacts;
    /// Those with an awake dynamic body, by rising id. They lie in the tables, and the step edits them there.
    std::vector<Joint*> joints;
    std::vector<JointEnds> joint_ends;
    /// After the solve: a dynamic body of each joint that broke.
    std::vector<BodyId> lost_a_joint;
    /// For each pair of the last tick that is gone, its foremost contact, in no fixed order. They point into
    /// the last tick's pages.
    std::vector<const Contact*> ended_contacts;

    /// False if no body of the world has a force, a lock, legs or wheels.
    bool has_extras = false;
    const Table<Load>* loads = nullptr;
    Actors* actors = nullptr;
};

/// How many of one owner's contacts, from the first on, are with the same body.
inline std::size_t pair_size(std::span<const ActiveContact> contacts) {
    std::size_t count = 1;
    while (count < contacts.size() && contacts[count].other_slot == contacts[0].other_slot) ++count;
    return count;
}

/// Takes a contact out of the solve.
inline void set_idle(ActiveContact& active, float separation_m) {
    active.idle = true;
    active.contact.reusable = false;
    active.contact.friction_impulse = active.contact.rolling_impulse = {};
    active.contact.twist_impulse = active.peak_impulse = active.approach_speed = active.tick_impulse = 0;
    for (ContactPoint& point : active.contact.points) point.impulse = 0;
    active.least_separation_m = separation_m;
}

inline void add(LimitCount& total, const LimitCount& part) {
    total.count += part.count;
    total.first_body = std::min(total.first_body, part.first_body);
}

}  // namespace backstep::physics
