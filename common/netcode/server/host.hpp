// The edge of the server's logic: what it asks of the program around it, and what it tells it.
#pragma once

#include <backstep/match.hpp>

#include "netcode/desync/step_failure.hpp"
#include "netcode/server/snapshot_packer.hpp"

namespace backstep::netcode {

struct PlayerStats {
    std::string name;
    PlayerSlot slot = kNoSlot;  ///< kNoSlot for a spectator.
    bool bot = false;
    std::uint64_t inputs = 0;
    std::uint64_t late_inputs = 0;
    std::uint64_t hashes_checked = 0;  ///< Ticks that a compared chain covered.
    std::uint64_t desyncs = 0;
    std::uint64_t snapshots_sent = 0;
    bool diverging = false;  ///< Its latest repairs have not lasted.
    PublicKey key{};         ///< A bot has none.
    PeerId peer =
        0;  ///< Nor has it this. Players who share a client share it, and the first has the client's counts.
    int rtt_ms = 0;
    bool muted = false;
    std::string account{};  ///< From its ticket, if the server takes tickets.
};

/// Who is there now, and sums over all clients there have been.
struct ServerTotals {
    int players = 0;  ///< Bots included.
    int spectators = 0;
    std::uint64_t inputs = 0;
    std::uint64_t late_inputs = 0;
    std::uint64_t desyncs = 0;
    std::uint64_t snapshots_sent = 0;

    void add(const PlayerStats& client) {
        inputs += client.inputs;
        late_inputs += client.late_inputs;
        desyncs += client.desyncs;
        snapshots_sent += client.snapshots_sent;
    }
};

struct ServerEvent {
    enum class Kind : std::uint8_t {
        refused,      ///< `reason` is what the peer was told.
        joined,       ///< Admitted; its snapshot is of `tick`.
        rejoined,     ///< The same, to the seat that it had.
        entered,      ///< `tick`, the newest, is the first with this player in it.
        left,         ///< The player is still in the newest state.
        desynced,     ///< `tick` is the first that differs.
        differed,     ///< The client says in `what` it differed on that tick.
        repaired,     ///< The first hash after a repair matches, at `tick`.
        diverging,    ///< Several repairs in a row have not lasted. It follows a `desynced`.
        fell_behind,  ///< Further than the history reaches; it gets a snapshot of `tick`.
        said,         ///< `reason` is the line, to everyone. The server's own has the name "server".
        phase,        ///< The match has entered `phase`. For `ended`, `reason` is the result.
    };
    Kind kind = Kind::joined;
    PeerId peer = 0;
    Tick tick = 0;
    PlayerStats player;
    std::string reason;
    MatchPhase phase = MatchPhase::playing;
    FieldName what{};
};

enum class DisconnectReason : std::uint8_t { goodbye, lost };

/// No method may call back into the server.
class ServerHost {
public:
    virtual ~ServerHost() = default;

    virtual void send(PeerId peer, Channel channel, ByteView message) = 0;
    /// After what was sent on the control channel has arrived. The server has already forgotten the peer.
    virtual void disconnect(PeerId peer) = 0;
    /// This tick's messages are all sent, and its step is about to run: now is the time to put them on the
    /// wire.
    virtual void flush() = 0;
    /// Give it to a SnapshotPacker, on any thread, and hand the result to ServerCore::snapshot_compressed.
    /// The core must live until then. At most ServerCore::kMaxCompressing are under way.
    virtual void compress_snapshot(RawSnapshot raw) = 0;
    virtual void notify(const ServerEvent& event) = 0;
    /// From this tick on the state would not survive a snapshot. The match goes on, but nobody can join it.
    virtual void on_invalid_state(StepFailure&& /*failure*/) {}
};

}  // namespace backstep::netcode
