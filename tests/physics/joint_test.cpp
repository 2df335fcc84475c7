// Sliders, wheels, limited ball joints, drives, reactions, breaking, and ragdolls.
#include "physics/course.hpp"
#include "physics/measure.hpp"

namespace backstep::physics::testing {
namespace {

using enum JointType;

/// A body of 10 kg on a joint to a static one. A needle is too ill-conditioned for the kernels, and so tests
/// the other solver.
struct Rig : Scene {
    explicit Rig(JointDef joint, bool needle = false, const Settings& settings = kNoSleep) : Scene(settings) {
        joint.a = add(fixed(box({0, 50, 0})));
        joint.b = body = add(weighing(box({1, 0, 0}, needle ? Vec3(0.04F) : Vec3(0.3F, 0.1F, 0.2F)), 10));
        join(joint);
    }
    [[nodiscard]] Vec3 axis(Vec3 own) const { return world.motion(body).orientation * own; }

    BodyId body = 0;
};

TEST(Joints, ASliderMovesAlongItsAxisOnlyAndStopsAtItsLimits) {
    Rig rig({.type = slider, .axis = {1, -1, 0}, .limited = true, .lower_m = -1, .upper_m = 3});
    rig.world.apply_impulse_at(rig.body, {0, 0, 20}, {1.3F, 0.1F, 0});
    rig.run_s(0.5F);
    EXPECT_NEAR(rig.world.travel_m(0), 0.5F * 7.071F * 0.25F, 0.01F);
    rig.run_s(2);
    EXPECT_LT(glm::distance(rig.position(rig.body), Vec3(1 + 2.1213F, -2.1213F, 0)), 0.005F);
    EXPECT_GT(rig.world.motion(rig.body).orientation.w, 0.99999F);
    rig.world.set_motor(0, -2, 500);
    rig.run_s(1);
    EXPECT_NEAR(glm::length(rig.velocity(rig.body)), 2, 0.01F);
    rig.run_s(2);
    EXPECT_NEAR(rig.world.travel_m(0), -1, 0.003F);
}

TEST(Joints, AServoGoesToItsTargetAtItsSpeedAndHoldsALoadThere) {
    for (const bool needle : {false, true}) {
        Rig arm({.axis = {0, 0, 1}, .motor_speed = 1, .max_motor_torque = 500, .servo = true, .target = 1},
                needle);
        arm.run_s(0.5F);
        EXPECT_NEAR(arm.spin(arm.body).z, 1, 0.01F);
        EXPECT_LT(most_in(arm, 2, [&] { return arm.world.hinge_angle_rad(0); }), 1.002F);
        EXPECT_NEAR(arm.world.hinge_angle_rad(0), 1, 0.002F);
        arm.world.set_motor(0, 0, 20);
        arm.run_s(1);
        EXPECT_LT(arm.world.hinge_angle_rad(0), 0);

        const Quat pose = rotation_from_degrees({40, -60, 25});
        Rig shoulder({.type = ball, .max_motor_torque = 500, .servo = true}, needle);
        shoulder.world.set_target_rotation(0, pose);
        shoulder.run_s(2);
        EXPECT_GT(std::fabs(glm::dot(shoulder.world.motion(shoulder.body).orientation, pose)), 0.99999F);
    }
    Rig lift({.type = slider, .max_motor_force = 300, .servo = true}, false, {});
    lift.world.set_target(0, 2);
    EXPECT_LT(most_in(lift, 3, [&] { return lift.world.travel_m(0); }), 2.01F);
    EXPECT_NEAR(lift.world.travel_m(0), 2, 0.001F);
    EXPECT_TRUE(lift.asleep(lift.body));
}

TEST(Joints, ASpringSwingsAboutItsTargetWithItsFrequency) {
    WorstError error("springs of hinges, sliders and ball joints against their periods", 1);
    for (const JointType type : {hinge, slider, ball}) {
        for (const bool needle : {false, true}) {
            Rig rig({.type = type,
                     .spring_hz = 2,
                     .target = 0.2F,
                     .target_rotation = rotation_about({0, 1, 0}, 0.2F)},
                    needle, kWeightless);
            const auto place = [&] {
                return type == slider ? rig.world.travel_m(0)
                                      : arc_tangent(-rig.axis({1, 0, 0}).z, rig.axis({1, 0, 0}).x);
            };
            EXPECT_NEAR(most_in(rig, 0.5F, place), 0.4F, 0.005F);
            rig.run_s(1.5F);
            rig.step(7);
            const float before = place();
            rig.step();
            error.compare((127 + (0.2F - before) / (place() - before)) / 60, 2.125);
            rig.world.set_spring(0, 200, 1);
            rig.run_s(1);
            EXPECT_NEAR(place(), 0.2F, 1e-3F);
        }
    }
}

TEST(Joints, ABallJointKeepsWithinItsConeAndTwist) {
    float most_rad = 0;
    for (const bool needle : {false, true}) {
        Rig rig({.type = ball,
                 .axis = {1, 0, 0},
                 .limited = true,
                 .lower_rad = -0.2F,
                 .upper_rad = 0.4F,
                 .cone_rad = 0.6F},
                needle);
        rig.run_s(2);
        EXPECT_NEAR(rig.axis({1, 0, 0}).y, -sin_cos(0.6F).sin, 0.003F);
        Random random(1);
        for (int kick = 0; kick < 30; ++kick) {
            rig.world.apply_impulse(rig.body, random_vector(random, 40));
            rig.world.set_angular_velocity(rig.body,
                                           rig.spin(rig.body) + rig.axis({random.between(-15, 15), 0, 0}));
            most_rad = std::max(
                most_rad, most_in(rig, 0.5F, [&] {
                    const Quat turn = rig.world.motion(rig.body).orientation;
                    const float twist = 2 * arc_tangent(turn.x, turn.w);
                    return std::max({std::acos(rig.axis({1, 0, 0}).x) - 0.6F, twist - 0.4F, -0.2F - twist});
                }));
        }
    }
    expect_at_most("a kicked ball joint, degrees past its cone or twist", most_rad * 180 / kPi, 1);

    Rig tilted({.type = ball,
                .axis = {1, 0, 0},
                .limited = true,
                .cone_rad = 0.6F,
                .cone_axis = Vec3(1, 0.5463F, 0)});
    tilted.run_s(2);
    EXPECT_NEAR(tilted.axis({1, 0, 0}).y, -0.1F, 0.003F);
}

TEST(Joints, ACartOnWheelJointsIsSprungDrivesAndSteers) {
    Scene scene;
    scene.add_ground();
    const BodyId cart = scene.add(weighing(box({0, 0.6F, 0}, {1.2F, 0.1F, 0.5F}), 100));
    for (const Vec3 hub_m :
         {Vec3(1, 0.3F, -0.7F), Vec3(1, 0.3F, 0.7F), Vec3(-1, 0.3F, -0.7F), Vec3(-1, 0.3F, 0.7F)}) {
        scene.join({.type = wheel,
                    .a = cart,
                    .b = scene.add(weighing(sphere(hub_m, 0.3F), 10)),
                    .anchor_m = hub_m,
                    .axis = {0, 0, 1},
                    .limited = true,
                    .spring_hz = 4,
                    .spring_damping_ratio = 1.5F,
                    .lower_m = -0.1F,
                    .upper_m = 0.1F});
    }
    scene.run_s(3);
    const float softness =
        1 / 10.0F + 1 / 100.0F + 1 / 48.3F + 0.49F / 8.67F;  // of a wheel and the cart at that hub
    EXPECT_NEAR(scene.world.travel_m(0), 250 * softness / (8 * kPi * 8 * kPi), 0.003F);
    EXPECT_NEAR(scene.world.joint(0).force.y, -250, 3);
    for (const JointId rear : {2U, 3U}) scene.world.set_motor(rear, -10, 60);
    scene.run_s(4);
    EXPECT_NEAR(scene.velocity(cart).x, 3, 0.02F);
    for (const JointId front : {0U, 1U}) scene.world.set_steering(front, 0.3F);
    scene.run_s(2);
    EXPECT_NEAR(scene.spin(cart).y, 3 * 0.309F / 2, 0.12F);
}

TEST(Joints, TheReactionIsWhatHoldsTheBody) {
    for (const JointType type : {weld, hinge, ball, slider}) {
        for (const bool needle : {false, true}) {
            Rig rig({.type = type, .axis = {0, 0, 1}, .max_motor_torque = 1000}, needle);
            rig.run_s(1);
            EXPECT_LT(glm::distance(rig.world.joint(0).force, Vec3(0, 100, 0)), 0.2F);
            EXPECT_LT(glm::distance(rig.world.joint(0).torque, Vec3(0, 0, 100)), 0.5F);
        }
    }
}

TEST(Joints, OneBreaksPastItsForceOrTorqueWithOneEvent) {
    for (const bool by_torque : {false, true}) {
        Rig rig({.type = weld, .break_force = by_torque ? 0.0F : 300, .break_torque = by_torque ? 300.0F : 0},
                false, {});
        const auto load = [&](float force) {
            for (int tick = 0; tick < 30 && rig.world.joints().size() > 0; ++tick) {
                rig.world.apply_force(rig.body, {0, -force, 0});
                rig.step();
            }
        };
        load(0);
        load(150);
        ASSERT_EQ(rig.world.joints().size(), 1U);
        load(230);
        ASSERT_EQ(rig.events.size(), 1U);
        EXPECT_EQ(rig.events[0].kind, ContactEvent::Kind::broke);
        EXPECT_EQ(std::tuple(rig.events[0].joint, rig.events[0].a, rig.events[0].b),
                  std::tuple(0U, 0U, rig.body));
        EXPECT_TRUE(events_in(rig, 1, ContactEvent::Kind::broke).empty());
        EXPECT_LT(rig.position(rig.body).y, -4);
        EXPECT_EQ(rig.world.free_joint_id(), 0U);
    }
}

TEST(Joints, JoinedBodiesCollideOnlyIfAsked) {
    for (const bool collide : {false, true}) {
        Scene scene;
        scene.join(
            {.type = slider, .a = scene.add_ground(), .b = scene.add(box({0, 1, 0})), .collide = collide});
        scene.run_s(2);
        EXPECT_EQ(scene.position(1).y > 0.49F, collide);
    }
}

TEST(Ragdolls, TheyFallStayWholeAndSleep) {
    float open_m = 0;
    float slowest_s = 0;
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        Random random(seed);
        Scene scene;
        if (seed % 2 == 0) {
            scene.add_ground();
        } else {
            scene.add(body_of(asset_of(sheet(60, 60, hills)), {0, -1, 0}));
        }
        RagdollDef def;
        if (seed > 0) {
            def.position_m.y = random.between(2, 4);
            def.orientation = rotation_from_degrees(random_vector(random, 180));
            def.velocity = random_vector(random, 5);
        }
        const Ragdoll doll = add_ragdoll(scene, def);
        EXPECT_TRUE(scene.world.find_overlaps(1).empty());
        do {
            scene.step();
            scene.world.joints().for_each([&](const Joint& joint) {
                open_m = std::max(
                    open_m,
                    glm::distance(scene.world.motion(joint.a).pose().to_parent(joint.frame_a.position_m),
                                  scene.world.motion(joint.b).pose().to_parent(joint.frame_b.position_m)));
            });
        } while (scene.report.awake_bodies > 0 && scene.world.tick() < 1800);
        slowest_s = std::max(slowest_s, static_cast<float>(scene.world.tick()) / 60);
        if (seed % 2 == 0) {
            EXPECT_LT(scene.position(doll.body(Limb::pelvis)).y, 0.45F) << seed;
        }
        EXPECT_LT(scene.world.hinge_angle_rad(doll.joint(Limb::left_shin)), radians(20)) << seed;
    }
    expect_at_most("60 thrown ragdolls, widest joint in mm", 1000 * open_m, 30);
    expect_at_most("60 thrown ragdolls, seconds until the last sleeps", slowest_s, 12);
}

TEST(Ragdolls, OneCallAddsAndRemovesOneOrChangesNothing) {
    World world;
    world.add_body(3, {});
    const Ragdoll doll =
        world.add_ragdoll({.position_m = {5, 0, 0}, .height_m = 0.9F, .mass_kg = 10, .user = 7});
    EXPECT_EQ(doll.first_body, 4U);
    float mass_kg = 0;
    for (BodyId id = doll.first_body; doll.has(id); ++id) mass_kg += world.properties(id).mass_kg();
    EXPECT_FLOAT_EQ(mass_kg, 10);
    EXPECT_NEAR(world.bounds(doll.body(Limb::head)).high.y, 0.9F, 1e-5F);
    EXPECT_EQ(world.user(doll.body(Limb::right_shin)), 7U);
    const std::uint64_t hash = world.hash();
    EXPECT_THROW(world.add_ragdoll({100, 9}, {}), std::invalid_argument);
    EXPECT_EQ(world.hash(), hash);
    world.remove_ragdoll(doll);
    EXPECT_EQ(world.body_count() + world.joints().size(), 1U);
}

}  // namespace
}  // namespace backstep::physics::testing
