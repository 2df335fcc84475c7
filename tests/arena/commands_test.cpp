// `backstep run`, `synctest` and `bench`, as a user runs them.
#include "arena/fixtures.hpp"
#include "arena/offline_match.hpp"
#include "arena/scratch.hpp"
#include "base/hash.hpp"

namespace backstep::arena {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> pieces;
    std::istringstream stream(text);
    for (std::string piece; std::getline(stream, piece, separator);) pieces.push_back(piece);
    return pieces;
}

class Command : public ::testing::Test {
protected:
    [[nodiscard]] testing::Outcome backstep(const std::string& arguments) const {
        return scratch.run(testing::program("backstep"), arguments);
    }
    Scratch scratch;
};

TEST_F(Command, RunTracesDynamicBodiesFromTickZeroInFloatsThatRoundTrip) {
    scratch.write(
        "drop.toml",
        kGround + "[[body]]\nposition = [0.1, 3, 0]\n[[body]]\nname = 'a \"b\", c'\nposition = [4, 1, 0]");
    const auto outcome = backstep("run drop.toml --ticks 200 --trace t.csv --trace-every 20");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const std::vector<std::string> rows = split(scratch.read("t.csv"), '\n');
    ASSERT_EQ(rows.size(), 1U + 2 * 11);
    EXPECT_EQ(rows[0], "tick,body,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz,asleep");
    EXPECT_EQ(rows[1], "0,1,0.1,3,0,0,0,0,1,0,0,0,0,0,0,0");
    EXPECT_THAT(rows[2], StartsWith(R"(0,"a ""b"", c",4,1,0,)"));
    EXPECT_THAT(rows.back(), ::testing::EndsWith(",1"));

    OfflineMatch match({.scene = scratch.path("drop.toml")}, 0);
    match.run(20);
    EXPECT_EQ(std::stof(split(rows[3], ',').at(3)), match.state().world.motion(1).position_m.y);
    match.run(180);
    EXPECT_THAT(outcome.out,
                StartsWith(R"({"ticks": 200, "hash": ")" + hash_text(match.state().hash()) +
                           R"(", "sleep_tick": )" + std::to_string(match.sleep_tick().value()) + ", "));
}

TEST_F(Command, RunGivesOneHashForASeedWithAnyNumberOfThreads) {
    const auto hashes = [&](const std::string& options) {
        const auto outcome = backstep("run arena --ticks 240 --bots 6 --hash-log h " + options);
        EXPECT_THAT(outcome.out, HasSubstr("\"sleep_tick\": null")) << outcome.err;
        return split(scratch.read("h"), '\n');
    };
    const std::vector<std::string> lines = hashes("--seed 3");
    ASSERT_EQ(lines.size(), 241U);
    EXPECT_THAT(lines.back(), ::testing::MatchesRegex("240 [0-9a-f]{16}"));
    EXPECT_EQ(hashes("--seed 3 --threads 3"), lines);
    EXPECT_NE(hashes("--seed 4"), lines);
    EXPECT_THAT(backstep("synctest tabletop --ticks 90 --depth 3").out, StartsWith("passed"));
    EXPECT_THAT(backstep("synctest arena --ticks 240 --bots 6 --seed 3 --depth 2").out,
                ::testing::AllOf(StartsWith("passed: 240 ticks"), HasSubstr(lines.back().substr(4))));
}

TEST_F(Command, RunNamesABodyThatMeetsALimit) {
    scratch.write("fast.toml", "gravity = [0, -1000, 0]\n[[body]]\nname = 'meteor'");
    const auto outcome = backstep("run fast.toml --ticks 60");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(split(outcome.err, '\n'),
                ::testing::ElementsAre(HasSubstr("meteor is held at the speed limit")));
}

