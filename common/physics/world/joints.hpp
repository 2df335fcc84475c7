#pragma once

#include "physics/world/tables.hpp"

namespace backstep::physics {

/// The orientation of `frame_a`, with a wheel's steering.
inline Quat steered_frame(const Joint& joint) {
    if (joint.type != JointType::wheel) return joint.frame_a.orientation;
    return joint.frame_a.orientation * rotation_about({0, 1, 0}, joint.steer_rad);
}

/// After a solve.
inline bool is_broken(const Joint& joint) {
    const auto exceeds = [](Vec3 load, float limit) {
        return limit > 0 && length_squared(load) > limit * limit;
    };
    return exceeds(joint.force, joint.break_force) || exceeds(joint.torque, joint.break_torque);
}

/// For checking its values: it has no anchors or axes of the joint's.
JointDef definition_of(const Joint& joint);
/// Enters it in `joint_links`.
void link_joint(Tables& tables, const Joint& joint);
/// It must exist. Wakes nothing.
void erase_joint(Tables& tables, JointId id);

}  // namespace backstep::physics
