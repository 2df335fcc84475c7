// A match in a model that only the server has.
#include "e2e/play.hpp"
#include "support/model_files.hpp"

namespace backstep::testing {
namespace {

using ::testing::HasSubstr;

TEST_F(Play, ALevelIsDownloadedOnceRecordedAndExplainedWithoutItsFile) {
    const TempDir dir;
    const std::string level = dir.write("my level.glb", gltf_floor(40).glb());
    const Words cache{"--cache-dir", dir.file("cache")};
    start_server({"--scene", level, "--record", dir.file("match.replay")});
    std::filesystem::remove(level);
    EXPECT_EQ(start_bot("first", cache + Words{"--duration", "2"}).wait(), 0);
    Process& second = start_bot("second", cache + Words{"--duration", "3", "--inject-desync", "40"});
    const std::string report = second.wait_for_log("backstep explain ");
    finish();

    expect_healthy("first");
    EXPECT_GT(summary("first").at("downloaded_bytes"), 0);
    EXPECT_EQ(summary("second").at("downloaded_bytes"), 0);
    const Words explain = Words{program("backstep"), "explain", report} + cache;
    EXPECT_THAT(run_to_end(explain).out, HasSubstr("Verdict: the state was changed outside the step"));
    std::filesystem::remove_all(dir.file("cache"));
    EXPECT_THAT(run_to_end(explain).out, ::testing::AllOf(HasSubstr(", 1 ULP)"), HasSubstr("--scene")));
    EXPECT_THAT(run_to_end({program("backstep"), "replay", "verify", dir.file("match.replay")}).out,
                HasSubstr("hashes match"));
}

TEST(Level, ABrokenModelIsOneLineAndStatusTwo) {
    const TempDir dir;
    const std::string level = dir.write("level.obj", "v 0 0 0\nf 1 2 3\n");
    const Outcome outcome = run_to_end({program("backstep-server"), "--bind", "127.0.0.1", "--scene", level});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, ::testing::EndsWith(level + ": a face names vertex 2 of 1\n"));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1);
}

}  // namespace
}  // namespace backstep::testing
