// What every later release must get out of the stored files. None of it needs their simulation revision.
#include <backstep/replay.hpp>

#include <gmock/gmock.h>

#include "arena/arena.hpp"
#include "arena/view.hpp"
#include "geometry/surface.hpp"
#include "geometry/texture.hpp"
#include "netcode/desync/diagnosis.hpp"
#include "netcode/recording/resimulation.hpp"
#include "netcode/recording/verify.hpp"
#include "netcode/tally_game.hpp"
#include "runtime/output/recording_file.hpp"
#include "runtime/output/report_folder.hpp"

namespace backstep::inspect {
namespace {

using namespace netcode;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

/// Arena of a revision that has nothing in common with the files' but its name.
class FutureArena final : public TallyGame {
public:
    [[nodiscard]] GameIdentity identity() const override { return {"arena", 1000, 9}; }
};

TEST(OldFiles, AReportHasAllItsParts) {
    const DesyncReport report = runtime::read_report(FILES_DIR "/format1-later-tick.desync");
    EXPECT_EQ(report.game.name, "arena");
    EXPECT_EQ(report.game.revision, 1U);
    EXPECT_EQ(report.desync.tick, 193);
    EXPECT_EQ(report.desync.compared_tick, 198);
    EXPECT_NEAR(to_ms(report.desync.repair_time), 117, 1);
    EXPECT_EQ(report.desync.snapshot_bytes, 1043U);
    EXPECT_EQ(report.inputs.present, 0b11U);
    EXPECT_EQ(report.later_inputs.size(), 5U);
    EXPECT_EQ(report.client_reruns.size(), 2U);
    EXPECT_TRUE(report.agreed_hash);
    EXPECT_THAT(report.server_build, StartsWith("gcc 12.2.0"));
    for (const Bytes* state :
         {&report.agreed_state, &report.first_client_state, &report.client_state, &report.server_state})
        EXPECT_FALSE(state->empty());

    ASSERT_EQ(report.desync.differences.size(), 1U);
    const FieldDifference& difference = report.desync.differences[0];
    EXPECT_EQ(difference.ours.kind, FieldValue::Kind::float32);
    EXPECT_EQ(difference.ours.bits, 0x41F23BE6U);
    EXPECT_EQ(difference.theirs.bits, 0x41F23BE7U);
}

TEST(OldFiles, AnotherRevisionJudgesAReportByTheClientsRuns) {
    FutureArena game;
    const Diagnosis diagnosis = diagnose(runtime::read_report(FILES_DIR "/format1.desync"), game);
    EXPECT_EQ(diagnosis.rerun, Rerun::other_simulation);
    EXPECT_EQ(diagnosis.cause, Cause::outside_write);
}

TEST(OldFiles, AReportOfFormat2HasItsEvidence) {
    const DesyncReport report = runtime::read_report(FILES_DIR "/format2.desync");
    EXPECT_EQ(report.inputs.present, 0b11U);
    EXPECT_EQ(std::ssize(report.later_inputs), report.desync.compared_tick - report.desync.tick);
    EXPECT_EQ(report.desync.first_differences.size(), 1U);
    EXPECT_EQ(report.roster[0], "bot 1");
    EXPECT_EQ(report.stepped_hash, report.server_hash);
    FutureArena game;
    EXPECT_EQ(diagnose(report, game).cause, Cause::outside_write);
}

TEST(OldFiles, AReportOfALaterFormatIsDeclinedWithItsNumber) {
    Bytes file = encode(DesyncReport{});
    file[8] = std::byte{kReportVersion + 1};
    EXPECT_THAT([&] { decode_desync_report(file); },
                ::testing::ThrowsMessage<DecodeError>(HasSubstr(
                    "format " + std::to_string(kReportVersion + 1) + ", which needs a newer release")));
}

TEST(OldFiles, AnotherRevisionDecodesEveryChunkOfARecording) {
    const Recording recording = runtime::open_recording(FILES_DIR "/format1.replay");
    EXPECT_EQ(recording.format_version(), 1U);
    EXPECT_TRUE(recording.complete());
    EXPECT_EQ(recording.roster_at(100)[0], "bot");
    EXPECT_EQ(TickCursor(recording).at(100).inputs.present, 1U);

    FutureArena game;
    const Verification result = verify(recording, game);
    EXPECT_THAT(result.damages, IsEmpty());
    EXPECT_THAT(result.declined, HasSubstr("revision 1,"));
}

class OldRecording : public ::testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Format, OldRecording, ::testing::Range(1, int{kRecordingVersion} + 1));

TEST_P(OldRecording, ItsPoseTrackStillLooksLikeItsMatch) {
    Replay player(arena::definition(), FILES_DIR "/format" + std::to_string(GetParam()) + ".replay");
    SceneView view;
    ASSERT_EQ(player.show(60, view, Replay::Source::pose_track), Replay::Source::pose_track);
    ASSERT_GE(view.bodies.size(), 5U);
    EXPECT_EQ(view.bodies[1].style, BodyStyle::ball);
    EXPECT_EQ(view.bodies[4].style, BodyStyle::avatar);
    using Shape = ShapeKind;
    EXPECT_THAT(
        (std::array{view.bodies[0].shape, view.bodies[1].shape, view.bodies[2].shape, view.bodies[3].shape}),
        ElementsAre(Shape::box, Shape::sphere, Shape::hull, Shape::capsule));
    EXPECT_EQ(view.meshes.at(0).corners_m.size(), 12U);
    EXPECT_EQ(view.zones.size(), 2U);
    EXPECT_EQ(view.zones[1].tag, 1);
    EXPECT_TRUE(view.data_as<arena::MatchView>().is_in(arena::Phase::playing));
    EXPECT_EQ(view.data_as<arena::MatchView>().tick_rate, 60);
}

TEST(OldFiles, ARecordingOfFormat2HasItsLevel) {
    Replay player(arena::definition(), FILES_DIR "/format2-level.replay");
    SceneView view;
    ASSERT_EQ(player.show(6, view, Replay::Source::pose_track), Replay::Source::pose_track);
    const auto surface_at = [&](std::size_t body) -> const geometry::Surface& {
        return geometry::surface_of(*view.mesh_of(view.bodies.at(body))->asset);
    };
    const SurfaceMaterial& material = surface_at(0).mesh().materials.at(0);
    EXPECT_EQ(surface_at(0).mesh().corners_m(0)[2], Vec3(9, 0, 0));
    EXPECT_EQ(material.name, "ice");
    EXPECT_EQ(material.friction, 0.25F);
    EXPECT_EQ(geometry::read_texture(*material.texture).pixels.at(1),
              (std::array<std::uint8_t, 4>{0, 0, 255, 255}));
    EXPECT_EQ(surface_at(1).grid().point_m(1, 0), Vec3(2, 1, -3));
    EXPECT_EQ(surface_at(2).bounds().high, Vec3(1.5F, 0.5F, 0.5F));
    EXPECT_EQ(view.bodies.at(3).shape, ShapeKind::cylinder);
}

}  // namespace
}  // namespace backstep::inspect
