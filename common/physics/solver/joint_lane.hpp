// From a joint's record to what the solver works on, and back.
#pragma once

#include "physics/solver/joint_data.hpp"
#include "physics/step/body_cache.hpp"

namespace backstep::physics {

inline Triple<float> to_lane(Vec3 v) {
    return {v.x, v.y, v.z};
}
inline Quadruple<float> to_lane(Quat q) {
    return {{q.x, q.y, q.z}, q.w};
}
inline Vec3 from_lane(const Triple<float>& v) {
    return {v.x, v.y, v.z};
}
inline Quat from_lane(const Quadruple<float>& q) {
    return {q.w, q.xyz.x, q.xyz.y, q.xyz.z};
}

/// Whether anything acts on its free axes.
inline bool is_driven(const Joint& joint) {
    if (joint.type == JointType::distance || joint.type == JointType::weld) return false;
    return joint.limited || joint.spring_hz > 0 ||
           (joint.type == JointType::slider ? joint.max_motor_force : joint.max_motor_torque) > 0;
}

/// It only holds two points together, and its lane has no drive.
inline bool is_point(const Joint& joint) {
    return joint.type == JointType::ball && !is_driven(joint);
}

/// A wheel's drive has its motor, which is about the axle, with its limits and spring, which are not.
void load_lane(const Joint& joint, const CachedBody& a, const CachedBody& b, const SolverContext& context,
               JointLane<float>& lane);
/// Adds to the joint's force and torque, as a tick may have several slices.
void store_lane(const JointLane<float>& lane, const SolverContext& context, Joint& joint);

}  // namespace backstep::physics
