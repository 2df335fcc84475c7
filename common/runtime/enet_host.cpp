#include "runtime/enet_host.hpp"

#include <cstring>
#include <system_error>
#include <utility>

namespace backstep::runtime {
namespace {

constexpr std::size_t kChannels = static_cast<std::size_t>(netcode::Channel::count);
constexpr std::uint64_t kUdpIpHeaderBytes = 28;
/// Out-of-order reliable data that one peer can make us hold. ENet's default is 32 MiB.
constexpr std::size_t kMaxWaitingBytes = std::size_t{256} << 10;

/// Until it has measured one, ENet assumes 500 ms, and waits that long to repeat a lost call.
constexpr enet_uint32 kFirstRoundTripMs = 200;

/// ENet's callback takes no argument of ours.
thread_local EnetHost* being_serviced = nullptr;

bool is_stray(const ENetHost& host) {
    std::uint16_t field = 0;
    if (host.receivedDataLength < sizeof field) return true;
    std::memcpy(&field, host.receivedData, sizeof field);
    const std::size_t peer_id = ntohs(field) & ENET_PROTOCOL_MAXIMUM_PEER_ID;
    if (peer_id == ENET_PROTOCOL_MAXIMUM_PEER_ID) {
        constexpr std::size_t kCommandAt = sizeof(ENetProtocolHeader);
        return host.receivedDataLength < kCommandAt + sizeof(ENetProtocolConnect) ||
               (host.receivedData[kCommandAt] & ENET_PROTOCOL_COMMAND_MASK) != ENET_PROTOCOL_COMMAND_CONNECT;
    }
    if (peer_id >= host.peerCount) return true;
    const ENetAddress& known = host.peers[peer_id].address;
    return known.host != host.receivedAddress.host || known.port != host.receivedAddress.port;
}

}  // namespace

/// ENet would ignore strays too, but silently.
int EnetHost::intercept(ENetHost* host, ENetEvent* /*event*/) {
    if (!is_stray(*host)) return 0;
    EnetHost& self = *being_serviced;
    const Address from{host->receivedAddress.host, host->receivedAddress.port};
    const auto datagram = std::as_bytes(std::span(host->receivedData, host->receivedDataLength));
    if (std::optional<netcode::Bytes> answer =
            self.responder_ ? self.responder_(from, datagram) : std::nullopt) {
        const ENetBuffer buffer{answer->data(), answer->size()};
        enet_socket_send(host->socket, &host->receivedAddress, &buffer, 1);
    } else {
        ++self.stray_datagrams_;
    }
    return 1;
}

int EnetHost::service(ENetEvent& event) {
    being_serviced = this;
    return enet_host_service(get(), &event, 0);
}

EnetHost::EnetHost(Address local, std::size_t max_peers, Responder responder)
    : responder_(std::move(responder)) {
    static const int initialized = enet_initialize();
    const ENetAddress where{local.host, local.port};
    if (initialized == 0) host_.reset(enet_host_create(&where, max_peers, kChannels, 0, 0));
    if (!host_) {
        const int error = errno;
        const std::string cause = error == EADDRINUSE ? "the port is in use; is another server running?"
                                                      : std::generic_category().message(error);
        throw std::runtime_error("cannot listen on " + local.str() + ": " + cause);
    }
    host_->maximumPacketSize = netcode::kMaxMessageBytes;
    host_->maximumWaitingData = kMaxWaitingBytes;
    host_->duplicatePeers = kMaxPeersOfOneHost;
    host_->intercept = intercept;
}

ENetPeer* EnetHost::connect(Address server) const {
    const ENetAddress where{server.host, server.port};
    ENetPeer* peer = enet_host_connect(get(), &where, kChannels, 0);
    if (peer != nullptr) peer->roundTripTime = kFirstRoundTripMs;
    return peer;
}

void EnetHost::configure(ENetPeer* peer, Micros timeout) {
    // Left alone, the throttle drops unreliable packets whenever the round trip rises, even on a lossless
    // link.
    enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL, ENET_PEER_PACKET_THROTTLE_SCALE,
                                 0);
    const auto timeout_ms = static_cast<enet_uint32>(timeout / kMillisecond);
    enet_peer_timeout(peer, ENET_PEER_TIMEOUT_LIMIT, timeout_ms, timeout_ms);
}

void EnetHost::send(ENetPeer* peer, netcode::Channel channel, netcode::ByteView message) {
    // Unsequenced packets neither wait behind reliable ones, nor are dropped for coming out of order.
    const enet_uint32 flags =
        channel == netcode::Channel::control ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNSEQUENCED;
    ENetPacket* packet = enet_packet_create(message.data(), message.size(), flags);
    if (packet != nullptr && enet_peer_send(peer, static_cast<enet_uint8>(channel), packet) != 0) {
        enet_packet_destroy(packet);
    }
}

EnetHost::Traffic EnetHost::take_traffic() {
    const auto take = [](enet_uint32& bytes, enet_uint32& datagrams) {
        return std::exchange(bytes, 0) + kUdpIpHeaderBytes * std::exchange(datagrams, 0);
    };
    return {take(host_->totalSentData, host_->totalSentPackets),
            take(host_->totalReceivedData, host_->totalReceivedPackets), std::exchange(stray_datagrams_, 0)};
}

}  // namespace backstep::runtime
