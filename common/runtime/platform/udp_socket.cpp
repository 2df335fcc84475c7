#include "runtime/platform/udp_socket.hpp"

#include "runtime/platform/socket_api.hpp"

namespace backstep::runtime {
namespace {

/// Room for a few snapshots' bursts. The kernel may grant less.
constexpr int kBufferBytes = 1 << 20;

/// It may turn :: into 0.0.0.0.
Socket open_for(Address& local) {
    try {
        return open_socket(local.family(), SOCK_DGRAM);
    } catch (const std::system_error& error) {
        if (error.code() != std::errc::address_family_not_supported || local.host != netcode::IpAddress{})
            throw std::system_error(error.code(), "cannot open a socket");
    }
    local = Address::any_v4(local.port);
    return open_for(local);
}

}  // namespace

UdpSocket::UdpSocket(Address local) : socket_(open_for(local)), family_(local.family()) {
    set_option(socket_, SOL_SOCKET, SO_RCVBUF, kBufferBytes);
    set_option(socket_, SOL_SOCKET, SO_SNDBUF, kBufferBytes);
    if (family_ == AF_INET6) set_option(socket_, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    prepare_datagrams(socket_, family_, local.host.is_any());
    if (SocketAddress where = local.to_socket(family_); bind(native(socket_), where.get(), where.size) != 0) {
        const std::errc error = socket_error();
        const std::string cause = error == std::errc::address_in_use
                                      ? "the port is in use; is another server running?"
                                      : std::make_error_code(error).message();
        throw std::runtime_error("cannot listen on " + local.str() + ": " + cause);
    }
}

Address UdpSocket::address() const {
    return address_of(socket_);
}

void UdpSocket::allow_broadcast() const {
    set_option(socket_, SOL_SOCKET, SO_BROADCAST, 1);
}

}  // namespace backstep::runtime
