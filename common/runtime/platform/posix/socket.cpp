#include "runtime/platform/socket.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <array>

#include "runtime/platform/socket_api.hpp"

namespace backstep::runtime {

void start_sockets() {}

std::errc socket_error() {
    return static_cast<std::errc>(errno);
}

Socket open_socket(int family, int type) {
    return Socket(require(socket(family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)));
}

void close_socket(int number) {
    close(number);
}

void wait_readable(std::span<const int> sockets, Micros timeout) {
    std::array<pollfd, kMaxAwaitedSockets> watched{};
    for (std::size_t i = 0; i < sockets.size(); ++i) watched.at(i) = {sockets[i], POLLIN, 0};
    timeout = std::max<Micros>(timeout, 0);
    const timespec limit{timeout / kSecond, timeout % kSecond * 1000};
    ppoll(watched.data(), sockets.size(), &limit, nullptr);
}

WakeEvent::WakeEvent() : socket_(require(eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC))) {}

void WakeEvent::signal() const {
    eventfd_write(number(), 1);
}

void WakeEvent::clear() const {
    eventfd_t rings = 0;
    eventfd_read(number(), &rings);
}

}  // namespace backstep::runtime
