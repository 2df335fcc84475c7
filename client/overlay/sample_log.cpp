#include "overlay/sample_log.hpp"

#include <algorithm>
#include <cmath>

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
    if (!other.sampled) return;
    input_margin_ms = sampled ? std::min(input_margin_ms, other.input_margin_ms) : other.input_margin_ms;
    if (std::fabs(other.clock_percent) > std::fabs(clock_percent)) clock_percent = other.clock_percent;
    sampled = true;
    for (const auto& [name, value] : peak_values()) this->*value = std::max(this->*value, other.*value);
}

std::span<const PeriodValue> peak_values() {
    static constexpr auto kValues = std::to_array<PeriodValue>({
        {"rollback_ticks", &Period::rollback_ticks},
        {"repair_ticks", &Period::repair_ticks},
        {"rollback_ms", &Period::rollback_ms},
        {"repair_ms", &Period::repair_ms},
        {"correction_cm", &Period::correction_cm},
        {"repair_correction_cm", &Period::repair_correction_cm},
        {"awake_bodies", &Period::awake_bodies},
        {"simulated_bodies", &Period::simulated_bodies},
        {"rtt_ms", &Period::rtt_ms},
        {"jitter_ms", &Period::jitter_ms},
        {"lost_up_percent", &Period::lost_up_percent},
        {"lost_down_percent", &Period::lost_down_percent},
        {"reordered_up_percent", &Period::reordered_up_percent},
        {"reordered_down_percent", &Period::reordered_down_percent},
        {"pass_ms", &Period::pass_ms},
        {"step_ms", &Period::step_ms},
        {"backlog_ticks", &Period::backlog_ticks},
        {"overload_ticks", &Period::overload_ticks},
        {"sent_kb_per_s", &Period::sent_kb_per_s},
        {"received_kb_per_s", &Period::received_kb_per_s},
        {"inputs_kb_per_s", &Period::inputs_kb_per_s},
        {"hashes_kb_per_s", &Period::hashes_kb_per_s},
        {"snapshots_kb_per_s", &Period::snapshots_kb_per_s},
    });
    return kValues;
}

SampleLog::SampleLog(int tick_rate, Tick joined_tick)
    : tick_rate_(tick_rate),
      first_(joined_tick + 1),
      newest_(joined_tick),
      ticks_(static_cast<std::size_t>(kSeconds * tick_rate)) {}

Tick SampleLog::oldest() const {
    return std::max(first_, newest_ + 1 - std::ssize(ticks_));
}

void SampleLog::advance_to(Tick tick, std::optional<Verdict> verdict) {
    for (Tick fresh = std::max(newest_, tick - std::ssize(ticks_)) + 1; fresh <= tick; ++fresh) {
        ticks_[index(fresh)] = {.verdict = verdict};
    }
    newest_ = std::max(newest_, tick);
}

void SampleLog::resume_at(Tick tick) {
    advance_to(tick, std::nullopt);
    totals_.clear();  // A new connection may count its bytes from zero.
}

void SampleLog::add(const netcode::TickSample& sample) {
    latest_ = sample;
    passes_.push_back({sample.tick, sample.rollback_ticks, sample.steps, sample.times});
    if (passes_.size() > ticks_.size()) passes_.pop_front();
    advance_to(sample.tick);
    if (sample.tick < oldest()) return;
    Period pass{.sampled = true,
                .input_margin_ms = sample.input_margin_ms,
                .clock_percent = 100 * sample.clock_adjustment,
                .rtt_ms = sample.rtt_ms,
                .jitter_ms = sample.jitter_ms,
                .lost_up_percent = 100 * sample.up.lost,
                .lost_down_percent = 100 * sample.down.lost,
                .reordered_up_percent = 100 * sample.up.reordered,
                .reordered_down_percent = 100 * sample.down.reordered,
                .pass_ms = sample.work_ms,
                .step_ms = sample.work_ms / static_cast<float>(std::max(sample.steps, 1)),
                .backlog_ticks = static_cast<float>(sample.backlog_ticks),
                .overload_ticks = static_cast<float>(sample.overload_ticks)};
    (sample.repair ? pass.repair_ms : pass.rollback_ms) =
        pass.step_ms * static_cast<float>(sample.rollback_ticks);
    (sample.repair ? pass.repair_ticks : pass.rollback_ticks) = static_cast<float>(sample.rollback_ticks);
    (sample.repair ? pass.repair_correction_cm : pass.correction_cm) = 100 * sample.correction_m;
    const auto ticks = static_cast<float>(std::max(sample.rollback_ticks, 1));
    pass.simulated_bodies = static_cast<float>(sample.rollback_work.simulated) / ticks;
    pass.awake_bodies = pass.simulated_bodies + static_cast<float>(sample.rollback_work.reused) / ticks;
    measure_bandwidth(sample, pass);
    ticks_[index(sample.tick)].merge(pass);
}

void SampleLog::measure_bandwidth(const netcode::TickSample& sample, Period& period) {
    // Packets come in lumps, so a rate is the mean of the last half second.
    const Tick window = tick_rate_ / 2;
    const netcode::MessageBytes& kinds = sample.message_bytes;
    if (totals_.empty() || sample.tick > totals_.back().tick) {
        totals_.push_back({sample.tick,
                           {sample.total_bytes_sent, sample.total_bytes_received, kinds.inputs, kinds.hashes,
                            kinds.snapshots}});
    }
    const Totals now = totals_.back();
    while (totals_.size() > 1 && now.tick - totals_[1].tick >= window) totals_.pop_front();
    const Totals& then = totals_.front();
    const float kb_per_s_per_byte =
        static_cast<float>(tick_rate_) / static_cast<float>(std::max(window, now.tick - then.tick)) / 1000;
    constexpr std::array kRates{&Period::sent_kb_per_s, &Period::received_kb_per_s, &Period::inputs_kb_per_s,
                                &Period::hashes_kb_per_s, &Period::snapshots_kb_per_s};
    for (std::size_t i = 0; i < kRates.size(); ++i) {
        const std::uint64_t bytes = now.bytes[i] - std::min(then.bytes[i], now.bytes[i]);
        period.*kRates[i] = static_cast<float>(bytes) * kb_per_s_per_byte;
    }
}

void SampleLog::add(const netcode::VerdictRange& range) {
    advance_to(range.last);
    for (Tick tick = std::max(range.first, oldest()); tick <= range.last; ++tick) {
        ticks_[index(tick)].verdict = range.verdict;
    }
}

Period SampleLog::period(Tick first, Tick last) const {
    Period all;
    for (Tick tick = std::max(first, oldest()); tick <= std::min(last, newest_); ++tick) {
        all.merge(ticks_[index(tick)]);
    }
    return all;
}

}  // namespace backstep::client
