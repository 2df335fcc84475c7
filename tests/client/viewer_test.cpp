// From a press to the server and to the picture: the real netcode and view logic in the simulator.
#include <gmock/gmock.h>

#include "arena/scene_file.hpp"
#include "arena/state.hpp"
#include "client/viewer.hpp"

namespace backstep::client {
namespace {

using netcode::kWan;
using netcode::TestMatch;

void add_bots(TestMatch& match, int count) {
    for (int bot = 1; bot <= count; ++bot)
        match.join({.controller = arena::make_bot(static_cast<std::uint64_t>(bot))});
}

TEST(Viewer, AHundredShortTapsAreAHundredActionsOnTheServer) {
    for (const int frame_rate : {15, 240}) {
        TestMatch match;
        netcode::Seat& seat = match.join({.link = kWan, .controller = std::make_unique<InputChannel>()});
        match.join();
        match.run_for(kSecond);

        // Each is over within a frame, and at 15 frames a second some frames hold several.
        int taps = 0;
        Micros next_tap = match.now();
        const Micros end = match.now() + 15 * kSecond;
        while (match.now() < end) {
            Intent intent;
            for (; taps < 100 && next_tap <= match.now(); ++taps) {
                ++intent.taps[0];
                next_tap += 20 * kMillisecond + match.random().below(150'000);
            }
            dynamic_cast<InputChannel&>(seat.controller()).send(intent);
            match.run_for(kSecond / frame_rate);
        }
        EXPECT_EQ(match.tally().presses[seat.slot()], 100U) << frame_rate << " frames a second";
        expect_in_sync(match, seat);
    }
}

TEST(Viewer, APressShowsWithinATickAndAFrameAtAnyLatency) {
    for (const ViewMode mode : {ViewMode::interpolate, ViewMode::extrapolate, ViewMode::latest_tick}) {
        for (const auto& [frame_rate, tick_rate, round_trip_ms] :
             {std::tuple(144, 60, 1), std::tuple(61, 60, 300), std::tuple(233, 15, 300),
              std::tuple(31, 240, 300)}) {
            SCOPED_TRACE(testing::Message()
                         << words_for(mode).name << ", " << frame_rate << " frames over " << tick_rate);
            TestMatch match(arena_match(tick_rate));
            Viewer viewer(match, {round_trip_ms * kMillisecond}, {.mode = mode, .max_fps = frame_rate});
            match.run_for(3 * kSecond);
            for (int jump = 0; jump < 3; ++jump) {
                std::optional<Micros> pressed;
                std::optional<Micros> shown;
                float rest_m = 0;
                viewer.after_each_frame = [&] {
                    const float height_m =
                        viewer.view.find(BodyStyle::avatar, viewer.ticks().self)->position_m.y;
                    if (!pressed) {
                        viewer.input().send({.taps = {1}});
                        pressed = match.now();
                        rest_m = height_m;
                    }
                    if (!shown && height_m > rest_m + 1e-4F) shown = match.now();
                };
                match.run_for(1711 * kMillisecond);
                ASSERT_TRUE(pressed && shown);
                EXPECT_LE(*shown - *pressed, kSecond / tick_rate + kSecond / frame_rate);
            }
        }
    }
}

TEST(Viewer, InLatestTickModeFramesFollowTheTicks) {
    const auto counts = [](ViewMode mode, int frame_rate, int tick_rate) {
        TestMatch match(arena_match(tick_rate));
        Viewer viewer(match, kWan, {.mode = ViewMode::extrapolate, .max_fps = frame_rate});
        viewer.step_cost = 100;
        add_bots(match, 1);
        match.run_for(2 * kSecond);
        viewer.settings.mode = mode;
        match.run_for(3 * kSecond);
        return viewer.pacer.counts();
    };
    for (const auto& [frame_rate, tick_rate] : {std::pair(240, 15), std::pair(144, 60), std::pair(65, 60)}) {
        const FrameCounts paced = counts(ViewMode::latest_tick, frame_rate, tick_rate);
        EXPECT_NEAR(static_cast<double>(paced.frames), 3 * tick_rate, 3);
        EXPECT_EQ(paced.repeated, 0);
        EXPECT_EQ(paced.skipped, 0);
    }
    const FrameCounts slow = counts(ViewMode::latest_tick, 30, 60);
    EXPECT_EQ(slow.repeated, 0);
    EXPECT_NEAR(static_cast<double>(slow.skipped), 90, 3) << "those that have to be";
    EXPECT_NEAR(static_cast<double>(counts(ViewMode::interpolate, 144, 60).repeated), 3 * (144 - 60), 5);
}

TEST(Viewer, UnderOverloadFramesKeepComingAndTimeNeverRunsBack) {
    TestMatch match(arena_match());
    // The one mode in which a frame waits for the simulation at all.
    Viewer viewer(match, {200 * kMillisecond}, {.mode = ViewMode::latest_tick, .max_fps = 240});
    add_bots(match, 2);
    match.run_for(2 * kSecond);

    Micros last_frame = match.now();
    Micros longest_frame = 0;
    Tick last_tick = 0;
    int most_behind = 0;
    viewer.after_each_frame = [&] {
        longest_frame = std::max(longest_frame, match.now() - last_frame);
        last_frame = match.now();
        EXPECT_GE(viewer.ticks().tick, last_tick);
        last_tick = viewer.ticks().tick;
        most_behind = std::max(most_behind, viewer.sample.overload_ticks);
    };
    viewer.step_cost = 13 * kMillisecond;
    match.run_for(5 * kSecond);
    EXPECT_THAT(most_behind, testing::AllOf(testing::Ge(10), testing::Le(16))) << "its cap is the round trip";
    viewer.step_cost = 0;
    match.run_for(4 * kSecond);
    EXPECT_EQ(viewer.sample.overload_ticks + viewer.sample.backlog_ticks, 0);
    EXPECT_LE(longest_frame, kSecond / 60 + viewer.ticks().run_on() + kMillisecond);
}

TEST(Viewer, AShotThatReachesTheServerLateDoesNotBlink) {
    const auto appearances = [](bool smoothing) {
        TestMatch match(arena_match());
        Viewer viewer(match, {100 * kMillisecond}, {.smoothing = smoothing, .max_fps = 144});
        match.run_for(3 * kSecond);
        int count = 0;
        bool shown = false;
        viewer.after_each_frame = [&] {
            const bool there = viewer.view.bodies.back().style == BodyStyle::projectile;
            count += there && !shown ? 1 : 0;
            shown = there;
        };
        viewer.set_link({200 * kMillisecond});
        viewer.input().send({.taps = {0, 0, 1}});
        match.run_for(2 * kSecond);
        EXPECT_FALSE(shown);
        return count;
    };
    EXPECT_EQ(appearances(false), 2);
    EXPECT_EQ(appearances(true), 1);
}

/// A bot's match against three others, as it is drawn with these settings.
struct Watched {
    explicit Watched(const PlaySettings& settings) {
        TestMatch match(arena_match());
        Viewer viewer(match, kWan, settings, arena::make_bot(9));
        add_bots(match, 3);
        match.run_for(2 * kSecond);
        SceneView last = viewer.view;
        viewer.after_each_frame = [&] {
            for (PlayerSlot slot = 0; slot < 4; ++slot) {
                const BodyView& before = *last.find(BodyStyle::avatar, slot);
                const BodyView& after = *viewer.view.find(BodyStyle::avatar, slot);
                const float speed = std::max(glm::length(before.velocity), glm::length(after.velocity));
                const float way_m = glm::distance(before.position_m, after.position_m);
                longest_jump_m =
                    std::max(longest_jump_m, way_m - speed / static_cast<float>(settings.max_fps));
            }
            last = viewer.view;
        };
        match.run_for(9 * kSecond);  // ends before a kick-off, whose teleports rightly snap
        hashes = viewer.hashes;
        for (const auto& [tick, hash] : hashes) EXPECT_EQ(hash, match.hashes.at(tick));
    }

    std::map<Tick, std::uint64_t> hashes;
    float longest_jump_m = 0;  ///< Of an avatar in one frame, beyond what its speed explains.
};

TEST(Viewer, NoViewSettingChangesAHashAndSmoothingHidesWhatSnaps) {
    const Watched smooth({.max_fps = 60});
    const Watched raw({.smoothing = false, .max_fps = 60});
    ASSERT_GT(smooth.hashes.size(), 250U);
    EXPECT_EQ(raw.hashes, smooth.hashes);
    EXPECT_EQ(Watched({.mode = ViewMode::extrapolate, .max_fps = 240}).hashes, smooth.hashes);
    EXPECT_EQ(Watched({.mode = ViewMode::latest_tick, .max_fps = 30}).hashes, smooth.hashes);
    EXPECT_GT(raw.longest_jump_m, 1);
    EXPECT_LT(smooth.longest_jump_m, raw.longest_jump_m / 4);
}

/// A puck slides through the player's region, while 40 others slide far outside it.
TEST(Viewer, CulledBodiesMoveEvenlyAndCrossTheRegionsEdgeWithoutAJump) {
    constexpr const char* kRink = R"(
predicted_radius = 10
body = [{type = "static", half_extents = [300, 1, 300], position = [0, -1, 0], friction = 0},
        {position = [-40, 0.5, 4], velocity = [10, 0, 0]}]
grid = [{position = [0, 0.5, 150], velocity = [10, 0, 0], count = [1, 1, 40], spacing = [0, 0, 2]}]
spawn = [{position = [0, 0, 0]}]
)";
    netcode::MatchOptions options = arena_match();
    options.make_state = [&](Game&) {
        return std::make_unique<arena::ArenaState>(arena::parse_scene(kRink, "rink", 60), 1);
    };
    netcode::TestMatch match(options);
    PlaySettings settings;
    settings.max_fps = 60;
    Viewer viewer(match, {100 * kMillisecond, 20 * kMillisecond, 0.02F}, settings);
    match.run_for(2 * kSecond);

    std::optional<std::pair<Micros, Vec2>> last;
    Vec2 slowest(1e9F);
    Vec2 fastest(0);
    Vec2 lead_m(1e9F, -1e9F);
    viewer.after_each_frame = [&] {
        const Vec2 x_m(viewer.view.find(1)->position_m.x, viewer.view.find(2)->position_m.x);
        if (last) {
            const Vec2 speeds = (x_m - last->second) / seconds(match.now() - last->first);
            slowest = glm::min(slowest, speeds);
            fastest = glm::max(fastest, speeds);
        }
        last = {match.now(), x_m};
        lead_m = {std::min(lead_m.x, x_m.x + 40 - x_m.y), std::max(lead_m.y, x_m.x + 40 - x_m.y)};
    };
    match.run_for(5 * kSecond);

    EXPECT_NEAR(lead_m.x, 0, 0.05F) << "outside, it is as late as the others";
    EXPECT_GT(lead_m.y, 1) << "inside, it is a round trip ahead of them";
    EXPECT_GT(slowest.x, 5);
    EXPECT_LT(fastest.x, 15);
    EXPECT_GT(slowest.y, 8);
    EXPECT_LT(fastest.y, 12);
    for (const auto& [tick, hash] : viewer.hashes) ASSERT_EQ(hash, match.hashes.at(tick)) << tick;
}

}  // namespace
}  // namespace backstep::client
