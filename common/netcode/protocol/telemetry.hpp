// What a client says about itself as it plays, for graphs, logs and summaries.
#pragma once

#include <backstep/game.hpp>

#include <algorithm>
#include <string>
#include <vector>

#include "base/time.hpp"

namespace backstep::netcode {

/// The server's judgement of a tick's hash.
enum class Verdict : std::uint8_t {
    pending,   ///< Predicted, or confirmed and not judged yet.
    match,     ///< The hashes are equal.
    desync,    ///< The first tick that differed, for good; and the ticks after it, until they are repaired.
    repaired,  ///< Simulated again from the server's snapshot, and now equal.
};

/// Overrides what earlier ranges said about these ticks. A tick that no range names is pending.
struct VerdictRange {
    Tick first = 0;
    Tick last = 0;
    Verdict verdict = Verdict::pending;
};

/// Bytes of messages since the start, both ways together, without the headers of ENet, UDP and IP.
struct MessageBytes {
    std::uint64_t inputs = 0;
    std::uint64_t hashes = 0;
    std::uint64_t snapshots = 0;
};

/// Shares of the recent packets in one direction, from 0 to 1.
struct Delivery {
    float lost = 0;
    float reordered = 0;  ///< They came, but after a later one.
};

/// The parts of a client's pass, in their order.
enum class PassPhase : std::uint8_t { receive, snapshot, send, rollback, predict, present, count };

struct PassTimes {
    Micros start = 0;
    std::array<std::int32_t, static_cast<std::size_t>(PassPhase::count)> phase_us{};
};

/// One pass of the client's simulation. Normally there is one for each tick; under load `tick` may skip,
/// repeat or step back.
struct TickSample {
    Tick tick = 0;  ///< The newest predicted tick.
    Tick confirmed_tick = 0;
    int rollback_ticks = 0;  ///< Ticks simulated again; zero when every guess held.
    bool repair = false;     ///< The rollback started from a snapshot, not from a wrong guess.
    float correction_m = 0;  ///< How far the rollback moved the most displaced object.
    StepWork rollback_work;  ///< Summed over the ticks simulated again.
    int steps = 0;           ///< All that this pass ran, the rollback's included.
    int backlog_ticks = 0;   ///< Due, and left for the next pass.
    float rtt_ms = 0;
    float jitter_ms = 0;  ///< The mean distance of a round trip from `rtt_ms`.
    Delivery up;
    Delivery down;
    float clock_adjustment = 0;  ///< How much faster than real time the input clock runs; 0.05 is 5%.
    float input_margin_ms = 0;   ///< How early inputs reach the server. Below zero they are late.
    int overload_ticks = 0;      ///< How much less far than it should the client predicts, for lack of time.
    MessageBytes message_bytes;

    // The rest comes from the runtime, which has the clock and the socket.
    float work_ms = 0;
    PassTimes times;
    std::uint64_t total_bytes_sent = 0;  ///< Since the start, with UDP and IP headers.
    std::uint64_t total_bytes_received = 0;
};

struct ClientStats {
    std::uint64_t rollbacks = 0;
    std::uint64_t resimulated_ticks = 0;
    int max_rollback_ticks = 0;
    std::uint64_t snapshots_received = 0;
    std::uint64_t downloaded_bytes = 0;  ///< Of assets, compressed.
    std::uint64_t rejected_packets = 0;
    std::uint64_t failed_steps = 0;  ///< That threw, and were skipped.

    ClientStats& operator+=(const ClientStats& more) {
        rollbacks += more.rollbacks;
        resimulated_ticks += more.resimulated_ticks;
        max_rollback_ticks = std::max(max_rollback_ticks, more.max_rollback_ticks);
        snapshots_received += more.snapshots_received;
        downloaded_bytes += more.downloaded_bytes;
        rejected_packets += more.rejected_packets;
        failed_steps += more.failed_steps;
        return *this;
    }
};

inline constexpr std::size_t kMaxDifferences = 256;

/// A desync that has been repaired.
struct Desync {
    Tick tick = 0;  ///< The first tick that differed.
    /// The tick of the snapshot and of `differences`. It is `tick`, unless the server sent its newest state.
    Tick compared_tick = 0;
    Micros repair_time = 0;  ///< From confirming the bad tick to adopting the snapshot.
    std::size_t snapshot_bytes = 0;
    /// `ours` is the client's value. At most kMaxDifferences; none if the client no longer had that tick.
    std::vector<FieldDifference> differences;
    /// If a later tick is compared: those of the first bad one, where the client's own run of it gave the
    /// server's hash.
    std::vector<FieldDifference> first_differences{};
    /// The events and commands of the first bad tick, in words, for the overlay. A report has the inputs
    /// instead.
    std::vector<std::string> news{};

    /// What says most of its cause. Empty names if no field could be compared.
    [[nodiscard]] FieldName first_field() const {
        const std::vector<FieldDifference>& known =
            first_differences.empty() ? differences : first_differences;
        return known.empty() ? FieldName() : known.front().name;
    }
};

/// How far a desync had spread by `tick`: the client's first run of it against its run after the repair.
/// They follow a Desync in order of ticks, from its `compared_tick` on, for at most kMaxSpreadTicks.
struct Spread {
    Tick desync_tick = 0;  ///< Desync::tick.
    Tick tick = 0;
    int objects = 0;  ///< That differ, counted over the first kMaxSpreadFields fields that do.
    float distance_m = 0;
};

inline constexpr Tick kMaxSpreadTicks = 120;
inline constexpr std::size_t kMaxSpreadFields = 2048;

/// How a player is doing, as the server sees it. Its own bots have none.
struct Standing {
    PlayerSlot slot = 0;
    int rtt_ms = 0;
    int late_per_mille = 0;  ///< Of its last few hundred inputs.
    int desyncs = 0;
};

struct Injection {
    Tick tick = 0;
    FieldName flipped;
    const char* how = "flipped one bit of";
};

/// Who plays, by slot. An empty name is a free slot.
using Roster = std::array<std::string, kMaxPlayers>;

}  // namespace backstep::netcode
