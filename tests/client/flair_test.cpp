// Trails, sparks and goals.
#include "view/flair.hpp"

#include <gtest/gtest.h>

#include "arena/effects.hpp"

namespace backstep::client {
namespace {

using arena::Role;

EffectEvent impact(std::uint64_t id, EffectStatus status, float speed = 10) {
    return {
        id, 0, status, {.kind = static_cast<std::uint32_t>(arena::EffectKind::impact), .strength = speed}};
}

std::size_t streaks_after(Flair& flair, const arena::ArenaView& view, float elapsed_s = 0.01F) {
    flair.advance(view, elapsed_s);
    return flair.streaks().size();
}

TEST(Flair, AHardImpactSparksOnceAndARollbackTakesThatBack) {
    Flair flair;
    flair.note(impact(1, EffectStatus::predicted, 2));
    EXPECT_EQ(streaks_after(flair, {}), 0U);
    flair.note(impact(2, EffectStatus::predicted));
    const std::size_t one = streaks_after(flair, {});
    EXPECT_GT(one, 0U);
    flair.note(impact(2, EffectStatus::confirmed));
    flair.note(impact(3, EffectStatus::predicted));
    EXPECT_EQ(streaks_after(flair, {}), 2 * one);
    flair.note(impact(3, EffectStatus::cancelled));
    EXPECT_EQ(streaks_after(flair, {}), one);

    for (std::uint64_t id = 4; id < 1000; ++id) flair.note(impact(id, EffectStatus::predicted));
    EXPECT_EQ(streaks_after(flair, {}), Flair::kMaxSparks);
    EXPECT_EQ(streaks_after(flair, {}, 1), 0U);
}

TEST(Flair, ATrailIsAsLongAtAnyFrameRateAndEndsWithATeleportOrItsBody) {
    for (const int fps : {30, 240}) {
        Flair flair;
        arena::ArenaView view{.bodies = {{.role = Role::ball, .size_m = Vec3(1), .velocity = {20, 0, 0}}}};
        float& x = view.bodies[0].position_m.x;
        const float frame_s = 1 / static_cast<float>(fps);
        const auto fly = [&](int frames) {
            for (int frame = 0; frame < frames; ++frame) {
                x += 20 * frame_s;
                flair.advance(view, frame_s);
            }
        };
        fly(fps);
        ASSERT_FALSE(flair.streaks().empty());
        EXPECT_NEAR(x - flair.streaks().back().ends[1].position_m.x, 7.6F, 0.5F) << fps;
        EXPECT_LE(flair.streaks().size(), 17U);
        x = -30;
        EXPECT_EQ(streaks_after(flair, view, frame_s), 0U);
        fly(3);
        EXPECT_FALSE(flair.streaks().empty());
        EXPECT_EQ(streaks_after(flair, {}), 0U);
    }
}

TEST(Flair, AGoalBurstsOnceAndOnlyWhileItStands) {
    Flair flair;
    arena::ArenaView view{
        .bodies = {{.role = Role::ball}}, .phase = arena::Phase::goal_scored, .last_scoring_team = 1};
    const std::size_t burst = streaks_after(flair, view);
    ASSERT_GT(burst, 100U);
    EXPECT_EQ(flair.streaks().front().colour, arena::kTeamColours[1]);
    EXPECT_EQ(streaks_after(flair, view), burst);
    view.phase = arena::Phase::playing;
    EXPECT_EQ(streaks_after(flair, view), 0U);
}

}  // namespace
}  // namespace backstep::client
