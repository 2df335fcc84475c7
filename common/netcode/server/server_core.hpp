#pragma once

#include <map>

#include "netcode/server/admission.hpp"
#include "netcode/server/config.hpp"
#include "netcode/server/remote_client.hpp"
#include "netcode/server/seats.hpp"

namespace backstep::netcode {

/// The whole of the server's logic. It has no socket, clock or thread: times and bytes come in as arguments,
/// and work goes out through the host.
class ServerCore final : Admission::Door {
public:
    /// A tick serializes at most one repair and one join, and none while this many await compression. So no
    /// crowd of joining or diverging clients slows the match.
    static constexpr int kMaxCompressing = 4;
    /// For whoever calls `tick`: further behind than this, slow the match down instead of rushing to catch
    /// up.
    static constexpr Micros kMaxBacklog = 250 * kMillisecond;

    ServerCore(ServerConfig config, Game& game, const GameState& initial, ServerHost& host);

    /// Before anyone connects. There must be a free slot.
    void add_bot(const std::string& name, std::unique_ptr<Controller> controller);

    void connected(Micros now, PeerId peer, Origin origin, const PublicKey& key = {});
    void disconnected(Micros now, PeerId peer, DisconnectReason reason);
    /// A rejected message changes nothing but the count of them.
    void receive(Micros arrival, PeerId peer, Channel channel, ByteView message);
    void snapshot_compressed(PeerId peer, PackedSnapshot packed);

    /// Admits and repairs, gathers the next tick's inputs, sends them, and steps. If the step throws, it
    /// tells all clients and throws StepError.
    void tick(Micros now);

    [[nodiscard]] const History& history() const { return history_; }
    [[nodiscard]] std::uint64_t rejected_packets() const { return rejected_packets_; }
    [[nodiscard]] ServerTotals totals() const;
    /// Connections, admitted or not.
    [[nodiscard]] std::size_t peers() const { return clients_.size() + admission_.size(); }
    /// Empty unless the peer is admitted.
    [[nodiscard]] std::optional<PlayerStats> stats_of(PeerId peer) const;
    /// Bots, players and spectators.
    [[nodiscard]] std::vector<PlayerStats> everyone() const;

private:
    /// Each packet of one tick in so many carries one player's standing.
    static constexpr Tick kStandingPeriod = 4;
    /// Each saves a whole state.
    static constexpr int kMaxInvalidReports = 5;

    struct Bot {
        PlayerStats stats;
        std::unique_ptr<Controller> controller;
    };

    void refuse(PeerId peer, const std::string& reason) override;

    bool receive_control(Micros arrival, PeerId peer, ByteView bytes);
    void dismiss_the_unaudited(Micros now);
    void repair_one(Micros now);
    void admit_one(Micros now);
    [[nodiscard]] std::string lack_of_room(const Hello& hello, PlayerSlot slot) const;
    [[nodiscard]] std::string objection_to(const Admission::Applicant& applicant, PlayerSlot slot) const;
    void admit(Micros now, const Admission::Applicant& applicant, PlayerSlot slot, bool rejoined);
    PlayerStats unseat_old_connection(PlayerSlot slot);
    [[nodiscard]] ServerEvent event_now(ServerEvent::Kind kind) const;
    [[nodiscard]] std::string unique_name(const std::string& wanted) const;
    void announce(PlayerSlot slot, const std::string& name);
    TickInputs gather_inputs();
    void step();
    void check_state();
    std::optional<Standing> next_standing();

    ServerConfig config_;
    ServerHost& host_;
    History history_;
    Admission admission_;
    Seats seats_;

    std::map<PeerId, RemoteClient> clients_;
    std::vector<Bot> bots_;
    ServerTotals departed_;
    int compressing_ = 0;
    std::string invalid_;  ///< Why nobody can join now; or empty.
    int invalid_reports_ = 0;
    PeerId last_standing_ = 0;
    std::uint64_t rejected_packets_ = 0;
};

}  // namespace backstep::netcode
