#include "netcode/recording/resimulation.hpp"

#include "base/hash.hpp"

namespace backstep::netcode {

const RecordedTick& TickCursor::at(Tick tick) {
    if (tick >= first_ && tick < first_ + std::ssize(ticks_))
        return ticks_[static_cast<std::size_t>(tick - first_)];
    if (tick == recording_.first_tick()) {
        recording_.read(recording_.keyframe_for(ChunkKind::state, tick), [&](ByteView bytes) {
            ticks_ = {{read_hash(bytes), {}}};
        });
        first_ = tick;
    } else {
        const Recording::Chunk& block = recording_.block_of(tick);
        recording_.read(block, [&](ByteView bytes) {
            ticks_ = read_ticks(bytes, block.header.ticks, recording_.info().game.held_bytes,
                                recording_.format_version());
        });
        first_ = block.header.tick;
    }
    return ticks_[static_cast<std::size_t>(tick - first_)];
}

DivergenceError::DivergenceError(Tick at, std::uint64_t computed, std::uint64_t recorded)
    : std::runtime_error("tick " + std::to_string(at) + " gives the hash " + hash_text(computed) +
                         " in this build, and was recorded with " + hash_text(recorded)),
      tick(at) {}

DivergenceError::DivergenceError(Tick at, const std::string& thrown)
    : std::runtime_error("tick " + std::to_string(at) + " throws in this build: " + thrown), tick(at) {}

void load_keyframe(const Recording& recording, const Recording::Chunk& keyframe, GameState& state) {
    recording.read(keyframe, [&](ByteView bytes) {
        const std::uint64_t hash = read_hash(bytes);
        try {
            state.load(bytes);
        } catch (const std::runtime_error& error) {
            throw DecodeError(std::string("its checksum is right, but this build cannot load it: ") +
                              error.what());
        }
        if (state.hash() != hash) throw DecodeError("it does not have its own hash");
    });
}

Resimulation::Resimulation(const Recording& recording, Game& game)
    : recording_(recording), game_(game), ticks_(recording), state_(game.new_state()) {}

const GameState& Resimulation::seek(Tick tick) {
    const bool next = placed_ && tick == tick_ + 1;
    const Recording::Chunk& keyframe = recording_.keyframe_for(ChunkKind::state, next ? tick_ : tick);
    if (!next && &keyframe == failed_keyframe_ && tick >= failed_tick_) std::rethrow_exception(failure_);
    try {
        if (!next) start_near(tick, keyframe);
        while (tick_ < tick) step();
    } catch (const std::runtime_error&) {
        placed_ = false;
        failure_ = std::current_exception();
        failed_keyframe_ = &keyframe;
        failed_tick_ = tick_;
        throw;
    }
    return *state_;
}

void Resimulation::start_near(Tick tick, const Recording::Chunk& keyframe) {
    const auto later = checkpoints_.upper_bound(tick);
    const bool kept = later != checkpoints_.begin() && std::prev(later)->first >= keyframe.header.tick;
    const Tick start = kept ? std::prev(later)->first : keyframe.header.tick;
    if (placed_ && tick_ >= start && tick_ <= tick) return;
    tick_ = start;
    if (kept) {
        state_->assign(*std::prev(later)->second);
    } else {
        load_keyframe(recording_, keyframe, *state_);
        keep_checkpoint();
    }
    placed_ = true;
}

void Resimulation::step() {
    const RecordedTick& recorded = ticks_.at(++tick_);
    effects_.clear();
    try {
        if (!recorded.inputs.paused) game_.step(*state_, recorded.inputs, effects_);
    } catch (const std::exception& error) {
        throw DivergenceError(tick_, error.what());
    }
    if (const std::uint64_t hash = state_->hash(); hash != recorded.hash)
        throw DivergenceError(tick_, hash, recorded.hash);
    if (tick_ % recording_.info().tick_rate == 0) keep_checkpoint();
}

void Resimulation::keep_checkpoint() {
    std::unique_ptr<GameState>& checkpoint = checkpoints_[tick_];
    if (!checkpoint) checkpoint = game_.new_state();
    checkpoint->assign(*state_);
    if (checkpoints_.size() <= kMaxCheckpoints) return;
    const Tick first = checkpoints_.begin()->first;
    const Tick last = checkpoints_.rbegin()->first;
    checkpoints_.erase(tick_ - first > last - tick_ ? first : last);
}

}  // namespace backstep::netcode
