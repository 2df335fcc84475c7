#include "netcode/client/time_sync.hpp"

namespace backstep::netcode {
namespace {

constexpr std::size_t kTypicalSamples = 9;
constexpr Micros kAdjustmentWindow = 250 * kMillisecond;
/// Covers the jitter that the first few samples cannot show yet.
constexpr Micros kOpeningMargin = 30 * kMillisecond;

}  // namespace

TimeSync::TimeSync(int tick_rate)
    : tick_rate_(tick_rate), samples_(static_cast<std::size_t>(tick_rate * kWindow / kSecond)) {}

Micros TimeSync::time_of(Tick tick) const {
    return tick / tick_rate_ * kSecond + (tick % tick_rate_ * kSecond + tick_rate_ - 1) / tick_rate_;
}

Tick TimeSync::tick_at(Micros time) const {
    const Micros server_time = time + offset_;
    return server_time / kSecond * tick_rate_ + server_time % kSecond * tick_rate_ / kSecond;
}

Micros TimeSync::due_time(Tick tick) const {
    return time_of(tick) - offset_;
}

std::uint16_t TimeSync::note_send(Micros now, Micros due) {
    sent_[next_sequence_ % sent_.size()] = {next_sequence_, now, due};
    return next_sequence_++;
}

const TimeSync::Sent* TimeSync::find_sent(std::uint16_t sequence) const {
    const Sent& sent = sent_[sequence % sent_.size()];
    return sent.sequence == sequence ? &sent : nullptr;
}

void TimeSync::note_arrival(Micros now, Tick server_tick, const Arrival& arrival) {
    const Sent* arrived = find_sent(arrival.sequence);
    // The inputs of lost packets came with this one, so loss counts as the delay that it causes.
    const Sent* earliest = find_sent(static_cast<std::uint16_t>(arrival.sequence - arrival.missed_before));
    if (arrived == nullptr || earliest == nullptr) return;

    const Micros rtt = std::max<Micros>(0, now - arrived->time - arrival.wait);
    const bool first = !ready();
    rtt_ = first ? rtt : rtt_ + (rtt - rtt_) / 8;
    jitter_ += (std::abs(rtt - rtt_) - jitter_) / 16;
    samples_[sample_count_++ % samples_.size()] = time_of(server_tick) - arrival.wait - earliest->due;
    estimate();
    if (first) {
        offset_ = wanted_offset_;
        steered_at_ = now;
    }
}

void TimeSync::estimate() {
    std::array<Micros, kTypicalSamples> recent{};
    const std::size_t count = std::min(sample_count_, recent.size());
    for (std::size_t i = 0; i < count; ++i) recent[i] = samples_[(sample_count_ - 1 - i) % samples_.size()];
    Micros* const median = recent.data() + (count - 1) / 2;
    std::nth_element(recent.data(), median, recent.data() + count);
    typical_offset_ = *median;

    // The second highest, so that one hiccup does not deepen every rollback for the length of the window.
    Micros highest = typical_offset_;
    Micros second = typical_offset_;
    for (const Micros sample : std::span(samples_).first(std::min(sample_count_, samples_.size()))) {
        second = std::max(second, std::min(sample, highest));
        highest = std::max(highest, sample);
    }
    const bool opening = sample_count_ < static_cast<std::size_t>(tick_rate_);
    // Even on a steady link, what we know is a round trip old, and the two clocks may have drifted since.
    const Micros least_margin = std::max(opening ? kOpeningMargin : 0, rtt_ / 64);
    wanted_offset_ =
        typical_offset_ + std::min(std::max(second - typical_offset_, least_margin), kMaxMargin) + kSafety;
}

void TimeSync::steer(Micros now) {
    if (!ready()) return;
    const Micros elapsed = std::max<Micros>(0, now - steered_at_);
    steered_at_ = now;
    if (offset_ < typical_offset_ - kJumpError || offset_ > wanted_offset_ + kMaxMargin + kJumpError) {
        offset_ = wanted_offset_;
        return;
    }
    const auto reach = static_cast<Micros>(kMaxSlew * static_cast<double>(elapsed));
    const Micros slew = std::clamp(wanted_offset_ - offset_, -reach, reach);
    offset_ += slew;
    adjustment_ += (static_cast<float>(slew) - adjustment_ * static_cast<float>(elapsed)) /
                   static_cast<float>(kAdjustmentWindow + elapsed);
}

}  // namespace backstep::netcode
