// Real programs, with a relay between them that listens, meddles and changes ports.
#include <backstep/client.hpp>

#include "arena/arena.hpp"
#include "e2e/play.hpp"
#include "e2e/relay.hpp"
#include "runtime/output/rejoin_token.hpp"
#include "support/signer.hpp"

namespace backstep::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Hostile : public Play {
protected:
    void play_on(const std::string& bot, std::size_t ticks) const {
        const std::size_t goal = hash_log(bot).size() + ticks;
        ASSERT_TRUE(eventually([&] { return hash_log(bot).size() >= goal; }));
    }
};

TEST_F(Hostile, AnEavesdropperSeesNoNamePasswordTokenOrInput) {
    const std::string password = "correct horse";
    ServerProcess& server =
        start_server({"--password", password, "--name", "the hideout", "--scene", "city"});
    const Relay relay(server.address());
    const TempDir state;
    setenv("XDG_STATE_HOME", state.path().c_str(), 1);
    setenv("XDG_CACHE_HOME", state.path().c_str(), 1);
    Signer signer;
    const GameDefinition game = arena::definition();
    Client client(game,
                  {.address = relay.address(), .name = "Ada Lovelace", .password = password, .duration_s = 2},
                  signer, nullptr);
    ASSERT_TRUE(eventually([&] { return client.status().playing; }));
    const ClientStatus status = client.status();
    ASSERT_TRUE(eventually([&] { return !client.running(); }));
    client.finish();
    finish();

    EXPECT_EQ(server.wait_for_log("server key "), status.server_key);
    EXPECT_EQ(server.wait_for_log("player key "), status.own_key);
    EXPECT_GT(on_server("Ada Lovelace").at("inputs"), 20);
    const auto text = [](const auto& bytes) { return std::string(bytes.begin(), bytes.end()); };
    const netcode::Token token = runtime::RejoinToken(runtime::resolve_server(relay.address()).addresses[0],
                                                      "Ada Lovelace", "backstep")
                                     .value_for(netcode::parse_key(status.server_key).value());
    const std::string wire = relay.wire();
    for (const std::string& secret : Words{password, "Lovelace", "hideout", text(token),
                                           text(netcode::parse_key(status.own_key).value())})
        EXPECT_EQ(wire.find(secret), std::string::npos) << secret;
    EXPECT_LE(Signer::sightings(wire), 2) << "more than chance";
    EXPECT_GT(relay.largest, 1100U) << "a chunk of the snapshot";
    EXPECT_LE(relay.largest, 1200U);
}

TEST_F(Hostile, TamperingWithAFifthOfTheDatagramsIsCountedAndChangesNothing) {
    Relay relay(start_server({"--bots", "2"}).address());
    Process& bot = start_bot("ada", {}, relay.address());
    bot.wait_for_log("joined");
    relay.meddling = true;
    play_on("ada", 300);
    relay.meddling = false;
    play_on("ada", 30);
    bot.signal(SIGINT);
    finish();

    expect_healthy("ada");
    EXPECT_GT(relay.bad_for_server + relay.bad_for_client, 60U);
    EXPECT_EQ(summary("server").at("rejected_packets"), relay.bad_for_server.load());
    EXPECT_EQ(summary("ada").at("rejected_packets"), relay.bad_for_client.load());
}

TEST_F(Hostile, AClientWhosePortChangesCarriesOnWithinASecond) {
    ServerProcess& server = start_server();
    Relay relay(server.address());
    Process& bot = start_bot("ada", {}, relay.address());
    bot.wait_for_log("joined");
    play_on("ada", 30);
    relay.rebound = true;
    play_on("ada", 120);
    bot.signal(SIGINT);
    finish();

    expect_healthy("ada");
    EXPECT_TRUE(relay.followed);
    EXPECT_LT(relay.unanswered_after_move, 60) << "it sends one in each tick";
    EXPECT_EQ(summary("ada").at("rejoins"), 0);
    EXPECT_THAT(server.err(), Not(HasSubstr("rejoined")));
}

TEST_F(Hostile, AWrongKeyOrPasswordIsRefusedAndAnInviteAdmits) {
    ServerProcess& server = start_server({"--password", "sesame"});
    const std::string other_key(64, 'a');
    const Relay relay(server.address());
    for (const auto& [options, words] : std::vector<std::pair<Words, std::string>>{
             {{relay.address()}, "the server needs a password"},
             {{relay.address(), "--password=Sesame"}, "the password is wrong"},
             {{relay.address(), "--password=sesame", "--server-key", other_key}, "another server answers"},
             {{relay.address() + '/' + other_key, "--password=sesame"}, "another server answers"}}) {
        const Outcome refused = run_to_end(Words{program("backstep"), "bot"} + options);
        EXPECT_EQ(refused.status, 1);
        EXPECT_THAT(refused.err, HasSubstr(words));
    }
    EXPECT_EQ(run_to_end({program("backstep"), "bot", server.address(), "--server-key", ""}).status, 2);

    start_bot("guest", {"--password=sesame", "--duration=0.5"}, server.wait_for_log("invite "));
    finish();
    EXPECT_EQ(summary("server").at("players").size(), 1U);
}

TEST(Identity, AnotherHostAtTheSameAddressAlarmsNobodyAndAPlayerKeepsItsKey) {
    const TempDir state;
    const std::string port =
        std::to_string(runtime::UdpSocket(runtime::Address::loopback_v6()).address().port);
    Words servers;
    Words players;
    for (int host = 0; host < 2; ++host) {
        Process server({program("backstep-server"), "--bind", "::1", "--port", port});
        EXPECT_EQ(server.wait_for_log("listening on "), "[::1]:" + port);
        Process bot({program("backstep"), "bot", "[::1]:" + port, "--duration=0.1"},
                    {"XDG_STATE_HOME=" + state.path()});
        EXPECT_EQ(bot.wait(), 0);
        EXPECT_THAT(bot.err(), Not(HasSubstr("warning")));
        servers.push_back(server.wait_for_log("server key "));
        players.push_back(server.wait_for_log("player key "));
        EXPECT_EQ(server.stop(), 0);
    }
    EXPECT_NE(servers[0], servers[1]);
    EXPECT_EQ(players[0], players[1]);
}

}  // namespace
}  // namespace backstep::testing
