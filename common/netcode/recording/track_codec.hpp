// The pose track: samples of a SceneView, each coded against the one before.
#pragma once

#include <backstep/game.hpp>
#include <backstep/scene_view.hpp>

#include "netcode/protocol/protocol.hpp"

namespace backstep::netcode {

inline constexpr std::size_t kMaxRecordedTextBytes = 400;

/// A body's pose as the track stores it.
struct TrackPose {
    /// The position in millimetres, then the quaternion's x, y, z and w in 2048ths.
    std::array<std::int32_t, 7> parts{};
    bool asleep = false;
    /// It was put here, and did not travel from its place in the sample before.
    bool jumped = false;

    static TrackPose of(const BodyView& body);
    void apply_to(BodyView& body) const;
    bool operator==(const TrackPose&) const = default;
};

struct TrackBody {
    BodyView look;  ///< Without its motion.
    TrackPose pose{};
    std::string name{};  ///< Only a reader keeps it.
    float speed = 0;     ///< Only a writer keeps it.

    [[nodiscard]] std::uint32_t id() const { return look.id; }
};

struct TrackSample {
    Tick tick = 0;
    std::vector<TrackBody> bodies{};  ///< By rising id, as are the meshes.
    std::vector<MeshView> meshes{};
    std::vector<ZoneView> zones{};
    Bytes data{};
};

/// Whether the format can hold it, and the renderer draw it.
bool is_recordable(const BodyView& body);
bool is_recordable(const MeshView& mesh);
bool is_recordable(const ZoneView& zone);

/// Once its buffers have grown, it allocates nothing unless the meshes change.
class TrackWriter {
public:
    /// Without a `viewer`, every sample is empty.
    TrackWriter(std::unique_ptr<SceneViewer> viewer, Tick tick, int tick_rate);

    [[nodiscard]] Tick tick() const { return sample_.tick; }
    [[nodiscard]] std::span<const MeshView> meshes() const { return sample_.meshes; }
    /// Whether the latest sample lacks something that the game showed.
    [[nodiscard]] bool left_something_out() const { return left_out_; }
    /// Appends what has changed since the sample before.
    void write_sample(Bytes& out, Tick tick, const GameState& state);
    /// Appends all of the latest sample, which is of `state`.
    void write_keyframe(Bytes& out, const GameState& state);

private:
    void take_sample(Tick tick);
    void write_changes(Bytes& out, const TrackSample& before, const GameState& state);

    std::unique_ptr<SceneViewer> viewer_;
    int tick_rate_;
    SceneView view_;
    TrackSample sample_;
    TrackSample before_;
    std::string name_;
    bool left_out_ = false;
};

/// Turns the sample before into the next one; a keyframe is read onto an empty one. What refers to a body or
/// mesh that `sample` lacks, or to an asset that the process lacks, is skipped, so that a block can be
/// checked alone. Throws DecodeError.
void read_sample(ByteView& bytes, TrackSample& sample);
/// The same for format 1, whose head lists all that can appear. The scoreboard becomes the data, and a team
/// the tag.
void read_format1_sample(ByteView& bytes, const TrackSample& cast, TrackSample& sample);

}  // namespace backstep::netcode
