#include <backstep/physics.hpp>

#include <gmock/gmock.h>

namespace backstep::physics {
namespace {

TEST(Misuse, ThrowsInWordsAndChangesNothing) {
    World world;
    world.add_body(1, {});
    const std::uint64_t before = world.hash();
    const auto says = [](const char* words) {
        return ::testing::ThrowsMessage<std::invalid_argument>(::testing::HasSubstr(words));
    };
    EXPECT_THAT([&] { world.apply_impulse(77, {1, 0, 0}); }, says("body 77 does not exist"));
    EXPECT_THAT([&] { world.teleport(77, {}, kNoRotation); }, says("body 77 does not exist"));
    EXPECT_THAT([&] { world.add_body(1, {}); }, says("body 1 exists already"));
    EXPECT_THAT([&] { world.add_body(kBodyIdLimit, {}); }, says("past the limit"));
    EXPECT_THAT([&] { world.add_body(77, {.friction = -1}); }, says("body 77 is refused: friction must be"));
    EXPECT_THAT([&] { world.add_joint(0, {.a = 1, .b = 77}); },
                says("joint 0 is refused: bodies must both exist"));
    EXPECT_THAT([&] { world.set_motor(0, 1, 1); }, says("joint 0 does not exist"));
    EXPECT_THAT([&] { world.set_settings({.tick_rate_hz = 1}); }, says("tick_rate must be"));
    EXPECT_THAT([] { Stepper({.threads = 0}); }, says("threads"));
    EXPECT_EQ(world.hash(), before);
}

TEST(Misuse, AJointRefusesWhatItsTypeHasNoUseFor) {
    for (const JointType type : {JointType::distance, JointType::weld}) {
        World world;
        world.add_body(0, {.asleep = true});
        world.add_body(1, {.position_m = {2, 0, 0}, .asleep = true});
        world.add_joint(5, {.type = type, .a = 0, .b = 1});
        const std::uint64_t before = world.hash();
        const auto refuses =
            ::testing::ThrowsMessage<std::invalid_argument>(::testing::StartsWith("joint 5 "));
        EXPECT_THAT([&] { world.set_target(5, 1); }, refuses);
        EXPECT_THAT([&] { world.set_target_rotation(5, kNoRotation); }, refuses);
        EXPECT_THAT([&] { world.set_steering(5, 1); }, refuses);
        EXPECT_THAT([&] { return world.travel_m(5); }, refuses);
        EXPECT_THAT([&] { world.set_motor(5, 1, 1); }, refuses);
        EXPECT_THAT([&] { return world.hinge_angle_rad(5); }, refuses);
        EXPECT_EQ(world.hash(), before);
    }
}

}  // namespace
}  // namespace backstep::physics
