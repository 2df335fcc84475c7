// Matches between real processes, over ENet on loopback.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include <deque>
#include <map>

#include "runtime/descriptor.hpp"
#include "support/process.hpp"

namespace backstep::testing {
namespace {

using Json = nlohmann::json;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using Words = std::vector<std::string>;

const Words kWan{"--latency", "100", "--loss", "2"};

Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

class Play : public ::testing::Test {
protected:
    ServerProcess& start_server(const Words& options = {}) {
        return server_.emplace(options + files_of("server"));
    }

    Process& start_bot(const std::string& name, const Words& options) {
        const Words command{program("backstep"), "bot",      server_->address(), "--name", name,
                            "--report-dir",      dir_.path()};
        return bots_.emplace_back(command + options + files_of(name));
    }

    void finish() {
        for (Process& bot : bots_) EXPECT_EQ(bot.wait(), 0) << bot.err();
        EXPECT_EQ(server_->stop(), 0) << server_->err();
    }

    [[nodiscard]] Json summary(const std::string& name) const {
        return Json::parse(read_file(dir_.file(name + ".json")));
    }

    [[nodiscard]] Json on_server(const std::string& name) const {
        const Json players = summary("server").at("players");
        for (const Json& player : players) {
            if (player.at("name") == name) return player;
        }
        throw std::runtime_error("the server's summary lacks " + name);
    }

    /// Whole lines only, since the file may still be growing.
    [[nodiscard]] std::map<long, std::string> hash_log(const std::string& name) const {
        std::map<long, std::string> hashes;
        const std::string text = read_file(dir_.file(name + ".hashes"));
        std::istringstream lines(text.substr(0, text.rfind('\n') + 1));
        long tick = 0;
        for (std::string hash; lines >> tick >> hash;) {
            EXPECT_EQ(hash.size(), 16U);
            EXPECT_TRUE(hashes.emplace(tick, hash).second) << "tick " << tick << " is logged twice";
        }
        return hashes;
    }

    /// The ticks whose line is not the server's. Also checks that the log has a line for every confirmed
    /// tick.
    [[nodiscard]] std::vector<long> wrong_ticks(const std::string& name) const {
        const std::map<long, std::string> truth = hash_log("server");
        const std::map<long, std::string> hashes = hash_log(name);
        const Json bot = summary(name);
        std::vector<long> wrong;
        for (long tick = bot.at("joined_tick"); tick <= bot.at("confirmed_tick"); ++tick) {
            if (hashes.at(tick) != truth.at(tick)) wrong.push_back(tick);
        }
        EXPECT_EQ(hashes.rbegin()->first, bot.at("confirmed_tick"));
        return wrong;
    }

    void expect_healthy(const std::string& name) const {
        SCOPED_TRACE(name);
        EXPECT_THAT(wrong_ticks(name), IsEmpty());
        EXPECT_EQ(summary(name).at("snapshots_received"), 1);
        EXPECT_EQ(summary(name).at("desyncs").size(), 0U);
        EXPECT_GT(on_server(name).at("hashes_checked"), 0);
        EXPECT_EQ(on_server(name).at("desyncs"), 0);
        EXPECT_EQ(on_server(name).at("snapshots_sent"), 1);
    }

private:
    [[nodiscard]] Words files_of(const std::string& name) const {
        return {"--summary", dir_.file(name + ".json"), "--hash-log", dir_.file(name + ".hashes")};
    }

