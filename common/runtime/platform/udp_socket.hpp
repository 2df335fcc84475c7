#pragma once

#include <optional>

#include "runtime/platform/address.hpp"
#include "runtime/platform/socket.hpp"

namespace backstep::runtime {

/// Never blocks. On :: it takes IPv4 and IPv6 alike, or IPv4 alone on a machine without IPv6.
class UdpSocket {
public:
    struct Received {
        Address from;
        std::size_t size = 0;  ///< At most the buffer's. The rest is lost.
        /// The address of ours to answer from: the one that was asked, or for a broadcast the interface's.
        netcode::IpAddress local;
    };

    /// Throws, saying why, if the address cannot be bound.
    explicit UdpSocket(Address local);
    [[nodiscard]] int number() const { return socket_.number(); }
    [[nodiscard]] Address address() const;
    void allow_broadcast() const;
    /// A datagram that cannot be sent is lost, like any other; then this gives false. Without `local`, the
    /// kernel chooses the sender's address.
    bool send(const netcode::Endpoint& to, std::span<const std::byte> datagram,
              const netcode::IpAddress& local = {}) const;
    [[nodiscard]] std::optional<Received> receive(std::span<std::byte> buffer) const;

private:
    Socket socket_;
    int family_;
};

}  // namespace backstep::runtime
