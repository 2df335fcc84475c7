// What a definition may say.
#include <backstep/bodies.hpp>
#include <backstep/math.hpp>

#include "physics/shapes/shape.hpp"

namespace backstep::physics {
namespace {

constexpr std::string_view kOutsideWorld = "must be within 100000 m of the origin on each axis";

bool inside_world(Vec3 point_m) {
    return within(point_m, -kWorldExtentM, kWorldExtentM);
}

std::optional<Problem> find_motion_problem(const BodyDef& def) {
    if (!inside_world(def.position_m)) return Problem{"position", kOutsideWorld};
    if (!is_unit(def.orientation)) return Problem{"rotation", "must be a unit quaternion"};
    if (!(glm::length(def.velocity) <= kMaxSpeed)) return Problem{"velocity", "must be at most 500 m/s"};
    if (!(glm::length(def.angular_velocity) <= kMaxAngularSpeed)) {
        return Problem{"angular_velocity", "must be at most 240 rad/s"};
    }
    return {};
}

std::optional<Problem> find_material_problem(const BodyDef& def) {
    if (!within(def.density, 1e-6F, 1e12F)) return Problem{"density", "must be from 1e-6 to 1e12"};
    if (!within(def.friction, 0, kMaxFriction)) return Problem{"friction", "must be from 0 to 100"};
    if (!within(def.restitution, 0, 1)) return Problem{"restitution", "must be from 0 to 1"};
    if (!within(def.rolling_resistance, 0, 1)) return Problem{"rolling_resistance", "must be from 0 to 1"};
    if (!within(def.linear_damping, 0, kMaxDamping))
        return Problem{"linear_damping", "must be from 0 to 1000"};
    if (!within(def.angular_damping, 0, kMaxDamping)) {
        return Problem{"angular_damping", "must be from 0 to 1000"};
    }
    return {};
}

std::optional<Problem> find_mass_problem(const BodyDef& def) {
    constexpr std::string_view kWithinBody = "must be from -10000 to 10000 on each axis";
    if (!within(def.mass_kg.value_or(1), kMinMassKg, kMaxMassKg))
        return Problem{"mass", "must be from 1e-6 to 1e12 kg"};
    if (!within(def.centre_of_mass_m.value_or(Vec3(0)), -kMaxSizeM, kMaxSizeM))
        return Problem{"centre_of_mass", kWithinBody};
    if (!within(def.shape_offset_m, -kMaxSizeM, kMaxSizeM)) return Problem{"shape_offset", kWithinBody};
    if (is_surface(def.shape) && def.shape_offset_m != Vec3(0))
        return Problem{"shape_offset", "is not for a mesh or a height field"};
    if (!within(def.gravity_scale, -100, 100)) return Problem{"gravity_scale", "must be from -100 to 100"};
    if (def.locks > (kLockPosition | kLockRotation)) return Problem{"locks", "has a bit that is no lock"};
    return {};
}

bool has_direction(Vec3 v) {
    return within(length_squared(v), 1e-12F, 1e12F);
}

std::optional<Problem> find_frame_problem(const JointDef& def) {
    constexpr std::string_view kNoDirection = "must have a direction";
    if (!inside_world(def.anchor_m)) return Problem{"anchor", kOutsideWorld};
    if (!inside_world(def.anchor_b_m)) return Problem{"anchor_b", kOutsideWorld};
    if (!has_direction(def.axis)) return Problem{"axis", kNoDirection};
    if (!has_direction(def.cone_axis.value_or(def.axis))) return Problem{"cone_axis", kNoDirection};
    if (!has_direction(def.travel_axis)) return Problem{"travel_axis", kNoDirection};
    if (def.type == JointType::wheel &&
        std::fabs(glm::dot(glm::normalize(def.axis), glm::normalize(def.travel_axis))) > 0.01F)
        return Problem{"axis", "of a wheel must be at right angles to its travel_axis"};
    return {};
}

std::optional<Problem> find_range_problem(const JointDef& def) {
    constexpr float kFarthestM = 4 * kWorldExtentM;
    if (!within(def.lower_rad, -kPi, def.upper_rad) || !(def.upper_rad <= kPi)) {
        return Problem{"limits", "must be a lower and an upper angle, from -180 to 180 degrees"};
    }
    if (!within(def.lower_m, -kFarthestM, def.upper_m) || !(def.upper_m <= kFarthestM))
        return Problem{"limits", "must be a lower and an upper distance, from -400000 to 400000"};
    if (!within(def.cone_rad, 0, kPi)) return Problem{"cone", "must be from 0 to 180 degrees"};
    if (!within(def.length_m.value_or(0), 0, kFarthestM))
        return Problem{"length", "must be from 0 to 400000"};
    if (!within(def.steer_rad, -kPi, kPi)) return Problem{"steer", "must be from -180 to 180 degrees"};
    if (def.type == JointType::hinge && !within(def.target, -kPi, kPi))
        return Problem{"target", "must be from -180 to 180 degrees"};
    if (!within(def.target, -kFarthestM, kFarthestM))
        return Problem{"target", "must be from -400000 to 400000"};
    if (!is_unit(def.target_rotation.value_or(kNoRotation)))
        return Problem{"target_rotation", "must be a unit quaternion"};
    return {};
}

}  // namespace

std::optional<Problem> find_problem(const Settings& settings) {
    if (!within(settings.gravity, -kMaxGravity, kMaxGravity)) {
        return Problem{"gravity", "must be from -1000 to 1000 on each axis"};
    }
    if (settings.tick_rate_hz < kMinTickRateHz || settings.tick_rate_hz > kMaxTickRateHz) {
        return Problem{"tick_rate", "must be from 15 to 240"};
    }
    if (settings.substeps > kMaxSubsteps) return Problem{"substeps", "must be at most 64"};
    return {};
}

std::optional<Problem> find_problem(const BodyDef& def) {
    const StandardFloatMode float_mode;
    if (def.type >= BodyType::count) return Problem{"type", "is not a type of body"};
    if (const auto problem = find_shape_problem(def)) return problem;
    if (const auto problem = find_motion_problem(def)) return problem;
    if (const auto problem = find_material_problem(def)) return problem;
    if (const auto problem = find_mass_problem(def)) return problem;
    if (def.type != BodyType::dynamic) return {};
    if (def.sensor) return Problem{"sensor", "needs a static or kinematic body"};
    if (!def.mass_kg && !within(make_properties(0, def).mass_kg(), kMinMassKg, kMaxMassKg)) {
        return Problem{"density", "must give a mass from 1e-6 to 1e12 kg"};
    }
    return {};
}

std::optional<Problem> find_problem(const JointDef& def) {
    const StandardFloatMode float_mode;
    if (def.type >= JointType::count) return Problem{"type", "is not a type of joint"};
    if (def.a == def.b) return Problem{"bodies", "must be two different bodies"};
    if (const auto problem = find_frame_problem(def)) return problem;
    if (const auto problem = find_range_problem(def)) return problem;
    if (!within(def.motor_speed, -kMaxAngularSpeed, kMaxAngularSpeed)) {
        return Problem{"motor_speed", def.type == JointType::slider ? "must be at most 240 m/s"
                                                                    : "must be at most 240 rad/s"};
    }
    using Strength = std::pair<std::string_view, float>;
    for (const auto& [key, value] :
         {Strength("max_motor_torque", def.max_motor_torque),
          Strength("max_motor_force", def.max_motor_force), Strength("break_force", def.break_force),
          Strength("break_torque", def.break_torque)}) {
        if (!within(value, 0, 1e15F)) return Problem{key, "must be from 0 to 1e15"};
    }
    if (!within(def.spring_hz, 0, 1000)) return Problem{"spring_hz", "must be from 0 to 1000"};
    if (!within(def.spring_damping_ratio, 0, 1000)) {
        return Problem{"spring_damping_ratio", "must be from 0 to 1000"};
    }
    return {};
}

Properties make_properties(BodyId id, const BodyDef& def) {
    const StandardFloatMode float_mode;
    Properties body;
    body.id = id;
    body.type = def.type;
    body.shape = def.shape;
    body.sensor = def.sensor;
    body.density = def.density;
    body.friction = def.friction;
    body.restitution = def.restitution;
    body.rolling_resistance = def.rolling_resistance;
    body.linear_damping = def.linear_damping;
    body.angular_damping = def.angular_damping;
    body.layers = def.layers;
    body.collides_with = def.collides_with;
    body.locks = def.locks;
    body.shape_offset_m = def.shape_offset_m;
    body.has_given_centre = def.centre_of_mass_m.has_value();
    body.given_centre_m = def.centre_of_mass_m.value_or(Vec3(0));
    body.given_mass_kg = def.mass_kg.value_or(0);
    body.gravity_scale = def.gravity_scale;
    body.soft = def.soft;
    // A given mass must not meet a density that would overflow.
    if (def.mass_kg) body.density = 1;
    measure_shape(def, body);
    body.density = def.density;
    return body;
}

}  // namespace backstep::physics
