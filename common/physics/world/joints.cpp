// Reading and editing the joints of a world.
#include "physics/world/joints.hpp"

#include "physics/world/edits.hpp"

namespace backstep::physics {
namespace {

using enum JointType;

Quat frame_of(Vec3 x, Vec3 z) {
    return glm::normalize(glm::quat_cast(Mat3(x, glm::cross(z, x), z)));
}

/// The joint's frame in the world, as b has it.
Quat frame_of(const JointDef& def) {
    const Vec3 z = glm::normalize(def.axis);
    return frame_of(def.type == wheel ? glm::normalize(glm::cross(def.travel_axis, z)) : perpendicular(z), z);
}

/// The frame, swung the shortest way until its z is the axis.
Quat swung_to(Quat frame, Vec3 axis) {
    const Vec3 from = frame * Vec3(0, 0, 1);
    const Vec3 to = glm::normalize(axis);
    const float cosine = glm::dot(from, to);
    if (cosine < -0.9999F) return frame * Quat(0, 1, 0, 0);
    return glm::normalize(Quat(1 + cosine, glm::cross(from, to)) * frame);
}

const Joint& require(const World& world, JointId id, std::initializer_list<JointType> types,
                     std::string_view otherwise) {
    const Joint& joint = world.joint(id);
    if (std::ranges::find(types, joint.type) == types.end()) refuse("joint", id, otherwise);
    return joint;
}

void replace(World& world, const Joint& joint) {
    refuse_any(find_problem(definition_of(joint)), "the change to joint", joint.id);
    if (same_bytes<Joint>({&joint, 1}, {&world.joint(joint.id), 1})) return;
    Internals::tables(world).joints.put(joint);
    for (const BodyId id : {joint.a, joint.b}) {
        if (world.properties(id).dynamic()) edit_awake(Internals::tables(world), id).rest_ticks = 0;
    }
}

/// b's joint frame in a's.
Pose displacement(const World& world, const Joint& joint) {
    const auto frame = [&](BodyId id, const Pose& local) {
        const Pose pose = world.motion(id).pose();
        return Pose{pose.to_parent(local.position_m), pose.orientation * local.orientation};
    };
    return frame(joint.a, {joint.frame_a.position_m, steered_frame(joint)})
        .to_local(frame(joint.b, joint.frame_b));
}

}  // namespace

JointDef definition_of(const Joint& joint) {
    return {
        .type = joint.type,
        .a = joint.a,
        .b = joint.b,
        .axis = {0, 0, 1},
        .limited = joint.limited,
        .lower_rad = joint.lower_rad,
        .upper_rad = joint.upper_rad,
        .motor_speed = joint.motor_speed,
        .max_motor_torque = joint.max_motor_torque,
        .length_m = joint.length_m,
        .spring_hz = joint.spring_hz,
        .spring_damping_ratio = joint.spring_damping_ratio,
        .lower_m = joint.lower_m,
        .upper_m = joint.upper_m,
        .max_motor_force = joint.max_motor_force,
        .cone_rad = joint.cone_rad,
        .steer_rad = joint.steer_rad,
        .servo = joint.servo,
        .target = joint.target,
        .target_rotation = joint.target_rotation,
        .break_force = joint.break_force,
        .break_torque = joint.break_torque,
        .collide = joint.collide,
    };
}

void link_joint(Tables& tables, const Joint& joint) {
    const std::uint16_t collide = joint.collide ? 1 : 0;
    tables.joint_links.put(
        {.body = joint.a, .joint = joint.id, .other = joint.b, .is_a = 1, .collide = collide});
    tables.joint_links.put({.body = joint.b, .joint = joint.id, .other = joint.a, .collide = collide});
}

void erase_joint(Tables& tables, JointId id) {
    const Joint joint = *tables.joints.find(id);
    for (const BodyId body : {joint.a, joint.b}) tables.joint_links.erase(JointLink::key_of(body, id));
    tables.joints.erase(id);
    tables.joints_full_to = std::min(tables.joints_full_to, id);
}

const Table<Joint>& World::joints() const {
    return tables_->joints;
}

const Joint& World::joint(JointId id) const {
    return existing(joints().find(id), "joint", id);
}

JointId World::free_joint_id(std::uint32_t count, JointId from) const {
    return free_ids(joints(), "joint", count, std::max(from, tables_->joints_full_to), kJointIdLimit);
}

std::optional<Problem> World::find_problem(const JointDef& def) const {
    if (const auto problem = physics::find_problem(def)) return problem;
    if (!has_body(def.a) || !has_body(def.b)) return Problem{"bodies", "must both exist"};
    if (!properties(def.a).dynamic() && !properties(def.b).dynamic()) {
        return Problem{"bodies", "must include a dynamic body"};
    }
    return {};
}

void World::add_joint(JointId id, const JointDef& def) {
    const StandardFloatMode float_mode;
    require_free(joints(), "joint", id);
    refuse_any(find_problem(def), "joint", id);
    const Quat frame_b = frame_of(def);
    const Quat frame_a = def.type == ball && def.cone_axis ? swung_to(frame_b, *def.cone_axis) : frame_b;
    const Vec3 anchor_b_m = def.type == distance ? def.anchor_b_m : def.anchor_m;
    const Pose a = motion(def.a).pose();
    const Pose b = motion(def.b).pose();
    tables_->joints.put({
        .id = id,
        .a = def.a,
        .b = def.b,
        .type = def.type,
        .limited = def.limited,
        .servo = def.servo,
        .collide = def.collide,
        .frame_a = a.to_local(Pose{def.anchor_m, frame_a}),
        .frame_b = b.to_local(Pose{anchor_b_m, frame_b}),
        .lower_rad = def.lower_rad,
        .upper_rad = def.upper_rad,
        .lower_m = def.lower_m,
        .upper_m = def.upper_m,
        .cone_rad = def.cone_rad,
        .motor_speed = def.motor_speed,
        .max_motor_torque = def.max_motor_torque,
        .max_motor_force = def.max_motor_force,
        .length_m = def.length_m.value_or(glm::length(anchor_b_m - def.anchor_m)),
        .spring_hz = def.spring_hz,
        .spring_damping_ratio = def.spring_damping_ratio,
        .steer_rad = def.steer_rad,
        .target = def.target,
        .target_rotation = glm::normalize(def.target_rotation.value_or(a.to_local(b).orientation)),
        .break_force = def.break_force,
        .break_torque = def.break_torque,
    });
    link_joint(*tables_, joint(id));
    while (joints().find(tables_->joints_full_to) != nullptr) ++tables_->joints_full_to;
}

bool World::remove_joint(JointId id) {
    const Joint* joint = joints().find(id);
    if (joint == nullptr) return false;
    for (const BodyId body : {joint->a, joint->b}) wake_if_dynamic(*this, body);
    erase_joint(*tables_, id);
    return true;
}

void World::set_motor(JointId id, float speed, float max_torque) {
    Joint joint = require(*this, id, {hinge, ball, slider, wheel}, "can have no motor");
    joint.motor_speed = speed;
    (joint.type == slider ? joint.max_motor_force : joint.max_motor_torque) = max_torque;
    replace(*this, joint);
}

void World::set_spring(JointId id, float hz, float damping_ratio) {
    Joint joint = require(*this, id, {hinge, ball, distance, slider, wheel}, "can have no spring");
    joint.spring_hz = hz;
    joint.spring_damping_ratio = damping_ratio;
    replace(*this, joint);
}

void World::set_target(JointId id, float target) {
    Joint joint = require(*this, id, {hinge, slider, wheel}, "is not a hinge, a slider or a wheel");
    joint.target = target;
    replace(*this, joint);
}

void World::set_target_rotation(JointId id, Quat target) {
    Joint joint = require(*this, id, {ball}, "is not a ball joint");
    joint.target_rotation = target;
    replace(*this, joint);
}

void World::set_steering(JointId id, float angle_rad) {
    Joint joint = require(*this, id, {wheel}, "is not a wheel");
    joint.steer_rad = angle_rad;
    replace(*this, joint);
}

float World::hinge_angle_rad(JointId id) const {
    const StandardFloatMode float_mode;
    const Quat turn =
        displacement(*this, require(*this, id, {hinge, wheel}, "is not a hinge or a wheel")).orientation;
    return 2 * (turn.w < 0 ? arc_tangent(-turn.z, -turn.w) : arc_tangent(turn.z, turn.w));
}

float World::travel_m(JointId id) const {
    const StandardFloatMode float_mode;
    const Joint& joint = require(*this, id, {slider, wheel}, "is not a slider or a wheel");
    const Vec3 moved_m = displacement(*this, joint).position_m;
    return joint.type == slider ? moved_m.z : moved_m.y;
}

}  // namespace backstep::physics
