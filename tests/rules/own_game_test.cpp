// All that a game gets without asking, tried on one that is not Arena.
#include <backstep/error.hpp>
#include <backstep/replay.hpp>

#include <gmock/gmock.h>

#include "netcode/desync/diagnosis.hpp"
#include "netcode/test_match.hpp"
#include "runtime/session/lab_game.hpp"
#include "support/process.hpp"
#include "yard_game.hpp"

namespace backstep::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

Outcome yard(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), YARD_PROGRAM);
    return run_to_end(arguments);
}

SceneView view_of(const GameDefinition& game, const GameState& state) {
    SceneView view;
    game.make_viewer()->update(state, view);
    return view;
}

TEST(OwnGame, ASceneFileHasItsKeysAndNoOtherGames) {
    const TempDir dir;
    const std::unique_ptr<GameState> state = yard::definition().load_match({"small"});
    EXPECT_EQ(state_of<yard::Yard>(*state).wind, 2);
    const SceneView view = view_of(yard::definition(), *state);
    EXPECT_EQ(view.data_as<int>(), 7);
    EXPECT_EQ(view.bodies.at(0).colour, 0x4F8F5BU);
    EXPECT_EQ(view.corners_of(view.bodies.at(2)).size(), 12U);

    for (const auto& [text, words] : {std::pair("[[body]]\ncoins = 100", "a.toml:2: coins"),
                                      std::pair("[[body]]\nball = true", "ball: unknown key"),
                                      std::pair("wnd = 1\n[[body]]", "nearest known one is \"wind\"")}) {
        const std::string path = dir.write("a.toml", text);
        EXPECT_THAT([&] { yard::definition().load_match({path}); },
                    ::testing::ThrowsMessage<UsageError>(HasSubstr(words)));
    }
}

/// The same game without a `view`.
struct PlainRules : yard::Rules {
    void view() = delete;
};

