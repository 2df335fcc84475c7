// The step is a function of the world alone.
#include <backstep/archive.hpp>

#include <gtest/gtest.h>

#include <cfenv>

#include "physics/random_scene.hpp"

namespace backstep::physics::testing {
namespace {

constexpr int kTicks = 300;

::testing::AssertionResult same(const World& ours, const World& theirs) {
    if (ours.hash() == theirs.hash()) return ::testing::AssertionSuccess();
    std::vector<FieldDifference> differences;
    Differ differ(1, differences);
    ours.diff(theirs, differ, [](BodyId id) { return "body " + std::to_string(id); });
    return ::testing::AssertionFailure() << "tick " << ours.tick() << ", " << differences.at(0).name.object
                                         << ", " << differences.at(0).name.field;
}

std::uint64_t hash_of(const std::vector<ContactEvent>& events) {
    std::uint64_t hash = 0;
    for (const ContactEvent& event : events) {
        const std::array<float, 7> numbers{event.point_m.x,     event.point_m.y, event.point_m.z,
                                           event.normal.x,      event.normal.y,  event.normal.z,
                                           event.approach_speed};
        hash = hash_chain(
            hash, (std::uint64_t{event.a} << 32 | event.b) * 2 + static_cast<std::uint64_t>(event.kind));
        hash = hash_bytes(std::as_bytes(std::span(numbers)), hash);
    }
    return hash;
}

/// A straight run: the world before each tick's changes, and the events of each tick.
struct History {
    std::vector<World> worlds;
    std::vector<std::uint64_t> event_hashes;
    int sleeps = 0;
    int wakes = 0;

    explicit History(const RandomScene& random) {
        Scene scene;
        random.build(scene.world);
        for (int tick = 0; tick < kTicks; ++tick) {
            worlds.push_back(scene.world);
            const std::uint32_t awake_before = scene.report.awake_bodies;
            random.meddle(scene.world);
            scene.step();
            event_hashes.push_back(hash_of(scene.events));
            sleeps += scene.report.awake_bodies < scene.report.stepped_bodies ? 1 : 0;
            wakes += scene.report.stepped_bodies > awake_before + 1 ? 1 : 0;
        }
        worlds.push_back(scene.world);
    }

