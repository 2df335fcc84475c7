// What the overlay shows, apart from how it is drawn.
#pragma once

#include <deque>
#include <optional>

#include "netcode/telemetry.hpp"

namespace backstep::client {

/// What happened during one tick or a run of them. A rollback from a snapshot is a repair, and is never
/// counted among the mispredictions.
struct Period {
    /// The verdict that matters most: desync, then repaired, pending, match. Empty outside the history.
    std::optional<netcode::Verdict> verdict;
    bool sampled = false;  ///< If not, the client passed over these ticks and the rest is zero.
    // Each is the largest of the period.
    float rollback_ticks = 0;
    float repair_ticks = 0;
    float correction_cm = 0;
    float repair_correction_cm = 0;
    float awake_bodies = 0;  ///< In each tick of a rollback. Those that were not simulated were reused.
    float simulated_bodies = 0;
    float rtt_ms = 0;
    float sent_kb_per_s = 0;
    float received_kb_per_s = 0;

    void merge(const Period& other);
};

/// The last two minutes of one match, by tick.
class History {
public:
    static constexpr int kSeconds = 120;
    /// Older desyncs leave the list, and still count in `desync_count`.
    static constexpr std::size_t kListedDesyncs = 32;

    /// `joined_tick` is the snapshot's; history starts after it.
    explicit History(int tick_rate = 60, Tick joined_tick = 0);

    void add(const netcode::TickSample& sample);
    void add(const netcode::VerdictRange& range);
    void add(const netcode::Desync& desync);
    void add(const netcode::Injection& injection);

    struct ListedDesync {
        netcode::Desync desync;
        bool injected = false;  ///< This client flipped a bit on that tick.
    };

    [[nodiscard]] int tick_rate() const { return tick_rate_; }
    /// Before the first sample, `newest` is less than `oldest`.
    [[nodiscard]] Tick oldest() const;
    [[nodiscard]] Tick newest() const { return newest_; }
    /// Ticks outside the history add nothing.
    [[nodiscard]] Period period(Tick first, Tick last) const;
    [[nodiscard]] const netcode::TickSample& latest_sample() const { return latest_; }
    /// The newest comes first.
    [[nodiscard]] const std::deque<ListedDesync>& desyncs() const { return desyncs_; }
    [[nodiscard]] std::size_t desync_count() const { return desync_count_; }

private:
    struct Totals {
        Tick tick = 0;
        std::uint64_t sent = 0;
        std::uint64_t received = 0;
    };

    [[nodiscard]] std::size_t index(Tick tick) const {
        return static_cast<std::size_t>(tick) % ticks_.size();
    }
    void advance_to(Tick tick);
    void measure_bandwidth(const netcode::TickSample& sample, Period& period);

    int tick_rate_;
    Tick first_;
    Tick newest_;
    std::vector<Period> ticks_;
    std::deque<Totals> totals_;
    netcode::TickSample latest_;
    std::deque<ListedDesync> desyncs_;
    std::deque<Tick> injected_ticks_;
    std::size_t desync_count_ = 0;
};

}  // namespace backstep::client
