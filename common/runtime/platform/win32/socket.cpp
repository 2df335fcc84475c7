#include "runtime/platform/socket.hpp"

#include "runtime/platform/socket_api.hpp"

namespace backstep::runtime {

static_assert(kMaxAwaitedSockets <= FD_SETSIZE);

void start_sockets() {
    static const int status = [] {
        WSADATA unused{};
        return WSAStartup(MAKEWORD(2, 2), &unused);
    }();
    if (status != 0) throw std::system_error(status, std::system_category(), "cannot start Winsock");
}

std::errc socket_error() {
    switch (WSAGetLastError()) {
        case WSAEWOULDBLOCK: return std::errc::operation_would_block;
        case WSAEADDRINUSE: return std::errc::address_in_use;
        case WSAEADDRNOTAVAIL: return std::errc::address_not_available;
        case WSAEAFNOSUPPORT: return std::errc::address_family_not_supported;
        case WSAECONNREFUSED: return std::errc::connection_refused;
        case WSAEACCES: return std::errc::permission_denied;
        case WSAEMFILE: return std::errc::too_many_files_open;
        default: return std::errc::io_error;
    }
}

Socket open_socket(int family, int type) {
    start_sockets();
    const SOCKET made =
        WSASocketW(family, type, 0, nullptr, 0, WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    if (made == INVALID_SOCKET) throw std::system_error(std::make_error_code(socket_error()));
    u_long never_blocks = 1;
    ioctlsocket(made, static_cast<long>(FIONBIO), &never_blocks);
    Socket socket(static_cast<int>(made));
    // Or another program could bind the same port, and take what comes to it.
    set_option(socket, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, 1);
    return socket;
}

void close_socket(int number) {
    closesocket(static_cast<SOCKET>(number));
}

void wait_readable(std::span<const int> sockets, Micros timeout) {
    fd_set watched{};
    for (const int socket : sockets.first(std::min(sockets.size(), kMaxAwaitedSockets)))
        watched.fd_array[watched.fd_count++] = static_cast<SOCKET>(socket);
    // Less than a millisecond would not wait at all, and the caller would spin.
    const Micros ms = (std::max<Micros>(timeout, 0) + kMillisecond - 1) / kMillisecond;
    timeval limit{static_cast<long>(ms / 1000), static_cast<long>(ms % 1000 * 1000)};
    select(0, &watched, nullptr, nullptr, &limit);
}

/// `select` takes only sockets, so this is one that is connected to itself, and so hears nobody else.
WakeEvent::WakeEvent() : socket_(open_socket(AF_INET, SOCK_DGRAM)) {
    SocketAddress where = Address::loopback().to_socket(AF_INET);
    require(bind(native(socket_), where.get(), where.size) == 0);
    where = address_of(socket_).to_socket(AF_INET);
    require(connect(native(socket_), where.get(), where.size) == 0);
}

void WakeEvent::signal() const {
    send(native(socket_), "", 1, 0);
}

void WakeEvent::clear() const {
    for (char ring = 0; recv(native(socket_), &ring, 1, 0) > 0;) continue;
}

}  // namespace backstep::runtime