    /// Steps the scene once as this run did, and compares.
    [[nodiscard]] ::testing::AssertionResult repeats(const RandomScene& random, Scene& scene) const {
        const auto tick = static_cast<std::size_t>(scene.world.tick());
        random.meddle(scene.world);
        scene.step();
        if (auto result = same(scene.world, worlds[tick + 1]); !result)
            return result << ", seed " << random.seed;
        if (hash_of(scene.events) == event_hashes[tick]) return ::testing::AssertionSuccess();
        return ::testing::AssertionFailure() << "the events of tick " << tick << ", seed " << random.seed;
    }
};

TEST(Determinism, ComparisonNoticesOneBit) {
    const RandomScene random{.seed = 1};
    const History history(random);
    Scene scene;
    scene.world = history.worlds[20];
    BodyId moving_body = 1;
    while (!scene.world.has_body(moving_body) || scene.asleep(moving_body)) ++moving_body;
    Vec3 velocity = scene.velocity(moving_body);
    velocity.x = std::bit_cast<float>(std::bit_cast<std::uint32_t>(velocity.x) ^ 1);
    scene.world.set_velocity(moving_body, velocity);
    EXPECT_EQ(same(scene.world, history.worlds[20]).message(),
              "tick 20, body " + std::to_string(moving_body) + ", velocity.x");
}

TEST(Determinism, VectorPathsAgree) {
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        const RandomScene random{.seed = seed};
        const History history(random);
        for (const VectorPath path : {VectorPath::scalar, VectorPath::simd4, VectorPath::avx2}) {
            if (!is_available(path)) continue;
            Scene scene({}, {.vector_path = path});
            scene.world = history.worlds[0];
            for (int tick = 0; tick < kTicks; ++tick) ASSERT_TRUE(history.repeats(random, scene));
        }
    }
}

TEST(Determinism, ThreadCountsAgree) {
    // Large enough that every loop is shared out.
    Scene single;
    single.add_ground();
    single.add_pile(12, 5, 16);
    std::vector<RandomScene> others;
    for (std::uint32_t i = 0; i < 16; ++i) {
        others.push_back({.seed = i,
                          .origin_m = {0, 0, 1000 + 300.0F * static_cast<float>(i)},
                          .first = 1000 + i,
                          .stride = 16});
        others.back().build(single.world);
    }
    std::vector<Scene> threaded;
    for (const std::uint32_t threads : {2U, 3U, 8U}) {
        threaded.emplace_back(Settings{}, StepOptions{.threads = threads}).world = single.world;
    }
    for (int tick = 0; tick < 120; ++tick) {
        for (const RandomScene& other : others) other.meddle(single.world);
        for (Scene& scene : threaded) scene.world = single.world;
        single.step();
        for (Scene& scene : threaded) {
            scene.step();
            ASSERT_TRUE(same(scene.world, single.world));
            ASSERT_EQ(hash_of(scene.events), hash_of(single.events));
        }
    }
    EXPECT_GT(single.report.contacts, 2000U);
    EXPECT_GT(single.report.joints, 50U);
}

TEST(Determinism, RollbackAcrossWrongGuessesContinuesExactly) {
    int sleeps = 0;
    int wakes = 0;
    Scene scene;  // one stepper for all scenes
    for (std::uint64_t seed = 100; seed < 120; ++seed) {
        const RandomScene random{.seed = seed};
        const History history(random);
        sleeps += history.sleeps;
        wakes += history.wakes;
        Random choice(seed);
        for (int rollback = 0; rollback < 60; ++rollback) {
            const World& restored = history.worlds[choice.below(kTicks - 8)];
            scene.world = restored;
            for (std::uint32_t guessed = choice.below(6); guessed > 0; --guessed) {
                random.meddle(scene.world, 1 + choice.below(100));
                scene.step();
            }
            scene.world = restored;
            for (int tick = 0; tick < 8; ++tick) ASSERT_TRUE(history.repeats(random, scene));
        }
    }
    EXPECT_GT(sleeps, 20);
    EXPECT_GT(wakes, 20);
}

TEST(Determinism, EveryTickContinuesFromItsBytesWithNoCaches) {
    for (std::uint64_t seed = 200; seed < 210; ++seed) {
        const RandomScene random{.seed = seed};
        const History history(random);
        for (std::size_t tick = 0; tick < kTicks; ++tick) {
            const std::vector<std::byte> bytes = bytes_of(history.worlds[tick]);
            Scene scene;
            scene.world = loaded_from(bytes);
            ASSERT_EQ(bytes_of(scene.world), bytes);
            ASSERT_TRUE(history.repeats(random, scene));
        }
    }
}

TEST(Determinism, WorldSavedBetweenAChangeAndTheStepContinuesExactly) {
    const RandomScene random{.seed = 7};
    Scene scene;
    Scene copy;
    random.build(scene.world);
    for (int tick = 0; tick < kTicks; ++tick) {
        random.meddle(scene.world, 1);
        copy.world = loaded_from(bytes_of(scene.world));
        scene.step();
        copy.step();
        ASSERT_TRUE(same(copy.world, scene.world));
    }
}

TEST(Determinism, FarAwayIslandsChangeNoOtherBody) {
    for (std::uint64_t seed = 300; seed < 320; ++seed) {
        // Their ids interleave, so they share pages, colours and batches.
        const RandomScene near{.seed = seed, .stride = 2};
        const RandomScene far{.seed = seed + 1000, .origin_m = {0, 0, 5000}, .first = 1, .stride = 2};
        Scene alone;
        near.build(alone.world);
        Scene together;
        together.world = alone.world;
        far.build(together.world);
        for (int tick = 0; tick < kTicks; ++tick) {
            near.meddle(alone.world);
            near.meddle(together.world);
            far.meddle(together.world);
            alone.step();
            together.step();
            alone.world.motions().for_each([&](const Motion& motion) {
                ASSERT_EQ(hash_record(motion), hash_record(together.world.motion(motion.id)))
                    << "seed " << seed << ", tick " << tick << ", body " << motion.id;
            });
            if (HasFailure()) return;
        }
    }
}

TEST(Determinism, StepperFollowsAChangeOfSettings) {
    Scene scene;
    RandomScene{.seed = 9}.build(scene.world);
    scene.step(100);
    scene.world.set_settings({.gravity = {0, -30, 0}, .tick_rate_hz = 15});
    Scene fresh;
    fresh.world = scene.world;
    scene.step(30);
    fresh.step(30);
    EXPECT_TRUE(same(scene.world, fresh.world));
}

TEST(Determinism, CallersRoundingModeIsIgnoredAndKept) {
    Scene plain;
    RandomScene{.seed = 11}.build(plain.world);
    Scene rounded;
    rounded.world = plain.world;
    plain.step(60);
    std::fesetround(FE_UPWARD);
    rounded.step(60);
    EXPECT_EQ(std::fegetround(), FE_UPWARD);
    std::fesetround(FE_TONEAREST);
    EXPECT_TRUE(same(rounded.world, plain.world));
}

TEST(Snapshot, DamagedBytesAreRefusedOrSafeToStep) {
    const RandomScene random{.seed = 13};
    const History history(random);
    const std::vector<std::byte> good = bytes_of(history.worlds[90]);
    Random choice(1);
    Scene scene;
    int refused = 0;
    constexpr int kTrials = 6000;
    for (int trial = 0; trial < kTrials; ++trial) {
        std::vector<std::byte> bytes = good;
        for (std::uint32_t damage = 1 + choice.below(3); damage > 0; --damage) {
            const std::size_t at = choice.below(static_cast<std::uint32_t>(bytes.size()));
            if (trial % 2 == 0) {
                bytes[at] ^= static_cast<std::byte>(1 + choice.below(255));
            } else {
                const float extreme = std::array{3e38F, -3e38F, 1e-45F, 0.0F, 7e5F, 1e20F}[choice.below(6)];
                std::memcpy(&bytes[at / 4 * 4], &extreme, sizeof extreme);
            }
        }
        if (trial % 50 == 0) bytes.resize(choice.below(static_cast<std::uint32_t>(bytes.size())));
        const std::uint64_t hash_before = scene.world.hash();
        try {
            Reader reader(bytes);
            scene.world.load(reader);
        } catch (const DecodeError&) {
            ++refused;
            ASSERT_EQ(scene.world.hash(), hash_before);
            continue;
        }
        scene.step(3);
        // Loading checks that every number is finite and in range.
        ASSERT_NO_THROW(loaded_from(bytes_of(scene.world))) << "trial " << trial;
    }
    EXPECT_GT(refused, kTrials / 4);
    EXPECT_LT(refused, kTrials * 9 / 10);
}

TEST(Snapshot, ExtremeScenesStayFinite) {
    for (std::uint64_t seed = 0; seed < 150; ++seed) {
        Random random(seed);
        const auto any_scale = [&](float low_power, float high_power) {
            return std::pow(10.0F, random.between(low_power, high_power));
        };
        Scene scene({.gravity = random_vector(random, any_scale(0, 3)),
                     .tick_rate_hz = seed % 2 == 0 ? std::uint16_t{15} : std::uint16_t{240},
                     .substeps = static_cast<std::uint8_t>(seed % 3)});
        const Vec3 origin_m = random_vector(random, any_scale(0, 5));
        for (int attempt = 0; attempt < 30; ++attempt) {
            BodyDef def = RandomScene{}.random_body(random);
            def.position_m =
                origin_m + (random.chance(0.3F) ? Vec3(0) : random_vector(random, any_scale(-3, 2)));
            for (int axis = 0; axis < 3; ++axis) def.half_extents_m[axis] = any_scale(-3, 4);
            def.radius_m = any_scale(-3, 3);
            def.half_height_m = any_scale(-6, 4);
            def.density = any_scale(-6, 12);
            def.friction = any_scale(-3, 2);
            if (!find_problem(def)) scene.add(def);
        }
        ASSERT_GT(scene.next_body, 5U);
        CharacterDef walker{.position_m = origin_m, .mass_kg = any_scale(-6, 12)};
        walker.tuning = {.radius_m = any_scale(-2, 2),
                         .height_m = 200,
                         .step_height_m = any_scale(-3, 2),
                         .acceleration = 1e4F};
        scene.world.add_character(scene.next_body, walker);
        scene.world.walk(scene.next_body++, random_vector(random, any_scale(0, 3)));
        VehicleDef car{.position_m = origin_m, .tuning = {.acceleration = any_scale(0, 5), .anti_roll = 10}};
        car.chassis.mass_kg = any_scale(-6, 12);
        for (WheelDef& wheel : car.wheels) {
            wheel.position_m = random_vector(random, any_scale(-3, 3));
            wheel.spring_hz = any_scale(-1, 2);
            wheel.grip = any_scale(-3, 2);
        }
        scene.world.add_vehicle(scene.next_body, car);
        scene.world.drive(scene.next_body++, {1, 1});
        for (int attempt = 0; attempt < 8; ++attempt) {
            JointDef def{.type = static_cast<JointType>(attempt % 6),
                         .axis = {1, 0, 0},
                         .limited = true,
                         .motor_speed = 240};
            def.a = random.below(scene.next_body);
            def.b = random.below(scene.next_body);
            def.anchor_m = random_vector(random, any_scale(0, 5));
            def.max_motor_torque = any_scale(0, 15);
            def.spring_hz = random.chance(0.5F) ? 1000 : 0;
            if (!scene.world.find_problem(def)) scene.join(def);
        }
        for (int tick = 0; tick < 40; ++tick) {
            const BodyId pushed = random.below(scene.next_body);
            scene.world.apply_impulse_at(pushed, random_vector(random, any_scale(0, 38)), origin_m);
            scene.step();
            ASSERT_NO_THROW(loaded_from(bytes_of(scene.world))) << "seed " << seed << ", tick " << tick;
        }
    }
}

}  // namespace
}  // namespace backstep::physics::testing
