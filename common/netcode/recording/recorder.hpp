#pragma once

#include <backstep/replay.hpp>

#include <map>

#include "netcode/recording/chunks.hpp"
#include "netcode/recording/failure_codec.hpp"
#include "netcode/recording/tick_codec.hpp"
#include "netcode/recording/track_codec.hpp"

namespace backstep::netcode {

/// Turns a match into drafts of chunks as it goes: a block of ticks at least once a second, with ten samples
/// of the poses, and a keyframe after every tenth block. Once its buffers have grown, a tick allocates
/// nothing.
class Recorder {
public:
    /// A further event in one block is left out.
    static constexpr std::size_t kMaxBlockEvents = 1024;

    /// Drafts the head, and `state` as the keyframe of `tick`. Without a `viewer` there is no pose track.
    /// Throws std::invalid_argument if the format cannot hold `info` or the first view.
    Recorder(const RecordingInfo& info, std::unique_ptr<SceneViewer> viewer, Tick tick,
             const GameState& state);

    /// The next tick: `inputs` gave `state`, which has `hash`.
    void add_tick(const TickInputs& inputs, const GameState& state, std::uint64_t hash);
    void add_event(RecordedEvent event);
    /// Drafts the rest. `state` is the newest, and `failure` what the step after it did, if anything.
    void finish(const GameState& state, const StepFailure* failure = nullptr);

    /// Whole drafts, for a ChunkSealer. The caller empties it, or swaps it with an empty one.
    [[nodiscard]] Bytes& drafts() { return drafts_; }

private:
    void end_block();
    void add_sample(const GameState& state);
    void add_asset(const AssetRef& asset);
    void add_keyframe(const GameState& state, std::uint64_t hash);

    std::size_t held_bytes_;
    Tick sample_ticks_;
    Tick first_tick_;
    Tick tick_;
    Tick block_start_;  ///< The tick before the block's first.

    bool has_pose_track_;
    TrackWriter track_;
    TickInputs inputs_before_;

    std::map<AssetId, AssetRef> assets_;  ///< Those that have been drafted.
    std::vector<AssetRef> listed_;

    Bytes hashes_;
    Bytes inputs_;
    Bytes samples_;
    std::vector<RecordedEvent> events_;
    Bytes scratch_;
    Bytes drafts_;
};

}  // namespace backstep::netcode