TEST_F(Command, BenchGivesEveryFigureAndTheSnapshotOfTheLastTimedTick) {
    const auto outcome = backstep("bench falling-hinges --warm-up 20 --ticks 30 --rollbacks 2 --json");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const auto figure = [&](const std::string& key) {
        const std::size_t at = outcome.out.find('"' + key + "\": ");
        return at == std::string::npos ? -1 : std::stod(outcome.out.substr(at + key.size() + 4));
    };
    for (const char* key : {"step_ms", "save_ms", "restore_ms", "rollback_ms", "full_rollback_ms"}) {
        EXPECT_GE(figure(key), 0) << key;
    }
    OfflineMatch match({.scene = "falling-hinges"}, 0);
    match.run(50);
    std::vector<std::byte> bytes;
    Writer writer(bytes);
    match.state().world.save(writer);
    EXPECT_EQ(figure("snapshot_bytes"), static_cast<double>(bytes.size()));
    EXPECT_GT(figure("compressed_bytes"), 0);
}

TEST_F(Command, BenchPushesTheHighestAwakeBodyUnlessToldAnother) {
    scratch.write("three.toml", kGround +
                                    "[[body]]\nname = 'low'\nposition = [0, 1, 0]\n"
                                    "[[body]]\nname = 'high'\nposition = [4, 5, 0]\n"
                                    "[[body]]\nname = 'sleeper'\nposition = [8, 9, 0]\nasleep = true");
    EXPECT_THAT(backstep("bench three.toml --ticks 5").out, HasSubstr("a push to high\n"));
    EXPECT_THAT(backstep("bench three.toml --ticks 5 --push low").out, HasSubstr("a push to low\n"));
    scratch.write("bare.toml", kGround);
    EXPECT_THAT(backstep("bench bare.toml --ticks 5").out, HasSubstr("a push to nothing\n"));
}

TEST_F(Command, ATraceGivesACharactersFeetAndTheGroundUnderACar) {
    scratch.write("actors.toml", kGround +
                                     "[[character]]\nname = 'ana'\nwalk = [0, 0, 2]\n"
                                     "[[vehicle]]\nname = 'car'\nposition = [5, 0, 0]\nbrake = 1");
    ASSERT_EQ(backstep("run actors.toml --ticks 60 --trace t.csv --trace-every 60").status, 0);
    const std::vector<std::string> rows = split(scratch.read("t.csv"), '\n');
    ASSERT_EQ(rows.size(), 5U);
    EXPECT_EQ(rows[1], "0,ana,0,0,0,0,0,0,1,0,0,0,0,0,0,0");
    EXPECT_EQ(rows[2], "0,car,5,0,0,0,0,0,1,0,0,0,0,0,0,0");
    EXPECT_NEAR(std::stof(split(rows[3], ',').at(3)), 0, 1e-4F);
    EXPECT_NEAR(std::stof(split(rows[3], ',').at(4)), 1.95F, 0.01F);
    EXPECT_NEAR(std::stof(split(rows[4], ',').at(3)), 0, 1e-3F);
}

TEST_F(Command, BadUsageGetsOneLineAndStatusTwo) {
    scratch.write("bad.toml", "[[body]]\nradios = 1");
    for (const auto& [arguments, message] : std::vector<std::pair<std::string, std::string>>{
             {"run bad.toml --ticks 1", "bad.toml:2: radios: unknown key"},
             {"synctest absent.toml --ticks 1", "absent.toml: no such file"},
             {"run bad.toml --ticks 1 --trace ./bad.toml", "would be overwritten"},
             {"run arena", "--ticks"},
             {"run arena --ticks 1 --bots 257", "--bots"},
             {"run arena --ticks 1 --trace-every 2", "needs --trace"},
             {"run arena --ticks 1 --trace no/such/folder.csv", "no/such/folder.csv"},
             {"bench pile --push ground", "no dynamic body named 'ground'"},
             {"bench pile --ticks 0", "--ticks"},
             {"synctest arena --ticks 1 --depth 0", "--depth"},
         }) {
        const auto outcome = backstep(arguments);
        EXPECT_EQ(outcome.status, 2) << arguments;
        EXPECT_EQ(outcome.out, "");
        EXPECT_THAT(split(outcome.err, '\n'), ::testing::ElementsAre(HasSubstr(message)));
    }
}

}  // namespace
}  // namespace backstep::arena
