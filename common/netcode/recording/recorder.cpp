#include "netcode/recording/recorder.hpp"

#include <backstep/error.hpp>

#include <stdexcept>
#include <utility>

#include "netcode/protocol/input_codec.hpp"
#include "netcode/recording/head_codec.hpp"

namespace backstep::netcode {
namespace {

constexpr int kSamplesPerSecond = 10;
constexpr Tick kSamplesPerBlock = 10;
constexpr Tick kBlocksPerKeyframe = 10;
/// Enough for a block of most matches, and for the contacts that a first state still lacks.
constexpr std::size_t kHeadroomBytes = std::size_t{256} << 10;

/// A head that a reader refuses would cost the whole recording, and show only after the match.
void check_head(ByteView head) {
    try {
        read_head(head);
    } catch (const DecodeError& error) {
        throw std::invalid_argument(std::string("this match cannot be recorded: ") + error.what());
    }
}

}  // namespace

Recorder::Recorder(const RecordingInfo& info, std::unique_ptr<SceneViewer> viewer, Tick tick,
                   const GameState& state)
    : held_bytes_(info.game.held_bytes),
      sample_ticks_(info.tick_rate / kSamplesPerSecond),
      first_tick_(tick),
      tick_(tick),
      block_start_(tick),
      has_pose_track_(viewer != nullptr),
      track_(std::move(viewer), tick, info.tick_rate) {
    write_head(scratch_, info, has_pose_track_);
    check_head(scratch_);
    append_draft(drafts_, ChunkKind::head, tick, 0, scratch_);
    add_sample(state);
    if (track_.left_something_out())
        throw std::invalid_argument(
            "this match cannot be recorded: its scene view is out of order, or past a limit");
    samples_.clear();
    add_keyframe(state, state.hash());

    for (Bytes* buffer : {&inputs_, &samples_, &scratch_, &drafts_})
        buffer->reserve(2 * buffer->capacity() + kHeadroomBytes);
}

void Recorder::add_tick(const TickInputs& inputs, const GameState& state, std::uint64_t hash) {
    ++tick_;
    write_hash(hashes_, hash);
    InputCodec(held_bytes_).put(inputs_, inputs_before_, inputs);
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

void Recorder::finish(const GameState& state, const StepFailure* failure) {
    if (track_.tick() != tick_) add_sample(state);
    end_block();
    if (failure != nullptr) draft_failure(drafts_, *failure);
    append_draft(drafts_, ChunkKind::end, tick_, 0, {});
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

void Recorder::add_sample(const GameState& state) {
    track_.write_sample(samples_, tick_, state);
    for (const MeshView& mesh : track_.meshes()) {
        if (mesh.asset != nullptr) add_asset(mesh.asset);
    }
}

void Recorder::add_asset(const AssetRef& asset) {
    if (!assets_.try_emplace(asset->id(), asset).second) return;
    for (const AssetRef& need : asset->needs()) add_asset(need);
    draft_asset(drafts_, tick_, *asset);
}

void Recorder::add_keyframe(const GameState& state, std::uint64_t hash) {
    listed_.clear();
    state.list_assets(listed_);
    for (const AssetRef& asset : listed_) add_asset(asset);

    scratch_.clear();
    track_.write_keyframe(scratch_, state);
    append_draft(drafts_, ChunkKind::poses, tick_, 0, scratch_);

    scratch_.clear();
    write_hash(scratch_, hash);
    state.save(scratch_);
    append_draft(drafts_, ChunkKind::state, tick_, 0, scratch_);
}

}  // namespace backstep::netcode
