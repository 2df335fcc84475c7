#include "runtime/platform/enet_pipe.hpp"

#include <enet/enet.h>

#include <array>

#include "runtime/platform/posix/native.hpp"

namespace backstep::runtime {

struct EnetPipe::Ends {
    Socket enets;
    Socket ours;
};

EnetPipe::EnetPipe() {
    std::array<int, 2> pair{};
    require(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, pair.data()));
    ends_ = std::make_unique<Ends>(Ends{Socket(pair[0]), Socket(pair[1])});
}

EnetPipe::~EnetPipe() = default;

void EnetPipe::attach(ENetHost& host) const {
    enet_socket_destroy(std::exchange(host.socket, ends_->enets.number()));
}

void EnetPipe::send_to_enet(std::span<const std::byte> datagram) const {
    send(ends_->ours.number(), datagram.data(), datagram.size(), 0);
}

void EnetPipe::take_back() const {
    std::byte unread{};
    recv(ends_->enets.number(), &unread, 1, 0);
}

std::size_t EnetPipe::receive_from_enet(std::span<std::byte> buffer) const {
    return static_cast<std::size_t>(
        std::max<ssize_t>(recv(ends_->ours.number(), buffer.data(), buffer.size(), 0), 0));
}

}  // namespace backstep::runtime
