#include "runtime/transport/reliable_channel.hpp"

#include <enet/enet.h>

#include <stdexcept>

#include "base/assert.hpp"

namespace backstep::runtime {
namespace {

/// Out-of-order data that one peer can make us hold. ENet's default is 32 MiB.
constexpr std::size_t kMaxWaitingBytes = std::size_t{256} << 10;
/// Until it has measured one, ENet assumes 500 ms, and waits that long to repeat what is lost.
constexpr enet_uint32 kFirstRoundTripMs = 200;
/// Pings keep the measured round trip fresh, and a NAT's mapping open.
constexpr enet_uint32 kPingIntervalMs = 1000;
/// ENet repeats and pings only when it is called.
constexpr Micros kBusyInterval = 5 * kMillisecond;
constexpr Micros kIdleInterval = 250 * kMillisecond;
/// A timeout has zero in its place.
constexpr enet_uint32 kGoodbye = 1;
/// ENet compares each sender's address with its peer's. Here the seal has already done that job.
constexpr ENetAddress kOtherSide{1, 1};

int name_sender(ENetHost* host, ENetEvent* /*event*/) {
    host->receivedAddress = kOtherSide;
    return 0;
}

void destroy(ENetHost* host) {
    host->socket = ENET_SOCKET_NULL;
    enet_host_destroy(host);
}

void limit_resend_pauses(ENetPeer& peer) {
    const enet_uint32 most_ms =
        std::max<enet_uint32>(netcode::kMaxResendPause / kMillisecond, 2 * peer.roundTripTime);
    ENetList* sent = &peer.sentReliableCommands;
    for (ENetListIterator next = enet_list_begin(sent); next != enet_list_end(sent);
         next = enet_list_next(next)) {
        auto& command = *reinterpret_cast<ENetOutgoingCommand*>(next);
        command.roundTripTimeout = std::min(command.roundTripTimeout, most_ms);
        if (next == enet_list_begin(sent)) peer.nextTimeout = command.sentTime + command.roundTripTimeout;
    }
}

}  // namespace

ReliableChannel::ReliableChannel(const EnetPipe& pipe, Listener& listener)
    : pipe_(pipe), listener_(listener), host_(nullptr, destroy) {
    static const int initialized = enet_initialize();
    if (initialized == 0) host_.reset(enet_host_create(nullptr, 1, 1, 0, 0));
    if (!host_) throw std::runtime_error("cannot start ENet");
    pipe.attach(*host_);
    host_->mtu = netcode::kMaxMessageBytes;
    host_->maximumPacketSize = netcode::kMaxMessageBytes;
    host_->maximumWaitingData = kMaxWaitingBytes;
    host_->intercept = name_sender;
    enet_peer_reset(host_->peers);  // which takes the MTU
    host_->peers->roundTripTime = kFirstRoundTripMs;
}

void ReliableChannel::connect() {
    const ENetPeer* peer = enet_host_connect(host_.get(), &kOtherSide, 1, 0);
    BACKSTEP_ASSERT(peer != nullptr);
    queued_ = true;
}

void ReliableChannel::send(netcode::ByteView message) {
    ENetPacket* packet = enet_packet_create(message.data(), message.size(), ENET_PACKET_FLAG_RELIABLE);
    if (packet != nullptr && enet_peer_send(host_->peers, 0, packet) != 0) enet_packet_destroy(packet);
    queued_ = true;
}

void ReliableChannel::say_goodbye() {
    enet_peer_disconnect_later(host_->peers, kGoodbye);
    queued_ = true;
}

void ReliableChannel::abort() {
    enet_peer_disconnect_now(host_->peers, 0);
    drain();
}

void ReliableChannel::service(Micros now, netcode::ByteView datagram) {
    ENetPeer& peer = *host_->peers;
    if (!datagram.empty()) pipe_.send_to_enet(datagram);
    for (ENetEvent event; enet_host_service(host_.get(), &event, 0) > 0;) {
        if (event.type == ENET_EVENT_TYPE_CONNECT) {
            constexpr auto kTimeoutMs = static_cast<enet_uint32>(netcode::kTimeout / kMillisecond);
            enet_peer_timeout(&peer, ENET_PEER_TIMEOUT_LIMIT, kTimeoutMs, kTimeoutMs);
            enet_peer_ping_interval(&peer, kPingIntervalMs);
            listener_.on_connected();
        } else if (event.type == ENET_EVENT_TYPE_RECEIVE) {
            listener_.on_message(std::as_bytes(std::span(event.packet->data, event.packet->dataLength)));
            enet_packet_destroy(event.packet);
        } else {
            listener_.on_closed(event.data == kGoodbye);
        }
    }
    // If ENet failed before it read the datagram, the next channel must not.
    if (!datagram.empty()) pipe_.take_back();
    drain();
    queued_ = false;
    limit_resend_pauses(peer);
    // The other side may propose any size.
    peer.mtu = std::min(peer.mtu, host_->mtu);
    due_ = now + (enet_list_empty(&peer.sentReliableCommands) ? kIdleInterval : kBusyInterval);
}

void ReliableChannel::drain() {
    std::array<std::byte, netcode::kMaxMessageBytes> buffer;
    while (const std::size_t size = pipe_.receive_from_enet(buffer))
        listener_.on_datagram(std::span(buffer).first(size));
}

}  // namespace backstep::runtime
