// A server in a fleet, and tickets.
#include <regex>
#include <set>

#include "mock_sidecar.hpp"
#include "runtime/platform/http.hpp"

namespace backstep::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

std::string output_of(const Words& words) {
    const Outcome outcome = run_to_end(Words{program("backstep")} + words);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
}

class Fleet : public Play {
protected:
    ServerProcess& start(const Words& options = {}) {
        // No proxy of the host's may come between it and its sidecar.
        return start_server(options + Words{"--record", recording},
                            {sidecar.variable(), "http_proxy=http://127.0.0.1:0"});
    }

    const std::string recording = dir().file("match.replay");
    MockSidecar sidecar;
};

TEST_F(Fleet, AServerWaitsForItsSidecarPlaysTheAllocatedMatchAndShutsDown) {
    const Words matchmaker{"ticket", "--key-file", dir().file("matchmaker.key")};
    ServerProcess& server =
        start({"--bots", "1", "--ticket-key", output_of(matchmaker + Words{"--public-key"})});
    server.wait_for_log("the Agones sidecar fails");
    std::string summary_at_shutdown;
    sidecar.on_shutdown = [&] { summary_at_shutdown = read_file(dir().file("server.json")); };
    sidecar.start();
    ASSERT_TRUE(sidecar.reaches("Ready"));
    const std::string key = sidecar.annotation("key");
    EXPECT_EQ(key, server.wait_for_log("server key "));
    EXPECT_LT(sidecar.calls("PUT /metadata/annotation").at(0).time, sidecar.calls("POST /ready").at(0).time);

    sidecar.allocate({{"backstep/scene", "tabletop"},
                      {"backstep/match-seconds", "3"},
                      {"backstep/result_seconds", "0.5"},
                      {"backstep/wait-for-players", "2"}});
    const Outcome stranger = run_to_end({program("backstep"), "bot", server.address()});
    EXPECT_EQ(stranger.status, 1);
    EXPECT_THAT(stranger.err, HasSubstr("only those who have a ticket"));
    start_bot("bot", {"--ticket", output_of(matchmaker + Words{"--server-key", key, "--account", "4711",
                                                               "--name", "Zoë"})});
    EXPECT_TRUE(eventually([&] { return sidecar.at("/status/counters/players/count") == "1"; }));
    EXPECT_EQ(sidecar.at("/status/counters/players/capacity"), "15");

    ASSERT_TRUE(sidecar.reaches("Shutdown"));
    EXPECT_EQ(server.wait(), 0) << server.err();
    finish();
    EXPECT_EQ(Json::parse(summary_at_shutdown).at("result"), sidecar.annotation("result"));
    EXPECT_EQ(summary("server").at("interrupted"), false);
    EXPECT_EQ(summary("server").at("server_key"), key);
    EXPECT_EQ(on_server("Zoë").at("account"), "4711");
    EXPECT_THAT(output_of({"replay", "info", recording}), HasSubstr("tabletop"));
    EXPECT_THAT(output_of({"replay", "verify", recording}), HasSubstr("hashes match"));
    EXPECT_EQ(sidecar.calls("POST /ready").size(), 1U);
    EXPECT_GE(sidecar.calls("POST /health").size(), 2U);
}

TEST_F(Fleet, AnOutageDisturbsNoMatchAndSigtermCompletesIt) {
    sidecar.start();
    ServerProcess& server = start();
    ASSERT_TRUE(sidecar.reaches("Ready"));
    sidecar.allocate();
    server.wait_for_log("recording to");
    Process& bot = start_bot("bot", {});
    bot.wait_for_log("joined");

    sidecar.hangs = true;
    server.wait_for_log("the Agones sidecar fails");
    const std::size_t ticks = hash_log("server").size();
    EXPECT_TRUE(eventually([&] { return hash_log("server").size() > ticks + 60; }));
    sidecar.stop();
    sidecar.start();
    server.wait_for_log("the Agones sidecar answers");
    EXPECT_EQ(sidecar.at("/status/state"), "Allocated");

    EXPECT_EQ(server.stop(), 0) << server.err();
    finish();
    expect_healthy("bot");
    EXPECT_THAT(bot.err(), HasSubstr("The server was stopped: "));
    EXPECT_EQ(summary("server").at("interrupted"), true);
    EXPECT_EQ(sidecar.annotation("result"), summary("server").at("result"));
    const std::string info = output_of({"replay", "info", recording});
    EXPECT_THAT(info, HasSubstr("the match ended: The server was stopped"));
    EXPECT_THAT(output_of({"replay", "verify", recording}), Not(HasSubstr("cut off")));
}

