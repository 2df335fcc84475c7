#include "jolt_actors.hpp"

#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>
#include <Jolt/Physics/Vehicle/VehicleConstraint.h>
#include <Jolt/Physics/Vehicle/WheeledVehicleController.h>

namespace backstep::peers {

JoltCharacter::JoltCharacter(const physics::World& world, physics::BodyId id, JPH::PhysicsSystem& system)
    : walk_(to_jolt(world.character(id).walk)) {
    const physics::CharacterTuning& tuning = world.character(id).tuning;
    const physics::Properties& body = world.properties(id);
    JPH::CharacterVirtualSettings settings;
    settings.mShape = new JPH::CapsuleShape(body.size_m.y, body.size_m.x);
    settings.mShapeOffset = to_jolt(body.shape_offset_m);
    settings.mSupportingVolume = JPH::Plane(JPH::Vec3::sAxisY(), -tuning.radius_m);
    settings.mMaxSlopeAngle = tuning.max_slope_rad;
    settings.mMass = body.mass_kg();
    character_ = new JPH::CharacterVirtual(&settings, to_jolt(world.motion(id).position_m),
                                           JPH::Quat::sIdentity(), &system);
    update_.mWalkStairsStepUp = {0, tuning.step_height_m, 0};
}

void JoltCharacter::step(float tick_s, JPH::Vec3 gravity, JPH::TempAllocator& scratch) {
    const bool stands = character_->GetGroundState() == JPH::CharacterBase::EGroundState::OnGround;
    const float rising = stands ? 0 : character_->GetLinearVelocity().GetY();
    character_->SetLinearVelocity(walk_ + JPH::Vec3(0, rising, 0) + gravity * tick_s);
    character_->ExtendedUpdate(tick_s, gravity, update_, {}, {}, {}, {}, scratch);
}

void add_vehicle(const physics::World& world, physics::BodyId id, JPH::Body& chassis,
                 JPH::PhysicsSystem& system) {
    const physics::Vehicle& vehicle = world.vehicle(id);
    const std::span<const physics::Wheel> wheels = world.wheels(id);
    JPH::VehicleConstraintSettings settings;
    settings.mForward = JPH::Vec3::sAxisX();
    for (const physics::Wheel& ours : wheels) {
        auto* wheel = new JPH::WheelSettingsWV;
        wheel->mPosition = to_jolt(ours.def.position_m + Vec3(0, 2 * ours.def.travel_m, 0));
        wheel->mWheelForward = JPH::Vec3::sAxisX();
        wheel->mRadius = ours.def.radius_m;
        wheel->mWidth = ours.def.width_m;
        wheel->mSuspensionMinLength = ours.def.travel_m;
        wheel->mSuspensionMaxLength = 3 * ours.def.travel_m;
        wheel->mSuspensionSpring.mFrequency = ours.def.spring_hz;
        wheel->mMaxSteerAngle = ours.def.steer * vehicle.tuning.max_steer_rad;
        settings.mWheels.emplace_back(wheel);
    }
    auto* controller = new JPH::WheeledVehicleControllerSettings;
    for (int left = 0; left + 1 < std::ssize(wheels); left += 2) {
        JPH::VehicleDifferentialSettings& axle = controller->mDifferentials.emplace_back();
        JPH::VehicleAntiRollBar& bar = settings.mAntiRollBars.emplace_back();
        axle.mLeftWheel = bar.mLeftWheel = left;
        axle.mRightWheel = bar.mRightWheel = left + 1;
        axle.mEngineTorqueRatio = 2.0F / static_cast<float>(wheels.size());
    }
    settings.mController = controller;
    auto* constraint = new JPH::VehicleConstraint(chassis, settings);
    constraint->SetVehicleCollisionTester(
        new JPH::VehicleCollisionTesterCastSphere(kMoving, wheels[0].def.width_m / 2));
    const physics::VehicleControls& controls = vehicle.controls;
    static_cast<JPH::WheeledVehicleController*>(constraint->GetController())
        ->SetDriverInput(controls.throttle, controls.steer, controls.brake, controls.handbrake);
    system.AddConstraint(constraint);
    system.AddStepListener(constraint);
}

void add_joint(const physics::World& world, const physics::Joint& joint, JPH::Body& a, JPH::Body& b,
               JPH::PhysicsSystem& system) {
    const JPH::Vec3 anchor = to_jolt(world.motion(joint.a).pose().to_parent(joint.frame_a.position_m));
    const JPH::Quat frame_a = to_jolt(world.motion(joint.a).orientation * joint.frame_a.orientation);
    const JPH::Quat frame_b = to_jolt(world.motion(joint.b).orientation * joint.frame_b.orientation);
    if (joint.type == physics::JointType::hinge) {
        JPH::HingeConstraintSettings hinge;
        hinge.mPoint1 = hinge.mPoint2 = anchor;
        hinge.mHingeAxis1 = hinge.mHingeAxis2 = frame_a.RotateAxisZ();
        hinge.mNormalAxis1 = hinge.mNormalAxis2 = frame_a.RotateAxisX();
        hinge.mLimitsMin = joint.limited ? joint.lower_rad : -kPi;
        hinge.mLimitsMax = joint.limited ? joint.upper_rad : kPi;
        hinge.mMaxFrictionTorque = joint.max_motor_torque;
        return system.AddConstraint(hinge.Create(a, b));
    }
    if (!joint.limited && joint.max_motor_torque == 0) {
        JPH::PointConstraintSettings point;
        point.mPoint1 = point.mPoint2 = anchor;
        return system.AddConstraint(point.Create(a, b));
    }
    JPH::SwingTwistConstraintSettings ball;
    ball.mPosition1 = ball.mPosition2 = anchor;
    ball.mTwistAxis1 = frame_a.RotateAxisZ();
    ball.mPlaneAxis1 = frame_a.RotateAxisX();
    ball.mTwistAxis2 = frame_b.RotateAxisZ();
    ball.mPlaneAxis2 = frame_b.RotateAxisX();
    ball.mNormalHalfConeAngle = ball.mPlaneHalfConeAngle = joint.limited ? joint.cone_rad : kPi;
    ball.mTwistMinAngle = joint.limited ? joint.lower_rad : -kPi;
    ball.mTwistMaxAngle = joint.limited ? joint.upper_rad : kPi;
    ball.mMaxFrictionTorque = joint.max_motor_torque;
    system.AddConstraint(ball.Create(a, b));
}

}  // namespace backstep::peers
