#pragma once

#include <enet/enet.h>

#include <memory>

#include "netcode/protocol.hpp"
#include "runtime/address.hpp"

namespace backstep::runtime {

/// An ENet host with the limits that a stranger's packets must not exceed. One thread at a time may use it.
class EnetHost {
public:
    /// Throws, saying why, if the address cannot be bound.
    EnetHost(Address local, std::size_t max_peers);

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
    /// Since the last call, with UDP and IP headers. Call it on the thread that services the host.
    Traffic take_traffic();

private:
    std::unique_ptr<ENetHost, void (*)(ENetHost*)> host_{nullptr, enet_host_destroy};
};

}  // namespace backstep::runtime
