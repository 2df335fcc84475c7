// What the graphs show, apart from how it is drawn.
#pragma once

#include <deque>
#include <optional>
#include <span>

#include "netcode/protocol/telemetry.hpp"

namespace backstep::client {

/// What happened during one tick or a run of them. A rollback from a snapshot is a repair, and is never
/// counted among the mispredictions.
struct Period {
    /// The verdict that matters most: desync, then repaired, pending, match. Empty outside the sample log,
    /// and while the client was not connected.
    std::optional<netcode::Verdict> verdict;
    bool sampled = false;  ///< If not, the client passed over these ticks and the rest is zero.

    float input_margin_ms = 0;  ///< The smallest of the period.
    float clock_percent = 0;    ///< The farthest from zero.
    // Each of the rest is the largest.
    float rollback_ticks = 0;
    float repair_ticks = 0;
    float rollback_ms = 0;
    float repair_ms = 0;
    float correction_cm = 0;
    float repair_correction_cm = 0;
    float awake_bodies = 0;  ///< In each tick of a rollback. Those that were not simulated were reused.
    float simulated_bodies = 0;
    float rtt_ms = 0;
    float jitter_ms = 0;
    float lost_up_percent = 0;
    float lost_down_percent = 0;
    float reordered_up_percent = 0;
    float reordered_down_percent = 0;
    float pass_ms = 0;  ///< All that the simulation did for a tick.
    float step_ms = 0;  ///< That, divided by its steps.
    float backlog_ticks = 0;
    float overload_ticks = 0;
    float sent_kb_per_s = 0;
    float received_kb_per_s = 0;
    float inputs_kb_per_s = 0;
    float hashes_kb_per_s = 0;
    float snapshots_kb_per_s = 0;

    void merge(const Period& other);
    /// Whether a snapshot's bytes or rollback fall into it.
    [[nodiscard]] bool has_repair() const { return repair_ticks > 0 || snapshots_kb_per_s > 0; }
};

struct PeriodValue {
    const char* name;  ///< For a column of CSV.
    float Period::*value;
};
/// Those of which a merge keeps the largest.
std::span<const PeriodValue> peak_values();

struct TimedPass {
    Tick tick = 0;
    int rollback_ticks = 0;
    int steps = 0;
    netcode::PassTimes times;
};

/// The last two minutes of one match, by tick.
class SampleLog {
public:
    static constexpr int kSeconds = 120;

    /// `joined_tick` is the snapshot's; sample log starts after it.
    explicit SampleLog(int tick_rate = 60, Tick joined_tick = 0);

    void add(const netcode::TickSample& sample);
    void add(const netcode::VerdictRange& range);
    /// The client is back in the same match, with a snapshot of `tick`. The ticks that it missed stay blank.
    void resume_at(Tick tick);

    [[nodiscard]] int tick_rate() const { return tick_rate_; }
    /// Before the first sample, `newest` is less than `oldest`.
    [[nodiscard]] Tick oldest() const;
    [[nodiscard]] Tick newest() const { return newest_; }
    /// Ticks outside the sample log add nothing.
    [[nodiscard]] Period period(Tick first, Tick last) const;
    [[nodiscard]] const netcode::TickSample& latest_sample() const { return latest_; }
    /// The oldest comes first.
    [[nodiscard]] const std::deque<TimedPass>& passes() const { return passes_; }

private:
    struct Totals {
        Tick tick = 0;
        std::array<std::uint64_t, 5> bytes{};
    };

    [[nodiscard]] std::size_t index(Tick tick) const {
        return static_cast<std::size_t>(tick) % ticks_.size();
    }
    void advance_to(Tick tick, std::optional<netcode::Verdict> verdict = netcode::Verdict::pending);
    void measure_bandwidth(const netcode::TickSample& sample, Period& period);

    int tick_rate_;
    Tick first_;
    Tick newest_;
    std::vector<Period> ticks_;
    std::deque<Totals> totals_;
    std::deque<TimedPass> passes_;
    netcode::TickSample latest_;
};

}  // namespace backstep::client
