#pragma once

#include "netcode/desync/divergence_watch.hpp"
#include "netcode/protocol/delivery_meter.hpp"
#include "netcode/protocol/transfer.hpp"
#include "netcode/server/hash_audit.hpp"
#include "netcode/server/input_buffer.hpp"
#include "netcode/server/input_feed.hpp"
#include "netcode/server/snapshot_jobs.hpp"

namespace backstep::netcode {

/// The server's side of one admitted client: it takes its inputs, feeds it the authoritative ones, judges its
/// hashes and repairs it. docs/protocol.md shows the states.
class RemoteClient {
public:
    /// A client that was repaired this recently gets the newest state, which costs it less to catch up from.
    static constexpr Micros kRecentRepair = 5 * kSecond;
    /// Bounds what a client that keeps diverging costs the server.
    static constexpr Micros kMinRepairInterval = kSecond;
    /// A client that has been silent for this long stops getting unacknowledged inputs repeated.
    static constexpr Micros kSilence = kSecond;
    static constexpr int kMaxChunksPerSecond = 1920;
    /// How long a client may go without a hash being compared, plus the time that its latest snapshot, and
    /// the assets that have arrived since, take on the slowest link that we wait for.
    static constexpr Tick kUnauditedSeconds = 30;
    static constexpr Tick kSlowestBytesPerSecond = 32 << 10;

    /// What all of a server's clients share.
    struct Surroundings {
        const History& history;
        const MatchNumber& match;
        SnapshotJobs& snapshots;
        ServerHost& host;
    };

    /// Starts the joining snapshot, of the history's newest tick. `stats` are those of the first of its
    /// `players`. `has_state` is from its Hello.
    RemoteClient(Micros now, PlayerStats stats, std::size_t players, const Surroundings& surroundings,
                 bool has_state);
    /// The history is a new match's, after one that ended on `last_tick`. `snapshot` is of its start.
    void start_match(Tick last_tick, SnapshotId snapshot);

    /// These return false for a message that is malformed or out of place, and then change nothing.
    [[nodiscard]] bool receive_ticks(Micros arrival, ByteView packet);
    [[nodiscard]] bool receive(const HashList& list);
    [[nodiscard]] bool receive(const AssetRequest& request);
    [[nodiscard]] bool receive(const Finding& finding);
    [[nodiscard]] bool receive(const PageList& list);
    /// It ignores one that it does not wait for.
    void snapshot_compressed(const PackedSnapshot& packed);

    /// It does not adopt its snapshot, or sends no hashes, or does not say which one is wrong.
    [[nodiscard]] bool escapes_audit() const;

    /// No repair of it can need a state before this tick.
    [[nodiscard]] Tick verified_tick() const { return audit_.verified_tick(); }
    [[nodiscard]] bool repair_is_due(Micros now) const;
    [[nodiscard]] std::optional<Micros> last_repair() const { return last_repair_; }
    /// Starts the snapshot that is due. Call it before the next tick's inputs are added to the history.
    void repair(Micros now);

    /// Of one of its players.
    [[nodiscard]] InputBuffer& inputs(std::size_t local) { return inputs_[local]; }
    /// Sends the newest inputs, and the next chunks of a snapshot.
    void send_tick(Micros now, const std::optional<Standing>& standing);

    /// For one of its players.
    [[nodiscard]] Standing standing(PlayerSlot slot) const;

    [[nodiscard]] const PlayerStats& stats() const { return stats_; }
    [[nodiscard]] PlayerStats& stats() { return stats_; }
    void send(const ServerMessage& message) { host_.send(stats_.peer, Channel::control, encode(message)); }

private:
    enum class PeerState : std::uint8_t {
        compressing,
        comparing,  ///< It has been sent an outline.
        compared,   ///< It has answered, and its patch is due.
        transferring,
        in_sync,
        asking,      ///< For single hashes, to find the first bad tick.
        desynced,    ///< The first bad tick is known.
        left_behind  ///< The history no longer holds what the client needs.
    };

    void note_arrival(Micros arrival, std::uint16_t sequence);
    void note_progress(const ClientHeader& header);
    bool is_stale_answer();
    void follow_audit(Tick verified_before);
    [[nodiscard]] bool history_covers_client() const;
    void notify(ServerEvent::Kind kind, Tick tick) const;
    void start_snapshot(Tick tick, std::optional<Tick> first_bad_tick, bool compare = true);
    void await_snapshot(SnapshotId id, Tick tick, std::optional<Tick> first_bad_tick);
    void offer(const std::vector<PackedAsset>& assets);
    /// How long an acknowledgement may take.
    [[nodiscard]] Micros patience() const;
    void send_chunks(Micros now);

    PlayerStats stats_;
    const History& history_;
    const MatchNumber& match_;
    SnapshotJobs& snapshots_;
    ServerHost& host_;

    std::vector<InputBuffer> inputs_;
    InputFeed feed_;
    HashAudit audit_;
    Tick audited_at_ = history_.tick();

    PeerState peer_state_ = PeerState::compressing;
    SnapshotId awaited_ = 0;
    SnapshotBegin snapshot_;
    std::shared_ptr<const SavedState> outlined_;
    PageList held_;
    bool left_a_comparison_ = false;  ///< For the next match. Its answer may still come.
    std::optional<SnapshotSender> sender_;
    std::vector<PackedAsset> offered_;
    bool may_request_ = false;
    /// Answers that it may still send to what the match before asked.
    int stale_answers_ = 0;
    std::size_t downloaded_bytes_ = 0;  ///< Since `audited_at_`.
    std::optional<Micros> last_repair_;
    bool awaits_first_match_ = false;
    std::uint64_t findings_ = stats_.desyncs;  ///< It may send one for each desync.
    DivergenceWatch divergence_;

    bool knows_rtt_ = false;
    float late_share_ = 0;

    Micros last_heard_;
    std::optional<std::int64_t> newest_sequence_;  ///< With the high bits that the wire leaves out.
    DeliveryMeter delivery_{history_.spans().second};
    /// The first since the last tick, which is the one that waited longest.
    std::optional<Arrival> arrival_;
    Micros arrival_time_ = 0;
};

}  // namespace backstep::netcode
