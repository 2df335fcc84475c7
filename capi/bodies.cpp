#include "handles.hpp"

using namespace backstep;
using namespace backstep::capi;
using namespace backstep::physics;

static_assert(BACKSTEP_NO_BODY == kNoBody && BACKSTEP_LOCK_TURN_Z == kLockTurnZ);
static_assert(BACKSTEP_SHAPE_HEIGHT_FIELD == static_cast<int>(ShapeKind::height_field));

namespace {

struct BodyLinks {
    using Theirs = backstep_body_def;
    using Ours = BodyDef;
    static void apply(const auto& link, auto& c, Ours& def) {
        link(c.type, def.type);
        link(c.user, def.user);
        link(c.pose.position, def.position_m);
        link(c.pose.orientation, def.orientation);
        link(c.velocity, def.velocity);
        link(c.angular_velocity, def.angular_velocity);
        link(c.density, def.density);
        link(c.mass, def.mass_kg);
        link(c.friction, def.friction);
        link(c.restitution, def.restitution);
        link(c.rolling_resistance, def.rolling_resistance);
        link(c.linear_damping, def.linear_damping);
        link(c.angular_damping, def.angular_damping);
        link(c.gravity_scale, def.gravity_scale);
        link(c.layers, def.layers);
        link(c.collides_with, def.collides_with);
        link(c.locks, def.locks);
        link(c.sensor, def.sensor);
        link(c.asleep, def.asleep);
        link(c.soft, def.soft);
        link(c.shape_offset, def.shape_offset_m);
    }
};
using BodyDefinition = Definition<BodyLinks>;

backstep_body describe(const World& world, const Motion& motion) {
    const Properties& body = world.properties(motion.id);
    return {.id = motion.id,
            .user = world.user(motion.id),
            .pose = to_c(motion.pose()),
            .velocity = to_c(motion.velocity),
            .angular_velocity = to_c(motion.angular_velocity),
            .asleep = motion.asleep,
            .type = static_cast<std::uint32_t>(body.type),
            .shape_kind = static_cast<std::uint32_t>(body.shape),
            .size = to_c(body.size_m),
            .mass = body.mass_kg()};
}

}  // namespace

BodyDef capi::body_from(const backstep_body_def* def, const char* name) {
    const backstep_body_def whole = BodyDefinition::complete(def, name);
    BodyDef ours = BodyDefinition::convert(whole);
    if (whole.shape != nullptr) whole.shape->give_to(ours);
    if (whole.has_centre_of_mass != 0) ours.centre_of_mass_m = from_c(whole.centre_of_mass);
    return ours;
}

backstep_status backstep_default_body_def(backstep_body_def* def) {
    return BodyDefinition::give_defaults(def);
}

backstep_status backstep_body_add(backstep_world* world, const backstep_body_def* def, uint32_t* id) {
    return edit(world, [&](World& ours) { tell(id, ours.add_body(body_from(def, "def"))); });
}

backstep_status backstep_body_remove(backstep_world* world, uint32_t id) {
    return edit(world, [&](World& ours) {
        if (!ours.remove_body(id)) throw std::invalid_argument("there is no body " + std::to_string(id));
    });
}

backstep_bool backstep_body_exists(const backstep_world* world, uint32_t id) {
    return world != nullptr && view(world).has_body(id) ? 1 : 0;
}

backstep_status backstep_body_get(const backstep_world* world, uint32_t id, backstep_body* body) {
    return guarded([&] { write(describe(view(world), view(world).motion(id)), body, "body"); });
}

backstep_status backstep_world_get_bodies(const backstep_world* world, backstep_body* bodies, size_t capacity,
                                          size_t* count) {
    return guarded([&] {
        Listing out(bodies, capacity, count, "bodies");
        view(world).motions().for_each(
            [&](const Motion& motion) { out.add([&] { return describe(view(world), motion); }); });
    });
}

backstep_status backstep_body_set_velocity(backstep_world* world, uint32_t id, backstep_vec3 velocity) {
    return edit(world, [&](World& ours) { ours.set_velocity(id, from_c(velocity)); });
}

backstep_status backstep_body_set_angular_velocity(backstep_world* world, uint32_t id,
                                                   backstep_vec3 velocity) {
    return edit(world, [&](World& ours) { ours.set_angular_velocity(id, from_c(velocity)); });
}

backstep_status backstep_body_apply_impulse(backstep_world* world, uint32_t id, backstep_vec3 impulse) {
    return edit(world, [&](World& ours) { ours.apply_impulse(id, from_c(impulse)); });
}

backstep_status backstep_body_apply_impulse_at(backstep_world* world, uint32_t id, backstep_vec3 impulse,
                                               backstep_vec3 point) {
    return edit(world, [&](World& ours) { ours.apply_impulse_at(id, from_c(impulse), from_c(point)); });
}

backstep_status backstep_body_apply_angular_impulse(backstep_world* world, uint32_t id,
                                                    backstep_vec3 impulse) {
    return edit(world, [&](World& ours) { ours.apply_angular_impulse(id, from_c(impulse)); });
}

backstep_status backstep_body_apply_force(backstep_world* world, uint32_t id, backstep_vec3 force) {
    return edit(world, [&](World& ours) { ours.apply_force(id, from_c(force)); });
}

backstep_status backstep_body_apply_force_at(backstep_world* world, uint32_t id, backstep_vec3 force,
                                             backstep_vec3 point) {
    return edit(world, [&](World& ours) { ours.apply_force_at(id, from_c(force), from_c(point)); });
}

backstep_status backstep_body_apply_torque(backstep_world* world, uint32_t id, backstep_vec3 torque) {
    return edit(world, [&](World& ours) { ours.apply_torque(id, from_c(torque)); });
}

backstep_status backstep_body_move_to(backstep_world* world, uint32_t id, backstep_pose target,
                                      uint32_t ticks) {
    return edit(world, [&](World& ours) { ours.move_to(id, from_c(target), ticks); });
}

backstep_status backstep_body_teleport(backstep_world* world, uint32_t id, backstep_pose pose) {
    return edit(world,
                [&](World& ours) { ours.teleport(id, from_c(pose.position), from_c(pose.orientation)); });
}

backstep_status backstep_body_wake(backstep_world* world, uint32_t id) {
    return edit(world, [&](World& ours) { ours.wake(id); });
}
