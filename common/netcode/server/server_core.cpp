#include "netcode/server/server_core.hpp"

#include "netcode/protocol/text.hpp"

namespace backstep::netcode {

ServerCore::ServerCore(ServerConfig config, Game& game, const GameState& initial, ServerHost& host)
    : config_(std::move(config)),
      host_(host),
      history_(game, initial, config_.first_tick, config_.tick_rate),
      admission_(game.identity(), *this),
      seats_(config_.max_players) {
    config_.name = clean_name(config_.name);
    config_.build = clean_text(config_.build, kMaxBuildBytes);
}

void ServerCore::add_bot(const std::string& name, std::unique_ptr<Controller> controller) {
    const PlayerStats stats{.name = unique_name(clean_name(name)), .slot = seats_.vacancy(0), .bot = true};
    BACKSTEP_ASSERT(stats.slot != kNoSlot);
    seats_.take(stats.slot, std::nullopt);
    bots_.push_back({stats, std::move(controller)});
}

std::vector<PlayerStats> ServerCore::everyone() const {
    std::vector<PlayerStats> all;
    all.reserve(bots_.size() + clients_.size());
    for (const Bot& bot : bots_) all.push_back(bot.stats);
    for (const auto& [peer, client] : clients_) all.push_back(client.stats());
    return all;
}

ServerTotals ServerCore::totals() const {
    ServerTotals totals = departed_;
    totals.players = seats_.taken();
    for (const auto& [peer, client] : clients_) {
        totals.add(client.stats());
        totals.spectators += client.stats().slot == kNoSlot ? 1 : 0;
    }
    return totals;
}

std::optional<PlayerStats> ServerCore::stats_of(PeerId peer) const {
    const auto client = clients_.find(peer);
    return client != clients_.end() ? std::optional(client->second.stats()) : std::nullopt;
}

void ServerCore::connected(Micros now, PeerId peer, Origin origin, const PublicKey& key) {
    admission_.connected(now, peer, origin, key);
}

void ServerCore::disconnected(Micros now, PeerId peer, DisconnectReason reason) {
    admission_.disconnected(peer);
    const auto departed = clients_.extract(peer);
    if (departed.empty()) return;
    departed_.add(departed.mapped().stats());
    departed.mapped().notify(ServerEvent::Kind::left, history_.tick());
    if (const PlayerSlot slot = departed.mapped().stats().slot; slot != kNoSlot) {
        seats_.leave(now, slot, reason);
        announce(slot, "");
    }
}

void ServerCore::receive(Micros arrival, PeerId peer, Channel channel, ByteView message) {
    bool accepted = false;
    if (channel == Channel::control) {
        accepted = receive_control(arrival, peer, message);
    } else if (const auto client = clients_.find(peer);
               client != clients_.end() && channel == Channel::ticks) {
        accepted = client->second.receive_ticks(arrival, message);
    }
    if (!accepted) ++rejected_packets_;
}

bool ServerCore::receive_control(Micros arrival, PeerId peer, ByteView bytes) {
    const std::optional<ClientMessage> message = decode_client_message(bytes);
    if (!message) return false;
    if (const auto* hello = std::get_if<Hello>(&*message)) return admission_.receive(arrival, peer, *hello);
    const auto client = clients_.find(peer);
    if (client == clients_.end()) return false;
    if (const auto* list = std::get_if<HashList>(&*message)) return client->second.receive(*list);
    return client->second.receive(std::get<AssetRequest>(*message));
}

void ServerCore::snapshot_compressed(PeerId peer, PackedSnapshot packed) {
    --compressing_;
    if (const auto client = clients_.find(peer); client != clients_.end()) {
        client->second.snapshot_compressed(std::move(packed));
    }
}

void ServerCore::refuse(PeerId peer, const std::string& reason) {
    host_.send(peer, Channel::control, encode(Refusal{reason}));
    ServerEvent event = event_now(ServerEvent::Kind::refused);
    event.peer = peer;
    event.reason = reason;
    host_.notify(event);
    host_.disconnect(peer);
}

void ServerCore::dismiss_the_unaudited(Micros now) {
    for (auto next = clients_.begin(); next != clients_.end();) {
        const PeerId peer = next->first;
        if (!(next++)->second.escapes_audit()) continue;
        refuse(peer, "this client's world could not be checked for over " +
                         std::to_string(RemoteClient::kUnauditedSeconds) +
                         " s; its machine or its link may be too slow");
        disconnected(now, peer, DisconnectReason::goodbye);
    }
}

void ServerCore::repair_one(Micros now) {
    if (compressing_ >= kMaxCompressing) return;
    RemoteClient* neediest = nullptr;
    for (auto& [peer, client] : clients_) {
        if (!client.repair_is_due(now)) continue;
        if (neediest == nullptr || client.last_repair() < neediest->last_repair()) neediest = &client;
    }
    if (neediest == nullptr) return;
    ++compressing_;
    neediest->repair(now);
}

void ServerCore::admit_one(Micros now) {
    if (compressing_ >= kMaxCompressing) return;
    while (const std::optional<Admission::Applicant> applicant = admission_.next_applicant()) {
        const Hello& hello = applicant->hello;
        const PlayerSlot own = hello.spectator ? kNoSlot : seats_.find(now, hello.token);
        const PlayerSlot slot = hello.spectator || own != kNoSlot ? own : seats_.vacancy(now);
        if (const std::string objection = objection_to(*applicant, slot); !objection.empty()) {
            refuse(applicant->peer, objection);
            continue;
        }
        ++compressing_;
        admit(now, *applicant, slot, own != kNoSlot);
        return;
    }
}

std::string ServerCore::objection_to(const Admission::Applicant& applicant, PlayerSlot slot) const {
    if (!invalid_.empty()) return invalid_;
    if (std::string lack = lack_of_room(applicant.hello, slot); !lack.empty() || !config_.admit) return lack;
    return clean_text(config_.admit({key_text(applicant.key), applicant.hello.name, slot}), kMaxReasonBytes);
}

std::string ServerCore::lack_of_room(const Hello& hello, PlayerSlot slot) const {
    const ServerTotals now = totals();
    if (hello.spectator)
        return now.spectators < int{kMaxSpectators} ? "" : "the server has no room for another spectator";
    if (slot != kNoSlot) return {};
    std::string words = "the server is full, with " + std::to_string(now.players) + " of " +
                        std::to_string(config_.max_players) + " players";
    if (now.players < config_.max_players)
        words += "; the other seats are kept a minute for those who lost them";
    return words;
}

PlayerStats ServerCore::unseat_old_connection(PlayerSlot slot) {
    const auto old =
        std::ranges::find(clients_, slot, [](const auto& entry) { return entry.second.stats().slot; });
    if (slot == kNoSlot || old == clients_.end()) return {.slot = slot};
    const auto unseated = clients_.extract(old);
    host_.send(unseated.key(), Channel::control,
               encode(Refusal{"this player has joined again from elsewhere"}));
    host_.disconnect(unseated.key());
    PlayerStats stats = unseated.mapped().stats();
    stats.diverging = false;
    return stats;
}

void ServerCore::admit(Micros now, const Admission::Applicant& applicant, PlayerSlot slot, bool rejoined) {
    const PeerId peer = applicant.peer;
    PlayerStats stats = unseat_old_connection(slot);
    const bool took_over = !stats.name.empty();
    stats.name = unique_name(applicant.hello.name);
    stats.key = applicant.key;
    host_.send(
        peer, Channel::control,
        encode(Welcome{config_.name, config_.tick_rate, slot, history_.tick(), rejoined, config_.build}));
    for (const PlayerStats& other : everyone()) {
        if (other.slot != kNoSlot)
            host_.send(peer, Channel::control, encode(RosterEntry{other.slot, other.name}));
    }
    RemoteClient& client = clients_.try_emplace(peer, now, peer, stats, history_, host_).first->second;
    if (slot != kNoSlot) {
        // One who is back before the server has missed it never leaves the world.
        const TickInputs& latest = history_.frame(history_.tick()).inputs;
        if (took_over && latest.has(slot)) client.go_on_holding(latest.players[slot]);
        seats_.take(slot, applicant.hello.token);
        announce(slot, stats.name);
    }
    client.notify(rejoined ? ServerEvent::Kind::rejoined : ServerEvent::Kind::joined, history_.tick());
}

ServerEvent ServerCore::event_now(ServerEvent::Kind kind) const {
    ServerEvent event;
    event.kind = kind;
    event.tick = history_.tick();
    return event;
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
    // A client is admitted just before this and has sent no input yet. So a tick without either lies between
    // two players of one slot, by which the game tells them apart.
    for (auto& [peer, client] : clients_) {
        if (const std::optional<Input> input = client.take_input(history_.tick() + 1)) {
            inputs.set(client.stats().slot, *input);
        }
    }
    return inputs;
}

std::optional<Standing> ServerCore::next_standing() {
    if (history_.input_tick() % kStandingPeriod != 0 || clients_.empty()) return std::nullopt;
    auto next = clients_.upper_bound(last_standing_);
    if (next == clients_.end()) next = clients_.begin();
    last_standing_ = next->first;
    return next->second.standing();
}

void ServerCore::step() {
    try {
        history_.step();
    } catch (const StepError& error) {
        const Bytes reason =
            encode(Refusal{"its game has failed at tick " + std::to_string(error.failure.tick)});
        for (const auto& [peer, client] : clients_) {
            host_.send(peer, Channel::control, reason);
            host_.disconnect(peer);
        }
        host_.flush();
        throw;
    }
}

void ServerCore::check_state() {
    const Tick tick = history_.tick();
    const GameState& before = history_.state(tick - 1);
    const bool was_valid = invalid_.empty() && tick > config_.first_tick + 1;
    std::string problem = find_invalid_state(history_.state(tick), was_valid ? &before : nullptr);
    if (problem.empty()) return invalid_.clear();
    if (!invalid_.empty()) return;
    invalid_ = "its game has a fault since tick " + std::to_string(tick) + ": " + problem;
    if (invalid_reports_ == kMaxInvalidReports) return;
    ++invalid_reports_;
    host_.on_invalid_state({tick, std::move(problem), before, history_.frame(tick).inputs});
}

void ServerCore::tick(Micros now) {
    admission_.refuse_the_silent(now);
    dismiss_the_unaudited(now);
    // They take turns at going first, so that neither can starve the other of compression.
    const bool joins_first = history_.tick() % 2 == 0;
    if (joins_first) admit_one(now);
    repair_one(now);
    if (!joins_first) admit_one(now);

    const TickInputs inputs = gather_inputs();
    const std::uint64_t entering = inputs.present & ~history_.frame(history_.tick()).inputs.present;
    history_.add_inputs(inputs);
    const std::optional<Standing> standing = next_standing();
    for (auto& [peer, client] : clients_) client.send_tick(now, standing);
    host_.flush();
    step();
    check_state();

    if (entering == 0) return;
    for (const PlayerStats& player : everyone()) {
        if (player.slot == kNoSlot || (entering >> player.slot & 1) == 0) continue;
        ServerEvent event = event_now(ServerEvent::Kind::entered);
        event.player = player;
        host_.notify(event);
    }
}

}  // namespace backstep::netcode
