#include "probe/pins.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "arena/offline_match.hpp"
#include "base/hash.hpp"
#include "probe/pinned_runs.hpp"
#include "support/process.hpp"

namespace backstep::probe {
namespace {

using ::testing::HasSubstr;
using ::testing::Optional;
using testing::Process;
using testing::program;
using testing::read_file;

/// Only ends a test that has already failed, even under a sanitizer.
constexpr double kProbePatienceSeconds = 500;

const PinnedRun& run_of(std::string_view scene) {
    return *std::find_if(kPinnedRuns.begin(), kPinnedRuns.end(),
                         [&](const PinnedRun& run) { return run.scene == scene; });
}

TEST(Pins, ThisBuildReproducesThem) {
    Process probe({program("backstep-probe")});
    ASSERT_EQ(probe.wait(kProbePatienceSeconds), 0) << probe.err();
    EXPECT_EQ(probe.out(), read_file(PIN_FILE)) << "If the simulation was meant to change, see \"Changing "
                                                   "the golden hashes\" in docs/determinism.md.";
}

TEST(Pins, FallingHingesEndsOnTheTickWhenAllSleep) {
    const Pin pin = play(run_of("falling-hinges"));

    arena::OfflineMatch match({.scene = "falling-hinges"}, 0);
    match.run(pin.last_tick);
    EXPECT_THAT(match.sleep_tick(), Optional(pin.last_tick));
    EXPECT_EQ(hash_text(match.state().hash()), pin.hash);
}

TEST(Pins, TheWorkshopHasEveryPairOfShapesEveryJointEveryActorAGoalAndANewRound) {
    std::set<std::pair<physics::ShapeKind, physics::ShapeKind>> touched;
    std::set<physics::JointType> joints;
    bool climbed = false;
    bool drove = false;
    bool fell_limp = false;
    bool scored = false;
    bool restarted = false;
    play(run_of("workshop"), 1, [&](const arena::ArenaState& state) {
        const physics::World& world = state.world;
        world.properties().for_each([&](const physics::Properties& body) {
            if (body.type != physics::BodyType::dynamic) return;
            world.for_each_touch(body.id, [&](const physics::Touch& touch) {
                if (!touch.sensor) touched.emplace(body.shape, world.properties(touch.other).shape);
            });
        });
        world.joints().for_each([&](const physics::Joint& joint) { joints.insert(joint.type); });
        world.characters().for_each([&](const physics::Character& character) {
            climbed = climbed || (character.on_ground() && character.ground != 0);
        });
        world.vehicles().for_each([&](const physics::Vehicle& car) {
            drove = drove || world.wheels(car.id)[0].compression_m > 0.05F;
        });
        world.joints().for_each(
            [&](const physics::Joint& joint) { fell_limp = fell_limp || joint.cone_impulse > 0; });
        const bool has_score = state.match.score[0] + state.match.score[1] > 0;
        restarted = restarted || (scored && !has_score);
        scored = scored || has_score;
    });

    // A mesh needs a file, so it is left to `park`.
    constexpr auto kMoving = static_cast<std::size_t>(physics::ShapeKind::mesh);
    EXPECT_EQ(touched.size(), kMoving * (kMoving + 1));
    EXPECT_EQ(joints.size(), static_cast<std::size_t>(physics::JointType::count));
    EXPECT_TRUE(climbed && drove && fell_limp);
    EXPECT_TRUE(scored);
    EXPECT_TRUE(restarted);
}

TEST(Repinning, AChangeNeedsAHigherRevision) {
    const Pin pile{"pile", 240, "aa", "bb"};
    const Pin moved{"pile", 240, "aa", "cc"};
    const Pin city{"city", 60, "dd", "ee"};
    const Pins pinned{2, {pile}};

    EXPECT_EQ(find_objection(pinned, pinned), std::nullopt);
    EXPECT_EQ(find_objection(pinned, {2, {city, pile}}), std::nullopt);
    EXPECT_EQ(find_objection(pinned, {3, {moved}}), std::nullopt);
    EXPECT_THAT(find_objection(pinned, {2, {moved}}), Optional(HasSubstr("pile has changed")));
    EXPECT_THAT(find_objection(pinned, {2, {city}}), Optional(HasSubstr("pile has changed")));
    EXPECT_THAT(find_objection(pinned, {1, {pile}}), Optional(HasSubstr("went back")));
}

TEST(Repinning, TheProbeKeepsTheFileUnlessTheRevisionIsUnreleased) {
    const testing::TempDir folder;
    const std::string path = folder.file("pins.txt");
    const std::string stale = to_text({arena::kSimulationRevision, {{"pile", 240, "aa", "bb"}}});
    std::ofstream(path) << stale;

    Process refused({program("backstep-probe"), "--pin", path});
    EXPECT_EQ(refused.wait(kProbePatienceSeconds), 1);
    EXPECT_THAT(refused.err(), HasSubstr("raise kSimulationRevision"));
    EXPECT_EQ(read_file(path), stale);

    Process allowed({program("backstep-probe"), "--pin", path, "--unreleased"});
    EXPECT_EQ(allowed.wait(kProbePatienceSeconds), 0);
    EXPECT_EQ(read_file(path), allowed.out());
    EXPECT_EQ(to_text(read_pins(path)), allowed.out());
}

}  // namespace
}  // namespace backstep::probe
