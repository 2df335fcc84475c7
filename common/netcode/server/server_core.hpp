#pragma once

#include <set>

#include "netcode/server/admission.hpp"
#include "netcode/server/command_desk.hpp"
#include "netcode/server/match_flow.hpp"
#include "netcode/server/post_office.hpp"
#include "netcode/server/seats.hpp"

namespace backstep::netcode {

/// The whole of the server's logic. It has no socket, clock or thread: times and bytes come in as arguments,
/// and work goes out through the host.
class ServerCore final : public MatchControl, Admission::Door {
public:
    /// A tick starts at most one repair and one join, and at most this many snapshots await compression, of
    /// which one place is kept for a new match. So no crowd of joining or diverging clients slows the match.
    static constexpr int kMaxCompressing = 5;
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
    /// Throws std::runtime_error if the state was past a limit.
    void snapshot_compressed(const PackedSnapshot& packed);

    /// Admits and repairs, gathers the next tick's inputs, sends them, and steps. If the step throws, it
    /// tells all clients and throws StepError. Call it in every phase.
    void tick(Micros now);

    /// In the phase `loading`: the place in ServerConfig::scenes that the result, the votes or the order
    /// gives.
    [[nodiscard]] std::size_t next_scene() const { return flow_.next_scene(); }
    /// Then, between two ticks: everyone goes on to `initial`, which is tick 0 of a new `history()`. `place`
    /// is that of the scene in the list, if it has one. False, with no change, while too many snapshots await
    /// compression: try after the next tick.
    [[nodiscard]] bool start_match(const GameState& initial, const std::string& scene,
                                   std::optional<std::size_t> place);

    /// Ends the match without showing a result. The next ones have the lengths, the wait and the vote of
    /// `terms`.
    void abandon_match(const ServerConfig& terms);
    /// Before the server stops: gives a match that has no result the one that it has so far, and tells
    /// everyone. False if it had one.
    bool interrupt(Micros now);

    /// Tells the peer the reason, and ends its connection, whether it is admitted yet or not.
    void kick(Micros now, PeerId peer, const std::string& reason);
    /// Refuses its chat, as long as it keeps its seat.
    void set_muted(PeerId peer, bool muted);

    [[nodiscard]] const MatchStatus& status() const override { return flow_.status(); }
    bool issue(Payload command) override;
    void send(Payload message, std::optional<Slots> to) override;
    void say(std::string_view text, std::optional<Slots> to) override;
    /// False also ends the wait for players. After the result, nothing happens.
    void set_paused(bool paused) override { flow_.set_paused(paused); }
    void end_match(MatchResult result) override;

    /// Of the present match.
    [[nodiscard]] const History& history() const { return *history_; }
    [[nodiscard]] std::uint64_t rejected_packets() const { return rejected_packets_; }
    [[nodiscard]] ServerTotals totals() const;
    /// Connections, admitted or not.
    [[nodiscard]] std::size_t peers() const { return members_.size() + admission_.size(); }
    /// Of its first player. Empty unless the peer is admitted.
    [[nodiscard]] std::optional<PlayerStats> stats_of(PeerId peer) const;
    /// Bots, players and spectators.
    [[nodiscard]] std::vector<PlayerStats> everyone() const;

private:
    /// Each packet of one tick in so many carries one client's standing; with many clients, of each tick.
    static constexpr Tick kStandingPeriod = 4;
    static constexpr std::size_t kManyClients = 32;
    /// Each saves a whole state.
    static constexpr int kMaxInvalidReports = 5;
    /// Once a tick's arrivals and commands have this many bytes, the rest wait for the next.
    static constexpr std::ptrdiff_t kNewsBytesInTick = 8 << 10;
    /// Between two broadcasts of the status, unless the phase changes.
    static constexpr Micros kStatusInterval = 250 * kMillisecond;

    struct Bot {
        PlayerStats stats;
        std::unique_ptr<Controller> controller;
    };
    /// A player or a spectator of a client that asks to join.
    struct Guest {
        Visitor visitor;
        std::optional<Token> token;
        bool rejoins = false;
    };
    /// What stays with a seat while its connection is gone.
    struct Belongings {
        CommandInbox commands;
        bool muted = false;
    };

    // server_joins.cpp
    void refuse(PeerId peer, const std::string& reason) override;
    void admit_one(Micros now);
    [[nodiscard]] std::string apply_ticket(Admission::Applicant& applicant) const;
    void dismiss_spectator(Micros now, const std::string& account);
    [[nodiscard]] std::vector<Guest> find_seats(Micros now, const Admission::Applicant& applicant) const;
    [[nodiscard]] std::string objection_to(const std::vector<Guest>& guests, bool spectator) const;
    void admit(Micros now, const Admission::Applicant& applicant, const std::vector<Guest>& guests);
    PlayerStats unseat_old_connections(Micros now, const Slots& slots, PlayerSlot first);
    void remove(Micros now, PeerId peer, DisconnectReason reason, const Slots& taken_over = {});
    void welcome(Member& member, bool rejoined);
    void introduce_everyone(Member& newcomer);
    std::string claim_name(const std::string& wanted);
    void announce(const RosterUpdate& update);

    // server_core.cpp
    bool receive_control(Micros arrival, PeerId peer, ByteView bytes);
    bool handle(Member& member, ClientMessage& message);
    [[nodiscard]] bool may_compress() const { return snapshots_.size() < kMaxCompressing - 1; }
    void dismiss_the_unaudited(Micros now);
    void repair_one(Micros now);
    void take_census();
    void publish_status(Micros now);
    void gather_inputs(Micros now, bool paused);
    void play_bots();
    std::optional<Standing> next_standing();
    void release_states();
    void step();
    void check_state();
    void report_entries();
    void judge();
    void notify(ServerEvent::Kind kind, const PlayerStats& player, const std::string& reason = {});

    ServerConfig config_;
    Game& game_;
    ServerHost& host_;
    std::optional<History> history_;  ///< Never empty. A new match's takes the old one's place.
    MatchFlow flow_{config_};
    SnapshotJobs snapshots_{game_, host_};
    Admission admission_;
    Seats seats_{config_.max_players};
    Roll roll_{config_.max_players};
    Members members_;
    CommandDesk commands_{config_.rules, members_, roll_};
    PostOffice post_{config_.rules, members_, host_};
    std::vector<Bot> bots_;
    std::map<PlayerSlot, Belongings> belongings_;
    Roster roster_;
    std::set<std::string> names_{kServerName};  ///< In use, by spectators too.

    TickInputs inputs_;  ///< Of the tick being made.
    Slots stepped_;      ///< Who was present in the latest step.
    std::vector<Payload> bot_commands_;
    bool census_is_stale_ = true;
    MatchStatus published_ = flow_.status();
    RateLimit status_limit_{{1, kStatusInterval}};
    ServerTotals departed_;
    std::string invalid_;  ///< Why nobody can join now; or empty.
    bool has_checked_state_ = false;
    int invalid_reports_ = 0;
    PeerId last_standing_ = 0;
    std::uint64_t rejected_packets_ = 0;
};

}  // namespace backstep::netcode
