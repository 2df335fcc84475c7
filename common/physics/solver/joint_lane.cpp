#include "physics/solver/joint_lane.hpp"

#include "physics/world/joints.hpp"

namespace backstep::physics {
namespace {

void load_end(const CachedBody& body, const Pose& frame, JointLane<float>::End& end) {
    const MassData& mass = body.properties.mass;
    // Bodies that stand still share a SolverSpin that is not turned.
    const Quat to_solver = body.awake ? glm::conjugate(mass.principal_axes) : body.motion.orientation;
    const bool turned = to_solver != kNoRotation;
    const Vec3 anchor_m = frame.position_m - mass.centre_m;
    end.anchor_m = to_lane(turned ? to_solver * anchor_m : anchor_m);
    end.frame = to_lane(turned ? to_solver * frame.orientation : frame.orientation);
    end.inverse_mass = mass.inverse_mass;
    end.inverse_inertia = to_lane(mass.inverse_inertia);
}

void load_drive(const Joint& joint, float substep_s, Drive<float>& drive) {
    const bool ball = joint.type == JointType::ball;
    const bool slides = joint.type == JointType::slider || joint.type == JointType::wheel;
    const bool servo = joint.servo && joint.type != JointType::wheel;
    drive.lower = !joint.limited ? -kUnlimited : slides ? joint.lower_m : joint.lower_rad;
    drive.upper = !joint.limited ? kUnlimited : slides ? joint.upper_m : joint.upper_rad;
    drive.middle = joint.limited ? 0.5F * (joint.lower_rad + joint.upper_rad) : joint.target;
    drive.cone_rad = joint.limited && joint.cone_rad < kPi ? joint.cone_rad : kUnlimited;
    drive.motor_speed = !servo && !ball          ? joint.motor_speed
                        : joint.motor_speed != 0 ? std::fabs(joint.motor_speed)
                                                 : kUnlimited;
    drive.most =
        (joint.type == JointType::slider ? joint.max_motor_force : joint.max_motor_torque) * substep_s;
    drive.servo = servo ? 1 : 0;
    drive.target = joint.target;

    // The spring's force is explicit, so that it loses no energy, unless it is too stiff for the substep.
    const float omega = 2 * kPi * joint.spring_hz;
    drive.stiffness = omega * omega;
    drive.damping =
        2 * omega * joint.spring_damping_ratio + highest(drive.stiffness * substep_s - 0.1F / substep_s, 0);
    const bool has_target = ball && (servo || omega > 0);
    drive.target_turn = to_lane(has_target ? glm::conjugate(joint.frame_a.orientation) *
                                                 joint.target_rotation * joint.frame_b.orientation
                                           : kNoRotation);

    const bool driven = is_driven(joint);
    drive.motor_impulse = to_lane(driven ? Vec3(joint.swing_motor_impulse, joint.motor_impulse) : Vec3(0));
    drive.spring_impulse = to_lane(driven && omega > 0 ? joint.spring_impulse : Vec3(0));
    drive.lower_impulse = driven && joint.limited ? highest(joint.limit_impulse, 0) : 0;
    drive.upper_impulse = driven && joint.limited ? highest(-joint.limit_impulse, 0) : 0;
    drive.cone_impulse = driven && joint.limited ? highest(joint.cone_impulse, 0) : 0;
    drive.unused = 0;
}

}  // namespace

void load_lane(const Joint& joint, const CachedBody& a, const CachedBody& b, const SolverContext& context,
               JointLane<float>& lane) {
    load_end(a, {joint.frame_a.position_m, steered_frame(joint)}, lane.a);
    load_end(b, joint.frame_b, lane.b);
    lane.offset_m = to_lane(b.pose().position_m - a.pose().position_m);
    if (!is_point(joint)) load_drive(joint, context.substep_s, lane.drive);
    lane.linear_impulse = to_lane(joint.linear_impulse);
    lane.angular_impulse = to_lane(joint.angular_impulse);
    lane.unused = lane.all_linear = lane.all_angular = {};
}

void store_lane(const JointLane<float>& lane, const SolverContext& context, Joint& joint) {
    static constexpr Drive<float> kIdle{};
    const Drive<float>& drive = is_point(joint) ? kIdle : lane.drive;
    joint.force += from_lane(lane.all_linear) * context.tick_hz;
    joint.torque += from_lane(lane.all_angular) * context.tick_hz;
    joint.linear_impulse = from_lane(lane.linear_impulse);
    joint.angular_impulse = from_lane(lane.angular_impulse);
    joint.motor_impulse = drive.motor_impulse.z;
    joint.swing_motor_impulse = {drive.motor_impulse.x, drive.motor_impulse.y};
    joint.spring_impulse = from_lane(drive.spring_impulse);
    joint.limit_impulse = drive.lower_impulse - drive.upper_impulse;
    joint.cone_impulse = drive.cone_impulse;

    const Vec3 sum = absolute(joint.force) + absolute(joint.torque) + absolute(joint.linear_impulse) +
                     absolute(joint.angular_impulse) + absolute(from_lane(drive.motor_impulse)) +
                     absolute(joint.spring_impulse);
    if (sum.x + sum.y + sum.z + std::fabs(joint.limit_impulse) + joint.cone_impulse < 1e30F) return;
    joint.force = joint.torque = joint.linear_impulse = joint.angular_impulse = joint.spring_impulse = {};
    joint.swing_motor_impulse = {};
    joint.motor_impulse = joint.limit_impulse = joint.cone_impulse = 0;
}

}  // namespace backstep::physics
