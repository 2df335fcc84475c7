// Recordings of a game that gives no stage and no poses.
#include <gmock/gmock.h>

#include "netcode/recording/compare.hpp"
#include "netcode/recording/pose_cursor.hpp"
#include "netcode/recording/recorder.hpp"
#include "netcode/recording/resimulation.hpp"
#include "netcode/recording/verify.hpp"
#include "tally_game.hpp"

namespace backstep::netcode {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

constexpr Tick kTicks = 700;

struct Take {
    std::uint32_t revision = 1;
    Tick press_at = -1;
};

Bytes record(const Take& take) {
    TallyGame game;
    game.revision = take.revision;
    const std::unique_ptr<GameState> state = game.new_state();
    Recorder recorder({game.identity()}, {}, nullptr, 0, *state);
    std::vector<Effect> effects;
    for (Tick tick = 1; tick <= kTicks; ++tick) {
        TickInputs inputs;
        inputs.set(2, {.held = {1}, .pressed = tick == take.press_at ? std::uint16_t{1} : std::uint16_t{0}});
        game.step(*state, inputs, effects);
        recorder.add_tick(inputs, *state, state->hash());
    }
    recorder.finish(*state);
    return ChunkSealer().seal(recorder.drafts());
}

Comparison compared(const Take& first, const Take& second) {
    TallyGame game;
    return compare(Recording(memory_source(record(first))), Recording(memory_source(record(second))), game);
}

TEST(PlainRecording, VerifiesAndGivesEveryTick) {
    const Bytes file = record({});
    const Recording recording(memory_source(file));
    TallyGame game;
    const Verification result = verify(recording, game);
    EXPECT_THAT(result.damages, IsEmpty());
    EXPECT_EQ(result.matching_ticks, kTicks + 1);
    EXPECT_EQ(tally_of(Resimulation(recording, game).seek(650)).travelled[2], 650U);

    PoseCursor poses(recording);
    poses.seek(kTicks);
    EXPECT_THAT(poses.frame().bodies, IsEmpty());

    game.flaw = 1;
    EXPECT_THAT(verify(recording, game).divergence, HasSubstr("tick 1 "));
}

TEST(PlainRecording, ComparesByStatesAndClaimsNothingAcrossRevisions) {
    EXPECT_EQ(compared({}, {}).tick, std::nullopt);
    const Comparison pressed = compared({}, {.press_at = 200});
    EXPECT_EQ(pressed.tick, 200);
    EXPECT_EQ(pressed.differences.back().name.field, "presses[2]");

    EXPECT_THAT([] { compared({}, {.revision = 2}); },
                ThrowsMessage<DecodeError>(HasSubstr("no pose track")));
}

TEST(Recorder, RefusesAStageThatCouldNotBeReadOrPosed) {
    const TallyGame game;
    const auto start = [&](const Stage& stage, PoseFunction poses) {
        return Recorder({game.identity()}, stage, poses, 0, *game.new_state());
    };
    const PoseFunction still = [](const GameState& /*state*/, PoseFrame& /*frame*/) {};
    EXPECT_NO_THROW(start({.bodies = {{.id = 1}, {.id = 2}}}, still));
    EXPECT_THAT(
        [&] {
            start({.bodies = {{.id = 2}, {.id = 1}}}, still);
        },
        ThrowsMessage<std::invalid_argument>(HasSubstr("ids are out of order")));
    EXPECT_THROW(start({.bodies = {{.id = 1}}}, nullptr), std::invalid_argument);
}

}  // namespace
}  // namespace backstep::netcode
