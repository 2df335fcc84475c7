// Berkeley sockets, as far as both systems have them. Only this folder includes it.
#pragma once

#if defined(_WIN32)
#include "runtime/platform/win32/native.hpp"
#else
#include "runtime/platform/posix/native.hpp"
#endif

#include "runtime/platform/address.hpp"

namespace backstep::runtime {

/// Before any other call. Windows needs it.
void start_sockets();
/// Why the latest call has failed.
std::errc socket_error();
/// One that never blocks, and that no child process gets. Throws std::system_error.
Socket open_socket(int family, int type);
/// For a UDP socket that is not bound yet. With `on_any`, it will tell which address each datagram came to.
void prepare_datagrams(const Socket& socket, int family, bool on_any);

inline void set_option(const Socket& socket, int level, int name, int value) {
    setsockopt(native(socket), level, name, reinterpret_cast<const char*>(&value), sizeof value);
}

inline Address address_of(const Socket& socket) {
    SocketAddress where;
    socklen_t size = sizeof where.storage;
    getsockname(native(socket), where.get(), &size);
    return Address::from(where.get());
}

}  // namespace backstep::runtime
