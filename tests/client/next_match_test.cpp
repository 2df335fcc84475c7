// What is drawn during a pause, and when one match gives way to the next.
#include <gtest/gtest.h>

#include "arena/offline_match.hpp"
#include "arena/view_of.hpp"
#include "render/scenery_chunks.hpp"
#include "view/tick_channel.hpp"

namespace backstep::client {
namespace {

constexpr Micros kPeriod = kSecond / 60;

class Presented : public ::testing::Test {
protected:
    /// Returns the picture just before the next tick is due.
    SceneView show(const GameState& state, Tick tick, std::uint32_t match, bool paused = false) {
        now_ += kPeriod;
        smoothed.present({state, state, state, tick, 0, now_, kPeriod, now_, {}, match, paused});
        SceneView view;
        smoothed.view_at(now_ + kPeriod * 9 / 10, view, {mode});
        return view;
    }

    SmoothedView smoothed{arena::definition()};
    ViewMode mode = ViewMode::latest_tick;

private:
    Micros now_ = kSecond;
};

TEST_F(Presented, APausedTickIsNotExtrapolated) {
    arena::OfflineMatch match({"arena"}, 2);
    match.run(240);
    mode = ViewMode::extrapolate;
    const SceneView still = arena::view_of(match.state());
    EXPECT_NE(show(match.state(), 240, 1).bodies, still.bodies);
    EXPECT_EQ(show(match.state(), 241, 1, true).bodies, still.bodies);
    EXPECT_EQ(show(match.state(), 244, 1, true).bodies, still.bodies) << "nor after a gap";
}

TEST_F(Presented, TheNextMatchIsShownAtOnceAndWithNothingOfTheLast) {
    arena::OfflineMatch first({"arena"}, 2);
    first.run(240);
    for (Tick tick = 237; tick <= 240; ++tick) show(first.state(), tick, 1);
    const arena::OfflineMatch second({"pyramids"}, 0);
    for (Tick tick = 0; tick < 4; ++tick)
        EXPECT_EQ(show(second.state(), tick, 2).bodies, arena::view_of(second.state()).bodies);
}

TEST_F(Presented, NothingFadesIntoTheNextMatchThoughItsTicksFollowOn) {
    arena::OfflineMatch match({"arena"}, 2);
    match.run(240);
    show(match.state(), 1, 1);
    match.run(5);
    show(match.state(), 2, 1);
    EXPECT_FALSE(smoothed.channel().newest().fades.empty());
    match.run(5);
    show(match.state(), 3, 2);
    EXPECT_TRUE(smoothed.channel().newest().fades.empty());
}

TEST(SceneryChunks, FollowALevelThatTakesTheIdAndThePlaceOfTheLast) {
    SceneView view{.bodies = {{.shape = ShapeKind::hull, .style = BodyStyle::scenery}}};
    SceneryChunks scenery;
    for (const float reach_m : {1.0F, 20.0F}) {
        view.meshes = {{.corners_m = {{reach_m, 0, 0}, {0, 1, 0}, {0, 0, 1}}}};
        scenery.update(view);
        EXPECT_EQ(scenery.chunks()[0].radius_m, reach_m);
    }
}

}  // namespace
}  // namespace backstep::client
