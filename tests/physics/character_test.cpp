// What a character does on static ground, built of solids and of triangles; and among moving bodies.
#include "physics/course.hpp"
#include "physics/measure.hpp"

namespace backstep::physics::testing {
namespace {

struct Walker : Scene {
    explicit Walker(const Course& course = Course().floor(), Build kind = Build::solids,
                    const CharacterDef& def = {}, const Settings& settings = {})
        : Scene(settings) {
        course.build(*this, kind);
        id = add_character(*this, def);
        run_s(0.2F);
    }
    void walk(Vec3 velocity, float seconds) {
        world.walk(id, velocity);
        run_s(seconds);
    }
    [[nodiscard]] Vec3 feet() const { return position(id); }
    [[nodiscard]] const Character& state() const { return world.character(id); }
    /// In any other body.
    [[nodiscard]] float depth_m() const {
        float deepest_m = 0;
        world.motions().for_each([&](const Motion& other) {
            if (other.id != id) deepest_m = std::max(deepest_m, world.overlap_m(other.id, id));
        });
        return deepest_m;
    }
    bool stays_on_ground(float seconds) {
        return most_in(*this, seconds, [&] { return !state().on_ground(); }) == 0;
    }

    BodyId id = 0;
};

class Walking : public ::testing::TestWithParam<Build> {};
INSTANTIATE_TEST_SUITE_P(Character, Walking, ::testing::Values(Build::solids, Build::mesh),
                         [](const auto& test) { return test.param == Build::mesh ? "Mesh" : "Solids"; });

TEST_P(Walking, ReachesItsSpeedFacesThatWayStopsAndSleeps) {
    Walker walker(Course().floor(), GetParam());
    EXPECT_TRUE(walker.state().on_ground());
    EXPECT_EQ(walker.state().ground, 0U);
    EXPECT_TRUE(walker.world.is_supported(walker.id));
    walker.walk({0, 9, 6}, 2);
    EXPECT_LT(glm::distance(walker.velocity(walker.id), Vec3(0, 0, 6)), 1e-4F);
    EXPECT_NEAR(walker.feet().z, 12 - 36.0F / 80, 0.03F);
    EXPECT_NEAR(walker.feet().y, 0, 1e-4F);
    EXPECT_NEAR((walker.world.motion(walker.id).orientation * Vec3(1, 0, 0)).z, 1, 1e-5F);
    walker.walk({}, 1);
    EXPECT_NEAR(walker.feet().z, 12, 0.01F);
    EXPECT_TRUE(walker.asleep(walker.id));
    EXPECT_TRUE(walker.state().on_ground());
}

TEST_P(Walking, JumpsToTheHeightOfItsSpeedAndOnlyFromTheGround) {
    Walker walker(Course().floor(), GetParam());
    EXPECT_TRUE(walker.world.jump(walker.id, 5));
    EXPECT_FALSE(walker.world.jump(walker.id, 5));
    EXPECT_NEAR(most_in(walker, 0.9F, [&] { return walker.feet().y; }), 1.25F, 0.02F);
    EXPECT_EQ(walker.state().footing, Footing::air);
    EXPECT_EQ(walker.state().ground, kNoBody);
    const std::vector<ContactEvent> landings = events_in(walker, 0.3F, ContactEvent::Kind::begin);
    ASSERT_EQ(landings.size(), 1U);
    EXPECT_NEAR(landings[0].approach_speed, 5, 0.25F);
    EXPECT_NEAR(walker.feet().y, 0, 1e-4F);
}

TEST_P(Walking, ClimbsAStepUpToItsHeightAndStopsAtAHigherOne) {
    for (const int tick_rate : {30, 60, 120}) {
        for (const Vec3 velocity : {Vec3(0.6F, 0, 0), Vec3(4, 0, 0), Vec3(9, 0, 0), Vec3(1.5F, 0, 3)}) {
            for (const float height_m : {0.02F, 0.1F, 0.2F, 0.3F, 0.35F, 0.36F, 0.45F, 1.0F}) {
                SCOPED_TRACE(std::to_string(height_m) + " m at " + std::to_string(velocity.x) + ", " +
                             std::to_string(tick_rate));
                Walker walker(Course().floor().block({2, 0, -50}, {50, height_m, 50}), GetParam(), {},
                              {.tick_rate_hz = static_cast<std::uint16_t>(tick_rate)});
                walker.world.walk(walker.id, velocity);
                EXPECT_TRUE(walker.stays_on_ground(3.2F / velocity.x + 0.2F));
                EXPECT_NEAR(walker.feet().y, height_m <= 0.35F ? height_m : 0, 1e-3F);
                if (height_m <= 0.35F) {
                    EXPECT_GT(walker.feet().x, 3);
                } else {
                    EXPECT_NEAR(walker.feet().x, 1.7F, 2e-3F);
                }
            }
        }
    }
}

TEST_P(Walking, ItsStepHeightAndSlopeLimitHoldAtAnySize) {
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        Random random(seed);
        CharacterTuning tuning{.radius_m = random.between(0.1F, 0.7F)};
        tuning.step_height_m = random.between(0.03F, 0.8F);
        tuning.max_slope_rad = radians(random.between(15, 70));
        const Vec3 velocity{random.between(1, 8), 0, random.between(-1, 1)};
        for (const float share : {0.97F, 1.03F}) {
            const float height_m = tuning.step_height_m * share + (share > 1 ? 0.01F : 0);
            Walker stepper(Course().floor().block({2, 0, -50}, {50, height_m, 50}), GetParam(),
                           {.tuning = tuning});
            stepper.walk(velocity, 4 / velocity.x);
            EXPECT_NEAR(stepper.feet().y, share < 1 ? height_m : 0, 0.003F) << seed;
            Walker climber(Course().floor().slope(tuning.max_slope_rad * share * 180 / kPi, {2, 0, 0}),
                           GetParam(), {.tuning = tuning});
            climber.walk(velocity, 6 / velocity.x);
            EXPECT_EQ(climber.feet().x > 4, share < 1) << seed;
        }
    }
}

TEST_P(Walking, ACarCannotRamItThroughAThinWall) {
    for (const float speed : {5.0F, 20.0F, 55.0F}) {
        for (const float gap_m : {0.0F, 0.4F, 2.0F}) {
            Walker walker(Course().floor().block({0.3F + gap_m, 0, -9}, {0.32F + gap_m, 9, 9}), GetParam());
            walker.world.drive(add_vehicle(walker, {.position_m = {-4, 0, 0}, .velocity = {speed, 0, 0}}),
                               {.throttle = 1});
            EXPECT_LT(most_in(walker, 3, [&] { return walker.feet().x - gap_m; }), 0.05F) << speed;
            EXPECT_LT(walker.feet().x - gap_m, 0.01F);
            EXPECT_GT(walker.feet().y, -0.01F);
        }
    }
}

TEST_P(Walking, KeepsItsSpeedAndTheGroundUpAndDownStairs) {
    for (const auto& [rise_m, tread_m] :
         {std::pair(0.17F, 0.28F), {0.3F, 0.3F}, {0.35F, 0.5F}, {0.2F, 0.2F}}) {
        for (const float speed : {1.5F, 4.0F, 7.0F}) {
            SCOPED_TRACE(std::to_string(rise_m) + " m at " + std::to_string(speed));
            Walker walker(Course().floor().stairs(10, rise_m, tread_m), GetParam());
            walker.world.walk(walker.id, {speed, 0, 0});
            EXPECT_TRUE(walker.stays_on_ground(10 / speed));
            EXPECT_NEAR(walker.feet().y, 10 * rise_m, 1e-3F);
            EXPECT_GT(walker.feet().x, 9);
            walker.world.walk(walker.id, {-speed, 0, 0});
            EXPECT_TRUE(walker.stays_on_ground(12 / speed));
            EXPECT_NEAR(walker.feet().y, 0, 1e-3F);
        }
    }
}

TEST_P(Walking, StandsStillOnASlopeUnderItsLimitAndSlidesOnASteeperOne) {
    for (const float degrees : {5.0F, 30.0F, 49.0F, 51.0F, 70.0F}) {
        SCOPED_TRACE(degrees);
        Walker walker(Course().slope(degrees), GetParam(), {.position_m = {0, 1.5F, 0}}, kNoSleep);
        walker.run_s(0.6F);
        const Vec3 landed_m = walker.feet();
        if (degrees < 50) {
            walker.run_s(10);
            EXPECT_LT(glm::distance(walker.feet(), landed_m), 1e-4F);
            EXPECT_NEAR(landed_m.x, 0, 1e-3F);
            EXPECT_NEAR(walker.state().ground_normal.y, sin_cos(radians(degrees)).cos, 1e-4F);
        } else {
            walker.walk({6, 0, 0}, 1);
            EXPECT_LT(walker.feet().y, landed_m.y - 2.5F);
            EXPECT_EQ(walker.state().footing, Footing::steep);
            EXPECT_FALSE(walker.world.jump(walker.id, 5));
        }
        EXPECT_LT(walker.depth_m(), 2e-3F);
    }
}

TEST_P(Walking, GoesOverARampAndIsStoppedByASteepOne) {
    for (const float degrees : {20.0F, 45.0F, 52.0F, 65.0F, 85.0F}) {
        SCOPED_TRACE(degrees);
        Walker walker(Course().floor().slope(degrees, {3, 0, 0}), GetParam());
        walker.world.walk(walker.id, {8, 0, 0});
        EXPECT_LT(most_in(walker, 2, [&] { return walker.state().on_ground() ? walker.depth_m() : 1; }),
                  0.012F);
        EXPECT_EQ(walker.feet().x > 14, degrees < 50);
        EXPECT_EQ(walker.feet().y<1e-3F, degrees> 50);
        walker.world.walk(walker.id, {-8, 0, 0});
        EXPECT_TRUE(walker.stays_on_ground(2.5F));
        EXPECT_NEAR(walker.feet().y, 0, 1e-3F);
    }
}

TEST_P(Walking, FallsOffALedgeWithItsSpeed) {
    Walker walker(Course().floor().block({-5, 0, -5}, {2, 3, 5}), GetParam(), {.position_m = {0, 3, 0}});
    walker.walk({5, 0, 0}, 0.8F);
    EXPECT_EQ(walker.state().footing, Footing::air);
    EXPECT_NEAR(walker.velocity(walker.id).x, 5, 0.05F);
    EXPECT_GT(walker.feet().y, 2.3F);
    walker.run_s(1);
    EXPECT_NEAR(walker.feet().y, 0, 1e-3F);
}

TEST_P(Walking, SlidesAlongAWallAndRestsInAnyCorner) {
    for (const float degrees : {20.0F, 60.0F, 90.0F, 140.0F}) {
        SCOPED_TRACE(degrees);
        Course course;
        course.floor();
        for (const float side : {-1.0F, 1.0F}) {
            BodyDef wall = turned(box({}, {20, 3, 0.1F}), {0, side * degrees / 2, 0});
            wall.position_m = {6, 0, 0};
            course.add(wall);
        }
        Walker walker(course, GetParam(), {.position_m = {0, 0, 0.4F}});
        walker.walk({6, 0, 0}, 5);
        const Vec3 rest_m = walker.feet();
        EXPECT_NEAR(rest_m.x, 6 - 0.4F / sin_cos(radians(degrees / 2)).sin, 0.01F);
        EXPECT_LT(most_in(walker, 2, [&] { return glm::distance(walker.feet(), rest_m); }), 1e-4F);
        EXPECT_LT(walker.depth_m(), 2e-3F);
    }
    Walker walker(Course().floor().block({1, 0, -50}, {2, 3, 50}), GetParam());
    walker.walk({3, 0, 4}, 2);
    EXPECT_LT(glm::distance(walker.velocity(walker.id), Vec3(0, 0, 4)), 0.01F);
}

TEST_P(Walking, CrouchesUnderARoofAndStandsUpPastIt) {
    Walker walker(Course().floor().block({2, 1.2F, -5}, {6, 2.5F, 5}), GetParam());
    walker.walk({3, 0, 0}, 1);
    EXPECT_NEAR(walker.feet().x, 1.7F, 2e-3F);
    walker.world.crouch(walker.id, true);
    walker.run_s(0.7F);
    walker.world.crouch(walker.id, false);
    walker.walk({}, 1);
    EXPECT_TRUE(walker.state().crouched);
    EXPECT_NEAR(walker.world.bounds(walker.id).high.y, 1.1F, 1e-3F);
    walker.world.walk(walker.id, {3, 0, 0});
    EXPECT_LT(most_in(walker, 2, [&] { return walker.depth_m(); }), 0.016F);
    EXPECT_FALSE(walker.state().crouched);
    EXPECT_NEAR(walker.world.bounds(walker.id).high.y, 1.8F, 1e-3F);
}

TEST_P(Walking, IsNotSqueezedUnderARoofByAStepOrARamp) {
    for (const bool ramp : {false, true}) {
        Course course;
        course.floor().block({-5, 2, -5}, {50, 3, 5});
        Walker walker(ramp ? course.slope(10, {2, 0, 0}) : course.block({2, 0, -5}, {9, 0.3F, 5}),
                      GetParam());
        walker.world.walk(walker.id, {5, 0, 0});
        EXPECT_LT(most_in(walker, 3, [&] { return walker.depth_m(); }), 0.012F) << ramp;
        EXPECT_LT(walker.feet().x, 3.3F);
    }
}

TEST_P(Walking, CanJumpOutOfASteepTrough) {
    Walker walker(Course().slope(60).slope(-60), GetParam(), {.position_m = {0.2F, 2, 0}});
    walker.run_s(2);
    EXPECT_TRUE(walker.world.jump(walker.id, 4));
}

TEST_P(Walking, NeverEndsInsideOrBeyondAWall) {
    float deepest_m = 0;
    for (std::uint64_t seed = 1; seed <= 12; ++seed) {
        Random random(seed);
        Course course;
        course.floor();
        for (const float side : {-6.0F, 6.0F})
            course.block({side, 0, -7}, {side + 0.02F, 40, 7}).block({-7, 0, side}, {7, 40, side + 0.02F});
        for (int i = 0; i < 14; ++i) {
            const Vec3 at_m = random_vector(random, 5) * Vec3(1, 0.1F, 1);
            const Vec3 half_m = Vec3(0.65F) + random_vector(random, 0.6F);
            course.add(turned(box(at_m, half_m), random_vector(random, 180) * Vec3(i % 2, 1, i % 2)));
        }
        Walker walker(course, GetParam(), {.position_m = {0, 4, 0}});
        for (int turn = 0; turn < 40; ++turn) {
            walker.world.walk(walker.id, random_vector(random, 9));
            if (random.chance(0.3F)) walker.world.jump(walker.id, 6);
            if (random.chance(0.1F))
                walker.world.set_velocity(walker.id, physics::level(random_vector(random, 100)));
            walker.world.crouch(walker.id, random.chance(0.2F));
            walker.run_s(0.6F);
            deepest_m = std::max(deepest_m, walker.depth_m());
            ASSERT_TRUE(within(physics::level(walker.feet()), -5.72F, 5.72F) && walker.feet().y > -0.02F)
                << seed;
        }
    }
    expect_at_most("a character among random blocks, depth in them, mm", 1000 * deepest_m, 30);
}

TEST(Character, RunsOverHillsOnTheGround) {
    for (const AssetRef& ground : {asset_of(field(120, 60, hills)), asset_of(sheet(120, 60, hills))}) {
        Scene scene;
        scene.add(body_of(ground));
        const BodyId id = add_character(scene, {.position_m = {-15, 5, -5}});
        scene.run_s(1.5F);
        scene.world.walk(id, {7, 0, 2});
        const auto depth_m = [&] {
            return scene.world.character(id).on_ground() ? scene.world.overlap_m(0, id) : 1;
        };
        EXPECT_LT(most_in(scene, 4, depth_m), 0.003F);
        EXPECT_NEAR(scene.position(id).x, 12.4F, 0.1F);
    }
}

TEST(Character, RidesPlatformsThatStartStopAndTurn) {
    Scene scene;
    const BodyId deck = scene.add(kinematic(box({0, -0.2F, 0}, {5, 0.2F, 5})));
    const BodyId id = add_character(scene, {.position_m = {3, 0, 0}});
    scene.run_s(1);
    const auto astray_m = [&] {
        return glm::distance(scene.world.motion(deck).pose().to_local(scene.position(id)), Vec3(3, 0.2F, 0));
    };
    for (const Vec3 velocity : {Vec3(6, 0, 0), Vec3(0, 5, -3), Vec3(0, -7, 0), Vec3(0)}) {
        scene.world.set_velocity(deck, velocity);
        EXPECT_LT(most_in(scene, 1, astray_m), 2e-3F);
        EXPECT_LT(glm::distance(scene.world.character(id).ground_velocity, velocity), 1e-4F);
    }
    scene.world.set_angular_velocity(deck, {0, 1.5F, 0});
    expect_at_most("a character on a turning platform for 20 s, drift in mm",
                   1000 * most_in(scene, 20, astray_m), 20);
    EXPECT_GT(std::fabs(glm::dot(scene.world.motion(id).orientation, scene.world.motion(deck).orientation)),
              0.9999F);

    scene.world.set_angular_velocity(deck, {});
    scene.world.set_velocity(deck, {8, 1, 0});
    scene.run_s(0.1F);
    ASSERT_TRUE(scene.world.jump(id, 5));
    scene.run_s(1.5F);
    EXPECT_LT(astray_m(), 0.03F);
}

TEST(Character, PushesALightBodyAndIsStoppedByAHeavyOne) {
    for (const float mass_kg : {1.0F, 30.0F, 1000.0F}) {
        Walker walker;
        const BodyId crate = walker.add(weighing(box({2, 0.5F, 0}), mass_kg));
        walker.world.walk(walker.id, {2, 0, 0});
        EXPECT_LT(most_in(walker, 3, [&] { return walker.depth_m() + walker.feet().y; }), 0.02F);
        EXPECT_NEAR(walker.position(crate).x, mass_kg < 100 ? 6.7F : 2, mass_kg < 100 ? 0.3F : 0.02F)
            << mass_kg;
    }
}

TEST(Character, IsKnockedByAHeavyBodyAndHardlyByALightOne) {
    for (const float mass_kg : {1.0F, 1000.0F}) {
        Walker walker;
        walker.run_s(1);
        walker.add(weighing(moving(sphere({-2, 1, 0}), {10, 0, 0}), mass_kg));
        const float speed = most_in(walker, 0.3F, [&] { return walker.velocity(walker.id).x; });
        EXPECT_NEAR(speed, 10 * mass_kg / (mass_kg + 80), 0.3F);
        EXPECT_EQ(walker.state().stagger_s > 0, mass_kg > 80);
    }
}

TEST(Character, WeighsOnWhatItStandsOn) {
    for (const float mass_kg : {1.0F, 50.0F}) {
        Scene scene;
        scene.add_ground();
        const BodyId plank = scene.add(weighing(box({0, 0.05F, 0}, {2, 0.05F, 0.5F}), mass_kg));
        const BodyId id = add_character(scene, {.position_m = {0, 0.6F, 0}});
        scene.run_s(3);
        EXPECT_TRUE(scene.asleep(id));
        EXPECT_EQ(scene.world.character(id).ground, plank);
        EXPECT_NEAR(scene.position(id).y, 0.1F, 0.005F);
        scene.world.for_each_touch(plank, [&](const Touch& touch) {
            EXPECT_NEAR(60 * touch.impulse, touch.other == id ? 800 : 800 + 10 * mass_kg, 20);
        });
        scene.world.walk(id, {3, 0, 0});
        scene.run_s(2);
        EXPECT_NEAR(scene.position(id).x, 5.9F, 0.1F);
        EXPECT_NEAR(scene.position(plank).x, 0, 0.05F);
    }

    Scene scene;
    scene.add_ground();
    const BodyId seesaw = scene.add(weighing(box({0, 0.5F, 0}, {2, 0.05F, 0.5F}), 20));
    scene.join({.a = kGround, .b = seesaw, .anchor_m = {0, 0.5F, 0}, .axis = {0, 0, 1}, .collide = true});
    const BodyId id = add_character(scene, {.position_m = {1.5F, 0.55F, 0}});
    scene.run_s(2);
    EXPECT_NEAR(scene.world.hinge_angle_rad(0), -0.228F, 0.01F);
    EXPECT_EQ(scene.world.character(id).ground, seesaw);
}

TEST(Character, FallsWhenItsGroundIsTakenAwayInItsSleep) {
    for (const BodyType type : {BodyType::fixed, BodyType::kinematic, BodyType::dynamic}) {
        Scene scene;
        scene.add_ground();
        BodyDef def = box({0, 0.5F, 0});
        def.type = type;
        const BodyId crate = scene.add(def);
        const BodyId id = add_character(scene, {.position_m = {0, 1, 0}});
        scene.run_s(2);
        ASSERT_TRUE(scene.asleep(id));
        scene.world.remove_body(crate);
        scene.run_s(1);
        EXPECT_NEAR(scene.position(id).y, 0, 1e-3F);
    }
}

TEST(Character, CollidesWithOthersAndTriggersSensors) {
    Walker walker;
    const BodyId gate = walker.add(sensor(box({1.5F, 1, 0}, {0.1F, 1, 1})));
    const BodyId other = add_character(walker, {.position_m = {6, 0, 0}});
    walker.world.walk(walker.id, {4, 0, 0});
    walker.world.walk(other, {-4, 0, 0});
    const std::vector<ContactEvent> ends = events_in(walker, 2, ContactEvent::Kind::end);
    ASSERT_EQ(ends.size(), 1U);
    EXPECT_TRUE(ends[0].sensor && ends[0].a == walker.id && ends[0].b == gate);
    EXPECT_NEAR(walker.position(other).x - walker.feet().x, 0.6F, 0.003F);
    EXPECT_NEAR(walker.feet().x, 2.7F, 0.1F);
}

TEST(Character, RefusesWhatItCannotBe) {
    Walker walker;
    const std::uint64_t hash = walker.world.hash();
    EXPECT_THROW(walker.world.add_character({.tuning = {.height_m = 0.5F}}), std::invalid_argument);
    EXPECT_THROW(walker.world.add_character({.facing = {0, 1, 0}}), std::invalid_argument);
    EXPECT_THROW(walker.world.walk(0, {1, 0, 0}), std::invalid_argument);
    EXPECT_THROW(walker.world.change_body(walker.id, [](BodyDef& def) { def.radius_m = 1; }),
                 std::invalid_argument);
    EXPECT_EQ(walker.world.hash(), hash);
    walker.world.change_body(walker.id, [](BodyDef& def) { def.mass_kg = 200; });
    walker.world.tune_character(walker.id, {.radius_m = 0.5F, .height_m = 3});
    EXPECT_FLOAT_EQ(walker.world.properties(walker.id).mass_kg(), 200);
    EXPECT_NEAR(walker.world.bounds(walker.id).high.y, 3, 1e-3F);
    EXPECT_EQ(loaded_from(bytes_of(walker.world)).hash(), walker.world.hash());
}

}  // namespace
}  // namespace backstep::physics::testing
