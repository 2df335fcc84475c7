#include "handles.hpp"

using namespace backstep;
using namespace backstep::capi;
using namespace backstep::physics;

static_assert(BACKSTEP_RAGDOLL_BODIES == kLimbs &&
              BACKSTEP_FOOTING_STEEP == static_cast<int>(Footing::steep));

namespace {

struct CharacterLinks {
    using Theirs = backstep_character_def;
    using Ours = CharacterDef;
    static void apply(const auto& link, auto& c, Ours& def) {
        link(c.mass, def.mass_kg);
        link(c.user, def.user);
        link(c.position, def.position_m);
        link(c.facing, def.facing);
        link(c.velocity, def.velocity);
        link(c.gravity_scale, def.gravity_scale);
        link(c.layers, def.layers);
        link(c.collides_with, def.collides_with);
        link(c.radius, def.tuning.radius_m);
        link(c.height, def.tuning.height_m);
        link(c.crouch_height, def.tuning.crouch_height_m);
        link(c.step_height, def.tuning.step_height_m);
        link(c.max_slope, def.tuning.max_slope_rad);
        link(c.acceleration, def.tuning.acceleration);
        link(c.air_acceleration, def.tuning.air_acceleration);
        link(c.push_force, def.tuning.push_force);
        link(c.turn_speed, def.tuning.turn_speed);
    }
};
using CharacterDefinition = Definition<CharacterLinks>;

struct WheelLinks {
    using Theirs = backstep_wheel_def;
    using Ours = WheelDef;
    static void apply(const auto& link, auto& c, Ours& def) {
        link(c.position, def.position_m);
        link(c.radius, def.radius_m);
        link(c.width, def.width_m);
        link(c.travel, def.travel_m);
        link(c.spring_hz, def.spring_hz);
        link(c.damping_ratio, def.damping_ratio);
        link(c.grip, def.grip);
        link(c.steer, def.steer);
        link(c.drive, def.drive);
        link(c.brake, def.brake);
        link(c.handbrake, def.handbrake);
    }
};
using WheelDefinition = Definition<WheelLinks>;

struct VehicleLinks {
    using Theirs = backstep_vehicle_def;
    using Ours = VehicleDef;
    static void apply(const auto& link, auto& c, Ours& def) {
        link(c.pose.position, def.position_m);
        link(c.pose.orientation, def.orientation);
        link(c.velocity, def.velocity);
        link(c.acceleration, def.tuning.acceleration);
        link(c.power_per_kg, def.tuning.power_per_kg);
        link(c.top_speed, def.tuning.top_speed);
        link(c.reverse_speed, def.tuning.reverse_speed);
        link(c.braking, def.tuning.braking);
        link(c.drag, def.tuning.drag);
        link(c.max_steer, def.tuning.max_steer_rad);
        link(c.cornering, def.tuning.cornering);
        link(c.steer_speed, def.tuning.steer_speed);
        link(c.anti_roll, def.tuning.anti_roll);
    }
};
using VehicleDefinition = Definition<VehicleLinks>;

struct RagdollLinks {
    using Theirs = backstep_ragdoll_def;
    using Ours = RagdollDef;
    static void apply(const auto& link, auto& c, Ours& def) {
        link(c.mass, def.mass_kg);
        link(c.user, def.user);
        link(c.pose.position, def.position_m);
        link(c.pose.orientation, def.orientation);
        link(c.velocity, def.velocity);
        link(c.height, def.height_m);
        link(c.friction, def.friction);
        link(c.stiffness, def.stiffness);
        link(c.layers, def.layers);
        link(c.collides_with, def.collides_with);
    }
};
using RagdollDefinition = Definition<RagdollLinks>;

VehicleDef vehicle_from(const backstep_vehicle_def* def) {
    const backstep_vehicle_def whole = VehicleDefinition::complete(def);
    VehicleDef ours = VehicleDefinition::convert(whole);
    if (whole.chassis != nullptr) ours.chassis = body_from(whole.chassis, "chassis");
    if (whole.wheels == nullptr) return ours;
    require(whole.wheel_count <= kMaxWheels, "a vehicle may have " + std::to_string(kMaxWheels) + " wheels");
    ours.wheels.clear();
    for (const backstep_wheel_def& wheel :
         read_all(whole.wheels, whole.wheel_count, WheelDefinition::defaults(), "wheels"))
        ours.wheels.push_back(WheelDefinition::convert(wheel));
    return ours;
}

}  // namespace

