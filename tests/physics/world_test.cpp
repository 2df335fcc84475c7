// What a game sees: definitions, touches, events, sensors, layers, kinematic bodies and the limits.
#include <gtest/gtest.h>

#include <limits>

#include "physics/scenes.hpp"

namespace backstep::physics::testing {
namespace {

using Kind = ContactEvent::Kind;

std::vector<ContactEvent> events_over(Scene& scene, int ticks) {
    std::vector<ContactEvent> all;
    for (int tick = 0; tick < ticks; ++tick) {
        scene.step();
        all.insert(all.end(), scene.events.begin(), scene.events.end());
    }
    return all;
}

std::vector<BodyId> touched_by(const World& world, BodyId id) {
    std::vector<BodyId> others;
    world.for_each_touch(id, [&](const Touch& touch) { others.push_back(touch.other); });
    std::sort(others.begin(), others.end());
    return others;
}

TEST(World, ProblemsNameTheirField) {
    const auto key_of = [](const auto& def) { return find_problem(def).value_or(Problem{"none"}).key; };
    const float nan = std::numeric_limits<float>::quiet_NaN();
    EXPECT_EQ(key_of(BodyDef{}), "none");
    EXPECT_EQ(key_of(box({}, {1, 0, 1})), "half_extents");
    EXPECT_EQ(key_of(sphere({}, nan)), "radius");
    EXPECT_EQ(key_of(capsule({}, 1, -1)), "half_height");
    EXPECT_EQ(key_of(box({0, 2e5F, 0})), "position");
    EXPECT_EQ(key_of(moving(box({}), {600, 0, 0})), "velocity");
    EXPECT_EQ(key_of(box({}, Vec3(5000))), "density");
    EXPECT_EQ(key_of(fixed(box({}, Vec3(5000)))), "none");
    EXPECT_EQ(key_of(BodyDef{.restitution = 1.5F}), "restitution");
    EXPECT_EQ(key_of(BodyDef{.sensor = true}), "sensor");
    EXPECT_EQ(key_of(Settings{.tick_rate_hz = 0}), "tick_rate");
    EXPECT_EQ(key_of(JointDef{.a = 1, .b = 1}), "bodies");
    EXPECT_EQ(key_of(JointDef{.a = 1, .b = 2, .axis = {}}), "axis");
    EXPECT_EQ(key_of(JointDef{.a = 1, .b = 2, .lower_rad = 1}), "limits");
}

TEST(World, ImpulsesFollowMassAndInertia) {
    Scene scene;
    const BodyId id = scene.add(turned(box({5, 0, 0}, {1, 0.5F, 0.25F}), {0, 0, 90}));
    scene.world.apply_impulse_at(id, {0, 0, 1000}, {5, 1, 0});
    EXPECT_NEAR(scene.velocity(id).z, 1, 1e-5);
    EXPECT_NEAR(scene.spin(id).x, 1000 / (1000 * (4 + 0.25) / 12), 1e-4);
    scene.world.set_velocity(id, {std::numeric_limits<float>::infinity(), 1, 0});
    EXPECT_EQ(scene.velocity(id), Vec3(0));
}

TEST(World, TouchesAreSeenFromBothSides) {
    Scene scene;
    scene.add_ground();
    const BodyId lower = scene.add(box({0, 0.5F, 0}));
    const BodyId upper = scene.add(sphere({0, 1.5F, 0}));
    const BodyId flying = scene.add(sphere({9, 50, 0}));
    scene.run_s(1);
    EXPECT_EQ(touched_by(scene.world, kGround), std::vector{lower});
    EXPECT_EQ(touched_by(scene.world, lower), (std::vector{kGround, upper}));
    EXPECT_TRUE(scene.world.is_supported(upper));
    EXPECT_TRUE(scene.world.is_supported(lower, {0, -1, 0}));
    EXPECT_FALSE(scene.world.is_supported(upper, {0, -1, 0}));
    EXPECT_FALSE(scene.world.is_supported(flying));

    scene.world.set_velocity(upper, {0, 5, 0});
    scene.step();
    EXPECT_FALSE(scene.world.is_supported(upper));
}

TEST(World, RemovalDropsContactsAndJointsAndFreesTheId) {
    Scene scene;
    scene.add_ground();
    const BodyId first = scene.add(box({0, 0.5F, 0}));
    const BodyId second = scene.add(box({3, 0.5F, 0}));
    scene.join({.type = JointType::ball, .a = first, .b = second});
    scene.run_s(1);
    ASSERT_TRUE(scene.asleep(second));
    EXPECT_TRUE(scene.world.remove_body(first));
    EXPECT_FALSE(scene.world.remove_body(first));
    EXPECT_FALSE(scene.asleep(second));
    EXPECT_EQ(scene.world.joints().size(), 0U);
    EXPECT_EQ(touched_by(scene.world, kGround), std::vector{second});

    scene.world.add_body(first, sphere({0, 3, 0}, 0.2F));
    scene.run_s(2);
    EXPECT_NEAR(scene.position(first).y, 0.2, 0.001);
}

TEST(World, EventsTellWhereAndHowHard) {
    Scene scene;
    const BodyId ball =
        scene.add(BodyDef{.shape = ShapeKind::sphere, .position_m = {2, 5.5F, 3}, .restitution = 0.5F});
    const BodyId ground = scene.add_ground();
    const std::vector<ContactEvent> events = events_over(scene, 80);
    ASSERT_EQ(events.size(), 2U);
    EXPECT_EQ(events[0].kind, Kind::begin);
    EXPECT_EQ(events[0].a, ball);
    EXPECT_EQ(events[0].b, ground);
    EXPECT_LT(glm::length(events[0].point_m - Vec3(2, 0, 3)), 0.02F);
    EXPECT_LT(glm::length(events[0].normal - Vec3(0, -1, 0)), 1e-4F);
    EXPECT_NEAR(events[0].approach_speed, 10, 0.2);
    EXPECT_EQ(events[1].kind, Kind::end);
    const std::vector<ContactEvent> later = events_over(scene, 400);
    EXPECT_EQ(later.back().kind, Kind::begin) << "falling asleep ends no touch";
}

TEST(World, SensorSeesWhatPassesAndPushesNothing) {
    for (const float speed : {2.0F, 300.0F}) {
        Scene scene(kWeightless);
        const BodyId sensor =
            scene.add({.type = BodyType::fixed, .half_extents_m = {0.1F, 1, 1}, .sensor = true});
        const BodyId ball = scene.add(moving(sphere({-2, 0, 0}, 0.2F), {speed, 0, 0}));
        scene.add(moving(sphere({-2, 1.21F, 0}, 0.2F), {speed, 0, 0}));
        const std::vector<ContactEvent> events = events_over(scene, 120);
        ASSERT_EQ(events.size(), 2U);
        EXPECT_TRUE(events[0].sensor && events[0].kind == Kind::begin && events[0].a == sensor &&
                    events[0].b == ball);
        EXPECT_TRUE(events[1].sensor && events[1].kind == Kind::end);
        EXPECT_EQ(scene.velocity(ball), Vec3(speed, 0, 0));
    }
}

TEST(World, SensorKeepsASleeper) {
    Scene scene;
    scene.add_ground();
    const BodyId sensor = scene.add({.type = BodyType::fixed, .half_extents_m = Vec3(3), .sensor = true});
    const BodyId crate = scene.add(box({0, 0.5F, 0}));
    scene.run_s(2);
    EXPECT_TRUE(scene.asleep(crate));
    EXPECT_EQ(touched_by(scene.world, sensor), std::vector{crate});
}

TEST(World, LayersAndJointsFilterCollisions) {
    Scene scene;
    scene.add_ground();
    const BodyId ghost = scene.add({.position_m = {0, 5, 0}, .velocity = {0, -100, 0}, .collides_with = 2});
    const BodyId solid = scene.add({.position_m = {3, 5, 0}, .layers = 2});
    const BodyId inner = scene.add(box({6, 0.5F, 0}));
    const BodyId outer = scene.add(box({6.5F, 0.5F, 0}));
    scene.join({.type = JointType::distance,
                .a = inner,
                .b = outer,
                .anchor_m = {6, 0.5F, 0},
                .anchor_b_m = {6.5F, 0.5F, 0},
                .spring_hz = 0.1F});
    scene.run_s(2);
    EXPECT_LT(scene.position(ghost).y, -100);
    EXPECT_NEAR(scene.position(solid).y, 0.5, 0.002);
    EXPECT_NEAR(scene.position(outer).x - scene.position(inner).x, 0.5, 0.002);
}

TEST(World, KinematicBodyCarriesWakesAndIsNeverPushed) {
    Scene scene;
    scene.add_ground();
    const BodyId lift =
        scene.add({.type = BodyType::kinematic, .half_extents_m = {2, 0.1F, 2}, .position_m = {0, 1, 0}});
    const BodyId rider = scene.add(box({0, 1.6F, 0}));
    BodyDef in_the_way = box({3.5F, 1, 0}, {0.5F, 1, 0.5F});
    in_the_way.asleep = true;
    const BodyId sleeper = scene.add(in_the_way);
    scene.run_s(1);
    ASSERT_EQ(scene.report.awake_bodies, 0U);

    const Vec3 velocity(0.5F, 0.01F, 0);
    scene.world.set_velocity(lift, velocity);
    scene.run_s(4);
    EXPECT_EQ(scene.velocity(lift), velocity);
    EXPECT_NEAR(scene.position(lift).x, 2, 1e-3);
    EXPECT_NEAR(scene.position(rider).x, 2, 0.05);
    EXPECT_GT(scene.position(sleeper).x, 4.4F);

    scene.world.set_velocity(lift, {0, -0.01F, 0});
    scene.run_s(4);
    EXPECT_NEAR(scene.position(rider).y - scene.position(lift).y, 0.6, 0.002) << "however slowly it moves";
    scene.world.set_velocity(lift, {});
    scene.run_s(2);
    EXPECT_TRUE(scene.asleep(rider));
}

TEST(Limits, SpeedIsHeldAndReported) {
    Scene scene({.gravity = {0, -1000, 0}});
    scene.add(fixed(box({9, 0, 0})));
    const BodyId id = scene.add(box({}));
    scene.step(10);
    EXPECT_EQ(scene.report.too_fast.count, 0U);
    scene.run_s(1);
    EXPECT_NEAR(glm::length(scene.velocity(id)), kMaxSpeed, 0.01);
    EXPECT_EQ(scene.report.too_fast.count, 1U);
    EXPECT_EQ(scene.report.too_fast.first_body, id);
}

TEST(Limits, BodyStopsAtTheEdgeOfTheWorldAndSleeps) {
    Scene scene;
    const BodyId id = scene.add(moving(box({0, 1 - kWorldExtentM, 0}), {0, -100, 0}));
    scene.step();
    EXPECT_EQ(scene.position(id).y, -kWorldExtentM);
    EXPECT_EQ(scene.report.at_edge.first_body, id);
    scene.run_s(1);
    EXPECT_TRUE(scene.asleep(id));
}

TEST(Limits, CrowdedBodyDropsContactsButNotTheGround) {
    Scene scene;
    for (int i = 0; i < 50; ++i) scene.add(sphere({0, 0.5F, 0}));
    const BodyId ground = scene.add_ground();
    scene.step();
    // The first sphere is deep inside 49 others, and each next one would own one contact fewer.
    constexpr std::uint32_t kFirstDrops = 49 - kMaxDeepContacts;
    EXPECT_EQ(scene.report.dropped_contacts.count, kFirstDrops * (kFirstDrops + 1) / 2);
    EXPECT_EQ(scene.report.dropped_contacts.first_body, 0U);
    EXPECT_NE(Internals::tables(scene.world).contacts.find(Contact::key_of(0, ground, 0)), nullptr);
}

TEST(Limits, ABodyKeepsNoMoreContactsThanItMayOwn) {
    Scene scene;
    for (int i = 0; i < 1089; ++i) scene.add(fixed(box({i % 33, -0.5F, i / 33})));
    scene.add(box({16, 0.25F, 16}, {17, 0.25F, 17}));
    scene.step();
    EXPECT_EQ(scene.report.contacts, kMaxOwnedContacts);
    EXPECT_EQ(scene.report.dropped_contacts.count, 1089 - kMaxOwnedContacts);
}

TEST(Limits, RaftCarriesMoreCratesThanThereAreColours) {
    Scene scene;
    scene.add_ground();
    const BodyId raft = scene.add(box({0, 0.25F, 0}, {8, 0.25F, 8}));
    for (int x = 0; x < 10; ++x) {
        for (int z = 0; z < 10; ++z)
            scene.add(box({1.5F * static_cast<float>(x) - 7, 1, 1.5F * static_cast<float>(z) - 7}));
    }
    scene.run_s(3);
    EXPECT_EQ(scene.report.awake_bodies, 0U);
    EXPECT_EQ(touched_by(scene.world, raft).size(), 101U);
    EXPECT_NEAR(scene.position(scene.next_body - 1).y, 1, 0.005);
}

TEST(Limits, WorldOf65536BodiesStepsOnlyWhatIsAwake) {
    Scene scene;
    scene.add_ground();
    for (int x = 0; x < 256; ++x) {
        for (int z = 0; z < 256; ++z) {
            BodyDef def = box({1.5F * static_cast<float>(x) - 200, 0.5F, 1.5F * static_cast<float>(z) - 200});
            def.asleep = true;
            scene.add(def);
        }
    }
    const BodyId last = kBodyIdLimit - 1;
    scene.world.add_body(last, sphere({-200, 3, -200}));
    scene.step(10);
    const World before = scene.world;
    scene.step(40);
    EXPECT_EQ(scene.report.stepped_bodies, 2U);
    EXPECT_TRUE(scene.world.is_supported(last));
    int changed_pages = 0;
    physics::Internals::tables(scene.world)
        .motions.for_each_unshared_page(physics::Internals::tables(before).motions,
                                        [&](std::uint32_t) { ++changed_pages; });
    EXPECT_EQ(changed_pages, 2);

    for (BodyId id = 1; id < scene.next_body; ++id) scene.world.wake(id);
    scene.step();
    EXPECT_EQ(scene.report.contacts, 65537U);
}

}  // namespace
}  // namespace backstep::physics::testing