    TempDir dir_;
    std::optional<ServerProcess> server_;
    std::deque<Process> bots_;
};

TEST_F(Play, FourBotsBehindLatencyAndLossRollBackOftenAndNeverDesync) {
    const ServerProcess& server = start_server();
    const Words names{"ann", "bob", "cyd", "dee"};
    for (const std::string& name : names) start_bot(name, kWan + Words{"--duration", "20"});
    finish();

    for (const std::string& name : names) {
        expect_healthy(name);
        const Json bot = summary(name);
        EXPECT_GT(bot.at("rollbacks"), 100);
        EXPECT_GE(bot.at("rtt_ms"), 95);
        EXPECT_GT(on_server(name).at("hashes_checked"), 600);
        EXPECT_NE(on_server(name).at("position"), on_server(name).at("start_position"));
        EXPECT_THAT(server.err(), HasSubstr(name + " joined from 127.0.0.1"));
    }
    EXPECT_EQ(summary("server").at("rejected_packets"), 0);
}

TEST_F(Play, AnInjectedDesyncIsReportedNamedAndRepairedForThatBotAlone) {
    const ServerProcess& server = start_server({"--bots", "2"});
    start_bot("victim", kWan + Words{"--duration", "8", "--inject-desync", "180"});
    start_bot("bystander", kWan + Words{"--duration", "8"});
    finish();

    expect_healthy("bystander");
    const Json victim = summary("victim");
    ASSERT_EQ(victim.at("injected").size(), 1U);
    ASSERT_EQ(victim.at("desyncs").size(), 1U);
    const Json& injected = victim["injected"][0];
    const Json& desync = victim["desyncs"][0];
    const long tick = injected.at("tick");
    EXPECT_EQ(tick, victim.at("joined_tick").get<long>() + 180);
    EXPECT_EQ(desync.at("tick"), tick);
    ASSERT_EQ(desync.at("differences").size(), 1U);
    const Json& difference = desync["differences"][0];
    EXPECT_EQ(difference.at("object"), injected.at("object"));
    EXPECT_EQ(difference.at("field"), injected.at("field"));
    EXPECT_NE(difference.at("client"), difference.at("server"));

    EXPECT_EQ(victim.at("snapshots_received"), 2);
    EXPECT_EQ(on_server("victim").at("desyncs"), 1);
    EXPECT_THAT(server.err(),
                HasSubstr("victim's world differs from the server's at tick " + std::to_string(tick)));
    EXPECT_THAT(server.err(), HasSubstr("victim is back in sync"));

    const std::vector<long> wrong = wrong_ticks("victim");
    ASSERT_THAT(wrong, Not(IsEmpty()));
    EXPECT_EQ(wrong.front(), tick);
    EXPECT_LT(wrong.back(), tick + 60);
    EXPECT_GT(victim.at("confirmed_tick"), tick + 120);

    Process explain({program("backstep"), "explain", desync.at("report")});
    ASSERT_EQ(explain.wait(), 0) << explain.err();
    EXPECT_THAT(explain.out(), HasSubstr("tick " + std::to_string(tick)));
    EXPECT_THAT(explain.out(), HasSubstr(injected.at("object").get<std::string>() + ' ' +
                                         injected.at("field").get<std::string>()));
    EXPECT_THAT(explain.out(), HasSubstr("gives the server's state"));
}

TEST_F(Play, SignalsEndProgramsCleanlyAndOthersPlayOn) {
    ServerProcess& server = start_server({"--tick-rate", "30", "--max-players", "2"});
    Process& leaver = start_bot("leaver", {});
    Process& stayer = start_bot("stayer", {"--input-delay", "2"});
    Process& watcher = start_bot("watcher", {"--spectate"});
    for (Process* bot : {&leaver, &stayer, &watcher}) bot->wait_for_log("joined");

    Process surplus({program("backstep"), "bot", server.address()});
    EXPECT_EQ(surplus.wait(), 1);
    EXPECT_EQ(surplus.err(), "backstep: the server refused us: the server is full, with 2 of 2 players\n");

    ASSERT_TRUE(eventually([&] { return hash_log("leaver").size() > 30; }));
    leaver.signal(SIGINT);
    const long left_at = std::stol(server.wait_for_log("leaver left at tick "));
    ASSERT_TRUE(eventually([&] { return hash_log("watcher").contains(left_at + 30); }));
    EXPECT_EQ(server.stop(), 0);
    finish();

    EXPECT_THAT(stayer.err(), HasSubstr("the server has ended the match"));
    for (const char* name : {"leaver", "stayer", "watcher"}) expect_healthy(name);
}

TEST_F(Play, MalformedDatagramsAreCountedAndDropped) {
    const ServerProcess& server = start_server();
    start_bot("bot", {"--duration", "2"}).wait_for_log("joined");
    const runtime::UdpSocket stranger(runtime::Address::loopback());
    const std::vector<std::size_t> sizes{1, 3, 20, 200, 1400, 5000};
    for (const std::size_t size : sizes) {
        stranger.send(runtime::resolve_server(server.address()), std::vector(size, std::byte{0x5A}));
    }
    finish();

    expect_healthy("bot");
    EXPECT_EQ(summary("server").at("rejected_packets"), sizes.size());
}

TEST_F(Play, AServerWithBotsAloneComputesWhatRunDoes) {
    ServerProcess& server = start_server({"--bots", "3", "--seed", "9", "--duration", "2", "--threads", "2"});
    ASSERT_EQ(server.wait(), 0);
    Process run({program("backstep"), "run", "arena", "--bots", "3", "--seed", "9", "--ticks", "120"});
    ASSERT_EQ(run.wait(), 0);

    EXPECT_EQ(summary("server").at("ticks"), 120);
    EXPECT_GT(summary("server").at("tick_ms_p99"), 0);
    EXPECT_EQ(Json::parse(run.out()).at("hash"), hash_log("server").at(120));
}

}  // namespace
}  // namespace backstep::testing
