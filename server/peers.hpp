#pragma once

#include "ban_file.hpp"
#include "netcode/server/server_core.hpp"
#include "runtime/transport/network.hpp"
#include "server_log.hpp"

namespace backstep::server {

/// What a banned peer is told.
std::string ban_notice(const std::string& reason);

/// The server's connections, on the simulation's thread. It passes their events on to the core, and turns
/// away the banned.
class Peers {
public:
    struct Peer {
        runtime::Address address;
        netcode::PublicKey key{};
        bool lost = false;
        bool kicked = false;
    };

    /// All must outlive it.
    Peers(netcode::ServerCore& core, const BanFile& bans, ServerLog& log)
        : core_(core), bans_(bans), log_(log) {}

    void handle(const runtime::NetworkEvent& event);
    void kick(netcode::PeerId id, const std::string& reason);

    /// Those whom the core has not admitted too, and those who are saying goodbye.
    [[nodiscard]] const std::map<netcode::PeerId, Peer>& all() const { return peers_; }

private:
    void connect(const runtime::NetworkEvent& event);

    netcode::ServerCore& core_;
    const BanFile& bans_;
    ServerLog& log_;
    std::map<netcode::PeerId, Peer> peers_;
};

}  // namespace backstep::server
