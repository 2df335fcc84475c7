#include "netcode/client/timeline.hpp"

#include <backstep/fields.hpp>

namespace backstep::netcode {

Timeline::Timeline(Game& game, const Spans& spans, const InputLog& inputs, ClientHost& host, Micros now,
                   Tick tick, const GameState& state)
    : game_(game),
      inputs_(inputs),
      host_(host),
      ledger_(host),
      empty_state_(game.new_state()),
      frames_(spans.inputs + spans.max_lead + 1),
      confirmations_(spans.inputs),
      oldest_kept_(tick),
      base_(tick),
      confirmed_(tick),
      settled_(tick - 1),
      head_(tick),
      abandoned_state_(game.new_state()) {
    adopt(now, tick, state);
}

Timeline::Frame& Timeline::start_frame(Tick tick) {
    Frame& frame = frames_.put(tick);
    if (!frame.state) frame.state = game_.new_state();
    return frame;
}

const GameState* Timeline::confirmed_state(Tick tick) const {
    const Frame* frame = tick <= confirmed_ && tick >= oldest_kept_ ? frames_.find(tick) : nullptr;
    return frame != nullptr ? frame->state.get() : nullptr;
}

void Timeline::release_before(Tick tick) {
    tick = std::min(tick, confirmed_) - 1;  // a report also runs the tick before the bad one
    for (oldest_kept_ = std::max(oldest_kept_, tick - frames_.capacity()); oldest_kept_ < tick;
         ++oldest_kept_) {
        if (const Frame* frame = frames_.find(oldest_kept_)) frame->state->assign(*empty_state_);
    }
}

void Timeline::adopt(Micros now, Tick tick, const GameState& state) {
    rewind(std::min(tick, confirmed_));
    if (abandoned_tick_ && *abandoned_tick_ < tick) abandoned_tick_.reset();
    repairing_ = abandoned_tick_.has_value();
    Frame& frame = start_frame(tick);
    frame.state->assign(state);
    frame.inputs = inputs_.best_guess(tick, {});
    frame.stepped_hash = frame.state->hash();
    frame.problem.clear();
    frame.exact = true;
    base_ = confirmed_ = head_ = tick;
    oldest_kept_ = std::min(oldest_kept_, tick);
    chain_ = 0;
    settle(now, frame.stepped_hash);
}

void Timeline::measure_spread(Tick desync_tick, Tick tick) {
    spread_.start(desync_tick, tick);
    for (Tick next = tick; next < tick + kMaxSpreadTicks; ++next) {
        const GameState* spoiled = confirmed_state(next);
        if (spoiled == nullptr) return;
        spread_.keep(game_, *spoiled);
    }
}

Tick Timeline::last_tick_that_stands() const {
    Tick tick = confirmed_;
    for (; tick < head_; ++tick) {
        const Frame& next = frames_.at(tick + 1);
        if (inputs_.best_guess(tick + 1, frames_.at(tick).inputs) != next.inputs) break;
        if (!next.exact && tick < inputs_.received_through()) break;
    }
    return tick;
}

void Timeline::rewind(Tick tick) {
    if (tick >= head_) return;
    if (!abandoned_tick_) {
        abandoned_tick_ = head_;
        abandoned_state_->assign(head_state());
        abandoned_exact_ = head_is_exact();
    }
    head_ = tick;
    ledger_.rewind(tick);
}

void Timeline::step() {
    const Frame& previous = frames_.at(head_);
    Frame& frame = start_frame(++head_);
    frame.inputs = inputs_.best_guess(head_, previous.inputs);
    regions_.clear();
    if (head_ > inputs_.received_through()) {
        for (const PlayerSlot player : inputs_.locals())
            game_.add_predicted_regions(*previous.state, player, regions_);
    }
    Culling culling{regions_};
    frame.problem = try_step(game_, *previous.state, frame.inputs, *frame.state, effects_, &culling);
    frame.exact = previous.exact && !culling.left_out;
    if (frame.exact) frame.stepped_hash = frame.state->hash();
    if (head_ > settled_) ledger_.record(head_, effects_);
    if (head_ > inputs_.received_through() && previous.exact) report_failure(head_, true);
}

void Timeline::report_failure(Tick tick, bool predicted) {
    const Frame& frame = frames_.at(tick);
    int& reported = reported_failures_[predicted ? 1 : 0];
    if (frame.problem.empty() || reported == kMaxReportedFailures) return;
    ++reported;
    StepFailure failure(tick, frame.problem, *frames_.at(tick - 1).state, frame.inputs);
    failure.predicted = predicted;
    host_.on_step_failure(std::move(failure));
}

void Timeline::confirm_next(Micros now) {
    GameState& state = *frames_.at(++confirmed_).state;
    report_failure(confirmed_, false);
    if (confirmed_ > settled_ &&
        std::erase_if(injections_, [&](Tick tick) { return tick <= confirmed_; }) > 0) {
        rewind(confirmed_);
        if (std::optional<FieldName> flipped = host_.flip_a_bit(state)) {
            host_.on_injection({confirmed_, std::move(*flipped)});
        }
    }
    const std::uint64_t hash = state.hash();
    chain_ = backstep::hash_chain(chain_, hash);
    if (confirmed_ > settled_) host_.on_confirmed_inputs(confirmed_, frames_.at(confirmed_).inputs);
    settle(now, hash);
}

void Timeline::settle(Micros now, std::uint64_t hash) {
    confirmations_.put(confirmed_) = {hash, now, frames_.at(confirmed_).stepped_hash};
    if (const std::optional<Spread> spread = spread_.measure(confirmed_, *frames_.at(confirmed_).state)) {
        host_.on_spread(*spread);
    }
    if (confirmed_ <= settled_) return;
    settled_ = confirmed_;
    ledger_.confirm(confirmed_);
    host_.on_confirmed(confirmed_, hash);
}

Timeline::Pass Timeline::run(Micros now, Tick target, int max_steps) {
    rewind(last_tick_that_stands());
    Pass pass{.repair = repairing_};
    for (;;) {
        // A tick that was guessed right is confirmed as it stands, without running it again.
        while (confirmed_ < std::min(head_, inputs_.received_through())) confirm_next(now);
        if (abandoned_tick_ == head_) {
            const float distance_m = (abandoned_exact_ && head_is_exact()) || regions_.empty()
                                         ? head_state().distance_m(*abandoned_state_)
                                         : head_state().distance_within_m(*abandoned_state_, regions_);
            pass.correction_m = std::max(pass.correction_m, distance_m);
            abandoned_tick_.reset();
            repairing_ = false;
        }
        if (head_ >= target || pass.steps >= max_steps) return pass;
        host_.on_phase(abandoned_tick_ ? PassPhase::rollback : PassPhase::predict);
        step();
        ++pass.steps;
        pass.failed_steps += frames_.at(head_).problem.empty() ? 0 : 1;
        if (!abandoned_tick_) continue;
        ++pass.rollback_ticks;
        const StepWork work = head_is_paused() ? StepWork() : game_.last_step_work();
        pass.rollback_work.simulated += work.simulated;
        pass.rollback_work.reused += work.reused;
    }
}

}  // namespace backstep::netcode
