// Reports and recordings from real processes.
#include <gmock/gmock.h>

#include "runtime/output/recording_file.hpp"
#include "runtime/output/report_folder.hpp"
#include "runtime/program/build_identity.hpp"
#include "support/process.hpp"

namespace backstep::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

constexpr const char* kFloor = "[[body]]\ntype = \"static\"\nhalf_extents = [30, 0.5, 30]\n";

std::string output_of(std::vector<std::string> command, int status = 0) {
    command.insert(command.begin(), program("backstep"));
    Process process(command);
    EXPECT_EQ(process.wait(), status) << process.out() << process.err();
    return process.out();
}

Tick last_tick_in(const std::string& hash_log) {
    const std::string text = read_file(hash_log);
    return std::ranges::count(text, '\n') - 1;
}

TEST(Record, AnInjectedDesyncIsRepairedReportedExplainedAndRecorded) {
    const TempDir dir;
    ServerProcess server({"--bots", "2", "--record", dir.file("match.replay")});
    Process bot({program("backstep"), "bot", server.address(), "--name", "ann", "--latency", "60",
                 "--inject-desync", "40", "--report-dir", dir.file("reports"), "--record-dir",
                 dir.file("own")});
    const std::string injection = bot.wait_for_log("injected a desync at tick ");
    const std::string tick = injection.substr(0, injection.find(':'));
    const std::string object_and_field = injection.substr(injection.find("bit of ") + 7);
    const std::string report = bot.wait_for_log("backstep explain ");
    const std::string own = bot.wait_for_log("recording to ");
    server.wait_for_log("differed in " + object_and_field);
    ASSERT_TRUE(eventually([&] {
        return output_of({"replay", "info", dir.file("match.replay")}).find("was repaired") !=
               std::string::npos;
    }));
    EXPECT_EQ(bot.stop(), 0);
    EXPECT_EQ(server.stop(), 0);

    EXPECT_THAT(output_of({"explain", report}),
                AllOf(HasSubstr("At tick " + tick + ":\n  " + object_and_field + " is "),
                      HasSubstr(", 1 ULP)"), HasSubstr("gives the server's state"),
                      HasSubstr("Verdict: the state was changed outside the step")));
    const std::string build = runtime::read_report(report).client_build;
    EXPECT_EQ(runtime::read_report(report).server_build, build);
    EXPECT_THAT(build, AllOf(::testing::StartsWith(runtime::build_identity({})),
                             HasSubstr("-ffp-contract=off"), HasSubstr("the game: ")));

    EXPECT_THAT(output_of({"replay", "info", dir.file("match.replay")}),
                AllOf(HasSubstr("complete"), HasSubstr("tick 1: bot 2 (player 1) entered"),
                      HasSubstr("tick " + tick + ": ann (player 2) desynced")));
    const std::string finding = "tick " + tick + ": ann (player 2) differed in " + object_and_field;
    // The client's own has the server's states, and not those of its desync.
    for (const std::string& recording : {dir.file("match.replay"), own}) {
        EXPECT_THAT(output_of({"replay", "info", recording}), HasSubstr(finding));
        EXPECT_THAT(output_of({"replay", "verify", recording}), HasSubstr("hashes match"));
    }
}

TEST(Record, AKilledServerLeavesAllButTheLastTwoSeconds) {
    const TempDir dir;
    ServerProcess server(
        {"--bots", "2", "--record", dir.file("match.replay"), "--hash-log", dir.file("hashes")});
    ASSERT_TRUE(eventually([&] { return last_tick_in(dir.file("hashes")) >= 165; }));
    server.signal(SIGKILL);
    server.wait();
    EXPECT_GE(runtime::open_recording(dir.file("match.replay")).last_tick(),
              last_tick_in(dir.file("hashes")) - 120);
    EXPECT_THAT(output_of({"replay", "verify", dir.file("match.replay")}), HasSubstr("cut off"));
}

TEST(Record, TheMatchSurvivesAFullDisk) {
    const TempDir dir;
    // The head and first keyframe of this scene fit the limit, and two seconds of it do not.
    Process server({"sh", "-c", R"(ulimit -f 10 && exec "$0" "$@")", program("backstep-server"), "--bind",
                    "127.0.0.1", "--port", "0", "--scene", dir.write("floor.toml", kFloor), "--bots", "16",
                    "--duration", "2", "--record", dir.file("match.replay")});
    EXPECT_EQ(server.wait(), 1);
    EXPECT_THAT(server.err(), ::testing::ContainsRegex("the match goes on.*stopped after 120 ticks"));
    EXPECT_THAT(output_of({"replay", "verify", dir.file("match.replay")}), HasSubstr("cut off"));
}

TEST(Record, AnExistingFileIsKeptAndAFailedStartLeavesNone) {
    const TempDir dir;
    const std::string path = dir.write("precious", "contents");
    const std::vector<std::string> server{program("backstep-server"), "--bind", "127.0.0.1", "--port", "0"};
    const auto refusal = [&](std::vector<std::string> options) {
        options.insert(options.begin(), server.begin(), server.end());
        Process process(options);
        EXPECT_EQ(process.wait(), 2);
        return process.err();
    };
    EXPECT_THAT(refusal({"--record", path, "--summary", path}), HasSubstr("exists"));
    EXPECT_EQ(read_file(path), "contents");
    EXPECT_THAT(refusal({"--record", dir.file("new"), "--hash-log", dir.file("./new")}),
                HasSubstr("--record"));
    EXPECT_THAT(refusal({"--record", dir.file("new"), "--summary", dir.file("no/such")}),
                HasSubstr("no/such"));
    EXPECT_FALSE(std::filesystem::exists(dir.file("new")));
}

}  // namespace
}  // namespace backstep::testing
