#include "netcode/server/server_core.hpp"

#include "netcode/text.hpp"

namespace backstep::netcode {
namespace {

std::uint64_t bit_of(PlayerSlot slot) {
    return slot == kNoSlot ? 0 : std::uint64_t{1} << slot;
}

}  // namespace

ServerCore::ServerCore(ServerConfig config, Game& game, const GameState& initial, ServerHost& host)
    : config_(std::move(config)),
      identity_(game.identity()),
      host_(host),
      history_(game, initial, config_.first_tick, config_.tick_rate) {
    config_.name = clean_name(config_.name);
}

void ServerCore::add_bot(const std::string& name, std::unique_ptr<Controller> controller) {
    const PlayerStats stats{.name = unique_name(clean_name(name)), .slot = free_slot(), .bot = true};
    BACKSTEP_ASSERT(stats.slot != kNoSlot);
    taken_slots_ |= bit_of(stats.slot);
    bots_.push_back({stats, std::move(controller)});
    announce(stats.slot, stats.name);
}

std::vector<PlayerStats> ServerCore::everyone() const {
    std::vector<PlayerStats> all;
    all.reserve(bots_.size() + clients_.size());
    for (const Bot& bot : bots_) all.push_back(bot.stats);
    for (const auto& [peer, client] : clients_) all.push_back(client.stats());
    return all;
}

void ServerCore::connected(Micros now, PeerId peer) {
    strangers_.emplace(peer, now);
}

void ServerCore::disconnected(PeerId peer) {
    strangers_.erase(peer);
    const auto departed = clients_.extract(peer);
    if (departed.empty()) return;
    const PlayerSlot slot = departed.mapped().stats().slot;
    departed.mapped().notify(ServerEvent::Kind::left, history_.tick());
    taken_slots_ &= ~bit_of(slot);
    just_freed_slots_ |= bit_of(slot);
    announce(slot, "");
}

void ServerCore::receive(Micros arrival, PeerId peer, Channel channel, ByteView message) {
    bool accepted = false;
    if (channel == Channel::control) {
        accepted = receive_control(arrival, peer, message);
    } else if (const auto client = clients_.find(peer); client != clients_.end()) {
        accepted = client->second.receive_ticks(arrival, message);
    }
    if (!accepted) ++rejected_packets_;
}

bool ServerCore::receive_control(Micros arrival, PeerId peer, ByteView bytes) {
    const std::optional<ClientMessage> message = decode_client_message(bytes);
    if (!message) return false;
    if (const auto* hello = std::get_if<Hello>(&*message)) {
        if (strangers_.erase(peer) == 0) return false;
        greet(arrival, peer, *hello);
        return true;
    }
    const auto client = clients_.find(peer);
    return client != clients_.end() && client->second.receive(std::get<HashList>(*message));
}

void ServerCore::snapshot_compressed(PeerId peer, Bytes compressed) {
    if (const auto client = clients_.find(peer); client != clients_.end()) {
        client->second.snapshot_compressed(std::move(compressed));
    }
}

std::string ServerCore::objection_to(const Hello& hello) const {
    const auto versions = [](const char* what, std::uint32_t ours, std::uint32_t theirs) {
        return std::string("the server has ") + what + ' ' + std::to_string(ours) + " and the client has " +
               std::to_string(theirs) + "; both need the same release";
    };
    if (hello.protocol != kProtocolVersion) return versions("protocol", kProtocolVersion, hello.protocol);
    if (hello.game.name != identity_.name) {
        return "the server runs the game '" + identity_.name + "' and the client runs '" + hello.game.name +
               "'";
    }
    if (hello.game.revision != identity_.revision) {
        return versions("simulation revision", identity_.revision, hello.game.revision);
    }
    if (hello.game.held_bytes != identity_.held_bytes) {
        return versions("an input size of", identity_.held_bytes, hello.game.held_bytes);
    }
    if (hello.spectator) {
        const std::size_t spectators =
            clients_.size() + bots_.size() - static_cast<std::size_t>(std::popcount(taken_slots_));
        if (spectators >= kMaxSpectators) return "the server has no room for another spectator";
    } else if (free_slot() == kNoSlot) {
        return "the server is full, with " + std::to_string(config_.max_players) + " of " +
               std::to_string(config_.max_players) + " players";
    }
    return {};
}

void ServerCore::greet(Micros now, PeerId peer, const Hello& hello) {
    if (const std::string objection = objection_to(hello); !objection.empty()) {
        refuse(peer, objection);
        return;
    }
    const PlayerStats stats{.name = unique_name(hello.name), .slot = hello.spectator ? kNoSlot : free_slot()};
    host_.send(peer, Channel::control,
               encode(Welcome{config_.name, config_.tick_rate, stats.slot, history_.tick()}));
    for (const PlayerStats& other : everyone()) {
        if (other.slot != kNoSlot)
            host_.send(peer, Channel::control, encode(RosterEntry{other.slot, other.name}));
    }
    taken_slots_ |= bit_of(stats.slot);
    const RemoteClient& client = clients_.try_emplace(peer, now, peer, stats, history_, host_).first->second;
    announce(stats.slot, stats.name);
    client.notify(ServerEvent::Kind::joined, history_.tick());
}

ServerEvent ServerCore::event_now(ServerEvent::Kind kind) const {
    ServerEvent event;
    event.kind = kind;
    event.tick = history_.tick();
    return event;
}

void ServerCore::refuse(PeerId peer, const std::string& reason) {
    host_.send(peer, Channel::control, encode(Refusal{reason}));
    ServerEvent event = event_now(ServerEvent::Kind::refused);
    event.peer = peer;
    event.reason = reason;
    host_.notify(event);
    host_.disconnect(peer);
}

PlayerSlot ServerCore::free_slot() const {
    const int slot = std::countr_one(taken_slots_);
    return slot < config_.max_players ? static_cast<PlayerSlot>(slot) : kNoSlot;
}

std::string ServerCore::unique_name(const std::string& wanted) const {
    const std::vector<PlayerStats> all = everyone();
    const std::string base = wanted.find_first_not_of(' ') == std::string::npos ? "player" : wanted;
    std::string name = base;
    for (int number = 2;
         std::ranges::any_of(all, [&](const PlayerStats& other) { return other.name == name; }); ++number) {
        name = clean_text(base, kMaxNameBytes - 3) + ' ' + std::to_string(number);
    }
    return name;
}

void ServerCore::announce(PlayerSlot slot, const std::string& name) {
    if (slot == kNoSlot) return;
    const Bytes message = encode(RosterEntry{slot, name});
    for (const auto& [peer, client] : clients_) host_.send(peer, Channel::control, message);
}

TickInputs ServerCore::gather_inputs() {
    TickInputs inputs;
    for (Bot& bot : bots_) {
        const Input input = bot.controller->next_input(history_.state(history_.tick()), bot.stats.slot);
        inputs.set(bot.stats.slot, history_.codec().trimmed(input));
        ++bot.stats.inputs;
    }
    for (auto& [peer, client] : clients_) {
        const std::optional<Input> input = client.take_input(history_.tick() + 1);
        // The game tells two players of one slot apart by the empty tick between them.
        if (input && (just_freed_slots_ & bit_of(client.stats().slot)) == 0)
            inputs.set(client.stats().slot, *input);
    }
    just_freed_slots_ = 0;
    return inputs;
}

void ServerCore::tick(Micros now) {
    std::erase_if(strangers_, [&](const auto& stranger) {
        const bool expired = now - stranger.second > kHelloTimeout;
        if (expired) refuse(stranger.first, "the client did not introduce itself");
        return expired;
    });
    for (auto& [peer, client] : clients_) client.repair_if_due(now);

    const TickInputs inputs = gather_inputs();
    const std::uint64_t entering = inputs.present & ~history_.frame(history_.tick()).inputs.present;
    history_.add_inputs(inputs);
    for (auto& [peer, client] : clients_) client.send_tick(now);
    host_.flush();
    history_.step();

    if (entering == 0) return;
    for (const PlayerStats& player : everyone()) {
        if ((entering & bit_of(player.slot)) == 0) continue;
        ServerEvent event = event_now(ServerEvent::Kind::entered);
        event.player = player;
        host_.notify(event);
    }
}

}  // namespace backstep::netcode
