#pragma once

#include "netcode/recording/chunks.hpp"
#include "netcode/recording/tick_codec.hpp"

namespace backstep::netcode {

/// Turns a match into drafts of chunks as it goes: a block of ticks at least once a second, with ten samples
/// of the poses, and a keyframe after every tenth block. Once its buffers have grown, a tick allocates
/// nothing.
class Recorder {
public:
    /// A further event in one block is left out.
    static constexpr std::size_t kMaxBlockEvents = 1024;

    /// Drafts the head, and `state` as the keyframe of `tick`. A game without a pose track gives an empty
    /// `stage` and null `poses`. Throws std::invalid_argument if the format cannot hold `info` or `stage`.
    Recorder(const RecordingInfo& info, const Stage& stage, PoseFunction poses, Tick tick,
             const GameState& state);

    /// The next tick: `inputs` gave `state`, which has `hash`.
    void add_tick(const TickInputs& inputs, const GameState& state, std::uint64_t hash);
    void add_event(RecordedEvent event);
    /// Drafts the rest. `state` is the newest.
    void finish(const GameState& state);

    /// Whole drafts, for a ChunkSealer. The caller empties it, or swaps it with an empty one.
    [[nodiscard]] Bytes& drafts() { return drafts_; }

private:
    void add_sample(const GameState& state);
    void end_block();
    void add_keyframe(const GameState& state, std::uint64_t hash);

    std::size_t held_bytes_;
    int tick_rate_;
    Tick sample_ticks_;
    PoseFunction poses_;
    Tick first_tick_;
    Tick tick_;
    Tick block_start_;  ///< The tick before the block's first.

    PoseFrame frame_;
    std::vector<float> speeds_;  ///< At the last sample.
    TrackSample nothing_;
    TrackSample sample_;
    TrackSample sample_before_;
    TickInputs inputs_before_;

    Bytes hashes_;
    Bytes inputs_;
    Bytes samples_;
    std::vector<RecordedEvent> events_;
    Bytes scratch_;
    Bytes drafts_;
};

}  // namespace backstep::netcode
