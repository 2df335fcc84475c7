// Moving the bodies of a world between steps.
#include "physics/actors/actor_records.hpp"
#include "physics/world/edits.hpp"

namespace backstep::physics {
namespace {

constexpr float kMaxPush = 1e18F;

Vec3 arm_to(const World& world, BodyId id, Vec3 point_m) {
    return point_m - world.motion(id).pose().to_parent(world.properties(id).mass.centre_m);
}

Locks locks_of(const Properties& body) {
    return body.dynamic() ? body.locks : Locks{0};
}

void add_load(World& world, BodyId id, Vec3 force, Vec3 torque) {
    const Load added{.id = id, .force = limited(force, kMaxPush), .torque = limited(torque, kMaxPush)};
    if (!world.properties(id).dynamic() || (added.force == Vec3(0) && added.torque == Vec3(0))) return;
    Tables& tables = Internals::tables(world);
    edit_awake(tables, id).rest_ticks = 0;
    Load* load = tables.loads.edit(id);
    if (load == nullptr) return tables.loads.put(added);
    load->force = limited(load->force + added.force, kMaxPush);
    load->torque = limited(load->torque + added.torque, kMaxPush);
}

}  // namespace

void World::wake(BodyId id) {
    if (motion(id).asleep) edit_awake(*tables_, id);
}

void World::set_velocity(BodyId id, Vec3 velocity) {
    const StandardFloatMode float_mode;
    const Properties& body = properties(id);
    if (body.type == BodyType::fixed) return;
    tables_->destinations.erase(id);
    edit_awake(*tables_, id).velocity = unlocked_velocity(limited(velocity, kMaxSpeed), locks_of(body));
}

void World::set_angular_velocity(BodyId id, Vec3 angular_velocity) {
    const StandardFloatMode float_mode;
    const Properties& body = properties(id);
    if (body.type == BodyType::fixed) return;
    tables_->destinations.erase(id);
    edit_awake(*tables_, id).angular_velocity =
        unlocked_spin(limited(angular_velocity, body.max_angular_speed()), locks_of(body));
}

void World::apply_impulse(BodyId id, Vec3 impulse) {
    const StandardFloatMode float_mode;
    const Properties& body = properties(id);
    if (!body.dynamic()) return;
    set_velocity(id, motion(id).velocity + limited(impulse, kMaxPush) * body.mass.inverse_mass);
}

void World::apply_angular_impulse(BodyId id, Vec3 angular_impulse) {
    const StandardFloatMode float_mode;
    const Properties& body = properties(id);
    if (!body.dynamic()) return;
    const Quat axes = motion(id).orientation * body.mass.principal_axes;
    const Vec3 local = glm::conjugate(axes) * unlocked_spin(limited(angular_impulse, kMaxPush), body.locks);
    set_angular_velocity(id, motion(id).angular_velocity + axes * (local * body.mass.inverse_inertia));
}

void World::apply_impulse_at(BodyId id, Vec3 impulse, Vec3 point_m) {
    const StandardFloatMode float_mode;
    apply_impulse(id, impulse);
    apply_angular_impulse(id, glm::cross(arm_to(*this, id, point_m), impulse));
}

void World::apply_force(BodyId id, Vec3 force) {
    const StandardFloatMode float_mode;
    add_load(*this, id, force, {});
}

void World::apply_force_at(BodyId id, Vec3 force, Vec3 point_m) {
    const StandardFloatMode float_mode;
    add_load(*this, id, force, glm::cross(arm_to(*this, id, point_m), force));
}

void World::apply_torque(BodyId id, Vec3 torque) {
    const StandardFloatMode float_mode;
    add_load(*this, id, {}, torque);
}

void World::move_to(BodyId id, const Pose& target, std::uint32_t ticks) {
    const StandardFloatMode float_mode;
    if (properties(id).type != BodyType::kinematic) refuse("body", id, "is not kinematic");
    if (const std::optional<Pose> pose = checked_pose(target))
        tables_->destinations.put({.id = id, .pose = *pose, .ticks_left = std::max(ticks, 1U)});
}

void World::teleport(BodyId id, Vec3 position_m, Quat orientation) {
    const StandardFloatMode float_mode;
    const std::optional<Pose> pose = checked_pose({position_m, orientation});
    if (!pose) return;
    leave_place(*this, id);
    Motion& moved = edit_awake(*tables_, id);
    moved.position_m = pose->position_m;
    moved.orientation = pose->orientation;
    moved.rest_ticks = 0;
    if (tables_->destinations.erase(id)) moved.velocity = moved.angular_velocity = {};
    lift_actor(*tables_, moved);
}

}  // namespace backstep::physics
