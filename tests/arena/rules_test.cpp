#include <backstep/error.hpp>
#include <backstep/payload.hpp>

#include <set>

#include "arena/arena.hpp"
#include "arena/fixtures.hpp"
#include "arena/offline_match.hpp"
#include "arena/player.hpp"
#include "arena/referee.hpp"
#include "arena/view_of.hpp"
#include "physics/world/internals.hpp"

namespace backstep::arena {
namespace {

using testing::ElementsAre;

const std::string kPitch = "round_seconds = 20\n" + kGround + R"(
[[body]]
name = "ball"
ball = true
shape = "sphere"
radius = 1
density = 250
position = [0, 1, 0]
[[body]]
name = "crate"
density = 500
position = [-5, 0.5, 6]
asleep = true
[[goal]]
team = 0
position = [-12, 2, 0]
half_extents = [2, 2, 4]
mirror = true
[[spawn]]
team = 0
position = [-5, 0, 0]
mirror = true
)";

TEST(Controls, SurviveTheWireAndAreValidForAnyBytes) {
    const Input input = to_input({.stick = {0.3F, -0.8F}, .aim_rad = -2, .jump = true, .fire = true});
    const Controls controls = to_controls(input);
    EXPECT_LT(glm::distance(controls.stick, Vec2(0.3F, -0.8F)), 0.006F);
    EXPECT_NEAR(controls.aim_rad, -2, 0.013F);
    EXPECT_TRUE(controls.jump && !controls.dash && controls.fire);
    EXPECT_EQ(to_input({.stick = {NAN, 0}, .aim_rad = INFINITY}), Input{});
    for (int bits = 0; bits < 1 << 16; ++bits) {
        const Input any{.held = {static_cast<std::uint8_t>(bits), static_cast<std::uint8_t>(bits >> 8)}};
        ASSERT_LE(glm::length(to_controls(any).stick), 1.000001F);
    }
}

/// The controls must feel the same at every tick rate.
class Avatar : public testing::TestWithParam<int> {
protected:
    Avatar() {
        play.control(0);
        play.run_for(1);
    }
    Playground play{kGround, GetParam()};
};
INSTANTIATE_TEST_SUITE_P(TickRates, Avatar, testing::Values(15, 60, 240));

TEST_P(Avatar, RollsAtOnceAndStopsAndSleeps) {
    play.control(0, {.stick = {1, 0}});
    play.step();
    EXPECT_GT(play.avatar(0).velocity.x, 0.1F);
    play.run_for(0.5F);
    EXPECT_NEAR(play.avatar(0).velocity.x, kRollSpeed, 0.1F);
    EXPECT_NEAR(play.avatar(0).angular_velocity.z, -kRollSpeed / kAvatarRadiusM, 0.2F);
    play.control(0, {.stick = {0, 0.5F}});
    play.run_for(1);
    EXPECT_LT(glm::distance(play.avatar(0).velocity, Vec3(0, 0, kRollSpeed / 2)), 0.1F);
    play.control(0);
    play.run_for(2);
    EXPECT_TRUE(play.avatar(0).asleep);
}

TEST(SmallAvatar, RollsAndJumpsToScale) {
    Playground play("player_scale = 0.025\n" + kGround);
    play.control(0, {.stick = {1, 0}});
    play.run_for(1);
    EXPECT_NEAR(play.avatar(0).velocity.x, 0.025F * kRollSpeed, 0.005F);
    play.control(0, {.jump = true});
    play.run_for(0.1F);
    EXPECT_NEAR(play.avatar(0).position_m.y, 0.025F * (kAvatarRadiusM + 2.1F), 0.005F);
}

TEST_P(Avatar, JumpsOnlyFromTheGround) {
    play.control(0, {.jump = true});
    play.run_for(0.65F);
    EXPECT_NEAR(play.avatar(0).position_m.y - kAvatarRadiusM, 2.1F, 0.1F);
    play.control(0, {.jump = true});
    play.run_for(1.5F);
    EXPECT_EQ(play.count(EffectKind::jump), 1);
    EXPECT_EQ(play.count(EffectKind::impact), 1) << "the landing";
    play.control(0, {.jump = true});
    play.step();
    EXPECT_EQ(play.count(EffectKind::jump), 2);
}

TEST_P(Avatar, DashesAlongTheStickOrElseTheAimAndThenMustWait) {
    SceneView view;
    play.control(0, {.aim_rad = kPi / 2, .dash = true});
    play.step();
    EXPECT_GT(play.avatar(0).velocity.x, 2 * kRollSpeed);
    play.run_for(kDashWaitS / 2);
    view = view_of(play.state);
    EXPECT_NEAR(view.data_as<MatchView>().dash_wait[0], 128, 3);
    play.control(0, {.dash = true});
    play.run_for(kDashWaitS / 2);
    EXPECT_EQ(play.count(EffectKind::dash), 1);
    play.control(0, {.stick = {0, -0.3F}, .aim_rad = kPi / 2, .dash = true});
    play.step();
    EXPECT_LT(play.avatar(0).velocity.z, -2 * kRollSpeed);
}

TEST_P(Avatar, FiresProjectilesThatExpire) {
    const BodyId first = play.state.scene().projectile_id(0, 0);
    play.control(0, {.aim_rad = -kPi / 2, .fire = true});
    play.run_for(0.2F);
    EXPECT_LT(play.state.world.motion(first).position_m.x, -5);
    EXPECT_TRUE(play.avatar(0).asleep) << "its own projectile does not touch it";
    for (int tick = 0; tick < 3 * GetParam(); ++tick) {
        play.control(0, {.fire = true});
        play.step();
        ASSERT_LE(play.state.world.body_count(), 1 + kBodiesPerPlayer);
    }
    EXPECT_NEAR(static_cast<double>(play.count(EffectKind::shot)), 22, 2);
    play.run_for(1.3F);
    EXPECT_EQ(play.state.world.body_count(), 2U);
}

TEST_P(Avatar, ComesBackAfterFallingOffTheWorld) {
    play.state.world.teleport(play.state.scene().avatar_id(0), {70, 0, 0}, kNoRotation);
    play.run_for(1);
    EXPECT_LT(play.avatar(0).position_m.y, -4);
    play.run_for(1.5F);
    EXPECT_LT(glm::distance(play.avatar(0).position_m, Vec3(0, kAvatarRadiusM, 0)), 0.05F);
}

TEST(Rules, AShotKnocksACrateOver) {
    Playground play(kPitch);
    play.control(0, {.fire = true});
    play.run_for(1);
    EXPECT_GT(play.body("crate").position_m.z, 7);
    EXPECT_GT(play.count(EffectKind::impact), 0);
}

TEST(Rules, AShotDependsOnTheSeedButNotOnOtherPlayersShots) {
    const auto shot = [](std::uint64_t seed, bool rival_fires) {
        Playground play(kPitch, 60, seed);
        play.control(0, {.fire = rival_fires});
        play.control(1, {.fire = true});
        play.step();
        return play.state.world.motion(play.state.scene().projectile_id(1, 0)).velocity;
    };
    EXPECT_EQ(shot(1, false), shot(1, true));
    EXPECT_NE(shot(1, false), shot(2, false));
}

TEST(Rules, TeamsBalanceAndAReturningPlayerKeepsItsSide) {
    Playground play(kPitch);
    const auto team = [&](PlayerSlot slot) { return play.state.find_player(slot)->team; };
    for (const int slot : {0, 2, 4}) play.control(static_cast<PlayerSlot>(slot), {.fire = true});
    play.step();
    EXPECT_THAT((std::array{team(0), team(2), team(4)}), ElementsAre(0, 1, 0));
    EXPECT_GT(play.avatar(2).position_m.x, 0);

    const std::size_t bodies = play.state.world.body_count();
    play.leave(2);
    play.step();
    EXPECT_EQ(play.state.find_player(2), nullptr);
    EXPECT_EQ(play.state.world.body_count(), bodies - 2) << "the avatar and its projectile";
    play.leave(4);
    play.control(6);
    play.step();
    EXPECT_EQ(team(6), 1);
    play.control(2);
    play.step();
    EXPECT_EQ(team(2), 1);

    play.leave(2);
    play.leave(0);
    play.run_for(60);
    play.control(2);
    play.step();
    EXPECT_EQ(team(2), 1) << "although the other team is empty";
    play.leave(2);
    play.run_for(80);
    play.control(2);
    play.step();
    EXPECT_EQ(team(2), 0) << "a newcomer, by now";
}

TEST(Rules, APlayerPicksATeamAndMayChangeToOneThatIsNoLarger) {
    Playground play(kPitch);
    const auto team = [&](PlayerSlot slot) { return play.state.find_player(slot)->team; };
    const Payload blue = pack(Picks{{1}});
    const Payload orange = pack(Picks{{2}});
    for (PlayerSlot slot = 0; slot < 3; ++slot) {
        play.control(slot);
        play.inputs.events.push_back({.slot = slot, .data = orange});
    }
    play.step();
    EXPECT_THAT((std::array{team(0), team(1), team(2)}), ElementsAre(1, 1, 1));

    // The server has passed all three, each against the state before them.
    play.inputs.commands = {{0, 1, blue}, {1, 1, blue}, {2, 1, blue}};
    for (const GameCommand& command : play.inputs.commands) EXPECT_EQ(objection_to(play.state, command), "");
    play.step();
    EXPECT_THAT((std::array{team(0), team(1), team(2)}), ElementsAre(0, 0, 1));
    EXPECT_LT(play.avatar(0).position_m.x, 0) << "on its new side";
    EXPECT_EQ(objection_to(play.state, {2, 2, blue}), "that team has more players already");
    EXPECT_NE(objection_to(play.state, {2, 2, {"buy"}}), "");

    play.leave(0);
    play.step();
    play.control(0);
    play.inputs.events = {{.kind = PlayerEvent::Kind::returned, .data = orange}};
    play.step();
    EXPECT_EQ(team(0), 0) << "a reconnect carries the first pick, and does not undo the change";
}

TEST(Rules, GoalsRoundsOrTheServersClockEndAMatch) {
    const GameDefinition game = definition();
    const auto result = [&](MatchSetup setup, std::array<int, 2> score, Phase phase, bool time_up) {
        setup.scene = "arena";
        const std::unique_ptr<GameState> state = game.load_match(setup);
        Match& match = ArenaState::of(*state).match;
        std::ranges::copy(score, match.score.begin());
        match.phase = phase;
        return game.server.result(*state, time_up).value_or(MatchResult{"none"}).text;
    };
    EXPECT_EQ(result({}, {9, 0}, Phase::round_over, false), "none");
    EXPECT_EQ(result({}, {1, 1}, Phase::playing, true), "A draw, 1 : 1");
    EXPECT_EQ(result({.settings = {{"goals", "3"}}}, {2, 2}, Phase::playing, false), "none");
    EXPECT_EQ(result({.settings = {{"goals", "3"}}}, {2, 3}, Phase::playing, false), "Orange wins, 3 : 2");
    EXPECT_EQ(result({.scenes = {"a", "b"}}, {1, 0}, Phase::round_over, false), "Blue wins, 1 : 0");
    EXPECT_EQ(result({.settings = {{"rounds", "2"}}}, {1, 0}, Phase::round_over, false), "none");
    EXPECT_THROW(result({.settings = {{"goals", "3x"}}}, {}, Phase::playing, false), UsageError);
}

TEST(Rules, AllPlayersEnterClearOfEverything) {
    for (const std::string& scene : {read_scene_text("arena"), read_scene_text("pyramids"), kGround}) {
        Playground play(scene);
        for (PlayerSlot slot = 0; slot < kMaxPlayers; ++slot) play.control(slot);
        play.step();
        for (PlayerSlot slot = 0; slot < kMaxPlayers; ++slot) {
            EXPECT_EQ(play.state.find_player(slot)->team, slot % 2);
            EXPECT_GT(play.avatar(slot).position_m.y, kAvatarRadiusM - 0.02F);
            EXPECT_LT(glm::length(play.avatar(slot).velocity), 0.5F) << "nothing pushes it out";
        }
    }
}

TEST(Rules, WithoutSpawnPointsAPlayerEntersOnTopOfWhatIsThere) {
    Playground play(kGround + "[[stack]]\nrows = 5\nasleep = true");
    play.control(0);
    play.step();
    EXPECT_NEAR(play.avatar(0).position_m.y, 5 + kAvatarRadiusM, 0.02F);
}

TEST(Rules, AGoalCountsOnceAndIsFollowedByAKickOff) {
    Playground play(kPitch);
    play.control(0, {.stick = {1, 0}, .fire = true});
    for (int tick = 0; tick < 300 && play.state.match.phase == Phase::playing; ++tick) play.step();
    ASSERT_EQ(play.state.match.phase, Phase::goal_scored);
    const std::uint32_t clock = play.state.match.round_ticks_left;
    play.control(0);
    play.run_for(kGoalPauseS);

    SceneView view;
    view = view_of(play.state);
    EXPECT_THAT(view.data_as<MatchView>().score, ElementsAre(1, 0));
    EXPECT_EQ(view.data_as<MatchView>().last_scoring_team, 0);
    EXPECT_EQ(view.data_as<MatchView>().goals[0], 1);
    EXPECT_EQ(view.data_as<MatchView>().goals[1], 0);
    EXPECT_TRUE(view.data_as<MatchView>().is_in(Phase::playing));
    EXPECT_EQ(play.count(EffectKind::goal), 1);
    EXPECT_EQ(play.state.match.round_ticks_left, clock);
    EXPECT_EQ(play.body("ball").position_m, Vec3(0, 1, 0));
    EXPECT_EQ(play.avatar(0).position_m, Vec3(-5, kAvatarRadiusM, 0));
    EXPECT_GT(play.body("crate").position_m.z, 7) << "a kick-off tidies nothing up";
}

TEST(Rules, TheEndOfARoundResetsSceneAndScore) {
    Playground play(kPitch);
    play.run_for(1);
    EXPECT_EQ(play.state.match.round_ticks_left, 20U * 60) << "the clock waits for a player";
    play.state.match.score = {3, 1};
    play.control(0, {.fire = true});
    play.run_for(20);
    ASSERT_EQ(play.state.match.phase, Phase::round_over);
    ASSERT_GT(play.body("crate").position_m.z, 7);
    play.run_for(kRoundPauseS);
    EXPECT_EQ(play.state.match.phase, Phase::playing);
    EXPECT_THAT(play.state.match.score, ElementsAre(0, 0));
    play.step();
    EXPECT_EQ(play.body("crate").position_m, Vec3(-5, 0.5F, 6));
    EXPECT_TRUE(play.body("crate").asleep);
}

TEST(Rules, ALostBallReturnsOnTopOfWhatIsInItsPlace) {
    Playground play(kPitch);
    play.state.world.teleport(id_of(play.state.scene(), "crate"), {0, 0.5F, 0}, kNoRotation);
    play.state.world.teleport(id_of(play.state.scene(), "ball"), {0, -100, 0}, kNoRotation);
    play.step();
    EXPECT_LT(glm::distance(play.body("ball").position_m, Vec3(0, 2, 0)), 0.02F);
}

TEST(Rules, IdlePlayersInASleepingArenaTouchNoPage) {
    Playground play(read_scene_text("arena"));
    for (PlayerSlot slot = 0; slot < 4; ++slot) play.control(slot);
    play.run_for(10);
    const ArenaState before = play.state;
    play.step();
    int touched = 0;
    const auto count = [&](std::uint32_t) { ++touched; };
    physics::Internals::tables(play.state.world)
        .motions.for_each_unshared_page(physics::Internals::tables(before.world).motions, count);
    for (std::uint32_t page = 0; page < Player::kPageLimit; ++page)
        EXPECT_EQ(play.state.players.page(page).data(), before.players.page(page).data());
    EXPECT_EQ(touched, 0);
    EXPECT_EQ(play.count(EffectKind::impact), 0) << "nothing falls over by itself";
}

TEST(View, ShowsEachBodyWithItsStyle) {
    Playground play(kPitch + "[[body]]\ntype = 'static'\nposition = [0, 9, 0]\nvisible = false");
    play.control(3, {.fire = true});
    play.step();
    SceneView view;
    view = view_of(play.state);
    EXPECT_EQ(
        std::erase_if(view.bodies, [](const BodyView& body) { return body.finish == BodyFinish::invisible; }),
        1U);
    std::vector<BodyStyle> roles;
    roles.reserve(view.bodies.size());
    for (const BodyView& body : view.bodies) roles.push_back(body.style);
    ASSERT_THAT(roles, ElementsAre(BodyStyle::scenery, BodyStyle::ball, BodyStyle::prop, BodyStyle::avatar,
                                   BodyStyle::projectile));
    EXPECT_EQ(view.bodies[2].colour, 0xC8934FU);
    EXPECT_EQ(view.bodies[3].position_m, play.avatar(3).position_m);
    EXPECT_EQ(view.bodies[4].player, 3);
    EXPECT_EQ(view.bodies[4].tag, 1);
    EXPECT_EQ(view.zones.size(), 2U);
    EXPECT_NEAR(view.data_as<MatchView>().round_seconds_left(), 20, 0.02F);
    view = view_of(*load_match({"arena"}));
    EXPECT_EQ(view.data_as<MatchView>().round_seconds_left(), 300)
        << "exactly, or a clock that rounds up would show 5:01";
}

TEST(View, HoldsEachHullOnceAsAClosedSurface) {
    const Playground play(R"(
[[grid]]
count = [4, 1, 1]
spacing = [5, 0, 0]
shapes = [
    {shape = "hull", points = [[0, 0, 0], [3, 0, 0], [0, 2, 0], [0, 0, 1]]},
    {shape = "hull", points = [[0, 0, 0], [3, 0, 0], [0, 2, 0], [0, 0, 1], [3, 0, 1], [0, 2, 1]]},
])");
    SceneView view;
    view = view_of(play.state);
    EXPECT_EQ(view.meshes.size(), 2U);
    std::vector<float> volumes;
    for (const BodyView& body : view.bodies) {
        const std::span<const Vec3> corners = view.corners_of(body);
        float sum = 0;
        for (std::size_t i = 0; i < corners.size(); i += 3) {
            sum += glm::dot(corners[i] + 1.0F, glm::cross(corners[i + 1] + 1.0F, corners[i + 2] + 1.0F));
        }
        volumes.push_back(sum / 6);
    }
    EXPECT_THAT(volumes, ElementsAre(1, 3, 1, 3));
}

TEST(Bots, ScoreAtBothEnds) {
    OfflineMatch match({"arena"}, 2);
    match.run(280 * 60);
    EXPECT_THAT(match.state().match.score, testing::Each(testing::Gt(0U)));
}

TEST(Bots, PlayAMatchWithEveryKindOfEffectAndKeepTheBallIn) {
    OfflineMatch match({"arena"}, 4);
    std::set<std::uint32_t> kinds;
    for (int tick = 0; tick < 240 * 60; ++tick) {
        match.run(1);
        std::set<std::array<std::uint32_t, 3>> ids;
        for (const Effect& effect : match.effects()) {
            kinds.insert(effect.kind);
            ASSERT_TRUE(ids.insert({effect.kind, effect.subject, effect.other}).second);
        }
        ASSERT_GT(match.state().world.motion(match.state().scene().balls[0]).position_m.y, 0.5F);
    }
    EXPECT_EQ(kinds.size(), 5U) << "goals too, in spite of the keepers";
}

TEST(Bots, BreakThroughTheWallsOfTheDemolitionSiteAndScore) {
    OfflineMatch match({.scene = "demolition"}, 4);
    const Scene& scene = match.state().scene();
    for (int second = 0; second < 100; ++second) {
        match.run(60);
        ASSERT_GT(match.state().world.motion(scene.balls[0]).position_m.y, 0.5F);
    }
    EXPECT_GT(match.state().match.score[0] + match.state().match.score[1], 0U);
    EXPECT_GT(std::ranges::count_if(scene.props(),
                                    [&](BodyId id) {
                                        return glm::distance(match.state().world.motion(id).position_m,
                                                             scene.start.motion(id).position_m) > 1;
                                    }),
              100);
}

TEST(Bots, MoveTheStickAndAimTenToFifteenTimesASecond) {
    for (const int tick_rate : {15, 60, 240}) {
        OfflineMatch match({.scene = "arena", .tick_rate = tick_rate}, 1);
        Input last;
        int sticks = 0;
        int aims = 0;
        for (int tick = 0; tick < 10 * tick_rate; ++tick) {
            const TickInputs inputs = match.next_inputs();
            const Input& input = inputs.players[0];
            sticks += input.held[0] != last.held[0] || input.held[1] != last.held[1] ? 1 : 0;
            aims += input.held[2] != last.held[2] ? 1 : 0;
            last = input;
            match.step(inputs);
        }
        EXPECT_THAT((std::array{sticks, aims}),
                    testing::Each(testing::AllOf(testing::Ge(100), testing::Lt(150))));
    }
}

TEST(Bots, KeepTwoHundredCratesOfTheCityAwake) {
    OfflineMatch match({.scene = "city"}, 4);
    match.run(5 * 60);
    for (int second = 0; second < 10; ++second) {
        match.run(60);
        EXPECT_GE(match.report().awake_bodies, 200U) << second;
    }
}

TEST(Bots, CopeWithASceneWithoutAFloorOrProps) {
    Playground play("[[body]]\ntype = 'static'\nposition = [50, 0, 0]");
    Bots bots(3, 1);
    for (int tick = 0; tick < 600; ++tick) {
        play.inputs = bots.next_inputs(play.state);
        play.step();
        ASSERT_GT(play.avatar(2).position_m.y, -20);
    }
    EXPECT_GT(play.count(EffectKind::shot), 0);
}

}  // namespace
}  // namespace backstep::arena