backstep_status backstep_default_character_def(backstep_character_def* def) {
    return CharacterDefinition::give_defaults(def);
}

backstep_status backstep_character_add(backstep_world* world, const backstep_character_def* def,
                                       uint32_t* id) {
    return edit(world, [&](World& ours) { tell(id, ours.add_character(CharacterDefinition::from(def))); });
}

backstep_status backstep_character_tune(backstep_world* world, uint32_t id,
                                        const backstep_character_def* def) {
    return edit(world, [&](World& ours) { ours.tune_character(id, CharacterDefinition::from(def).tuning); });
}

backstep_status backstep_character_get(const backstep_world* world, uint32_t id,
                                       backstep_character* character) {
    return guarded([&] {
        const Character& found = view(world).character(id);
        write<backstep_character>(
            {0, static_cast<std::uint32_t>(found.footing), found.crouched, found.ground,
             to_c(found.ground_point_m), to_c(found.ground_normal), to_c(found.ground_velocity)},
            character, "character");
    });
}

backstep_status backstep_character_walk(backstep_world* world, uint32_t id, backstep_vec3 velocity) {
    return edit(world, [&](World& ours) { ours.walk(id, from_c(velocity)); });
}

backstep_status backstep_character_jump(backstep_world* world, uint32_t id, float speed,
                                        backstep_bool* jumped) {
    return edit(world, [&](World& ours) { tell(jumped, ours.jump(id, speed)); });
}

backstep_status backstep_character_crouch(backstep_world* world, uint32_t id, backstep_bool crouched) {
    return edit(world, [&](World& ours) { ours.crouch(id, crouched != 0); });
}

backstep_status backstep_character_face(backstep_world* world, uint32_t id, backstep_vec3 direction) {
    return edit(world, [&](World& ours) { ours.face(id, from_c(direction)); });
}

backstep_status backstep_default_wheel_def(backstep_wheel_def* def) {
    return WheelDefinition::give_defaults(def);
}

backstep_status backstep_default_vehicle_def(backstep_vehicle_def* def) {
    return VehicleDefinition::give_defaults(def);
}

backstep_status backstep_vehicle_add(backstep_world* world, const backstep_vehicle_def* def, uint32_t* id) {
    return edit(world, [&](World& ours) { tell(id, ours.add_vehicle(vehicle_from(def))); });
}

backstep_status backstep_vehicle_tune(backstep_world* world, uint32_t id, const backstep_vehicle_def* def) {
    return edit(world, [&](World& ours) { ours.tune_vehicle(id, VehicleDefinition::from(def).tuning); });
}

backstep_status backstep_vehicle_tune_wheel(backstep_world* world, uint32_t id, uint32_t index,
                                            const backstep_wheel_def* def) {
    return edit(world, [&](World& ours) { ours.tune_wheel(id, index, WheelDefinition::from(def)); });
}

backstep_status backstep_vehicle_drive(backstep_world* world, uint32_t id, float throttle, float steer,
                                       float brake, float handbrake) {
    return edit(world, [&](World& ours) { ours.drive(id, {throttle, steer, brake, handbrake}); });
}

backstep_status backstep_vehicle_get_wheels(const backstep_world* world, uint32_t id, backstep_wheel* wheels,
                                            size_t capacity, size_t* count) {
    return guarded([&] {
        Listing out(wheels, capacity, count, "wheels");
        for (const Wheel& wheel : view(world).wheels(id)) {
            out.add([&] {
                return backstep_wheel{0,
                                      to_c(wheel.pose()),
                                      wheel.def.radius_m,
                                      wheel.def.width_m,
                                      wheel.compression_m,
                                      wheel.steer_rad,
                                      wheel.spin_speed,
                                      wheel.skid_speed,
                                      wheel.ground,
                                      to_c(wheel.ground_point_m),
                                      to_c(wheel.force)};
            });
        }
    });
}

backstep_status backstep_default_ragdoll_def(backstep_ragdoll_def* def) {
    return RagdollDefinition::give_defaults(def);
}

backstep_status backstep_ragdoll_add(backstep_world* world, const backstep_ragdoll_def* def,
                                     uint32_t* first_body) {
    return edit(world, [&](World& ours) {
        tell(first_body, ours.add_ragdoll(RagdollDefinition::from(def)).first_body);
    });
}
