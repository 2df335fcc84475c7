#pragma once

#include <enet/enet.h>

#include <functional>
#include <memory>
#include <optional>

#include "netcode/protocol.hpp"
#include "runtime/address.hpp"

namespace backstep::runtime {

/// An ENet host with the limits that a stranger's packets must not exceed. One thread at a time may use it.
class EnetHost {
public:
    /// One machine gets no more peers than this, so that it cannot lock the others out.
    static constexpr std::size_t kMaxPeersOfOneHost = 96;

    /// Takes a datagram that is not ENet's, and may give an answer. Without one it counts as a stray.
    using Responder = std::function<std::optional<netcode::Bytes>(Address from, netcode::ByteView datagram)>;

    /// Throws, saying why, if the address cannot be bound.
    EnetHost(Address local, std::size_t max_peers, Responder responder);

    /// enet_host_service, without waiting.
    int service(ENetEvent& event);

    [[nodiscard]] ENetHost* get() const { return host_.get(); }
    [[nodiscard]] Address address() const { return {host_->address.host, host_->address.port}; }

    /// Null if every peer is in use.
    [[nodiscard]] ENetPeer* connect(Address server) const;
    /// Call it on each new connection.
    static void configure(ENetPeer* peer, Micros timeout);
    static void send(ENetPeer* peer, netcode::Channel channel, netcode::ByteView message);

    struct Traffic {
        std::uint64_t bytes_sent = 0;
        std::uint64_t bytes_received = 0;
        std::uint64_t stray_datagrams = 0;  ///< Neither from a peer nor a request to become one.
    };
    /// Since the last call, with UDP and IP headers.
    Traffic take_traffic();

private:
    static int intercept(ENetHost* host, ENetEvent* event);

    Responder responder_;
    std::uint64_t stray_datagrams_ = 0;
    std::unique_ptr<ENetHost, void (*)(ENetHost*)> host_{nullptr, enet_host_destroy};
};

}  // namespace backstep::runtime
