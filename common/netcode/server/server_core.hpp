#pragma once

#include <map>

#include "netcode/server/remote_client.hpp"

namespace backstep::netcode {

struct ServerConfig {
    std::string name;
    int tick_rate = 60;
    int max_players = 16;  ///< Bots included.
    Tick first_tick = 0;
};

/// The whole of the server's logic. It has no socket, clock or thread: times and bytes come in as arguments,
/// and work goes out through the host.
class ServerCore {
public:
    /// A peer that has not said who it is by then is refused.
    static constexpr Micros kHelloTimeout = 5 * kSecond;

    ServerCore(ServerConfig config, Game& game, const GameState& initial, ServerHost& host);

    /// There must be a free slot.
    void add_bot(const std::string& name, std::unique_ptr<Controller> controller);

    void connected(Micros now, PeerId peer);
    void disconnected(PeerId peer);
    /// A rejected message changes nothing but the count of them.
    void receive(Micros arrival, PeerId peer, Channel channel, ByteView message);
    void snapshot_compressed(PeerId peer, Bytes compressed);

    /// Gathers the next tick's inputs, sends them, and steps.
    void tick(Micros now);

    [[nodiscard]] const History& history() const { return history_; }
    [[nodiscard]] std::uint64_t rejected_packets() const { return rejected_packets_; }
    /// Bots, players and spectators.
    [[nodiscard]] std::vector<PlayerStats> everyone() const;

private:
    struct Bot {
        PlayerStats stats;
        std::unique_ptr<Controller> controller;
    };

    bool receive_control(Micros arrival, PeerId peer, ByteView bytes);
    void greet(Micros now, PeerId peer, const Hello& hello);
    [[nodiscard]] std::string objection_to(const Hello& hello) const;
    [[nodiscard]] ServerEvent event_now(ServerEvent::Kind kind) const;
    void refuse(PeerId peer, const std::string& reason);
    [[nodiscard]] PlayerSlot free_slot() const;
    [[nodiscard]] std::string unique_name(const std::string& wanted) const;
    void announce(PlayerSlot slot, const std::string& name);
    TickInputs gather_inputs();

    ServerConfig config_;
    GameIdentity identity_;
    ServerHost& host_;
    History history_;

    std::map<PeerId, Micros> strangers_;  ///< With the time of connecting.
    std::map<PeerId, RemoteClient> clients_;
    std::vector<Bot> bots_;
    std::uint64_t taken_slots_ = 0;
    std::uint64_t just_freed_slots_ = 0;
    std::uint64_t rejected_packets_ = 0;
};

}  // namespace backstep::netcode
