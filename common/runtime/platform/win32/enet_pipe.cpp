// Windows has no socket pairs. ENet is built without its own win32.c, and gets these functions instead, in
// which a socket is the address of a pipe.
#include "runtime/platform/enet_pipe.hpp"

#include <enet/enet.h>

#include <algorithm>
#include <bit>
#include <deque>
#include <utility>
#include <vector>

#include "runtime/platform/clock.hpp"

namespace backstep::runtime {

struct EnetPipe::Ends {
    std::span<const std::byte> to_enet;
    std::deque<std::vector<std::byte>> from_enet;
};

EnetPipe::EnetPipe() : ends_(std::make_unique<Ends>()) {}
EnetPipe::~EnetPipe() = default;

void EnetPipe::attach(ENetHost& host) const {
    host.socket = std::bit_cast<ENetSocket>(ends_.get());
}

void EnetPipe::send_to_enet(std::span<const std::byte> datagram) const {
    ends_->to_enet = datagram;
}

void EnetPipe::take_back() const {
    ends_->to_enet = {};
}

std::size_t EnetPipe::receive_from_enet(std::span<std::byte> buffer) const {
    if (ends_->from_enet.empty()) return 0;
    const std::size_t size = std::min(buffer.size(), ends_->from_enet.front().size());
    std::copy_n(ends_->from_enet.front().begin(), size, buffer.begin());
    ends_->from_enet.pop_front();
    return size;
}

}  // namespace backstep::runtime

using backstep::runtime::EnetPipe;

int enet_socket_send(ENetSocket socket, const ENetAddress* /*to*/, const ENetBuffer* buffers, size_t count) {
    std::vector<std::byte>& datagram = std::bit_cast<EnetPipe::Ends*>(socket)->from_enet.emplace_back();
    for (const ENetBuffer& part : std::span(buffers, count)) {
        const auto* bytes = static_cast<const std::byte*>(part.data);
        datagram.insert(datagram.end(), bytes, bytes + part.dataLength);
    }
    return static_cast<int>(datagram.size());
}

int enet_socket_receive(ENetSocket socket, ENetAddress* /*from*/, ENetBuffer* buffers, size_t /*count*/) {
    const std::span datagram = std::exchange(std::bit_cast<EnetPipe::Ends*>(socket)->to_enet, {});
    if (datagram.size() > buffers->dataLength) return -1;
    std::ranges::copy(datagram, static_cast<std::byte*>(buffers->data));
    return static_cast<int>(datagram.size());
}

enet_uint32 enet_time_get() {
    return static_cast<enet_uint32>(backstep::runtime::clock_now() / backstep::kMillisecond);
}

enet_uint32 enet_host_random_seed() {
    return enet_time_get();
}

// A new host has no socket until it is attached, and nobody waits.

int enet_initialize() {
    return 0;
}

ENetSocket enet_socket_create(ENetSocketType /*type*/) {
    return 0;
}

void enet_socket_destroy(ENetSocket /*socket*/) {}

int enet_socket_set_option(ENetSocket /*socket*/, ENetSocketOption /*option*/, int /*value*/) {
    return 0;
}

int enet_socket_bind(ENetSocket /*socket*/, const ENetAddress* /*address*/) {
    return -1;
}

int enet_socket_get_address(ENetSocket /*socket*/, ENetAddress* /*address*/) {
    return -1;
}

int enet_socket_wait(ENetSocket /*socket*/, enet_uint32* /*condition*/, enet_uint32 /*timeout*/) {
    return -1;
}
