#include "netcode/simulator/sync_test.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "base/assert.hpp"
#include "netcode/desync/step_failure.hpp"

namespace backstep::netcode {
namespace {

std::unique_ptr<GameState> copy_of(const GameState& state, const Game& game) {
    std::unique_ptr<GameState> copy = game.new_state();
    copy->assign(state);
    return copy;
}

bool same_effect(const Effect& a, const Effect& b) {
    using Bits = std::array<std::uint32_t, sizeof(Effect) / sizeof(std::uint32_t)>;
    return std::bit_cast<Bits>(a) == std::bit_cast<Bits>(b);
}

}  // namespace

SyncTest::SyncTest(GameFactory make_game, const GameState& start, int depth, std::uint64_t seed,
                   std::unique_ptr<Game> straight_game)
    : make_game_(std::move(make_game)),
      straight_game_(straight_game ? std::move(straight_game) : make_game_()),
      rollback_game_(make_game_()),
      straight_(copy_of(start, *straight_game_)),
      saved_(copy_of(start, *rollback_game_)),
      next_saved_(rollback_game_->new_state()),
      scratch_(rollback_game_->new_state()),
      spare_(rollback_game_->new_state()),
      previous_(straight_game_->new_state()),
      previous_hash_(straight_->hash()),
      depth_(static_cast<std::size_t>(depth)),
      random_(seed) {
    BACKSTEP_ASSERT(depth >= 1);
}

void SyncTest::step(Game& game, Tick tick, const TickInputs& inputs, std::unique_ptr<GameState>& state,
                    std::unique_ptr<GameState>& spare, bool predicted) {
    if (std::string problem = try_step(game, *state, inputs, *spare, effects_); !problem.empty()) {
        StepFailure failure(tick, std::move(problem), *state, inputs);
        failure.predicted = predicted;
        throw StepError(std::move(failure));
    }
    state.swap(spare);
}

std::optional<SyncFailure> SyncTest::advance(const TickInputs& inputs) {
    if (!frames_.empty()) previous_hash_ = frames_.back().hash;
    if (frames_.size() == depth_) {
        present_before_ = frames_.front().inputs.present;
        frames_.pop_front();
        saved_.swap(next_saved_);
    }
    step(*straight_game_, ++tick_, inputs, straight_, previous_);
    if (std::string problem = find_invalid_state(*straight_, previous_.get()); !problem.empty())
        throw StepError({tick_, std::move(problem), *previous_, inputs});
    const std::uint64_t hash = straight_->hash();
    frames_.push_back({inputs, copy_of(*straight_, *straight_game_), hash, effects_});

    if (tick_ % kSnapshotEveryTicks == 1) {
        if (auto failure = try_snapshot()) return failure;
    }
    mispredict();
    if (auto failure = rerun(*rollback_game_)) return failure;
    if (auto failure = rerun(*make_game_())) return failure;
    for (Following& following : followers_) {
        if (auto failure = follow(following)) return failure;
    }
    return {};
}

SyncFailure SyncTest::mismatch(Tick tick, std::string run, const GameState& state, const Frame& frame) const {
    SyncFailure failure{tick, std::move(run), Cause::hidden_state};
    state.diff(*frame.state, kMaxDifferences, failure.differences);
    // Loading gets past cached hashes. A state that does not load was valid when its step left it.
    Bytes bytes;
    previous_->save(bytes);
    const std::unique_ptr<GameState> loaded = straight_game_->new_state();
    try {
        loaded->load(bytes);
        if (loaded->hash() == previous_hash_) return failure;
    } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): it has changed, then
    }
    failure.cause = Cause::outside_write;
    return failure;
}

