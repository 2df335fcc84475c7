#include "netbench/rig.hpp"

#include <chrono>

namespace backstep::netbench {

Rig::Rig(const GameDefinition& game, const std::string& scene, int bots)
    : game_(game),
      rules_(game.make_game({})),
      server_({.max_players = int{kMaxPlayers}}, *rules_, *game.load_match({scene}), *this) {
    for (std::uint64_t bot = 0; std::cmp_less(bot, bots); ++bot) server_.add_bot("bot", game.make_bot(bot));
}

void Rig::connect(const std::optional<ClientConfig>& config) {
    Client& client = clients_.emplace_back(*this, static_cast<PeerId>(by_peer_.size()));
    by_peer_.push_back(&client);
    server_.connected(now(), client.peer, client.peer);
    if (!config) return;
    client.game = game_.make_game({});
    client.player = game_.make_bot(client.peer);
    client.core.emplace(*config, *client.game, *client.player, client);
}

void Rig::disconnect_last() {
    server_.disconnected(now(), clients_.back().peer, DisconnectReason::goodbye);
    by_peer_[clients_.back().peer] = nullptr;
    clients_.pop_back();
}

void Rig::require_all_in_sync() const {
    const std::vector<PlayerStats> everyone = server_.everyone();
    const auto is_checked = [](const PlayerStats& player) {
        return !player.bot && player.hashes_checked > 0;
    };
    if (std::ranges::count_if(everyone, is_checked) != std::ssize(clients_) || server_.rejected_packets() > 0)
        throw std::runtime_error("not all clients play, so the times would mean nothing");
}

void Rig::post(Line& line, PeerId peer, Channel channel, ByteView message) {
    if (channel == Channel::control || link_.next_delay())
        line[stage()].push_back({peer, channel, {message.begin(), message.end()}});
}

void Rig::send(PeerId peer, Channel channel, ByteView message) {
    Client& client = *find(peer);
    DatagramBuffer buffer;
    client.down.seal(kind_of(channel), message, buffer);
    sent_chunks_ = sent_chunks_ || channel == Channel::chunks;
    if (client.core) post(down_, peer, channel, message);
}

Rig::Packets Rig::run_clients() {
    Packets arrivals = std::exchange(up_[stage()], {});
    for (const Packet& packet : std::exchange(down_[stage()], {})) {
        if (Client* client = find(packet.peer))
            client->core.value().receive(now(), packet.channel, packet.bytes);
    }
    for (Client& client : clients_) client.core.value().advance(now());
    std::erase_if(arrivals, [&](const Packet& packet) { return find(packet.peer) == nullptr; });
    for (Packet& packet : arrivals) {
        DatagramBuffer buffer;
        packet.bytes = joined({find(packet.peer)->up.seal(kind_of(packet.channel), packet.bytes, buffer)});
    }
    return arrivals;
}

Rig::Cost Rig::run_server(const Packets& arrivals) {
    sent_chunks_ = false;
    const auto start = std::chrono::steady_clock::now();
    for (const Packet& packet : arrivals) {
        DatagramBuffer buffer;
        server_.receive(now(), packet.peer, packet.channel,
                        find(packet.peer)->opener.open(packet.bytes, buffer).value().payload);
    }
    for (const PackedSnapshot& packed : packed_) server_.snapshot_compressed(packed);
    server_.tick(now());
    const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    const Cost cost{time.count(), !snapshots_.empty(), sent_chunks_};
    packed_.clear();
    for (RawSnapshot& raw : std::exchange(snapshots_, {})) packed_.push_back(packer_.pack(std::move(raw)));
    return cost;
}

}  // namespace backstep::netbench
