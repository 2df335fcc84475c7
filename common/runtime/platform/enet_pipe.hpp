#pragma once

#include <memory>
#include <span>

struct _ENetHost;

namespace backstep::runtime {

/// ENet wants a socket of its own. It gets one end of this, which has no address, so that nothing else can
/// reach it. Any number of hosts on one thread may share a pipe, if each leaves it empty.
class EnetPipe {
public:
    /// Throws std::system_error.
    EnetPipe();
    ~EnetPipe();

    /// In place of the host's own socket, which it closes. Set that to ENET_SOCKET_NULL before the host goes.
    void attach(_ENetHost& host) const;
    /// The bytes must last until `take_back`.
    void send_to_enet(std::span<const std::byte> datagram) const;
    /// Drops that datagram, if ENet has not read it.
    void take_back() const;
    /// The size of ENet's next datagram; zero if there is none.
    std::size_t receive_from_enet(std::span<std::byte> buffer) const;

    struct Ends;

private:
    std::unique_ptr<Ends> ends_;
};

}  // namespace backstep::runtime
