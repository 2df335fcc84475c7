// `backstep replay` and `backstep explain` on files, old ones included.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include "netcode/desync/desync_report.hpp"
#include "recorded_match.hpp"
#include "runtime/platform/descriptor.hpp"
#include "support/process.hpp"

namespace backstep::inspect {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using testing::Outcome;

const MatchSetup kYard{FILES_DIR "/yard.toml"};

Outcome backstep(std::vector<std::string> command) {
    command.insert(command.begin(), testing::program("backstep"));
    return testing::run_to_end(command);
}

void expect(const std::vector<std::string>& command, int status, const std::string& words) {
    const Outcome outcome = backstep(command);
    EXPECT_EQ(outcome.status, status) << outcome.out << outcome.err;
    EXPECT_THAT(outcome.out + outcome.err, HasSubstr(words));
}

class Replay : public ::testing::Test {
protected:
    std::string save(const std::string& contents) { return dir_.write(std::to_string(++files_), contents); }

    const testing::TempDir dir_;
    const RecordedMatch match_{{.setup = kYard}};
    int files_ = 0;
};

TEST_F(Replay, VerifyTellsCutOffFromDamaged) {
    std::string text = match_.text();
    expect({"replay", "info", save(text)}, 0, "tick 1: ann (player 1) entered");
    expect({"replay", "verify", save(text)}, 0, "701 of 701 hashes match");
    expect({"replay", "verify", save(text.substr(0, text.size() - 200))}, 0, "cut off after tick 660");
    expect({"replay", "export", save(text.substr(0, text.size() - 200))}, 0,
           "cut off after tick 660, and so is");
    text[text.size() - 200] ^= 1;
    expect({"replay", "verify", save(text)}, 1, "Damage in ticks 661 to 700");
    expect({"replay", "export", save(text)}, 1, "ticks 661 to 700 are left out");
    text[100] ^= 1;
    expect({"replay", "verify", save(text)}, 2, "Damage in the head");
    expect({"replay", "info", save(text)}, 2, "the head");
}

TEST_F(Replay, VerifySucceedsOnNoPrefixWithoutAMatchingHash) {
    const std::string text = match_.text();
    int without_keyframe = 0;
    for (std::size_t size = 0; size < text.size(); size += 1 + size / 16) {
        const Outcome outcome = backstep({"replay", "verify", save(text.substr(0, size))});
        without_keyframe += outcome.err.find("first keyframe") != std::string::npos ? 1 : 0;
        EXPECT_EQ(outcome.status, outcome.out.find("hashes match") == std::string::npos ? 2 : 0) << size;
        EXPECT_THAT('\n' + outcome.out, Not(HasSubstr("\n0 of"))) << size;
    }
    EXPECT_GT(without_keyframe, 0);
}

TEST_F(Replay, AnInterruptedExportSaysSoEvenIfNobodyReadsIt) {
    const std::string pipe = dir_.file("pipe");
    ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
    const runtime::Descriptor reader(open(pipe.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    testing::Process exporter({"sh", "-c", R"(exec "$0" replay export "$1" >"$2")",
                               testing::program("backstep"), save(match_.text()), pipe});
    char first = 0;
    ASSERT_TRUE(testing::eventually([&] { return read(reader.number(), &first, 1) == 1; }));
    exporter.signal(SIGINT);
    EXPECT_EQ(exporter.wait(), 1);
    EXPECT_THAT(exporter.err(), HasSubstr("the CSV is incomplete"));
}

TEST_F(Replay, ANameHoldsNoFormulaForASpreadsheetThatSplitsAtSemicolons) {
    const std::string scene = dir_.write("scene.toml", "[[body]]\nname = 'a;=1+1;b'\n");
    expect({"run", scene, "--ticks", "0", "--trace", "/dev/stdout"}, 0, "a;'=1+1;b");
}

TEST_F(Replay, ExportIsTheTraceOfARunAndKeepsAFormulaAsText) {
    const Outcome exported = backstep({"replay", "export", save(match_.text()), "--every", "7"});
    expect({"run", kYard.scene, "--ticks", "0", "--trace", dir_.file("start.csv")}, 0, "ticks");
    EXPECT_EQ(exported.status, 0);
    EXPECT_EQ(exported.err, "");
    EXPECT_THAT(exported.out,
                AllOf(::testing::StartsWith(testing::read_file(dir_.file("start.csv"))),
                      HasSubstr("\n700,'=rock,"), Not(HasSubstr(",=")), Not(HasSubstr("\n699,"))));
    const std::string x = exported.out.substr(exported.out.find("\n700,ball,") + 10, 20);
    EXPECT_EQ(std::stof(x), match_.at(700).world.motion(1).position_m.x);
}

TEST_F(Replay, AnotherRevisionOpensAndOnlySimulationIsDeclined) {
    const std::string path = save(RecordedMatch({.setup = kYard, .revision = 999}).text());
    expect({"replay", "info", path}, 0, "revision 999");
    expect({"replay", "verify", path}, 2, "Every checksum is right. The recording cannot be simulated again");
    expect({"replay", "diff", path, save(match_.text())}, 0, "The poses agree from tick 0 to 700");
    const Outcome exported = backstep({"replay", "export", path});
    EXPECT_EQ(exported.status, 0);
    EXPECT_THAT(exported.err, HasSubstr("pose track"));
    EXPECT_THAT(exported.out,
                AllOf(HasSubstr("\n0,'=rock,3,2,1,"), HasSubstr("\n700,ann,"), Not(HasSubstr("ground"))));
}

TEST_F(Replay, DiffNamesTickObjectAndField) {
    const std::string path = save(match_.text());
    expect({"replay", "diff", path, path}, 0, "agree");
    const std::string other = save(RecordedMatch({.setup = {kYard.scene, 60, 2}}).text());
    expect({"replay", "diff", path, other}, 1, "At tick 0:\n  match seed is 1 in A and 2 in B\n");
}

TEST_F(Replay, CommandsListsThemInWordsAndDiffSeesOneThatIsMissing) {
    const std::string path =
        save(RecordedMatch({.setup = kYard, .ticks = 60, .change_inputs = add_a_visit}).text());
    expect({"replay", "commands", path}, 0,
           "tick 10: zoe joined with picks (options[0] = 1)\n"
           "tick 20: zoe sent picks (options[0] = 2)\n"
           "tick 20: the server sent rain (4096 bytes: 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 ...)\n"
           "tick 30: the match stands still\n"
           "tick 40: the match goes on\n"
           "tick 50: zoe left\n");
    expect({"replay", "verify", path}, 0, "61 of 61 hashes match");
    const auto without_commands = [](Tick tick, TickInputs& inputs) {
        add_a_visit(tick, inputs);
        inputs.commands.clear();
    };
    expect({"replay", "diff", path,
            save(RecordedMatch({.setup = kYard, .ticks = 60, .change_inputs = without_commands}).text())},
           1, "The inputs first differ at tick 20, for player 255");
}

TEST_F(Replay, ExplainListsTheCommandsOfTheBadTick) {
    const RecordedMatch visit({.setup = kYard, .ticks = 20, .change_inputs = add_a_visit});
    netcode::DesyncReport report{.game = arena::ArenaGame().identity(), .desync = {20, 20}};
    visit.at(19).save(report.agreed_state);
    add_a_visit(20, report.inputs);
    report.roster[255] = "zoe";
    const netcode::Bytes file = encode(report);
    expect({"explain", save({reinterpret_cast<const char*>(file.data()), file.size()})}, 0,
           "On tick 20:\n  zoe sent picks (options[0] = 2)\n  the server sent rain");
}

TEST_F(Replay, BadUsageAndBadFiles) {
    expect({"replay"}, 2, "info, commands, verify, diff and export");
    expect({"replay", "--help"}, 0, "Examples:");
    for (const char* job : {"info", "commands", "verify", "export"}) {
        expect({"replay", job, "--help"}, 0, "Examples:");
        expect({"replay", job, dir_.file("none")}, 2, "none");
        expect({"replay", job, kYard.scene}, 2, "not a recording");
    }
}

// These files are never written again. What is asked of them holds for their simulation revision and for any
// later one. old_files_test.cpp looks inside them.

constexpr bool kRevisionOfOldFiles = arena::kSimulationRevision == 1;

TEST(OldFiles, ExplainShowsDifferencesBuildsAndVerdict) {
    const Outcome explained = backstep({"explain", FILES_DIR "/format1.desync"});
    EXPECT_EQ(explained.status, 0);
    EXPECT_THAT(explained.out, AllOf(HasSubstr("At tick 47:\n  =rock velocity.x is 2.0564775 on the client"),
                                     HasSubstr("gcc 12.2.0; -O3"),
                                     HasSubstr("Verdict: the state was changed outside the step"),
                                     HasSubstr(kRevisionOfOldFiles ? "gives the server's state"
                                                                   : "another game or simulation revision")));
    expect({"explain", FILES_DIR "/format1-later-tick.desync"}, 0,
           "At tick 198:\n  player 0 projectile 0 velocity.z is 30.279247 on the client");
}

TEST(OldFiles, ReplayDescribesExportsAndVerifies) {
    const std::string path = FILES_DIR "/format1.replay";
    expect({"replay", "info", path}, 0, "tick 47: bot (player 0) desynced");
    expect({"replay", "export", path, "--poses"}, 0, "\n120,ball,-0.244,0.5,0.369,");
    expect({"replay", "export", path}, 0, "\n150,ball,");
    SCOPED_TRACE("If the simulation or its saved state has changed, raise kSimulationRevision.");
    expect({"replay", "verify", path}, kRevisionOfOldFiles ? 0 : 2,
           kRevisionOfOldFiles ? "151 of 151 hashes match" : "Every checksum is right");
}

}  // namespace
}  // namespace backstep::inspect
