// What a caller fills in to add a body or a joint. Metres, kilograms, seconds and radians; y is up.
#pragma once

#include <optional>
#include <string_view>

#include "physics/records.hpp"

namespace backstep::physics {

struct Hull;

struct BodyDef {
    BodyType type = BodyType::dynamic;
    ShapeKind shape = ShapeKind::box;
    Vec3 half_extents_m{0.5F, 0.5F, 0.5F};  ///< Of a box.
    float radius_m = 0.5F;                  ///< Of a sphere or a capsule.
    float half_height_m = 0.5F;             ///< From a capsule's middle to the centre of a cap, along y.
    const Hull* hull = nullptr;             ///< From build_hull. add_body copies it.

    Vec3 position_m{};
    Quat orientation = kNoRotation;
    Vec3 velocity{};  ///< Both velocities are ignored for a fixed body and for a sleeper.
    Vec3 angular_velocity{};

    float density = 1000;
    float friction = 0.6F;     ///< A pair uses the geometric mean.
    float restitution = 0;     ///< A pair uses the larger.
    float linear_damping = 0;  ///< Speed decays as exp(-damping * t).
    float angular_damping = 0;

    /// Two bodies collide if each is in a layer that the other collides with.
    std::uint32_t layers = 1;
    std::uint32_t collides_with = 0xFFFFFFFF;
    /// A sensor is fixed or kinematic. It pushes nothing, and touches the dynamic bodies that overlap it.
    bool sensor = false;
    /// A dynamic body sleeps from the start, until something disturbs it.
    bool asleep = false;
};

/// Anchors and the axis are in world coordinates, with the bodies where they are when the joint is added.
/// Joined bodies do not collide with each other.
struct JointDef {
    JointType type = JointType::hinge;
    BodyId a = kNoBody;
    BodyId b = kNoBody;
    Vec3 anchor_m{};
    Vec3 anchor_b_m{};  ///< Only a distance joint has a second anchor, on b. It keeps their distance.

    // A hinge. Its angle is b's turn about the axis relative to a, and starts at zero.
    Vec3 axis{0, 1, 0};
    bool limited = false;
    float lower_rad = 0;  ///< From -pi.
    float upper_rad = 0;  ///< Up to pi.
    float motor_speed = 0;
    float max_motor_torque = 0;  ///< Zero: no motor. With a speed of zero, the motor is friction.

    // A distance joint.
    std::optional<float> length_m;  ///< By default, the distance between the anchors.
    float spring_hz = 0;            ///< Zero: rigid.
    float spring_damping_ratio = 0;
};

/// Why a definition cannot be used, such as {"radius", "must be from 0.001 to 10000"}.
struct Problem {
    std::string_view key;  ///< The field at fault, without its unit, as a scene file spells it.
    std::string_view reason;
};

std::optional<Problem> find_problem(const Settings& settings);
std::optional<Problem> find_problem(const BodyDef& def);
/// All but whether the bodies exist and one of them is dynamic, which World::find_problem adds.
std::optional<Problem> find_problem(const JointDef& def);

/// The record for a definition whose shape is valid.
Properties make_properties(BodyId id, const BodyDef& def);

}  // namespace backstep::physics
