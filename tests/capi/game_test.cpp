#include <atomic>
#include <cmath>
#include <ctime>

#include "capi/bank.hpp"
#include "support/process.hpp"

namespace backstep::testing {
namespace {

using ::testing::HasSubstr;
using Words = std::vector<std::string>;

std::string example(const std::string& name) {
    return EXAMPLE_PROGRAMS "/" + name;
}

struct Served : Process {
    explicit Served(Words command)
        : Process(with_port(std::move(command))), address(wait_for_log("listening on ")) {}
    static Words with_port(Words command) {
        command.insert(command.end(), {"--bind", "127.0.0.1", "--port", "0"});
        return command;
    }
    std::string address;
};

TEST(CExample, ItsRecordingHasTheHashesOfTheSameGameInCpp) {
    const TempDir dir;
    Served server(
        {example("sumo-server"), "--bots", "6", "--tick-rate", "240", "--record", dir.file("c.replay")});
    const Outcome client = run_to_end({example("sumo-client"), server.address, "3"});
    EXPECT_EQ(client.status, 0) << client.err;
    EXPECT_THAT(client.out, HasSubstr("falls seen"));
    ASSERT_EQ(server.stop(), 0) << server.err();

    const Outcome verified = run_to_end({example("sumo-twin"), "replay", "verify", dir.file("c.replay")});
    EXPECT_EQ(verified.status, 0) << verified.out << verified.err;
    EXPECT_THAT(verified.out, ::testing::ContainsRegex("[0-9]{3,} hashes match"));
}

TEST(CExample, PlaysOnAServerInCppAndNamesItsDesync) {
    const TempDir dir;
    Served server({example("sumo-twin"), "serve", "--bots", "2"});
    Process bot({example("sumo"), "bot", server.address, "--latency", "60", "--inject-desync", "60",
                 "--report-dir", dir.path()});
    const std::string report = bot.wait_for_log("to see more: sumo explain ");
    EXPECT_EQ(bot.stop(), 0) << bot.err();
    EXPECT_EQ(server.stop(), 0);
    EXPECT_THAT(server.err(), HasSubstr("desyncs: 1"));

    const Outcome explained = run_to_end({example("sumo"), "explain", report});
    EXPECT_THAT(explained.out, ::testing::ContainsRegex("ball of bot.* velocity\\."));
    EXPECT_THAT(explained.out, HasSubstr("the state was changed outside the step"));
}

TEST(CExample, PassesTheSyncTest) {
    const Outcome test = run_to_end({example("sumo"), "synctest", "--ticks", "600", "--bots", "8"});
    EXPECT_EQ(test.status, 0) << test.out << test.err;
}

/// Gives the exit status, and what it has printed.
std::pair<int, std::string> run_main(decltype(backstep_server_main)* main, const backstep_game* game,
                                     Words words) {
    std::vector<char*> arguments(words.size());
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    ::testing::internal::CaptureStderr();
    const int status = main(game, static_cast<int>(arguments.size()), arguments.data());
    return {status, ::testing::internal::GetCapturedStderr()};
}

TEST(CGame, ALayoutMustCoverEveryByteOnce) {
    backstep_game* game = nullptr;
    const auto create = [&](std::vector<backstep_field> fields) {
        backstep_game_def def = bank_def();
        def.fields = fields.data();
        def.field_count = static_cast<std::uint32_t>(fields.size());
        return backstep_game_create(&def, &game);
    };
    const auto refused = [](const char* words) { return FailsWith(BACKSTEP_INVALID_ARGUMENT, words); };
    EXPECT_THAT(create({kBankFields[1]}), refused("no field covers 4 bytes before 'purses'"));
    EXPECT_THAT(create({kBankFields[0]}), refused("32 bytes at the end of the state"));
    EXPECT_THAT(create({kBankFields[0], kBankFields[0]}), refused("overlap"));
    EXPECT_THAT(create({BACKSTEP_FIELD(Bank, paid, DOUBLE), kBankFields[1]}),
                refused("'paid' of the state has another size"));
    backstep_field purses = kBankFields[1];
    purses.field_count = 1;
    EXPECT_THAT(create({kBankFields[0], purses}), refused("4 bytes at the end of 'purses'"));
    purses = {sizeof purses, BACKSTEP_FIELD_RECORD, "itself", 0, sizeof(Bank), 0, 1, &purses};
    EXPECT_THAT(create({purses}), refused("nest too deeply"));
    EXPECT_EQ(game, nullptr);
}

TEST(CGame, ACallbacksFailureBecomesTheProgramsMessage) {
    backstep_game_def def = bank_def();
    def.start = [](void*, void*, backstep_world*, const backstep_match_setup*) {
        return backstep_fail(BACKSTEP_BAD_USAGE, "the vault is shut");
    };
    EXPECT_THAT(run_main(backstep_commands_main, new_game(def).get(), {"bank", "run", "--ticks", "1"}),
                ::testing::Pair(2, "bank: the vault is shut\n"));
}

TEST(CGame, AStateThatCouldNotBeLoadedIsNamed) {
    const TempDir dir;
    backstep_game_def def = bank_def();
    def.step = [](void*, void* state, backstep_world*, const backstep_step*) {
        static_cast<Bank*>(state)->purses[1].at.y = NAN;
        return backstep_status{BACKSTEP_OK};
    };
    const Words words{"bank-server",
                      "--bind",
                      "127.0.0.1",
                      "--port",
                      "0",
                      "--duration",
                      "0.2",
                      "--report-dir",
                      dir.path(),
                      "--key-file",
                      dir.file("key"),
                      "--admin-socket",
                      dir.file("admin")};
    EXPECT_THAT(run_main(backstep_server_main, new_game(def).get(), words).second,
                HasSubstr("purses[1] at.y is NaN"));
}

struct Heard {
    std::atomic<std::uint32_t> paid = 0;
    Words lines;
};

TEST(CGame, AClientHasCommandsChatTicketsAndNamedDesyncs) {
    const TempDir dir;
    const std::string secret(64, '1');
    const std::string key =
        run_to_end({example("sumo"), "ticket", "--public-key", "--key-file", dir.write("matchmaker", secret)})
            .out;
    const auto game = new_game(bank_def());
    Served server({example("bank-server"), "--ticket-key", key});
    const std::string server_key = server.wait_for_log("server key ");

    auto grant = defaults(backstep_default_ticket_def);
    grant.server_key = server_key.c_str();
    grant.account = "4711";
    grant.name = "Ada";
    grant.expires = std::time(nullptr) + 600;
    std::array<char, BACKSTEP_TICKET_CAPACITY> ticket{};
    ok(backstep_make_ticket(&grant, secret.c_str(), ticket.data(), ticket.size()));

    Heard heard;
    const std::string key_file = dir.file("client.key");
    auto def = defaults(backstep_default_client_def);
    def.address = server.address.c_str();
    def.key_file = key_file.c_str();
    def.report_dir = dir.path().c_str();
    def.user = &heard;
    def.present = [](void* user, const backstep_frame* frame) {
        static_cast<Heard*>(user)->paid = static_cast<const Bank*>(frame->confirmed.fields)->paid;
    };
    def.message = [](void* user, const backstep_message* message) {
        static_cast<Heard*>(user)->lines.push_back(
            message->name +
            (": " + std::string(static_cast<const char*>(message->payload.bytes), message->payload.size)));
    };
    def.command_outcome = [](void* user, std::uint32_t, std::int64_t, const char* refusal) {
        static_cast<Heard*>(user)->lines.emplace_back(refusal != nullptr ? refusal : "taken");
    };
    auto status = sized<backstep_client_status>();
    const auto poll_until = [&](backstep_client* client, const std::function<bool()>& done) {
        return eventually([&] { return backstep_client_poll(client, &status) == BACKSTEP_OK && done(); });
    };

    const auto refused = make(backstep_client_destroy, backstep_client_create, game.get(), &def);
    ASSERT_TRUE(poll_until(refused.get(), [&] { return status.running == 0; }));
    EXPECT_THAT(backstep_client_finish(refused.get()), FailsWith(BACKSTEP_FAILED, "ticket"));

    def.ticket = ticket.data();
    const auto client = make(backstep_client_destroy, backstep_client_create, game.get(), &def);
    ASSERT_TRUE(poll_until(client.get(), [&] { return status.playing != 0; }));
    ok(backstep_client_send_command(client.get(), {"pay", "abc", 3}, nullptr));
    ok(backstep_client_send_command(client.get(), {"pay", "abcd", 4}, nullptr));
    ok(backstep_client_say(client.get(), "hello", BACKSTEP_NO_SLOT));
    ok(backstep_client_inject_desync(client.get()));
    ASSERT_TRUE(poll_until(
        client.get(), [&] { return heard.lines.size() == 3 && heard.paid == 3 && status.desyncs == 1; }));
    EXPECT_THAT(heard.lines, ::testing::UnorderedElementsAre("taken", "too dear", "Ada: hello"));
    EXPECT_STREQ(status.names[status.self], "Ada");
    EXPECT_THAT(server.wait_for_log("differed in "), HasSubstr("purses[1] at.z"));
    ok(backstep_client_finish(client.get()));
}

}  // namespace
}  // namespace backstep::testing
