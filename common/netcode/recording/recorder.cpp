#include "netcode/recording/recorder.hpp"

#include <backstep/error.hpp>

#include <stdexcept>
#include <utility>

#include "base/assert.hpp"
#include "netcode/recording/head_codec.hpp"

namespace backstep::netcode {
namespace {

constexpr int kSamplesPerSecond = 10;
constexpr Tick kSamplesPerBlock = 10;
constexpr Tick kBlocksPerKeyframe = 10;
/// Enough for a block of most matches, and for the contacts that a first state still lacks.
constexpr std::size_t kHeadroomBytes = std::size_t{256} << 10;

/// A bounce between two samples can hide some speed, hence the allowances.
bool has_jumped(const BodyPose& before, const BodyPose& now, float speed, float seconds) {
    return !before.present || glm::length(now.position_m - before.position_m) > 2 * speed * seconds + 1;
}

/// A head that a reader refuses would cost the whole recording, and show only after the match.
void check_head(ByteView head) {
    try {
        RecordingInfo info;
        Stage stage;
        read_head(head, info, stage);
    } catch (const DecodeError& error) {
        throw std::invalid_argument(std::string("this match cannot be recorded: ") + error.what());
    }
}

}  // namespace

Recorder::Recorder(const RecordingInfo& info, const Stage& stage, PoseFunction poses, Tick tick,
                   const GameState& state)
    : held_bytes_(info.game.held_bytes),
      tick_rate_(info.tick_rate),
      sample_ticks_(info.tick_rate / kSamplesPerSecond),
      poses_(poses),
      first_tick_(tick),
      tick_(tick),
      block_start_(tick),
      frame_{std::vector<BodyPose>(stage.bodies.size())},
      speeds_(stage.bodies.size()),
      nothing_{.tick = tick, .bodies = std::vector<TrackPose>(stage.bodies.size())},
      sample_(nothing_),
      sample_before_(nothing_) {
    if (poses == nullptr && !stage.bodies.empty())
        throw std::invalid_argument(
            "this match cannot be recorded: its stage has bodies, and nothing poses them");
    write_head(scratch_, info, stage);
    check_head(scratch_);
    append_draft(drafts_, ChunkKind::head, tick, 0, scratch_);
    add_sample(state);
    samples_.clear();
    add_keyframe(state, state.hash());

    for (Bytes* buffer : {&inputs_, &samples_, &scratch_, &drafts_})
        buffer->reserve(2 * buffer->capacity() + kHeadroomBytes);
}

void Recorder::add_tick(const TickInputs& inputs, const GameState& state, std::uint64_t hash) {
    ++tick_;
    write_hash(hashes_, hash);
    write_inputs(inputs_, held_bytes_, inputs_before_, inputs);
    inputs_before_ = inputs;

    if ((tick_ - first_tick_) % sample_ticks_ != 0) return;
    const Tick samples = (tick_ - first_tick_) / sample_ticks_;
    add_sample(state);
    if (samples % kSamplesPerBlock == 0) end_block();
    if (samples % (kSamplesPerBlock * kBlocksPerKeyframe) == 0) add_keyframe(state, hash);
}

void Recorder::add_event(RecordedEvent event) {
    if (events_.size() < kMaxBlockEvents) events_.push_back(std::move(event));
}

void Recorder::finish(const GameState& state) {
    if (sample_.tick != tick_) add_sample(state);
    end_block();
    append_draft(drafts_, ChunkKind::end, tick_, 0, {});
}

void Recorder::add_sample(const GameState& state) {
    if (poses_ != nullptr) poses_(state, frame_);
    BACKSTEP_ASSERT(frame_.bodies.size() == speeds_.size());
    std::swap(sample_, sample_before_);
    sample_.tick = tick_;
    sample_.scoreboard = frame_.scoreboard;
    const float seconds = static_cast<float>(tick_ - sample_before_.tick) / static_cast<float>(tick_rate_);
    for (std::size_t i = 0; i < frame_.bodies.size(); ++i) {
        const BodyPose& now = frame_.bodies[i];
        const TrackPose& before = sample_before_.bodies[i];
        TrackPose& pose = sample_.bodies[i];
        pose = TrackPose::of(now);
        const float speed = glm::length(now.velocity);
        const float fastest = std::max(speed, std::exchange(speeds_[i], speed));
        if (now.present && pose != before && has_jumped(before.pose(), now, fastest, seconds))
            pose.flags |= TrackPose::kJumped;
    }
    write_sample(samples_, sample_before_, sample_);
}

void Recorder::end_block() {
    // Events go first, so that a file which is cut off has the names for all of its ticks.
    if (!events_.empty()) {
        scratch_.clear();
        write_events(scratch_, events_);
        append_draft(drafts_, ChunkKind::events, tick_, 0, scratch_);
        events_.clear();
    }
    if (tick_ == block_start_) return;
    scratch_.clear();
    for (Bytes* part : {&hashes_, &inputs_, &samples_}) {
        scratch_.insert(scratch_.end(), part->begin(), part->end());
        part->clear();
    }
    append_draft(drafts_, ChunkKind::ticks, block_start_ + 1,
                 static_cast<std::uint16_t>(tick_ - block_start_), scratch_);
    block_start_ = tick_;
    inputs_before_ = {};
}

void Recorder::add_keyframe(const GameState& state, std::uint64_t hash) {
    scratch_.clear();
    nothing_.tick = tick_;
    write_sample(scratch_, nothing_, sample_);
    append_draft(drafts_, ChunkKind::poses, tick_, 0, scratch_);

    scratch_.clear();
    write_hash(scratch_, hash);
    state.save(scratch_);
    append_draft(drafts_, ChunkKind::state, tick_, 0, scratch_);
}

}  // namespace backstep::netcode