TEST_F(Fleet, OnlyAnAllocatedServerEndsWhenItStaysEmpty) {
    sidecar.start();
    ServerProcess& server = start({"--empty-seconds", "0.2", "--result-seconds", "0", "--bots", "2"});
    ASSERT_TRUE(eventually([&] { return sidecar.calls("POST /health").size() == 2; }));
    EXPECT_EQ(sidecar.at("/status/state"), "Ready");
    EXPECT_FALSE(std::filesystem::exists(recording));

    sidecar.allocate();
    EXPECT_EQ(server.wait(), 0) << server.err();
    EXPECT_EQ(sidecar.at("/status/state"), "Shutdown");
    EXPECT_EQ(sidecar.annotation("result"), "Nobody was playing");
    EXPECT_THAT(server.err(), Not(HasSubstr("loading match 3")));
}

TEST_F(Fleet, AnAllocationThatCannotBePlayedEndsTheServerWithTheReason) {
    for (const auto& [name, words] :
         {std::pair("backstep/scene", "no-such"), std::pair("backstep/set.gaols", "'gaols'"),
          std::pair("backstep/summary", "--summary"), std::pair("backstep/seed", "whole number")}) {
        MockSidecar own;
        own.start();
        own.allocate({{name, "no-such"}});
        ServerProcess server({}, {own.variable()});
        EXPECT_EQ(server.wait(), 2) << server.err();
        EXPECT_THAT(own.annotation("error").dump(), HasSubstr(words));
        EXPECT_EQ(own.at("/status/state"), "Shutdown");
        EXPECT_THAT(own.calls("POST /ready"), ::testing::IsEmpty());
    }
}

TEST_F(Fleet, AServerThatCouldNotRecordIsNeverReady) {
    sidecar.start();
    Process server({program("backstep-server"), "--bind", "127.0.0.1", "--port", "0", "--record",
                    dir().file("no/a.replay")},
                   {sidecar.variable()});
    EXPECT_EQ(server.wait(), 2);
    EXPECT_THAT(server.err(), HasSubstr("cannot write"));
    EXPECT_THAT(sidecar.calls("POST /ready"), ::testing::IsEmpty());
}

TEST(FleetHealth, StopsWhileTheSimulationDoes) {
    const TempDir dir;
    MockSidecar sidecar(false);
    sidecar.start();
    const std::string gate = dir.file("stall");
    Process server({STALLING_SERVER, "--bind", "127.0.0.1", "--port", "0"},
                   {sidecar.variable(), "STALL_WHILE=" + gate});
    ASSERT_TRUE(eventually(
        [&] { return !sidecar.calls("POST /health").empty() && sidecar.annotation("players") == "0"; }));

    static_cast<void>(dir.write("stall", ""));
    server.wait_for_log("stalling");
    const auto await_rounds = [&](std::size_t count) {
        const std::size_t until = sidecar.calls("GET /gameserver").size() + count;
        ASSERT_TRUE(eventually([&] { return sidecar.calls("GET /gameserver").size() >= until; }));
    };
    await_rounds(7);  // which take over a second
    const std::size_t sent = sidecar.calls("POST /health").size();
    await_rounds(13);
    EXPECT_EQ(sidecar.calls("POST /health").size(), sent);

    std::filesystem::remove(gate);
    EXPECT_TRUE(eventually([&] { return sidecar.calls("POST /health").size() > sent; }));
    EXPECT_EQ(server.stop(), 0);
}

TEST_F(Play, AClientShowsItsTicketToNoOtherServer) {
    const ServerProcess& server = start_server();
    const std::string ticket = output_of(
        {"ticket", "--key-file", dir().file("key"), "--server-key", std::string(64, 'a'), "--account", "1"});
    Process bot({program("backstep"), "bot", server.address()}, {"BACKSTEP_TICKET=" + ticket});
    EXPECT_EQ(bot.wait(), 1);
    EXPECT_THAT(bot.err(), HasSubstr("key"));
    EXPECT_THAT(server.err(), Not(HasSubstr("joined")));
}

TEST(Dashboard, AsksOnlyForMetricsThatAServerHas) {
    ServerProcess server({"--metrics-port", "0"});
    const std::string url = server.wait_for_log("metrics are at http://127.0.0.1:");
    const std::string metrics = runtime::ask_localhost(static_cast<std::uint16_t>(std::stoi(url)), "GET",
                                                       "/metrics", "", 60 * kSecond)
                                    .body;
    const std::string panels = Json::parse(read_file(DASHBOARD)).at("panels").dump();
    const std::regex name("backstep_[a-z_]+");
    const std::set<std::string> asked(std::sregex_token_iterator(panels.begin(), panels.end(), name),
                                      std::sregex_token_iterator{});
    EXPECT_GE(asked.size(), 10U);
    for (const std::string& metric : asked)
        EXPECT_THAT(metrics, ::testing::ContainsRegex('\n' + metric + "[ {]"));
}

}  // namespace
}  // namespace backstep::testing
