// A whole evening: one match after another, with chat, votes and players who share a client.
#include <set>

#include "play.hpp"
#include "runtime/output/recording_file.hpp"

namespace backstep::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kFloor = "[[body]]\ntype = \"static\"\nhalf_extents = [30, 0.5, 30]\n";
const Words kShortMatches{"--match-seconds", "0.8", "--result-seconds", "0.2"};
const Words kServer{program("backstep-server"), "--bind", "127.0.0.1", "--port", "0"};

/// Checks that it is whole and simulates to its hashes.
std::string scene_of_recording(const std::string& path) {
    const Outcome verified = run_to_end({program("backstep"), "replay", "verify", path});
    EXPECT_EQ(verified.status, 0) << verified.out << verified.err;
    EXPECT_THAT(verified.out, AllOf(HasSubstr("hashes match"), Not(HasSubstr("cut off"))));
    return runtime::open_recording(path).info().scene;
}

TEST_F(Play, ABotStaysThroughThreeMatchesAndEachHasItsFiles) {
    const std::string taken = dir().write("m-2.replay", "precious");
    ServerProcess& server = start_server(
        kShortMatches + Words{"--scene", "arena", "--scene", dir().write("floor.toml", kFloor), "--bots", "1",
                              "--wait-for-players", "2", "--record", dir().file("m.replay")});
    Process& bot = start_bot("ada", {"--latency", "40", "--loss", "2"});
    server.wait_for_log("match 2 in floor is playing");
    const Outcome found =
        run_to_end({program("backstep"), "discover", server.address(), "--json", "--wait", "0.1"});
    server.wait_for_log("match 3 in arena is playing");
    EXPECT_EQ(bot.stop(), 0);
    finish();

    EXPECT_EQ(Json::parse(found.out).at(0).at("scene"), "floor");
    EXPECT_GE(summary("server").at("matches"), 3);
    EXPECT_GE(summary("ada").at("matches"), 3);
    EXPECT_EQ(summary("ada").at("rejoins"), 0);
    EXPECT_EQ(summary("ada").at("desyncs").size(), 0U);
    EXPECT_EQ(summary("server").at("players").size(), 2U);
    EXPECT_THAT(server.err(), AllOf(HasSubstr("match 1 in arena is waiting for players"),
                                    HasSubstr("match 1 in arena has ended at tick ")));

    EXPECT_EQ(read_file(taken), "precious");
    EXPECT_EQ(scene_of_recording(dir().file("m.replay")), "arena");
    EXPECT_EQ(scene_of_recording(dir().file("m-3.replay")), "floor");
    EXPECT_EQ(scene_of_recording(dir().file("m-4.replay")), "arena");
    const netcode::Recording second = runtime::open_recording(dir().file("m-3.replay"));
    EXPECT_EQ(second.first_tick(), 0);
    EXPECT_EQ(std::ranges::count(second.events(), RecordedEvent::Kind::entered, &RecordedEvent::kind), 2);
    EXPECT_EQ(std::ranges::count(second.events(), RecordedEvent::Kind::ended, &RecordedEvent::kind), 1);
}

TEST(Matches, OneSceneIsPlayedAgainWithAnotherSeedAndTheDurationCountsAll) {
    const TempDir dir;
    const Outcome server = run_to_end(kServer + kShortMatches +
                                      Words{"--duration", "1.9", "--record", dir.file("films/"), "--summary",
                                            dir.file("summary.json"), "--hash-log", dir.file("hashes")});
    ASSERT_EQ(server.status, 0) << server.err;
    const Json summary = Json::parse(read_file(dir.file("summary.json")));
    EXPECT_EQ(summary.at("ticks"), 114);
    EXPECT_EQ(summary.at("matches"), 2);

    Tick recorded = 0;
    for (const fs::directory_entry& file : fs::directory_iterator(dir.file("films"))) {
        EXPECT_EQ(scene_of_recording(file.path()), "arena");
        recorded += runtime::open_recording(file.path()).last_tick();
    }
    EXPECT_EQ(recorded, 114);
    std::set<std::string> first_lines;
    for (const fs::directory_entry& file : fs::directory_iterator(dir.path())) {
        if (file.path().stem() == "hashes") first_lines.insert(read_file(file.path()).substr(0, 18));
    }
    EXPECT_THAT(first_lines, ElementsAre(::testing::StartsWith("0 "), ::testing::StartsWith("0 ")));
}

