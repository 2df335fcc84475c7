// What a client says about itself as it plays, for graphs, logs and summaries.
#pragma once

#include <backstep/game.hpp>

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

/// One pass of the client's simulation. Normally there is one for each tick; under load `tick` may skip,
/// repeat or step back.
struct TickSample {
    Tick tick = 0;  ///< The newest predicted tick.
    Tick confirmed_tick = 0;
    int rollback_ticks = 0;  ///< Ticks simulated again; zero when every guess held.
    bool repair = false;     ///< The rollback started from a snapshot, not from a wrong guess.
    float correction_m = 0;  ///< How far the rollback moved the most displaced object.
    StepWork rollback_work;  ///< Summed over the ticks simulated again.
    float rtt_ms = 0;
    float input_margin_ms = 0;  ///< How early inputs reach the server. Below zero they are late.
    int overload_ticks = 0;     ///< How much less far than it should the client predicts, for lack of time.

    // These three come from the runtime, which has the clock and the socket.
    float work_ms = 0;
    std::uint64_t total_bytes_sent = 0;  ///< Since the start, with UDP and IP headers.
    std::uint64_t total_bytes_received = 0;
};

struct ClientStats {
    std::uint64_t rollbacks = 0;
    std::uint64_t resimulated_ticks = 0;
    int max_rollback_ticks = 0;
    std::uint64_t snapshots_received = 0;
    std::uint64_t rejected_packets = 0;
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
};

struct Injection {
    Tick tick = 0;
    FieldName flipped;
};

enum class EffectStatus : std::uint8_t { predicted, confirmed, cancelled };

/// Each effect is delivered once as predicted, then once as either confirmed or cancelled, under one id.
struct EffectEvent {
    std::uint64_t id = 0;
    Tick tick = 0;
    EffectStatus status = EffectStatus::predicted;
    Effect effect;
};

/// Who plays, by slot. An empty name is a free slot.
using Roster = std::array<std::string, kMaxPlayers>;

}  // namespace backstep::netcode
