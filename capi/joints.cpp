#include "handles.hpp"

using namespace backstep;
using namespace backstep::capi;
using namespace backstep::physics;

static_assert(BACKSTEP_JOINT_WHEEL == static_cast<int>(JointType::wheel));

namespace {

struct JointLinks {
    using Theirs = backstep_joint_def;
    using Ours = JointDef;
    static void apply(const auto& link, auto& c, Ours& def) {
        link(c.type, def.type);
        link(c.a, def.a);
        link(c.b, def.b);
        link(c.anchor, def.anchor_m);
        link(c.anchor_b, def.anchor_b_m);
        link(c.axis, def.axis);
        link(c.limited, def.limited);
        link(c.lower_angle, def.lower_rad);
        link(c.upper_angle, def.upper_rad);
        link(c.lower_travel, def.lower_m);
        link(c.upper_travel, def.upper_m);
        link(c.cone_angle, def.cone_rad);
        link(c.cone_axis, def.cone_axis);
        link(c.motor_speed, def.motor_speed);
        link(c.max_motor_torque, def.max_motor_torque);
        link(c.max_motor_force, def.max_motor_force);
        link(c.length, def.length_m);
        link(c.spring_hz, def.spring_hz);
        link(c.spring_damping_ratio, def.spring_damping_ratio);
        link(c.travel_axis, def.travel_axis);
        link(c.steer_angle, def.steer_rad);
        link(c.servo, def.servo);
        link(c.target, def.target);
        link(c.target_rotation, def.target_rotation);
        link(c.break_force, def.break_force);
        link(c.break_torque, def.break_torque);
        link(c.collide, def.collide);
    }
};
using JointDefinition = Definition<JointLinks>;

}  // namespace

backstep_status backstep_default_joint_def(backstep_joint_def* def) {
    return JointDefinition::give_defaults(def);
}

backstep_status backstep_joint_add(backstep_world* world, const backstep_joint_def* def, uint32_t* id) {
    return edit(world, [&](World& ours) { tell(id, ours.add_joint(JointDefinition::from(def))); });
}

backstep_status backstep_joint_remove(backstep_world* world, uint32_t id) {
    return edit(world, [&](World& ours) {
        if (!ours.remove_joint(id)) throw std::invalid_argument("there is no joint " + std::to_string(id));
    });
}

backstep_status backstep_joint_get(const backstep_world* world, uint32_t id, backstep_joint* joint) {
    return guarded([&] {
        const World& ours = view(world);
        const Joint& found = ours.joint(id);
        const bool turns = found.type == JointType::hinge || found.type == JointType::wheel;
        const bool slides = found.type == JointType::slider || found.type == JointType::wheel;
        write<backstep_joint>(
            {0, static_cast<std::uint32_t>(found.type), found.a, found.b, to_c(found.force),
             to_c(found.torque), turns ? ours.hinge_angle_rad(id) : 0, slides ? ours.travel_m(id) : 0},
            joint, "joint");
    });
}

backstep_status backstep_joint_set_motor(backstep_world* world, uint32_t id, float speed, float max_torque) {
    return edit(world, [&](World& ours) { ours.set_motor(id, speed, max_torque); });
}

backstep_status backstep_joint_set_spring(backstep_world* world, uint32_t id, float hz, float damping_ratio) {
    return edit(world, [&](World& ours) { ours.set_spring(id, hz, damping_ratio); });
}

backstep_status backstep_joint_set_target(backstep_world* world, uint32_t id, float target) {
    return edit(world, [&](World& ours) { ours.set_target(id, target); });
}

backstep_status backstep_joint_set_target_rotation(backstep_world* world, uint32_t id, backstep_quat target) {
    return edit(world, [&](World& ours) { ours.set_target_rotation(id, from_c(target)); });
}

backstep_status backstep_joint_set_steering(backstep_world* world, uint32_t id, float angle) {
    return edit(world, [&](World& ours) { ours.set_steering(id, angle); });
}
