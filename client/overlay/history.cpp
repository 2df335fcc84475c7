#include "overlay/history.hpp"

#include <algorithm>

namespace backstep::client {
namespace {

using netcode::Verdict;

int weight(std::optional<Verdict> verdict) {
    if (!verdict) return 0;
    switch (*verdict) {
        case Verdict::match: return 1;
        case Verdict::pending: return 2;
        case Verdict::repaired: return 3;
        case Verdict::desync: break;
    }
    return 4;
}

}  // namespace

void Period::merge(const Period& other) {
    if (weight(other.verdict) > weight(verdict)) verdict = other.verdict;
    sampled = sampled || other.sampled;
    for (float Period::*value :
         {&Period::rollback_ticks, &Period::repair_ticks, &Period::correction_cm,
          &Period::repair_correction_cm, &Period::simulated_bodies, &Period::awake_bodies, &Period::rtt_ms,
          &Period::sent_kb_per_s, &Period::received_kb_per_s}) {
        this->*value = std::max(this->*value, other.*value);
    }
}

History::History(int tick_rate, Tick joined_tick)
    : tick_rate_(tick_rate),
      first_(joined_tick + 1),
      newest_(joined_tick),
      ticks_(static_cast<std::size_t>(kSeconds * tick_rate)) {}

Tick History::oldest() const {
    return std::max(first_, newest_ + 1 - std::ssize(ticks_));
}

void History::advance_to(Tick tick) {
    for (Tick fresh = std::max(newest_, tick - std::ssize(ticks_)) + 1; fresh <= tick; ++fresh) {
        ticks_[index(fresh)] = {.verdict = Verdict::pending};
    }
    newest_ = std::max(newest_, tick);
}

void History::add(const netcode::TickSample& sample) {
    latest_ = sample;
    advance_to(sample.tick);
    if (sample.tick < oldest()) return;
    Period pass{.sampled = true, .rtt_ms = sample.rtt_ms};
    (sample.repair ? pass.repair_ticks : pass.rollback_ticks) = static_cast<float>(sample.rollback_ticks);
    (sample.repair ? pass.repair_correction_cm : pass.correction_cm) = 100 * sample.correction_m;
    const auto ticks = static_cast<float>(std::max(sample.rollback_ticks, 1));
    pass.simulated_bodies = static_cast<float>(sample.rollback_work.simulated) / ticks;
    pass.awake_bodies = pass.simulated_bodies + static_cast<float>(sample.rollback_work.reused) / ticks;
    measure_bandwidth(sample, pass);
    ticks_[index(sample.tick)].merge(pass);
}

void History::measure_bandwidth(const netcode::TickSample& sample, Period& period) {
    // Packets come in lumps, so a rate is the mean of the last half second.
    const Tick window = tick_rate_ / 2;
    if (totals_.empty() || sample.tick > totals_.back().tick) {
        totals_.push_back({sample.tick, sample.total_bytes_sent, sample.total_bytes_received});
    }
    const Totals now = totals_.back();
    while (totals_.size() > 1 && now.tick - totals_[1].tick >= window) totals_.pop_front();
    const Totals& then = totals_.front();
    const float kb_per_s_per_byte =
        static_cast<float>(tick_rate_) / static_cast<float>(std::max(window, now.tick - then.tick)) / 1000;
    period.sent_kb_per_s = static_cast<float>(now.sent - then.sent) * kb_per_s_per_byte;
    period.received_kb_per_s = static_cast<float>(now.received - then.received) * kb_per_s_per_byte;
}

void History::add(const netcode::VerdictRange& range) {
    advance_to(range.last);
    for (Tick tick = std::max(range.first, oldest()); tick <= range.last; ++tick) {
        ticks_[index(tick)].verdict = range.verdict;
    }
}

void History::add(const netcode::Desync& desync) {
    const bool injected =
        std::find(injected_ticks_.begin(), injected_ticks_.end(), desync.tick) != injected_ticks_.end();
    desyncs_.push_front({desync, injected});
    if (desyncs_.size() > kListedDesyncs) desyncs_.pop_back();
    ++desync_count_;
}

void History::add(const netcode::Injection& injection) {
    injected_ticks_.push_front(injection.tick);
    if (injected_ticks_.size() > kListedDesyncs) injected_ticks_.pop_back();
}

Period History::period(Tick first, Tick last) const {
    Period all;
    for (Tick tick = std::max(first, oldest()); tick <= std::min(last, newest_); ++tick) {
        all.merge(ticks_[index(tick)]);
    }
    return all;
}

}  // namespace backstep::client
