// What game code does to a body in play.
#include "physics/course.hpp"
#include "physics/measure.hpp"

namespace backstep::physics::testing {
namespace {

using Kind = ContactEvent::Kind;

TEST(Bodies, AForceActsThroughoutOneStep) {
    Scene scene({.gravity = {}});
    const BodyId id = scene.add(weighing(box({}), 6));
    scene.run_s(1);
    for (int tick = 0; tick < 60; ++tick) {
        scene.world.apply_force(id, {6, 0, 0});
        scene.world.apply_force_at(id, {6, 0, 0}, scene.position(id) + Vec3(0, 0.5F, 0));
        scene.world.apply_torque(id, {0, 0, 4});
        scene.step();
    }
    EXPECT_NEAR(scene.position(id).x, 1, 0.005F);
    scene.step();
    EXPECT_NEAR(scene.velocity(id).x, 2, 1e-4F);
    EXPECT_NEAR(scene.spin(id).z, 1, 1e-4F);
}

TEST(Bodies, LocksHoldThroughImpactsAndStacks) {
    Scene scene;
    scene.add_ground();
    Random random(1);
    for (int i = 0; i < 12; ++i) {
        const Vec3 at_m(random.between(-1, 1), 1 + 1.5F * static_cast<float>(i), random.between(-0.2F, 0.2F));
        BodyDef def = turned(box(at_m, {0.5F, 0.3F, 0.4F}), random_vector(random, 30));
        def.locks = i % 3 == 0 ? kLockRotation : kLockZ | kLockTurnX | kLockTurnY;
        def.angular_velocity = {1, 2, 3};
        scene.add(def);
    }
    const World start = scene.world;
    scene.world.apply_impulse_at(2, {0, 0, 900}, {});
    scene.run_s(12);
    EXPECT_EQ(scene.report.awake_bodies, 0U);
    for (BodyId id = 1; id <= 12; ++id) {
        const Quat turn = scene.world.motion(id).orientation * glm::conjugate(start.motion(id).orientation);
        EXPECT_LT(std::fabs(turn.x) + std::fabs(turn.y) + (id % 3 == 1 ? std::fabs(turn.z) : 0), 1e-4F);
        EXPECT_TRUE(id % 3 == 1 || scene.position(id).z == start.motion(id).position_m.z);
        EXPECT_LT(scene.world.overlap_m(kGround, id), 0.005F);
    }

    BodyDef shelf = box({20, 3, 0}, {2, 0.1F, 2});
    shelf.locks = kLockY | kLockRotation;
    const BodyId held = scene.add(weighing(shelf, 10));
    const BodyId load = scene.add(weighing(box({21, 4, 0}), 100));
    scene.run_s(3);
    EXPECT_EQ(scene.position(held).y, 3);
    EXPECT_NEAR(scene.position(load).y, 3.6F, 0.005F);
}

TEST(Bodies, GravityIsScaled) {
    Scene scene;
    for (const float scale : {0.0F, 0.01F, -1.0F, 3.0F}) {
        BodyDef def = sphere({5 * static_cast<float>(scene.next_body), 0, 0});
        def.gravity_scale = scale;
        const BodyId id = scene.add(def);
        scene.run_s(2);
        EXPECT_NEAR(scene.velocity(id).y, -20 * scale, 1e-3F);
    }
}

TEST(Bodies, ALowCentreOfMassRightsAnyShapeAndAnOffsetMovesIt) {
    for (const AssetRef& floor : {AssetRef(), asset_of(sheet(20, 40))}) {
        Scene scene;
        scene.add(floor ? body_of(floor) : fixed(box({0, -1, 0}, {20, 1, 20})));
        for (BodyDef def : {sphere({0, 1, 0}), capsule({4, 1, 0}, 0.5F, 0.2F)}) {
            def.centre_of_mass_m = Vec3(0, -0.4F, 0);
            def.angular_damping = 3;
            const BodyId id = scene.add(weighing(turned(def, {0, 0, 100}), 7));
            scene.run_s(10);
            EXPECT_FLOAT_EQ(scene.world.properties(id).mass_kg(), 7);
            EXPECT_GT((scene.world.motion(id).orientation * Vec3(0, 1, 0)).y, 0.999F);
            EXPECT_NEAR(scene.world.bounds(id).low.y, 0, 0.002F);
        }
        BodyDef table = fixed(box({-5, 0, 0}));
        table.shape_offset_m = {0, 2, 0};
        const BodyId top = scene.add(table);
        BodyDef crate = box({-5, 3, 0}, Vec3(0.2F));
        crate.shape_offset_m = {0, 0.2F, 0};
        const BodyId id = scene.add(crate);
        scene.run_s(2);
        EXPECT_NEAR(scene.position(id).y, 2.5F, 0.002F);
        const Hit hit = Queries(scene.world, scene.stepper).closest_hit({{-9, 2, 0}, {9, 0, 0}}).value();
        EXPECT_EQ(std::pair(hit.body, hit.distance_m), std::pair(top, 3.5F));
        EXPECT_EQ(loaded_from(bytes_of(scene.world)).hash(), scene.world.hash());
    }
}

TEST(Bodies, TypeShapeLayersAndMaterialChangeInPlay) {
    Scene scene;
    scene.add_ground();
    const BodyId base = scene.add(fixed(box({0, 2.5F, 0})));
    const BodyId top = scene.add(box({0, 3.4F, 0}, Vec3(0.4F)));
    const auto change = [&](BodyId id, const std::function<void(BodyDef&)>& edit) {
        scene.run_s(1);
        scene.world.change_body(id, edit);
        EXPECT_EQ(loaded_from(bytes_of(scene.world)).hash(), scene.world.hash());
        return events_in(scene, 2, Kind::end).size();
    };
    change(base, [](BodyDef& def) { def.type = BodyType::dynamic; });
    EXPECT_NEAR(scene.position(top).y, 1.4F, 0.005F);
    EXPECT_EQ(change(top, [](BodyDef& def) { def.friction = 0; }), 0U);
    change(base, [](BodyDef& def) { def.half_extents_m = Vec3(0.3F); });
    EXPECT_NEAR(scene.position(top).y, 1, 0.005F);
    const Hull rock = hull_of(box_corners({1, 0.1F, 1}));
    change(base, [&](BodyDef& def) {
        def.shape = ShapeKind::hull;
        def.hull = &rock;
    });
    EXPECT_NEAR(scene.position(top).y, 0.6F, 0.005F);
    change(base, [](BodyDef& def) { def.type = BodyType::fixed; });
    change(base, [](BodyDef& def) { def.collides_with = 0; });
    EXPECT_NEAR(scene.position(top).y, 0.4F, 0.005F);

    const std::uint64_t hash = scene.world.hash();
    EXPECT_THROW(scene.world.change_body(top, [](BodyDef& def) { def.friction = -1; }),
                 std::invalid_argument);
    EXPECT_EQ(scene.world.hash(), hash);
}

TEST(Bodies, AJointWaitsWhileNeitherBodyIsDynamic) {
    Scene scene;
    scene.join(
        {.type = JointType::ball, .a = scene.add(fixed(box({0, 9, 0}))), .b = scene.add(box({2, 0, 0}))});
    scene.world.change_body(1, [](BodyDef& def) { def.type = BodyType::kinematic; });
    scene.world = loaded_from(bytes_of(scene.world));
    scene.run_s(1);
    EXPECT_EQ(scene.position(1), Vec3(2, 0, 0));
    scene.world.change_body(1, [](BodyDef& def) { def.type = BodyType::dynamic; });
    scene.run_s(0.8F);
    EXPECT_LT(scene.position(1).y, -1.5F);
    EXPECT_NEAR(glm::length(scene.position(1)), 2, 0.005F);
}

TEST(Bodies, AKinematicOneMovesToItsTargetWithItsLoadAndStops) {
    Scene scene;
    const BodyId deck = scene.add(kinematic(box({}, {3, 0.1F, 3})));
    const BodyId crate =
        scene.add({.half_extents_m = {1, 0.5F, 1}, .position_m = {0, 0.6F, 0}, .friction = 5});
    scene.run_s(1);
    const Pose target{{1, 0.5F, 0}, rotation_from_degrees({0, 150, 0})};
    scene.world.move_to(deck, target, 240);
    scene.step(120);
    EXPECT_NEAR(scene.position(deck).x, 0.5F, 1e-5F);
    scene.run_s(3);
    EXPECT_LT(glm::distance(scene.position(deck), target.position_m), 1e-6F);
    EXPECT_GT(glm::dot(scene.world.motion(deck).orientation, target.orientation), 0.9999995F);
    EXPECT_LT(glm::distance(scene.position(crate), Vec3(1, 1.1F, 0)), 0.02F);
    EXPECT_TRUE(scene.asleep(deck) && scene.asleep(crate));
    EXPECT_THROW(scene.world.move_to(crate, target), std::invalid_argument);
}

TEST(Bodies, AKinematicOneTriggersSensors) {
    Scene scene;
    const BodyId gate = scene.add(sensor(box({5, 0, 0}, {0.05F, 2, 2})));
    const BodyId mover = scene.add(kinematic(moving(sphere({}, 0.1F), {100, 0, 0})));
    EXPECT_EQ(events_in(scene, 0.05F, Kind::begin).size(), 1U);
    EXPECT_EQ(events_in(scene, 0.1F, Kind::end).size(), 1U);

    const BodyId still = scene.add(kinematic(box({5, 0, 0})));
    scene.step();
    ASSERT_EQ(scene.events.size(), 1U);
    EXPECT_TRUE(scene.events[0].sensor && scene.events[0].a == gate && scene.events[0].b == still);
    std::vector<BodyId> inside;
    loaded_from(bytes_of(scene.world)).for_each_touch(gate, [&](const Touch& touch) {
        inside.push_back(touch.other);
    });
    EXPECT_EQ(inside, std::vector{still});
    scene.world.remove_body(mover);
    scene.world.teleport(gate, {50, 0, 0}, kNoRotation);
    EXPECT_EQ(events_in(scene, 1, Kind::end).size(), 1U);
    scene.world.teleport(gate, {5, 0, 0}, kNoRotation);
    EXPECT_EQ(events_in(scene, 1, Kind::begin).size(), 1U);
    scene.world.remove_body(still);
    EXPECT_EQ(events_in(scene, 1, Kind::end).size(), 1U);
}

TEST(Bodies, TouchesGiveTheImpulseOfTheWholeTick) {
    for (const float restitution : {0.0F, 0.3F, 0.9F}) {
        Scene scene;
        scene.add_ground();
        BodyDef def = weighing(moving(sphere({3, 1, 0}), {0, -8, 0}), 2);
        def.restitution = restitution;
        const BodyId id = scene.add(def);
        float total = 0;
        for (int tick = 0; tick < 12; ++tick) {
            scene.step();
            scene.world.for_each_touch(id, [&](const Touch& touch) {
                total += touch.impulse;
                EXPECT_LT(glm::distance(touch.point_m, Vec3(3, 0, 0)), 0.02F);
            });
        }
        EXPECT_NEAR(total, 2 * (scene.velocity(id).y + 10), 0.01F);
    }
}

TEST(Bodies, TheWorldHandsOutTheLowestFreeIdsWhateverItsHistory) {
    World world;
    for (BodyId id = 0; id < 40; ++id)
        EXPECT_EQ(world.add_body({.position_m = {2 * id, 0, 0}, .user = id}), id);
    const World saved = world;
    for (const BodyId id : {30U, 7U, 8U, 17U}) world.remove_body(id);
    for (World copy : {world, loaded_from(bytes_of(world))}) {
        EXPECT_EQ(copy.free_body_id(2), 7U);
        EXPECT_EQ(copy.free_body_id(3), 40U);
        EXPECT_EQ(copy.free_body_id(1, 18), 30U);
        for (const BodyId id : {7U, 8U, 17U, 30U, 40U}) EXPECT_EQ(copy.add_body({}), id);
        EXPECT_EQ(copy.user(17), 0U);
        EXPECT_EQ(copy.user(18), 18U);
    }
    world = saved;
    EXPECT_EQ(world.add_body({}), 40U);
    EXPECT_THROW((void)world.free_body_id(2, kBodyIdLimit - 1), std::invalid_argument);
}

TEST(Bodies, AnExplosionPushesByAreaAndDistanceAndNotThroughWalls) {
    Scene scene;
    scene.add_ground();
    scene.add(fixed(box({0, 1, -2}, {1, 1, 0.1F})));
    const auto crate = [&](Vec3 at_m, float mass_kg) { return scene.add(weighing(box(at_m), mass_kg)); };
    const BodyId near = crate({1.5F, 0.5F, 0}, 100);
    const BodyId far = crate({-4.5F, 0.5F, 0}, 100);
    const BodyId light = crate({0, 0.5F, 2}, 1);
    const BodyId hidden = crate({0, 0.5F, -3}, 100);
    const BodyId beyond = crate({6, 0.5F, 6}, 100);
    scene.run_s(2);
    World on_the_floor = scene.world;
    const std::vector<Proximity> pushed =
        explode(scene.world, {scene.world, scene.stepper}, {.centre_m = {0, 0.5F, 0}});
    ASSERT_EQ(pushed.size(), 3U);
    EXPECT_EQ(pushed[0].body, near);
    EXPECT_NEAR(scene.velocity(near).x, 8, 0.05F);
    EXPECT_NEAR(scene.velocity(far).x, -2, 0.05F);
    EXPECT_NEAR(scene.velocity(light).z, 30, 0.05F);
    EXPECT_TRUE(scene.asleep(hidden) && scene.asleep(beyond));
    EXPECT_EQ(explode(on_the_floor, {on_the_floor, scene.stepper}, {}).size(), 3U);
}

}  // namespace
}  // namespace backstep::physics::testing
