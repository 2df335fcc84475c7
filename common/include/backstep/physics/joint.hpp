// A joint between two bodies: its definition and its record.
#pragma once

#include <backstep/physics/body.hpp>

namespace backstep::physics {

/// What b may do relative to a.
enum class JointType : std::uint8_t {
    hinge,     ///< Turn about the axis.
    ball,      ///< Turn about the anchor.
    distance,  ///< Anything that keeps two anchors as far apart.
    weld,      ///< Nothing.
    slider,    ///< Move along the axis.
    wheel,     ///< Turn about the axis, and move along the travel axis.
    count
};

/// Anchors and axes are in world coordinates, with the bodies where they are when the joint is added. Angles
/// and travel are b's relative to a, and start at zero. A value that the type has no use for is ignored.
struct JointDef {
    JointType type = JointType::hinge;
    BodyId a = kNoBody;
    BodyId b = kNoBody;
    Vec3 anchor_m{};
    Vec3 anchor_b_m{};  ///< Only a distance joint has a second anchor, on b.

    Vec3 axis{0, 1, 0};    ///< A wheel's axle. A ball joint twists about it.
    bool limited = false;  ///< Whether the limits below hold: a hinge's, a ball's, a slider's or a wheel's.
    float lower_rad = 0;   ///< Of a hinge's angle or a ball's twist. From -pi.
    float upper_rad = 0;   ///< Up to pi.
    /// About the axis, or along it for a slider. A ball's motor has no speed, unless it is a servo.
    float motor_speed = 0;
    float max_motor_torque = 0;  ///< Zero: no motor. With a speed of zero, the motor is friction.

    std::optional<float> length_m;  ///< Of a distance joint. By default, the distance between the anchors.
    /// A spring to the length or the target, with the frequency that the two bodies would have on their own.
    /// Zero: none, and a distance joint is rigid.
    float spring_hz = 0;
    float spring_damping_ratio = 0;

    float lower_m = 0;  ///< Of a slider's or a wheel's travel.
    float upper_m = 0;
    float max_motor_force = 0;  ///< A slider's, in place of the torque.

    /// A limited ball joint keeps b's axis within this angle of the cone's, which is fixed to a.
    float cone_rad = kPi;
    std::optional<Vec3> cone_axis{};  ///< By default, `axis`.

    Vec3 travel_axis{0, 1, 0};  ///< A wheel's. It is steered about this too.
    float steer_rad = 0;

    /// The motor of a hinge, a ball or a slider goes to the target and holds it, no faster than
    /// `motor_speed` unless that is zero.
    bool servo = false;
    float target = 0;  ///< A hinge's angle; a slider's or a wheel's travel.
    /// A ball's target: b's orientation in a's frame. By default, as it is now.
    std::optional<Quat> target_rotation{};

    /// The step removes a joint whose mean force or torque over a tick is more. Zero: it never breaks.
    float break_force = 0;
    float break_torque = 0;
    bool collide = false;  ///< Whether its two bodies still collide with each other.
};

/// All but whether the bodies exist and one of them is dynamic, which World::find_problem adds.
std::optional<Problem> find_problem(const JointDef& def);

/// See JointDef for the meanings.
struct Joint {
    JointId id = 0;
    BodyId a = 0;
    BodyId b = 0;
    JointType type = JointType::hinge;
    bool limited = false;
    bool servo = false;
    bool collide = false;
    /// The joint's frame in each body's frame. Its z is the axis, and its y a wheel's travel axis.
    Pose frame_a;
    Pose frame_b;
    float lower_rad = 0;
    float upper_rad = 0;
    float lower_m = 0;
    float upper_m = 0;
    float cone_rad = 0;
    float motor_speed = 0;
    float max_motor_torque = 0;
    float max_motor_force = 0;
    float length_m = 0;
    float spring_hz = 0;
    float spring_damping_ratio = 0;
    float steer_rad = 0;
    float target = 0;
    Quat target_rotation = kNoRotation;
    float break_force = 0;
    float break_torque = 0;

    /// The reaction on b in the world's frame, as a mean over the last tick that moved the bodies. The torque
    /// is about the anchor. Limits, motors and springs count.
    Vec3 force{};
    Vec3 torque{};

    // Where the solver starts from: the impulses on b in the last substep.

    Vec3 linear_impulse{};  ///< In the world's frame, as is the next.
    Vec3 angular_impulse{};
    float motor_impulse = 0;
    float limit_impulse = 0;
    Vec2 swing_motor_impulse{};
    Vec3 spring_impulse{};
    float cone_impulse = 0;

    static constexpr std::uint32_t kPageLimit = kJointIdLimit / 4;
    static std::uint32_t page_of(JointId joint) { return joint / 4; }
    [[nodiscard]] JointId key() const { return id; }

    static constexpr void fields(auto&& visit, auto&... joint) {
        visit("id", joint.id...);
        visit("a", joint.a...);
        visit("b", joint.b...);
        visit("type", joint.type...);
        visit("limited", joint.limited...);
        visit("servo", joint.servo...);
        visit("collide", joint.collide...);
        visit("frame_a", joint.frame_a...);
        visit("frame_b", joint.frame_b...);
        visit("lower_limit", joint.lower_rad...);
        visit("upper_limit", joint.upper_rad...);
        visit("lower_travel", joint.lower_m...);
        visit("upper_travel", joint.upper_m...);
        visit("cone", joint.cone_rad...);
        visit("motor_speed", joint.motor_speed...);
        visit("max_motor_torque", joint.max_motor_torque...);
        visit("max_motor_force", joint.max_motor_force...);
        visit("length", joint.length_m...);
        visit("spring_hz", joint.spring_hz...);
        visit("spring_damping_ratio", joint.spring_damping_ratio...);
        visit("steer", joint.steer_rad...);
        visit("target", joint.target...);
        visit("target_rotation", joint.target_rotation...);
        visit("break_force", joint.break_force...);
        visit("break_torque", joint.break_torque...);
        visit("force", joint.force...);
        visit("torque", joint.torque...);
        visit("linear_impulse", joint.linear_impulse...);
        visit("angular_impulse", joint.angular_impulse...);
        visit("motor_impulse", joint.motor_impulse...);
        visit("limit_impulse", joint.limit_impulse...);
        visit("swing_motor_impulse", joint.swing_motor_impulse...);
        visit("spring_impulse", joint.spring_impulse...);
        visit("cone_impulse", joint.cone_impulse...);
    }
};

}  // namespace backstep::physics
