// A step with a cached step must give the very bits of a step without one, and must really save work.
#include <backstep/archive.hpp>

#include <gtest/gtest.h>

#include <cstdlib>
#include <cstring>

#include "physics/course.hpp"
#include "physics/measure.hpp"
#include "physics/random_scene.hpp"
#include "physics/step/cached_step.hpp"

namespace backstep::physics::testing {
namespace {

std::uint64_t seed_count() {
    const char* wanted = std::getenv("BACKSTEP_TEST_SEEDS");
    return wanted != nullptr ? std::strtoull(wanted, nullptr, 10) : 16;
}

/// Steps each world twice, with a cached step and without.
struct Twins {
    ::testing::AssertionResult step(World& world, CachedStep& cached) {
        World plain_world = world;
        const StepReport expected = plain.step(plain_world, plain_events);
        report = Internals::step(reusing, world, events, cached);
        stepped += report.stepped_bodies;
        reused += cached.reused_bodies();

        std::vector<FieldDifference> found;
        Differ differ(1, found);
        world.diff(plain_world, differ, [](BodyId id) { return std::to_string(id); });
        differ.tables(Internals::tables(world).contact_links, Internals::tables(plain_world).contact_links,
                      [](const Link& link) { return "link of " + std::to_string(link.body); });
        auto failure = [&] { return ::testing::AssertionFailure() << "tick " << world.tick() << ": "; };
        if (!found.empty()) return failure() << found[0].name.object << ' ' << found[0].name.field;
        if (world.hash() != plain_world.hash()) return failure() << "the hash";
        if (std::memcmp(&report, &expected, sizeof report) != 0) return failure() << "the report";
        const auto same = [](const ContactEvent& x, const ContactEvent& y) {
            return x.kind == y.kind && x.sensor == y.sensor && x.a == y.a && x.b == y.b &&
                   x.point_m == y.point_m && x.normal == y.normal && x.approach_speed == y.approach_speed &&
                   x.joint == y.joint;
        };
        if (!std::ranges::equal(events, plain_events, same)) return failure() << "the events";
        return ::testing::AssertionSuccess();
    }

    /// Runs `first`, then `second` with the cached steps of that. Returns how many results the second run
    /// reused.
    std::uint64_t rerun(World first, World second, int ticks) {
        std::vector<CachedStep> cached_steps(static_cast<std::size_t>(ticks));
        for (CachedStep& cached : cached_steps) EXPECT_TRUE(step(first, cached));
        const std::uint64_t before = reused;
        for (CachedStep& cached : cached_steps) EXPECT_TRUE(step(second, cached));
        return reused - before;
    }

    /// Each of the two worlds serves as the other's cached step, and in both something is reused.
    void expect_exact_both_ways(const World& one, const World& other, int ticks) {
        EXPECT_GT(rerun(one, other, ticks), 0U);
        EXPECT_GT(rerun(other, one, ticks), 0U);
    }

