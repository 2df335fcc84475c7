#include "netcode/simulator/virtual_match.hpp"

namespace backstep::netcode {

VirtualMatch::VirtualMatch(std::uint64_t seed, const ServerConfig& config, std::unique_ptr<Game> game,
                           const GameState& initial)
    : random_(seed),
      game_(std::move(game)),
      server_(config, *game_, initial, *this),
      clock_(0, config.tick_rate, ServerCore::kMaxBacklog) {
    scheduler_.at(clock_.next_due(), [this] { tick_server(); });
}

void VirtualMatch::tick_server() {
    if (now() >= stalled_until_ && clock_.take_step(now())) {
        server_.tick(now());
        on_tick();
    }
    scheduler_.at(std::max({clock_.next_due(), now() + server_step_cost, stalled_until_}),
                  [this] { tick_server(); });
}

PeerId VirtualMatch::connect(Origin origin, VirtualLink* link) {
    links_.emplace(++last_peer_, link);
    server_.connected(now(), last_peer_, origin);
    return last_peer_;
}

void VirtualMatch::disconnect(PeerId peer, DisconnectReason reason, Micros delay) {
    if (const auto open = links_.find(peer); open != links_.end()) open->second = nullptr;
    scheduler_.after(delay, [this, peer, reason] {
        if (links_.erase(peer) != 0) server_.disconnected(now(), peer, reason);
    });
}

void VirtualMatch::deliver(PeerId peer, Channel channel, ByteView message) {
    if (links_.contains(peer)) server_.receive(now(), peer, channel, message);
}

void VirtualMatch::send(PeerId peer, Channel channel, ByteView message) {
    if (VirtualLink* link = links_.at(peer)) link->send(channel, message);
}

void VirtualMatch::compress_snapshot(RawSnapshot raw) {
    constexpr Micros kBytesPerMicrosecond = 200;
    const PackedSnapshot packed = packer_.pack(std::move(raw));
    scheduler_.after(kMillisecond + packed.raw_bytes / kBytesPerMicrosecond,
                     [this, packed] { server_.snapshot_compressed(packed); });
}

}  // namespace backstep::netcode