TEST_F(Play, ASceneThatNoLongerLoadsIsSkippedAndTheLastIsPlayedAgain) {
    const std::string config = dir().write(
        "server.toml", "scene = ['a.toml', 'b.toml', 'c.toml']\nwait_for_players = 1\nrecord = 'm.replay'\n");
    for (const char* name : {"a.toml", "b.toml", "c.toml"}) static_cast<void>(dir().write(name, kFloor));
    ServerProcess& server = start_server(kShortMatches + Words{"--config", config});
    static_cast<void>(dir().write("b.toml", "[[body]]\nradius = nan\n"));
    fs::remove(dir().file("a.toml"));
    Process& bot = start_bot("ada", {});
    server.wait_for_log("match 2 in c is");
    fs::remove(dir().file("c.toml"));
    server.wait_for_log("match 3 in c is playing");
    EXPECT_EQ(bot.stop(), 0);
    finish();

    EXPECT_THAT(server.err(),
                ::testing::ContainsRegex("the scene 'b' no longer loads, and is skipped: .*b.toml:2"));
    EXPECT_EQ(summary("ada").at("rejoins"), 0);
    EXPECT_EQ(scene_of_recording(dir().file("m-3.replay")), "c");
}

TEST_F(Play, AVoteChoosesTheNextScene) {
    ServerProcess& server =
        start_server(kShortMatches + Words{"--scene", "arena", "--scene", "pile", "--scene",
                                           dir().write("floor.toml", kFloor), "--wait-for-players", "1"});
    start_bot("ada", {"--vote", "floor"});
    EXPECT_THAT(server.wait_for_log("match 2 in "), ::testing::StartsWith("floor"));
    EXPECT_EQ(server.stop(), 0);
    finish();
}

TEST_F(Play, ChatReachesEveryoneAndStaysText) {
    ServerProcess& server = start_server();
    Process& listener = start_bot("ada", {"--spectate"});
    listener.wait_for_log("joined");
    EXPECT_EQ(start_bot("bob", {"--say", "Zoë's \"%s\" {}\x1b[2J", "--duration", "1"}).wait(), 0);
    EXPECT_EQ(server.stop(), 0);
    finish();

    const std::string shown = "Zoë's \"%s\" {}?[2J";
    for (const char* name : {"ada", "bob"})
        EXPECT_THAT(summary(name).at("chat"), ElementsAre(Json{{"from", "bob"}, {"text", shown}})) << name;
    EXPECT_THAT(server.err(), HasSubstr("chat: bob: " + shown + '\n'));
}

TEST_F(Play, ThreePlayersShareOneClient) {
    start_server({"--max-players", "256"});
    EXPECT_EQ(start_bot("couch", {"--players", "3", "--duration", "1.5", "--latency", "40"}).wait(), 0);
    finish();

    expect_healthy("couch");
    const Json players = summary("server").at("players");
    ASSERT_EQ(players.size(), 3U);
    for (const Json& player : players) {
        EXPECT_EQ(player.at("key"), summary("couch").at("key"));
        EXPECT_NE(player.at("position"), player.at("start_position"));
    }
}

TEST_F(Play, APlayerEntersOnTheSideOfTheTeamThatItChose) {
    start_server();
    // Left to the game, two who are there at once would be on different teams.
    for (const char* name : {"ada", "bob"}) start_bot(name, {"--choose", "team=orange", "--duration", "1"});
    start_bot("cy", {"--choose", "team=blue", "--duration", "1"});
    finish();

    const auto side = [&](const char* name) { return on_server(name).at("start_position").at(0) > 0; };
    EXPECT_EQ(side("ada"), side("bob"));
    EXPECT_NE(side("ada"), side("cy"));
}

TEST(Matches, AMistakeInTheirOptionsStopsTheServerAtTheStart) {
    const TempDir dir;
    Words too_many;
    for (std::size_t count = 0; count <= kMaxScenes; ++count) too_many.emplace_back("--scene=arena");
    for (const auto& [options, words] : std::vector<std::pair<Words, std::string>>{
             {{"--scene", "arena", "--scene", dir.write("bad.toml", "[[body]]\nradius = nan\n")},
              "bad.toml:2: "},
             {too_many, "--scene takes 1 to 100 scenes, not 101"},
             {{"--config", dir.write("none.toml", "bots = 1\nscene = []")},
              "none.toml:2: scene: takes 1 to 100 scenes, not 0"},
             {{"--config", dir.write("set.toml", "set = ['colour=red']")}, "set.toml:1: set: "},
             {{"--set", "colour=red"}, "there is no setting 'colour'"},
             {{"--config", dir.write("both.toml", "set = ['goals=a', 'rounds=b']"), "--set", "goals=1"},
              "rounds takes a whole number"},
             {{"--wait-for-players", "17"}, "--wait-for-players 17 is more than --max-players 16"}}) {
        const Outcome server = run_to_end(kServer + options);
        EXPECT_EQ(server.status, 2);
        EXPECT_THAT(server.err, AllOf(HasSubstr(words), Not(HasSubstr("listening"))));
    }
}

}  // namespace
}  // namespace backstep::testing
