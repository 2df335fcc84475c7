// Recordings in memory, and the player.
#include <backstep/math.hpp>

#include <backstep/replay.hpp>

#include <gmock/gmock.h>

#include "arena/arena.hpp"
#include "arena/view.hpp"
#include "arena/view_of.hpp"
#include "netcode/recording/compare.hpp"
#include "netcode/recording/pose_cursor.hpp"
#include "netcode/recording/resimulation.hpp"
#include "netcode/recording/verify.hpp"
#include "recorded_match.hpp"
#include "support/temp_dir.hpp"

namespace backstep::inspect {
namespace {

using namespace netcode;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Source = Replay::Source;

const MatchSetup kYard{FILES_DIR "/yard.toml"};

Verification verified(ByteView file) {
    arena::ArenaGame game;
    return verify(Recording(memory_source(file)), game);
}

Comparison compared(const RecordedMatch& a, const RecordedMatch& b) {
    arena::ArenaGame game;
    return compare(Recording(memory_source(a.file)), Recording(memory_source(b.file)), game);
}

void damage(RecordedMatch& match, ChunkKind kind, std::size_t index) {
    const std::uint64_t offset = Recording(memory_source(match.file)).chunks(kind).at(index).offset;
    match.file.at(offset + kChunkHeaderBytes + 3) ^= std::byte{4};
}

void flip_at_100(Tick tick, GameState& state) {
    if (tick == 100) state.inject_desync();
}

TEST(Recording, GivesEveryTickExactlyInAnyOrderAtAnyRate) {
    for (const int rate : {15, 60, 77, 240}) {
        SCOPED_TRACE(rate);
        const RecordedMatch match({.setup = {kYard.scene, rate}, .ticks = 11 * rate + 1});
        const Recording recording(memory_source(match.file));
        EXPECT_TRUE(recording.complete());
        ASSERT_EQ(recording.last_tick(), 11 * rate + 1);
        EXPECT_EQ(verified(match.file).matching_ticks, recording.last_tick() + 1);
        EXPECT_THAT(verified(match.file).damages, IsEmpty());
        for (const Recording::Chunk& block : recording.chunks(ChunkKind::ticks))
            EXPECT_LE(block.header.ticks, rate);

        arena::ArenaGame game;
        Resimulation resimulation(recording, game);
        Random random(1);
        for (int jump = 0; jump < 30; ++jump) {
            const Tick tick = random.below(static_cast<std::uint32_t>(match.states.size()));
            ASSERT_EQ(resimulation.seek(tick).hash(), match.at(tick).hash()) << tick;
        }
    }
}

TEST(Recording, KnowsWhoPlayedWhen) {
    const RecordedMatch match({.setup = kYard, .ticks = 120});
    const Recording recording(memory_source(match.file));
    EXPECT_EQ(recording.roster_at(0)[1], "");
    EXPECT_EQ(recording.roster_at(1)[1], "ann");
    EXPECT_EQ(recording.roster_at(119)[1], "ann");
    EXPECT_EQ(recording.roster_at(120)[1], "");
    EXPECT_THAT(recording.damages(), IsEmpty());
}

TEST(Recording, KeepsCommandsEventsPausesAndTheLastSlot) {
    const RecordedMatch match({.setup = kYard, .ticks = 60, .change_inputs = add_a_visit});
    ASSERT_EQ(match.at(19).find_player(255)->team, 0);
    ASSERT_EQ(match.at(20).find_player(255)->team, 1);
    const testing::TempDir dir;
    Replay player(arena::definition(), dir.write("visit.replay", match.text()));
    for (Tick tick = 1; tick <= 60; ++tick) {
        TickInputs expected;
        add_a_visit(tick, expected);
        TickInputs inputs = player.inputs(tick);
        inputs.remove(0);
        inputs.remove(1);
        EXPECT_TRUE(inputs == expected) << tick;
        EXPECT_EQ(player.state(tick).hash(), match.at(tick).hash()) << tick;
    }
    SceneView shown;
    ASSERT_EQ(player.show(24, shown, Source::pose_track), Source::pose_track);
    EXPECT_EQ(shown.find(match.at(24).scene().avatar_id(255))->player, 255);
    EXPECT_EQ(shown.find(0)->player, kNoSlot);
}

TEST(Recording, AMinuteOfEightPlayersTakesAMegabyteAtMostAndASeekReadsLittleOfIt) {
    const RecordedMatch match({.bots = 8, .ticks = 3600});
    EXPECT_LE(match.file.size(), 1'000'000U);

    std::size_t bytes_read = 0;
    const ByteSource whole = memory_source(match.file);
    const Recording recording({whole.size, [&](std::uint64_t offset, std::span<std::byte> out) {
                                   bytes_read += out.size();
                                   whole.read(offset, out);
                               }});
    arena::ArenaGame game;
    EXPECT_EQ(Resimulation(recording, game).seek(3100).hash(), match.at(3100).hash());
    PoseCursor(recording).seek(2500);
    EXPECT_LT(bytes_read, match.file.size() / 6);
}

TEST(PoseTrack, ShowsWhatTheStateDoesToAMillimetreOnAnotherRevision) {
    const testing::TempDir dir;
    const RecordedMatch match({.setup = kYard, .ticks = 701, .revision = arena::kSimulationRevision + 1});
    Replay player(arena::definition(), dir.write("other.replay", match.text()));
    SceneView shown;
    SceneView truth;
    bool saw_projectile = false;
    for (Tick sample = 0; sample <= 117; ++sample) {
        const Tick tick = std::min<Tick>(sample * 37 % 118 * 6, 701);
        SCOPED_TRACE(tick);
        ASSERT_EQ(player.show(tick, shown), Source::pose_track);
        truth = arena::view_of(match.at(tick));
        ASSERT_EQ(shown.bodies.size(), truth.bodies.size());
        for (std::size_t i = 0; i < truth.bodies.size(); ++i) {
            const BodyView& a = shown.bodies[i];
            const BodyView& b = truth.bodies[i];
            ASSERT_EQ(
                std::tie(a.id, a.shape, a.style, a.tag, a.player, a.asleep, a.size_m, a.mesh, a.colour),
                std::tie(b.id, b.shape, b.style, b.tag, b.player, b.asleep, b.size_m, b.mesh, b.colour));
            ASSERT_LT(glm::length(a.position_m - b.position_m), 0.001F);
            ASSERT_LT(glm::length(a.orientation - b.orientation), 0.001F);
            saw_projectile = saw_projectile || a.style == BodyStyle::projectile;
        }
        ASSERT_EQ(shown.data, truth.data);
    }
    EXPECT_TRUE(saw_projectile);
    EXPECT_EQ(shown.meshes.at(0).corners_m, truth.meshes.at(0).corners_m);
    EXPECT_EQ(shown.zones.size(), 2U);
    EXPECT_THAT(player.notice(), HasSubstr("revision"));
    EXPECT_THROW(player.state(5), std::runtime_error);
    EXPECT_EQ(player.hash(5), match.at(5).hash());
    EXPECT_EQ(player.inputs(5).present, 0b11U);
    EXPECT_EQ(player.players_at(5)[1], "ann");
}

TEST(PoseTrack, KeepsWheelsAndWhereACharactersFeetAre) {
    const testing::TempDir dir;
    const std::string scene = dir.write("actors.toml", "[[character]]\n[[vehicle]]\nposition = [9, 0, 0]");
    const RecordedMatch match({.setup = {scene}, .ticks = 12, .revision = arena::kSimulationRevision + 1});
    Replay player(arena::definition(), dir.write("other.replay", match.text()));
    SceneView shown;
    ASSERT_EQ(player.show(6, shown), Source::pose_track);
    EXPECT_EQ(shown.find(0)->origin_m, Vec3(0, -0.9F, 0));
    EXPECT_NE(shown.find(physics::wheel_view_id(1, 3)), nullptr);
}

TEST(PoseTrack, BlendsMotionButNotATeleport) {
    constexpr arena::BodyId kBall = 1;
    const RecordedMatch match(
        {.setup = kYard, .bots = 0, .ticks = 90, .change_state = [](Tick tick, GameState& state) {
             if (tick == 64) arena::ArenaState::of(state).world.teleport(kBall, {20, 0.5F, 0}, kNoRotation);
         }});
    const Recording recording(memory_source(match.file));
    PoseCursor poses(recording);
    poses.seek(51);
    const physics::Motion& truth = match.at(51).world.motion(kBall);
    const BodyView ball = poses.view().bodies[kBall];
    EXPECT_FALSE(poses.on_sample());
    EXPECT_LT(glm::length(ball.position_m - truth.position_m), 0.002F);
    EXPECT_LT(glm::length(ball.velocity - truth.velocity), 0.02F);
    EXPECT_LT(glm::length(ball.angular_velocity - truth.angular_velocity), 0.05F);
    poses.seek(63);
    EXPECT_NEAR(poses.view().bodies[kBall].position_m.x, 0, 0.01);
    poses.seek(66);
    EXPECT_NEAR(poses.view().bodies[kBall].position_m.x, 20, 0.01);
}

TEST(Recording, CutOffAnywhereItIsSoundUpToItsLastWholeBlock) {
    const RecordedMatch match({.setup = {kYard.scene, 15}, .bots = 1, .ticks = 25});
    const Recording whole(memory_source(match.file));
    const auto end_of = [](const Recording::Chunk& chunk) {
        return chunk.offset + kChunkHeaderBytes + chunk.header.stored_bytes;
    };
    for (std::size_t size = 0; size < match.file.size(); ++size) {
        const ByteView part = ByteView(match.file).first(size);
        if (size < end_of(whole.chunks(ChunkKind::head).at(0))) {
            ASSERT_THROW(Recording{memory_source(part)}, DecodeError) << size;
            continue;
        }
        Tick expected = 0;
        for (const Recording::Chunk& block : whole.chunks(ChunkKind::ticks)) {
            if (end_of(block) <= size) expected = block.last_tick();
        }
        const Recording recording(memory_source(part));
        ASSERT_FALSE(recording.complete()) << size;
        ASSERT_EQ(recording.last_tick(), expected) << size;
        ASSERT_THAT(size % 7 == 0 ? verified(part).damages : recording.damages(), IsEmpty()) << size;
    }
}

TEST(Recording, DamageToAnyByteIsFound) {
    RecordedMatch match({.setup = {kYard.scene, 15}, .bots = 1, .ticks = 12});
    for (std::size_t at = 0; at < match.file.size(); ++at) {
        const std::byte bit = std::byte{1} << at % 8;
        match.file[at] ^= bit;
        try {
            ASSERT_FALSE(verified(match.file).damages.empty()) << at;
        } catch (const DamageError& error) {
            ASSERT_THAT(error.what(), HasSubstr("byte")) << at;
        }
        match.file[at] ^= bit;
    }
}

TEST(Recording, AMissingChunkAndBytesAfterTheEndAreDamage) {
    RecordedMatch match({.setup = kYard, .ticks = 70});
    const Recording::Chunk events = Recording(memory_source(match.file)).chunks(ChunkKind::events).at(0);
    const auto start = match.file.begin() + static_cast<std::ptrdiff_t>(events.offset);
    match.file.erase(start, start + kChunkHeaderBytes + events.header.stored_bytes);
    match.file.emplace_back();
    EXPECT_THAT(verified(match.file).damages, ElementsAre(HasSubstr("missing"), HasSubstr("follow the end")));
}

TEST(Recording, ALaterFormatIsDeclinedInWords) {
    EXPECT_THAT([] { Recording(memory_source(file_header(kRecordingVersion + 1))); },
                ::testing::ThrowsMessage<DecodeError>(HasSubstr("newer release")));
}

TEST(Recording, NonsenseWithRightChecksumsIsRefusedOrHarmless) {
    const RecordedMatch match({.setup = {kYard.scene, 15}, .bots = 1, .ticks = 12});
    Random random(1);
    int refused = 0;
    constexpr int kTries = 400;
    for (int attempt = 0; attempt < kTries; ++attempt) {
        Bytes drafts = match.drafts;
        const auto reach = static_cast<std::uint32_t>(drafts.size());
        drafts[drafts.size() - 1 - random.below(reach)] = static_cast<std::byte>(random.bits());
        try {
            refused += verified(ChunkSealer().seal(drafts)).damages.empty() ? 0 : 1;
        } catch (const DecodeError&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, kTries / 4);
}

TEST(Player, GoesAroundDamage) {
    const testing::TempDir dir;
    RecordedMatch match({.setup = kYard, .ticks = 1300});
    damage(match, ChunkKind::ticks, 2);
    damage(match, ChunkKind::state, 1);
    const Verification result = verified(match.file);
    EXPECT_THAT(result.damages,
                ElementsAre(HasSubstr("the state of tick 600"), HasSubstr("ticks 121 to 180")));
    EXPECT_EQ(result.matching_ticks, 121 + 101);

    Replay player(arena::definition(), dir.write("damaged.replay", match.text()));
    SceneView view;
    EXPECT_EQ(player.show(120, view), Source::simulation);
    EXPECT_EQ(player.show(121, view), Source::none);
    EXPECT_THAT(player.notice(), HasSubstr("ticks 121 to 180"));
    EXPECT_EQ(player.show(599, view), Source::none);
    EXPECT_EQ(player.show(600, view), Source::pose_track);
    EXPECT_EQ(player.show(50, view, Source::pose_track), Source::pose_track);
    ASSERT_EQ(player.show(9999, view), Source::simulation);
    EXPECT_EQ(player.state(9999).hash(), match.at(1300).hash());
    EXPECT_EQ(player.notice(), "");
}

TEST(Verify, NamesTheFirstTickThatComesOutDifferently) {
    const RecordedMatch match({.setup = kYard, .change_state = flip_at_100});
    const Verification result = verified(match.file);
    EXPECT_THAT(result.divergence, HasSubstr("tick 100 "));
    EXPECT_THAT(result.damages, IsEmpty());
    EXPECT_EQ(result.matching_ticks, 100 + 101);
}

TEST(Compare, FindsTheFirstTickObjectAndField) {
    const RecordedMatch plain({.setup = kYard});
    EXPECT_EQ(compared(plain, RecordedMatch({.setup = kYard, .ticks = 300})).tick, std::nullopt);

    const auto steer = [](Tick tick, TickInputs& inputs) {
        if (tick == 200) inputs.players[1].held[0] ^= 0x80;
    };
    const Comparison steered = compared(plain, RecordedMatch({.setup = kYard, .change_inputs = steer}));
    EXPECT_EQ(steered.tick, 200);
    EXPECT_EQ(steered.inputs.value_or(Comparison::InputDifference{}).slot, 1);
    EXPECT_EQ(steered.basis, Comparison::Basis::simulation);
    EXPECT_EQ(steered.differences.at(0).name.object, "player 1");

    const auto score = [](Tick tick, GameState& state) {
        if (tick == 100) arena::ArenaState::of(state).match.score[1] += 5;
    };
    const Comparison strayed = compared(plain, RecordedMatch({.setup = kYard, .change_state = score}));
    EXPECT_EQ(strayed.tick, 100);
    EXPECT_FALSE(strayed.inputs);
    EXPECT_EQ(strayed.compared_tick, 600);
    EXPECT_EQ(strayed.differences.at(0).name.field, "score[1]");

    const Comparison other =
        compared(plain, RecordedMatch({.setup = kYard, .revision = 99, .change_inputs = steer}));
    EXPECT_FALSE(other.by_hashes);
    EXPECT_EQ(other.tick, 204);
    EXPECT_EQ(other.differences.at(0).name.object, "player 1");
}

}  // namespace
}  // namespace backstep::inspect