TEST(OwnGame, AWorldIsItsOwnViewWhileBodiesAndHullsComeAndGo) {
    const GameDefinition game = define_game<PlainRules>();
    const std::unique_ptr<GameState> state = game.load_match({"small"});
    physics::World& world = static_cast<detail::ListedState<yard::Yard>&>(*state).value.world;
    const std::unique_ptr<Game> rules = game.make_game({});
    const std::unique_ptr<SceneViewer> viewer = game.make_viewer();
    SceneView view;
    Random random(5);
    std::vector<Effect> effects;
    for (int tick = 0; tick < 300; ++tick) {
        const std::uint32_t id = 1 + random.below(30);
        const float size = 1 + static_cast<float>(random.below(3));
        std::shared_ptr<const physics::Hull> hull;
        ASSERT_FALSE(
            physics::build_hull(std::array<Vec3, 4>{{{0, 0, 0}, {size, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, hull));
        world.remove_body(id);
        if (random.chance(0.7F))
            world.add_body(id, {.shape = random.chance(0.5F) ? ShapeKind::hull : ShapeKind::box,
                                .hull = hull.get(),
                                .position_m = {id, 3, size}});
        rules->step(*state, {}, effects);
        if (random.chance(0.3F)) continue;
        viewer->update(*state, view);
        ASSERT_TRUE(view == view_of(game, *state)) << tick;
        ASSERT_EQ(view.bodies.size(), world.body_count());
        ASSERT_EQ(view.bodies.back().position_m, world.motion(view.bodies.back().id).position_m);
    }
    EXPECT_EQ(view.bodies[0].style, BodyStyle::scenery);
}

TEST(OwnGame, TheLabsFaultsGetTheirVerdicts) {
    const GameDefinition game = yard::definition();
    netcode::TestMatch match({.make_game = [&] { return game.make_game({}); },
                              .make_state = [&](Game&) { return game.load_match({"small"}); }});
    auto rules = std::make_unique<runtime::LabGame>(game, GameOptions{});
    runtime::LabGame& lab = *rules;
    const netcode::Seat& seat = match.join({.game = std::move(rules), .controller = game.make_bot(1)});
    match.run_for(2 * kSecond);
    for (const auto& [fault, cause] :
         {std::pair(runtime::Fault::arithmetic, netcode::Cause::arithmetic),
          std::pair(runtime::Fault::hidden_state, netcode::Cause::hidden_state)}) {
        const std::size_t before = seat.desyncs.size();
        lab.arm(fault);
        match.run_for(7 * kSecond);
        ASSERT_EQ(seat.desyncs.size(), before + 1);
        netcode::DesyncReport report = seat.desyncs.back();
        report.server_build = "one build";
        report.client_build =
            lab.fault_at(report.desync.tick) == runtime::Fault::arithmetic ? "another" : "one build";
        EXPECT_EQ(netcode::diagnose(report, *game.make_game({})).cause, cause);
    }
}

TEST(OwnGame, ItHasRunCheckBenchAndASoakAtAnyRate) {
    const TempDir dir;
    EXPECT_THAT(yard({"run", "small", "--ticks", "400", "--trace", "/dev/stdout"}).out,
                AllOf(HasSubstr("\n0,1,3,4,0,"), ::testing::ContainsRegex("\"sleep_tick\": [1-9]")));
    EXPECT_THAT(yard({"check", dir.write("a.toml", "[[body]]\n[[body]]")}).out,
                HasSubstr("body 0 and body 1 start 1 m inside"));
    EXPECT_THAT(yard({"bench", "small", "--ticks", "20", "--bots", "2", "--push", "body 1"}).out,
                AllOf(HasSubstr("5 bodies"), HasSubstr("a push to body 1")));
    for (const int rate : {15, 240}) {
        const Outcome soak =
            yard({"soak", "--tick-rate", std::to_string(rate), "--clients", "2", "--minutes", "0.5"});
        ASSERT_EQ(soak.status, 0) << soak.err;
        const int ticks = std::stoi(soak.out.substr(soak.out.find("\"ticks\":") + 8));
        EXPECT_THAT(ticks, AllOf(::testing::Ge(30 * rate), ::testing::Lt(60 * rate)));
    }
}

TEST(OwnGame, ItHasItsOwnNamesAndBuildAndItsRecordingIsReadFromCode) {
    const TempDir dir;
    const std::vector<std::string> environment{"YARD_KEY=sesame",
                                               "BACKSTEP_PASSWORD=", "XDG_STATE_HOME=" + dir.path()};
    Process server({YARD_PROGRAM, "serve", "--bind=127.0.0.1", "--record", dir.file("a.replay")},
                   environment);
    EXPECT_EQ(server.wait_for_log("listening on "), "127.0.0.1:31999");
    EXPECT_EQ(server.wait_for_log("it comes from "), "YARD_KEY");
    Process bot({YARD_PROGRAM, "bot", "127.0.0.1", "--inject-desync=30"}, environment);
    const std::string report = bot.wait_for_log("yard explain ");
    EXPECT_EQ(bot.stop(), 0);
    EXPECT_EQ(server.stop(), 0);
    EXPECT_THAT(report, HasSubstr("/yard/reports/"));
    EXPECT_FALSE(std::filesystem::exists(dir.file("backstep")));
    EXPECT_THAT(yard({"explain", report}).out, HasSubstr("the game: 3.1 " BACKSTEP_DETAIL_COMPILER));

    Replay replay(yard::definition(), dir.file("a.replay"));
    const Tick tick = replay.events().front().tick + 6 - replay.events().front().tick % 6;
    EXPECT_EQ(replay.players_at(tick)[0], "bot");
    EXPECT_EQ(replay.state(tick).hash(), replay.hash(tick));
    SceneView view;
    ASSERT_EQ(replay.show(tick, view, Replay::Source::pose_track), Replay::Source::pose_track);
    const Vec3 truth_m = state_of<yard::Yard>(replay.state(tick)).world.motion(yard::kFirstAvatar).position_m;
    EXPECT_LT(glm::distance(view.find(BodyStyle::avatar, 0)->position_m, truth_m), 0.001F);
}

}  // namespace
}  // namespace backstep::testing
