#pragma once

#include "netcode/protocol/tick_packets.hpp"

namespace backstep::netcode {

/// The clock that says which tick's input to make now, so that it reaches the server just before that tick.
///
/// Each Arrival says at which point of the server's clock a packet landed, and so measures the offset
/// between our send times and that clock directly. The clock follows a high quantile of those offsets.
/// What it measures does not depend on how it steers, so unlike a feedback loop it cannot overshoot at any
/// latency.
class TimeSync {
public:
    static constexpr Micros kWindow = 4 * kSecond;
    static constexpr Micros kSafety = 4 * kMillisecond;
    /// The most by which the margin for jitter and loss exceeds the typical delay.
    static constexpr Micros kMaxMargin = 150 * kMillisecond;
    /// A smaller error is slewed away. For a larger one the clock jumps ahead, or steps back, which pauses
    /// input.
    static constexpr Micros kJumpError = 50 * kMillisecond;
    static constexpr double kMaxSlew = 0.05;

    explicit TimeSync(int tick_rate);

    /// Returns the packet's sequence number. `due` is when it would have left, had we woken punctually.
    std::uint16_t note_send(Micros now, Micros due);
    void note_arrival(Micros now, Tick server_tick, const Arrival& arrival);
    void steer(Micros now);

    /// False until the first Arrival. Only then do the other queries mean anything.
    [[nodiscard]] bool ready() const { return sample_count_ > 0; }
    /// The newest tick whose input is due.
    [[nodiscard]] Tick tick_at(Micros time) const;
    [[nodiscard]] Micros due_time(Tick tick) const;
    [[nodiscard]] Micros rtt() const { return rtt_; }
    [[nodiscard]] Micros jitter() const { return jitter_; }
    /// How much faster than real time the clock has lately been slewed.
    [[nodiscard]] float adjustment() const { return adjustment_; }
    /// How early a typical input reaches the server.
    [[nodiscard]] Micros margin() const { return offset_ - typical_offset_; }

private:
    struct Sent {
        std::optional<std::uint16_t> sequence;
        Micros time = 0;
        Micros due = 0;
    };

    [[nodiscard]] Micros time_of(Tick tick) const;
    [[nodiscard]] const Sent* find_sent(std::uint16_t sequence) const;
    void estimate();

    int tick_rate_;
    std::uint16_t next_sequence_ = 0;
    std::array<Sent, 1024> sent_{};

    // An offset is a time on the server's clock, where tick 0 is at 0, minus a time on our clock.
    std::vector<Micros> samples_;
    std::size_t sample_count_ = 0;
    Micros typical_offset_ = 0;
    Micros wanted_offset_ = 0;
    Micros offset_ = 0;
    Micros steered_at_ = 0;
    Micros rtt_ = 0;
    Micros jitter_ = 0;
    float adjustment_ = 0;
};

}  // namespace backstep::netcode
