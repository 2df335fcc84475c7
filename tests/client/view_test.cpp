// Input and the camera, on a virtual clock.
#include <backstep/geometry.hpp>

#include <gtest/gtest.h>

#include <algorithm>

#include "arena/client/client.hpp"
#include "arena/offline_match.hpp"
#include "arena/view_of.hpp"
#include "base/time.hpp"
#include "input/input_channel.hpp"
#include "view/bodies.hpp"
#include "world/camera.hpp"

namespace backstep::client {
namespace {

constexpr std::array kFrameRates{15, 30, 60, 144, 240};
constexpr std::array kTickRates{15, 60, 240};

/// Calls `frame(now)` and `tick(due)` in the order of their times.
void run_clocks(int frame_rate, int tick_rate, Micros duration, auto&& frame, auto&& tick) {
    for (Micros frames = 0, ticks = 0; frames * kSecond / frame_rate < duration;) {
        const Micros frame_time = frames * kSecond / frame_rate;
        const Micros due = ticks * kSecond / tick_rate;
        if (due <= frame_time) {
            tick(due);
            ++ticks;
        } else {
            frame(frame_time);
            ++frames;
        }
    }
}

TEST(InputChannel, EachTapActsExactlyOnceAtAnyRates) {
    for (const int frame_rate : kFrameRates) {
        for (const int tick_rate : kTickRates) {
            InputChannel channel;
            Taps acted{};
            int frames = 0;
            const auto frame = [&](Micros) {
                channel.send({.taps = frames++ < 100 ? Taps{1, frames % 2, 2} : Taps{}});
            };
            run_clocks(frame_rate, tick_rate, 20 * kSecond, frame, [&](Micros) {
                const PlayerControls controls = channel.next_controls();
                for (std::size_t action = 0; action < kMaxActions; ++action)
                    acted[action] += controls.pressed >> action & 1;
            });
            EXPECT_EQ(acted, (Taps{100, 50, 200})) << frame_rate << " frames over " << tick_rate << " ticks";
        }
    }
}

TEST(InputChannel, TheRawStickIsTheSameWhereverTheCameraLooks) {
    InputChannel channel;
    channel.send({.move = {1, 1}, .camera_yaw_rad = 2});
    EXPECT_EQ(channel.next_controls().stick, Vec2(1, 1));
}

TEST(InputChannel, AFullQueueLosesNoTap) {
    InputChannel channel;
    constexpr int kTaps = 3 * InputChannel::kCapacity;
    for (int frame = 0; frame < kTaps; ++frame) channel.send({.taps = {0, 0, 1}});
    int shots = 0;
    for (int tick = 0; tick < 2 * kTaps; ++tick) {
        shots += channel.next_controls().pressed == 4 ? 1 : 0;
        channel.send({});
    }
    EXPECT_EQ(shots, kTaps);
}

TEST(InputChannel, TheStickHoldsBetweenFramesAndABriefPushLastsOneTick) {
    InputChannel channel;
    channel.send({.move = {0, 1}});
    EXPECT_EQ(channel.next_controls().move, Vec2(0, 1));
    EXPECT_EQ(channel.next_controls().move, Vec2(0, 1));
    channel.send({.move = {0, 1}});
    channel.send({});
    EXPECT_EQ(channel.next_controls().move, Vec2(0)) << "a release acts at once";

    channel.send({.move = {0, -1}});
    channel.send({});
    EXPECT_EQ(channel.next_controls().move, Vec2(0, -1));
    EXPECT_EQ(channel.next_controls().move, Vec2(0));
}

TEST(InputChannel, RightAndAheadAreWhatTheCameraShows) {
    for (const float yaw_rad : {0.0F, 1.0F, -2.5F}) {
        const Camera camera{.eye_m = {0, 0, 0}, .yaw_rad = yaw_rad};
        InputChannel channel;
        channel.send({.move = {1, 1}, .camera_yaw_rad = yaw_rad});
        const PlayerControls controls = channel.next_controls();
        const glm::vec4 clip = camera.world_to_clip(1) * glm::vec4(controls.move.x, 0, controls.move.y, 1);
        EXPECT_GT(clip.x, 0.5F);
        EXPECT_NEAR(clip.w, std::sqrt(0.5F), 1e-5F);
        EXPECT_NEAR(glm::length(controls.move), 1, 1e-5F);
        EXPECT_EQ(controls.aim_rad, yaw_rad);
    }
}

TEST(InputChannel, AKeyIsLetGoWhenTheWindowStopsSendingFrames) {
    InputChannel channel;
    channel.send({.move = {0, 1}, .expires = kSecond});
    EXPECT_EQ(channel.next_controls(0).move, Vec2(0, 1));
    EXPECT_EQ(channel.next_controls(kSecond).move, Vec2(0, 1));
    EXPECT_EQ(channel.next_controls(kSecond + 1).move, Vec2(0));
}

TEST(InputChannel, TheDefaultInputHasTheStickTheAimAndTheHeldActionsAsFarAsTheyFit) {
    const Intent intent{.move = {0, 1}, .camera_yaw_rad = -kPi / 2, .taps = {0, 1}, .held = 0x0101};
    const std::unique_ptr<GameState> state = arena::make_game()->new_state();
    InputChannel wide;
    wide.send(intent);
    EXPECT_EQ(wide.next_input(*state, 0), (Input{{129, 0, 192, 3, 1}, 2}));
    EXPECT_EQ(wide.next_input(*state, 0), (Input{{129, 0, 192, 1, 1}, 0}));
    InputChannel narrow(default_input, 2);
    narrow.send(intent);
    EXPECT_EQ(narrow.next_input(*state, 0), (Input{{129, 0}, 2}));
}

/// Player 0 at the origin, attacking the goal at +x.
SceneView pitch() {
    return {
        .bodies = {{.id = 0, .style = BodyStyle::scenery, .size_m = {30, 1, 30}, .position_m = {0, -1, 0}},
                   {.id = 1,
                    .shape = ShapeKind::sphere,
                    .style = BodyStyle::avatar,
                    .player = 0,
                    .size_m = Vec3(0.5F),
                    .position_m = {0, 0.5F, 0}},
                   {.id = 2,
                    .shape = ShapeKind::sphere,
                    .style = BodyStyle::ball,
                    .size_m = Vec3(1),
                    .position_m = {0, 1, 12}}},
        .zones = {{{-30, 2, 0}, {2, 2, 5}, 0, 0}, {{30, 2, 0}, {2, 2, 5}, 0, 1}}};
}

CameraTarget target_in(const SceneView& view, PlayerSlot self) {
    return arena::client_definition().camera_target(view, self);
}

Camera settle(FollowCamera& follower, const SceneView& view, PlayerSlot self = 0, CameraInput input = {}) {
    for (int frame = 0; frame < 180; ++frame) follower.update(view, target_in(view, self), input, 1.0F / 60);
    return follower.camera();
}

bool sees(const Camera& camera, Vec3 position_m) {
    const glm::vec4 clip = camera.world_to_clip(1) * glm::vec4(position_m, 1);
    return std::max(std::fabs(clip.x), std::fabs(clip.y)) < clip.w;
}

TEST(FollowCamera, StartsTowardsTheOtherGoalAndCanFaceTheBall) {
    const SceneView view = pitch();
    FollowCamera follower;
    const Camera first = settle(follower, view);
    EXPECT_TRUE(sees(first, view.bodies[1].position_m));
    EXPECT_TRUE(sees(first, view.zones[1].centre_m));
    EXPECT_FALSE(sees(first, view.bodies[2].position_m));
    EXPECT_TRUE(sees(settle(follower, view, 0, {.face_interest = true}), view.bodies[2].position_m));
}

TEST(FollowCamera, SwingsBehindAVehicleAndEasesToANewDistance) {
    const SceneView view{.bodies = {{.id = 1, .style = BodyStyle::avatar}}};
    FollowCamera follower;
    const auto film = [&](const CameraTarget& target, int frames, const CameraInput& input = {}) {
        for (int frame = 0; frame < frames; ++frame) follower.update(view, target, input, 1.0F / 60);
        return follower.camera();
    };
    const float near_m = glm::length(film({.body = 1, .ahead_m = Vec3(0, 0, 1), .distance_m = 5}, 120).eye_m);
    const CameraTarget driving{.body = 1, .distance_m = 10, .heading = Vec3(1, 0, 0)};
    EXPECT_LT(glm::length(film(driving, 1).eye_m), near_m + 0.5F);
    EXPECT_GT(glm::length(film(driving, 120).eye_m), near_m + 4.5F);
    EXPECT_NEAR(follower.camera().yaw_rad, kPi / 2, 0.01F);
    film(driving, 1, {.turn_rad = {1, 0}});
    EXPECT_NEAR(film(driving, 40).yaw_rad, kPi / 2 - 1, 0.01F) << "the player may look around";
    EXPECT_NEAR(film(driving, 120).yaw_rad, kPi / 2, 0.01F);
}

TEST(FollowCamera, NoPlayerOfArenaStartsBehindACrossbar) {
    for (PlayerSlot players = 1; players <= 16; ++players) {
        arena::OfflineMatch match({"arena"}, players);
        match.run(1);
        for (PlayerSlot self = 0; self < players; ++self) {
            SceneView view;
            view = arena::view_of(match.state());
            FollowCamera follower;
            follower.update(view, target_in(view, self), {}, 0.01F);
            for (const Camera& camera : {Camera(follower.camera()), settle(follower, view, self)}) {
                SCOPED_TRACE(std::to_string(self) + " of " + std::to_string(players));
                const Vec3 goal_m = glm::abs(view.zones[0].centre_m) - view.zones[0].half_extents_m;
                EXPECT_LT(std::abs(camera.eye_m.x), goal_m.x);
                // The crossbar is at x = 28.2 and y = 4.5. From well below, it hides only the sky.
                EXPECT_TRUE(std::abs(camera.eye_m.x) < 27.85F || camera.eye_m.y < 3.5F);
            }
            EXPECT_TRUE(sees(follower.camera(), view.find(BodyStyle::ball)->position_m));
        }
    }
}

TEST(FollowCamera, StaysInFrontOfWallsButNotOfGlassOrCrates) {
    SceneView view = pitch();
    FollowCamera follower;
    const float open_x = settle(follower, view).eye_m.x;
    ASSERT_LT(open_x, -6);

    view.bodies.push_back(
        {.id = 3, .style = BodyStyle::scenery, .size_m = {0.5F, 10, 10}, .position_m = {-3.5F, 0, 0}});
    follower.update(view, target_in(view, 0), {}, 0.001F);
    EXPECT_NEAR(follower.camera().eye_m.x, -2.75F, 0.01F) << "on the very first frame";

    view.bodies.back().finish = BodyFinish::transparent;
    EXPECT_NEAR(settle(follower, view).eye_m.x, open_x, 0.01F);
    view.bodies.back() = {
        .id = 3, .style = BodyStyle::prop, .size_m = {0.5F, 10, 10}, .position_m = {-3.5F, 0, 0}};
    EXPECT_NEAR(settle(follower, view).eye_m.x, open_x, 0.01F);
}

TEST(FollowCamera, StaysInFrontOfAMeshsWallButNotOfItsPosts) {
    const auto eye_x = [](float half_width_m) {
        AssetRef mesh;
        EXPECT_FALSE(
            build_mesh({{{-3, -1, -half_width_m}, {-3, -1, half_width_m}, {-3, 40, 0}}, {{0, 1, 2}}}, mesh));
        SceneView view = pitch();
        view.meshes.push_back({.asset = mesh});
        view.bodies.push_back(
            {.id = 3, .shape = ShapeKind::mesh, .style = BodyStyle::scenery, .size_m = Vec3(40)});
        FollowCamera follower;
        return settle(follower, view).eye_m.x;
    };
    EXPECT_NEAR(eye_x(20), -2.75F, 0.01F);
    EXPECT_LT(eye_x(0.1F), -6);
}

TEST(FollowCamera, AKickOffTurnsItToTheGoalAndASlowFrameDoesNot) {
    SceneView view = pitch();
    FollowCamera follower;
    const float towards_goal_rad = settle(follower, view).yaw_rad;
    follower.update(view, target_in(view, 0), {.turn_rad = {1, 0}}, 0.01F);
    view.bodies[1].position_m.x += 12;
    follower.update(view, target_in(view, 0), {}, 1);
    EXPECT_NEAR(follower.camera().yaw_rad, towards_goal_rad - 1, 1e-4F);

    view.bodies[1].position_m.x -= 12;
    follower.update(view, target_in(view, 0), {}, 0.01F);
    EXPECT_NEAR(follower.camera().yaw_rad, towards_goal_rad, 1e-4F);
    EXPECT_TRUE(sees(follower.camera(), view.bodies[1].position_m));
}

TEST(FollowCamera, NeverSinksIntoTheFloor) {
    FollowCamera follower;
    EXPECT_GT(settle(follower, pitch(), 0, {.turn_rad = {0, -0.1F}, .zoom_steps = -1}).eye_m.y, 0.2F);
}

TEST(FollowCamera, ASpectatorSeesTheBallOrElseTheLooseBodies) {
    SceneView view = pitch();
    FollowCamera follower;
    EXPECT_TRUE(sees(settle(follower, view, kNoSlot), view.bodies[2].position_m));
    view.bodies.resize(1);
    for (const float x : {80.0F, 120.0F}) view.bodies.push_back({.position_m = {x, 1, 0}});
    const Camera camera = settle(follower, view, kNoSlot);
    EXPECT_TRUE(sees(camera, view.bodies[1].position_m));
    EXPECT_TRUE(sees(camera, view.bodies[2].position_m));
}

TEST(FollowCamera, WatchesAPointAndComesBack) {
    FollowCamera follower;
    const Vec3 far_away(-40, 1, 40);
    EXPECT_FALSE(sees(settle(follower, pitch()), far_away));
    EXPECT_TRUE(sees(settle(follower, pitch(), 0, {.watch_m = far_away}), far_away));
    EXPECT_TRUE(sees(settle(follower, pitch()), pitch().bodies[1].position_m));
}

TEST(FreeCamera, FliesAsItLooks) {
    const Camera start{.yaw_rad = 1, .pitch_rad = 0.3F};
    Camera camera = start;
    fly(camera, {0.3F, 0, 1}, {}, 1);
    EXPECT_TRUE(sees(start, camera.eye_m));
    EXPECT_GT((start.world_to_clip(1) * glm::vec4(camera.eye_m, 1)).x, 1) << "ahead, and to the right";
}

}  // namespace
}  // namespace backstep::client