    Stepper reusing;
    Stepper plain;
    std::vector<ContactEvent> events;
    std::vector<ContactEvent> plain_events;
    StepReport report;
    std::uint64_t stepped = 0;
    std::uint64_t reused = 0;
};

/// A ground, and far from the origin enough rolling balls that a cached step is always worth using.
struct Stage : Scene {
    Stage() {
        add_ground();
        for (int i = 0; i < 100; ++i) add(moving(sphere({2 * static_cast<float>(i), 0.5F, 100}), {0, 0, 1}));
    }
    void run_ticks(int ticks) {
        for (int tick = 0; tick < ticks; ++tick) stepper.step(world, events);
    }
};

TEST(Resimulation, MatchesThePlainStepOverRandomOverlappingRollbacks) {
    Twins twins;
    std::array<CachedStep, 16>
        cached_steps;  // they outlive each scene, so some are of another world altogether
    for (std::uint64_t seed = 1; seed <= seed_count(); ++seed) {
        const std::array scenes{RandomScene{seed, {}, 0, 2}, RandomScene{seed + 1000, {300, 0, 0}, 1, 2}};
        std::vector<World> saved(1, World({.sleep = seed % 4 != 0}));
        for (const RandomScene& scene : scenes) scene.build(saved[0]);
        Random random(seed);
        for (std::uint32_t head = 1; head <= 200; ++head) {
            saved.resize(head - std::min(random.below(8), head - 1));
            for (World world = saved.back(); saved.size() <= head; saved.push_back(world)) {
                for (const RandomScene& scene : scenes)
                    scene.meddle(world, random.chance(0.15F) ? random.bits() : 0);
                ASSERT_TRUE(twins.step(world, cached_steps[saved.size() % cached_steps.size()]))
                    << "seed " << seed;
            }
        }
    }
    EXPECT_GT(twins.reused, twins.stepped / 4);
}

TEST(Culling, OnlyIslandsThatReachIntoARegionMoveAndTheyMoveExactly) {
    Stage stage;
    const BodyId top = stage.add_pyramid(8);
    stage.world.apply_impulse(top, {2000, 0, 0});
    World exact = stage.world;
    const World start = stage.world;
    const std::array regions{Region::around(Vec3(-4, 0, 0), 0.5F)};
    Stepper plain;
    for (int tick = 1; tick <= 8; ++tick) {
        plain.step(exact, stage.events);
        stage.stepper.predict(stage.world, stage.events, tick, regions);
        EXPECT_EQ(stage.stepper.culled_bodies(), 100U);
    }
    stage.world.motions().for_each([&](const Motion& motion) {
        const Motion& expected = (motion.id > 100 ? exact : start).motion(motion.id);
        EXPECT_TRUE(same_bytes<Motion>({&motion, 1}, {&expected, 1})) << motion.id;
    });
    EXPECT_GT(stage.world.distance_m(start), 0.1F);
    EXPECT_LT(stage.world.distance_m(start, regions), 0.01F);
}

struct CutPile {
    float median_error_m = 0;
    float worst_error_m = 0;
    float median_way_m = 0;
    std::uint32_t most_stepped = 0;
};

/// Pushes 40 bodies in turn, and predicts each for 8 ticks with a region around it.
CutPile predict_pushes(Scene& scene, float radius_m) {
    CutPile result;
    std::vector<float> errors_m;
    std::vector<float> ways_m;
    Random random(1);
    std::int64_t tick = 0;
    for (int trial = 0; trial < 40; ++trial) {
        const BodyId pushed = scene.next_body - 1 - random.below(300);
        World exact = scene.world;
        scene.stepper.predict(exact, scene.events, ++tick, std::array{Region::around(Vec3(0), 100)});
        exact.set_velocity(pushed, random_vector(random, 3));
        World predicted = exact;
        for (int ahead = 0; ahead < 8; ++ahead) {
            const std::array regions{Region::around(predicted.motion(pushed).position_m, radius_m)};
            const StepReport report = scene.stepper.predict(predicted, scene.events, ++tick, regions);
            result.most_stepped = std::max(result.most_stepped, report.stepped_bodies);
        }
        World alone = exact;
        Stepper fresh;
        for (int ahead = 0; ahead < 8; ++ahead) {
            scene.stepper.step(exact, scene.events, tick - 7 + ahead);
            fresh.step(alone, scene.events);
        }
        EXPECT_EQ(exact.hash(), alone.hash()) << "the predictions have left a mark on the stepper";
        const Vec3 truth_m = exact.motion(pushed).position_m;
        errors_m.push_back(glm::distance(predicted.motion(pushed).position_m, truth_m));
        ways_m.push_back(glm::distance(scene.position(pushed), truth_m));
    }
    std::ranges::sort(errors_m);
    std::ranges::sort(ways_m);
    result.median_error_m = errors_m[20];
    result.worst_error_m = errors_m.back();
    result.median_way_m = ways_m[20];
    return result;
}

TEST(Culling, OfALargeIslandOnlyANeighbourhoodMovesAndThatNearlyAsItShould) {
    Scene scene(kNoSleep);
    scene.add_ground();
    scene.add_pile(10, 10, 16);
    scene.step(300);
    const CutPile narrow = predict_pushes(scene, 1.5F);
    const CutPile wide = predict_pushes(scene, 3);
    EXPECT_LT(narrow.most_stepped, 50U);
    EXPECT_LT(wide.most_stepped, 160U);
    EXPECT_GT(narrow.median_way_m, 0.04F);
    expect_at_most("a pushed body in a cut pile after 8 ticks, median error in mm",
                   1000 * narrow.median_error_m, 10);
    expect_at_most("the same, at worst", 1000 * narrow.worst_error_m, 100);
    expect_at_most("with a region twice as wide", 1000 * wide.median_error_m, 4);
    expect_at_most("the same, at worst", 1000 * wide.worst_error_m, 20);
}

TEST(Culling, ItLeavesNothingOutWhereThatWouldSaveLittle) {
    Stage stage;
    World exact = stage.world;
    Stepper().step(exact, stage.events);
    stage.stepper.predict(stage.world, stage.events, 1, std::array{Region::around(Vec3(0, 0, 100), 170)});
    EXPECT_EQ(stage.stepper.culled_bodies(), 0U);
    EXPECT_EQ(stage.world.hash(), exact.hash());
}

/// As a client runs them: each pass confirms a tick with what the culled runs have cached, and predicts anew.
TEST(Culling, ConfirmedTicksStayExactAmongRandomPredictions) {
    std::uint64_t culled = 0;
    std::uint64_t reused = 0;
    for (std::uint64_t seed = 1; seed <= seed_count() / 2; ++seed) {
        const std::array scenes{RandomScene{seed, {}, 0, 2}, RandomScene{seed + 1000, {300, 0, 0}, 1, 2}};
        World confirmed({.sleep = seed % 2 != 0});
        for (const RandomScene& scene : scenes) scene.build(confirmed);
        Stepper client;
        Stepper server;
        std::vector<ContactEvent> events;
        Random random(seed);
        for (std::int64_t tick = 1; tick <= 150; ++tick) {
            for (const RandomScene& scene : scenes)
                scene.meddle(confirmed, random.chance(0.15F) ? random.bits() : 0);
            World truth = confirmed;
            server.step(truth, events);
            client.step(confirmed, events, tick);
            reused += client.reused_bodies();
            ASSERT_EQ(confirmed.hash(), truth.hash()) << "seed " << seed << ", tick " << tick;

            World predicted = confirmed;
            const std::array regions{Region::around(random_vector(random, 8), random.between(0, 12))};
            for (std::int64_t ahead = tick + 1; ahead <= tick + 3; ++ahead) {
                for (const RandomScene& scene : scenes) scene.meddle(predicted, 0);
                World whole = predicted;
                client.predict(predicted, events, ahead, regions);
                culled += client.culled_bodies();
                if (client.culled_bodies() > 0) continue;
                server.step(whole, events);
                ASSERT_EQ(predicted.hash(), whole.hash()) << "seed " << seed << ", tick " << ahead;
            }
        }
    }
    EXPECT_GT(culled, 10'000U);
    EXPECT_GT(reused, 1000U);
}

TEST(Resimulation, APushOnOnePyramidOfTenCostsOnePyramid) {
    Scene scene({.sleep = false});
    scene.add_ground();
    BodyId top = 0;
    for (int pyramid = 0; pyramid < 10; ++pyramid)
        top = scene.add_pyramid(5, 4 * static_cast<float>(pyramid));
    World pushed = scene.world;
    pushed.apply_impulse(top, {500, 0, 0});

    Twins twins;
    EXPECT_EQ(twins.rerun(scene.world, scene.world, 8), 8U * 10 * 15);
    EXPECT_EQ(twins.rerun(scene.world, pushed, 8), 8U * 9 * 15);
}

TEST(Resimulation, AMispredictedCharacterCarOrRagdollCostsOnlyItself) {
    Scene scene;
    scene.add(body_of(asset_of(sheet(100, 400))));
    Ragdoll doll;
    for (int i = 0; i < 4; ++i) {
        const float z_m = 20 * static_cast<float>(i);
        scene.world.walk(add_character(scene, {.position_m = {0, 0, z_m}}), {4, 0, 0});
        scene.world.drive(add_vehicle(scene, {.position_m = {30, 0, z_m}}), {.throttle = 1});
        doll = add_ragdoll(scene, {.position_m = {-30, 0, z_m}});
    }
    scene.step(5);
    const auto reused_after = [&](const std::function<void(World&)>& mispredict) {
        World other = scene.world;
        mispredict(other);
        return Twins().rerun(scene.world, other, 8) / 8;
    };
    constexpr std::uint64_t kAll = std::uint64_t{4} * (2 + kLimbs);
    EXPECT_EQ(reused_after([](World& world) { world.walk(1, {0, 0, 4}); }), kAll - 1);
    EXPECT_EQ(reused_after([](World& world) { world.drive(2, {.steer = 1}); }), kAll - 1);
    EXPECT_EQ(reused_after([&](World& world) {
                  world.apply_force(doll.first_body, {900, 0, 0});
              }),
              kAll - kLimbs);
}

TEST(Resimulation, AWheelOrALegMeetsWhatOnlyOneRunPutsUnderIt) {
    for (const BodyType type : {BodyType::dynamic, BodyType::kinematic}) {
        Stage stage;
        add_vehicle(stage, {.velocity = {6, 0, 0}});
        stage.world.walk(add_character(stage, {.position_m = {0, 0.3F, 9}}), {4, 0, 0});
        stage.add(fixed(box({-4.5F, 0.15F, 9}, {5, 0.15F, 1})));
        World strewn = stage.world;
        for (const Vec3 at_m : {Vec3(2.2F, 0.03F, 0.8F), Vec3(1, 0.03F, 9)})
            strewn.add_body(
                {.type = type, .half_extents_m = {0.3F, 0.03F, 0.3F}, .position_m = at_m, .asleep = true});
        Twins().expect_exact_both_ways(stage.world, strewn, 25);
    }
}

TEST(Resimulation, AnIslandWithMostOfTheBodiesIsReusedUntilItIsDisturbed) {
    Scene scene({.sleep = false});
    scene.add_ground();
    const BodyId loner = scene.add(box({0, 0.5F, 10}));
    scene.add(box({0, 0.5F, 20}));
    const BodyId top = scene.add_pyramid(5);
    const auto pushing = [&](BodyId id) {
        World pushed = scene.world;
        pushed.apply_impulse(id, {500, 0, 0});
        return pushed;
    };

    Twins twins;
    EXPECT_EQ(twins.rerun(scene.world, pushing(loner), 8), 8U * (15 + 1));
    EXPECT_EQ(twins.rerun(scene.world, pushing(top), 8), 0U);
}

TEST(Resimulation, AStackThatOnlyOneRunWakes) {
    Stage stage;
    stage.add_pyramid(4, 0, true);
    const BodyId ball = stage.add(moving(sphere({0, 0.5F, 2}), {0, 0, 10}));
    World hitting = stage.world;
    hitting.set_velocity(ball, {0, 0, -10});
    Twins().expect_exact_both_ways(stage.world, hitting, 20);
}

TEST(Resimulation, ASleeperKeepsAContactWithAKinematicBodyThatOnlyOneRunMoves) {
    Stage stage;
    BodyDef lift = box({0, 3, 0}, {2, 0.2F, 2});
    lift.type = BodyType::kinematic;
    const BodyId platform = stage.add(lift);
    const BodyId crate = stage.add(box({0, 3.7F, 0}));
    stage.run_ticks(90);
    ASSERT_TRUE(stage.world.motion(crate).asleep);
    World sinking = stage.world;
    sinking.set_velocity(platform, {0, -100, 0});
    Twins().expect_exact_both_ways(stage.world, sinking, 5);
}

TEST(Resimulation, ASleeperThatOnlyOneRunHasLiesInAnUnchangedBodysWay) {
    for (const BodyType type : {BodyType::dynamic, BodyType::kinematic}) {
        Stage stage;
        stage.add(moving(sphere({0, 0.5F, 3}), {0, 0, -20}));
        World blocked = stage.world;
        BodyDef obstacle = box({0, 0.5F, 0});
        obstacle.type = type;
        obstacle.asleep = true;
        blocked.add_body(stage.next_body, obstacle);
        Twins().expect_exact_both_ways(stage.world, blocked, 12);
    }
}

TEST(Resimulation, AFastBodyCrossesThePathOfAnUnchangedOne) {
    Stage stage;
    stage.add(moving(box({0, 5, 0}), {0, 0, 1}));
    const BodyId shot = stage.add(moving(sphere({-6, 5, 0}, 0.1F), {0, 150, 0}));
    World aimed = stage.world;
    aimed.set_velocity(shot, {150, 0, 0});
    Twins().expect_exact_both_ways(stage.world, aimed, 6);
}

TEST(Resimulation, ASupportThatOnlyOneRunRemovesFromUnderSleepers) {
    Stage stage;
    const BodyId corner = stage.next_body;
    stage.add_pyramid(3, 0, true);
    World undermined = stage.world;
    undermined.remove_body(corner);
    Twins().expect_exact_both_ways(stage.world, undermined, 6);
}

TEST(Resimulation, OnlyOneRunEverHadTheSupportThatBothNowLack) {
    Stage stage;
    BodyDef crate = box({0, 1.5F, 0});
    crate.asleep = true;
    stage.add(crate);
    World undermined = stage.world;
    crate.position_m.y = 0.5F;
    undermined.add_body(stage.next_body, crate);
    undermined.remove_body(stage.next_body);
    Twins().expect_exact_both_ways(stage.world, undermined, 3);
}

TEST(Resimulation, NewSettingsReuseNothing) {
    const Stage stage;
    World lunar = stage.world;
    lunar.set_settings({.gravity = {0, -1.6F, 0}});
    EXPECT_EQ(Twins().rerun(stage.world, lunar, 3), 0U);
}

}  // namespace
}  // namespace backstep::physics::testing