std::optional<SyncFailure> SyncTest::follow(Following& following) {
    const Follower& follower = following.follower;
    if (!following.game || (follower.lifetime > 0 && tick_ % follower.lifetime == 0)) {
        following.game = follower.make_game();
        following.state = copy_of(*previous_, *following.game);
        following.next = following.game->new_state();
    }
    step(*following.game, tick_, frames_.back().inputs, following.state, following.next);
    ++compared_ticks_;
    if (following.state->hash() == frames_.back().hash) return {};
    SyncFailure failure = mismatch(tick_, follower.run, *following.state, frames_.back());
    if (!follower.same_arithmetic && failure.cause == Cause::hidden_state) failure.cause = Cause::unknown;
    return failure;
}

std::optional<SyncFailure> SyncTest::try_snapshot() {
    std::vector<std::byte> bytes;
    straight_->save(bytes);
    const std::unique_ptr<GameState> loaded = straight_game_->new_state();
    SyncFailure failure{tick_};
    try {
        loaded->load(bytes);
        if (loaded->hash() == frames_.back().hash) return {};
        failure.snapshot_fault = "it loads with another hash";
        loaded->diff(*straight_, kMaxDifferences, failure.differences);
    } catch (const std::runtime_error& error) {
        failure.snapshot_fault = error.what();
    }
    return failure;
}

/// From some tick on, one slot is guessed wrong. It may be the first free one, which is then a player who
/// never joined; and now and then a player is guessed to have left.
void SyncTest::mispredict() {
    std::uint32_t slots = 1;
    for_each_slot(frames_.back().inputs.present, [&](PlayerSlot taken) { slots = taken + 2U; });
    const auto slot = static_cast<PlayerSlot>(
        random_.below(std::min<std::uint32_t>(slots, rollback_game_->identity().seats)));
    const std::size_t first_wrong = random_.below(static_cast<std::uint32_t>(frames_.size()));
    const bool stays = !random_.chance(0.1F) || !frames_[first_wrong].inputs.has(slot);
    const bool was_present =
        (first_wrong == 0 ? present_before_ : frames_[first_wrong - 1].inputs.present).has(slot);
    const std::uint8_t held_bytes = rollback_game_->identity().held_bytes;

    scratch_->assign(*saved_);
    for (std::size_t i = 0; i < frames_.size(); ++i) {
        TickInputs guess = frames_[i].inputs;
        if (i >= first_wrong) {
            // No client knows of another's commands in advance.
            guess.commands.clear();
            std::erase_if(guess.events, [&](const PlayerEvent& event) { return event.slot == slot; });
        }
        if (i == first_wrong && stays != was_present) {
            guess.events.insert(std::ranges::upper_bound(guess.events, slot, {}, &PlayerEvent::slot),
                                {stays ? PlayerEvent::Kind::joined : PlayerEvent::Kind::left, slot});
        }
        if (i >= first_wrong && !stays) {
            guess.remove(slot);
        } else if (i >= first_wrong) {
            Input wrong{.pressed = static_cast<std::uint16_t>(random_.bits())};
            for (std::uint8_t& byte : std::span(wrong.held).first(held_bytes)) {
                byte = static_cast<std::uint8_t>(random_.bits());
            }
            guess.set(slot, wrong);
        }
        step(*rollback_game_, tick_ - std::ssize(frames_) + 1 + static_cast<Tick>(i), guess, scratch_, spare_,
             true);
    }
    if (scratch_->hash() != frames_.back().hash) ++mispredictions_;
}

std::optional<SyncFailure> SyncTest::rerun(Game& game) {
    const bool with_caches = &game == rollback_game_.get();
    scratch_->assign(*saved_);
    Tick tick = tick_ - std::ssize(frames_);
    for (const Frame& frame : frames_) {
        ++compared_ticks_;
        step(game, ++tick, frame.inputs, scratch_, spare_);
        if (scratch_->hash() != frame.hash || !std::ranges::equal(effects_, frame.effects, same_effect)) {
            return mismatch(tick,
                            with_caches ? "when it is run again after a rollback"
                                        : "when it is run again by new rules, without caches",
                            *scratch_, frame);
        }
        if (with_caches && &frame == &frames_.front()) next_saved_->assign(*scratch_);
    }
    return {};
}

}  // namespace backstep::netcode
