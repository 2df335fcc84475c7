// The part of ServerCore that lets players in and out.
#include "netcode/protocol/text.hpp"
#include "netcode/server/server_core.hpp"

namespace backstep::netcode {

void ServerCore::add_bot(const std::string& name, std::unique_ptr<Controller> controller) {
    const PlayerStats stats{.name = claim_name(clean_name(name)), .slot = seats_.vacancy(0), .bot = true};
    BACKSTEP_ASSERT(stats.slot != kNoSlot);
    seats_.take(stats.slot, std::nullopt);
    roll_.arrive({.slot = stats.slot, .name = stats.name}, false);
    roster_[stats.slot] = stats.name;
    bots_.push_back({stats, std::move(controller)});
}

void ServerCore::connected(Micros now, PeerId peer, Origin origin, const PublicKey& key) {
    admission_.connected(now, peer, origin, key);
}

void ServerCore::disconnected(Micros now, PeerId peer, DisconnectReason reason) {
    admission_.disconnected(peer);
    remove(now, peer, reason);
}

void ServerCore::kick(Micros now, PeerId peer, const std::string& reason) {
    if (!members_.contains(peer) && !admission_.has(peer)) return;
    refuse(peer, clean_text(reason, kMaxReasonBytes));
    disconnected(now, peer, DisconnectReason::goodbye);
}

void ServerCore::refuse(PeerId peer, const std::string& reason) {
    host_.send(peer, Channel::control, encode(Refusal{reason}));
    notify(ServerEvent::Kind::refused, {.peer = peer}, reason);
    host_.disconnect(peer);
}

void ServerCore::remove(Micros now, PeerId peer, DisconnectReason reason, const Slots& taken_over) {
    auto departed = members_.extract(peer);
    if (departed.empty()) return;
    Member& member = departed.mapped();
    const PlayerStats& first = member.client.stats();
    if (!taken_over.has(first.slot)) departed_.add(first);
    if (first.slot != kNoSlot) belongings_[first.slot] = {std::move(member.commands), first.muted};
    RosterUpdate update;
    for (const PlayerStats& player : member.all_stats()) {
        names_.erase(player.name);
        if (taken_over.has(player.slot)) continue;
        notify(ServerEvent::Kind::left, player);
        if (player.slot == kNoSlot) continue;
        seats_.leave(now, player.slot, reason);
        roll_.depart(player.slot, reason == DisconnectReason::goodbye);
        update.entries.push_back({player.slot, ""});
    }
    announce(update);
}

void ServerCore::admit_one(Micros now) {
    if (!may_compress()) return;
    while (std::optional<Admission::Applicant> applicant = admission_.next_applicant()) {
        if (const std::string flaw = apply_ticket(*applicant); !flaw.empty()) {
            refuse(applicant->peer, flaw);
            continue;
        }
        const std::vector<Guest> guests = find_seats(now, *applicant);
        const std::string objection = objection_to(guests, applicant->hello.spectator);
        if (objection.empty()) return admit(now, *applicant, guests);
        refuse(applicant->peer, objection);
    }
}

std::string ServerCore::apply_ticket(Admission::Applicant& applicant) const {
    if (!config_.check_ticket) return {};
    Ticket ticket;
    try {
        ticket = config_.check_ticket(applicant.ticket, key_text(applicant.key));
    } catch (const DecodeError& error) {
        return clean_text(error.what(), kMaxReasonBytes);
    }
    Hello& hello = applicant.hello;
    if (!hello.spectator && hello.companions >= ticket.players) {
        return ticket.players == 0 ? "the ticket is for a spectator"
                                   : "the ticket is for " + std::to_string(ticket.players) + " of these " +
                                         std::to_string(hello.companions + 1) + " players";
    }
    applicant.account = ticket.account;
    hello.token = digest({bytes_of(ticket.account)});
    hello.data = ticket.data;
    if (!ticket.name.empty()) hello.name = clean_name(ticket.name);
    for (CompanionHello& companion : applicant.companions)
        companion = {ticket.name.empty() ? companion.name : hello.name, ticket.data};
    return {};
}

void ServerCore::dismiss_spectator(Micros now, const std::string& account) {
    const auto found = std::ranges::find_if(members_, [&](const auto& entry) {
        return entry.second.players.empty() && entry.second.client.stats().account == account;
    });
    if (found != members_.end()) kick(now, found->first, "this account has joined again from elsewhere");
}

std::vector<ServerCore::Guest> ServerCore::find_seats(Micros now,
                                                      const Admission::Applicant& applicant) const {
    const Hello& hello = applicant.hello;
    std::vector<Guest> guests{
        {{key_text(applicant.key), hello.name, kNoSlot, hello.data, applicant.account}, hello.token}};
    if (hello.spectator) return guests;
    for (const CompanionHello& companion : applicant.companions) {
        Guest guest = guests.back();
        guest.visitor.name = companion.name;
        guest.visitor.data = companion.data;
        if (guest.token) ++guest.token->front();
        guests.push_back(std::move(guest));
    }
    Slots promised;
    for (Guest& guest : guests) {
        guest.visitor.slot = seats_.find(now, guest.token);
        guest.rejoins = guest.visitor.slot != kNoSlot;
        if (guest.rejoins) promised.add(guest.visitor.slot);
    }
    for (Guest& guest : guests) {
        if (!guest.rejoins) guest.visitor.slot = seats_.vacancy(now, promised);
        if (guest.visitor.slot != kNoSlot) promised.add(guest.visitor.slot);
    }
    return guests;
}

std::string ServerCore::objection_to(const std::vector<Guest>& guests, bool spectator) const {
    if (!invalid_.empty()) return invalid_;
    const ServerTotals now = totals();
    if (spectator && now.spectators >= int{kMaxSpectators})
        return "the server has no room for another spectator";
    if (!spectator &&
        std::ranges::any_of(guests, [](const Guest& guest) { return guest.visitor.slot == kNoSlot; })) {
        std::string words = guests.size() == 1
                                ? "the server is full"
                                : "the server has no room for " + std::to_string(guests.size());
        words += ", with " + std::to_string(now.players) + " of " + std::to_string(config_.max_players) +
                 " players";
        if (now.players + std::ssize(guests) <= config_.max_players)
            words += "; the other seats are kept a minute for those who lost them";
        return words;
    }
    for (const Guest& guest : guests) {
        const std::string objection = config_.admit ? config_.admit(guest.visitor) : "";
        if (!objection.empty()) return clean_text(objection, kMaxReasonBytes);
    }
    return {};
}

PlayerStats ServerCore::unseat_old_connections(Micros now, const Slots& slots, PlayerSlot first) {
    PlayerStats stats;
    for (auto next = members_.begin(); next != members_.end();) {
        auto& [peer, member] = *next++;
        if ((member.slots() & slots).empty()) continue;
        if (member.client.stats().slot == first) stats = member.client.stats();
        member.client.send(Refusal{"this player has joined again from elsewhere"});
        host_.disconnect(peer);
        remove(now, peer, DisconnectReason::goodbye, slots);
    }
    stats.diverging = false;
    return stats;
}

void ServerCore::admit(Micros now, const Admission::Applicant& applicant, const std::vector<Guest>& guests) {
    const PlayerSlot first = guests.front().visitor.slot;
    if (!applicant.account.empty()) dismiss_spectator(now, applicant.account);
    Slots taken_over;
    for (const Guest& guest : guests) {
        if (guest.rejoins && !roster_[guest.visitor.slot].empty()) taken_over.add(guest.visitor.slot);
    }
    PlayerStats stats = taken_over.empty() ? PlayerStats() : unseat_old_connections(now, taken_over, first);
    std::vector<RosterEntry> players;
    players.reserve(guests.size());
    for (const Guest& guest : guests) players.push_back({guest.visitor.slot, claim_name(guest.visitor.name)});
    stats.name = players.front().name;
    stats.slot = first;
    stats.key = applicant.key;
    stats.peer = applicant.peer;
    stats.account = applicant.account;
    if (first == kNoSlot) players.clear();
    announce({players});

    const RemoteClient::Surroundings around{*history_, flow_.status().number, snapshots_, host_};
    Member& member =
        members_.try_emplace(applicant.peer, now, stats, players, around, applicant.hello.has_state)
            .first->second;
    if (auto kept = belongings_.extract(first); !kept.empty() && guests.front().rejoins) {
        member.commands = std::move(kept.mapped().commands);
        member.client.stats().muted = kept.mapped().muted;
    }
    member.commands.reconnect(applicant.hello.run);
    const TickInputs& latest = history_->frame(history_->tick()).inputs;
    for (std::size_t local = 0; local < players.size(); ++local) {
        const Guest& guest = guests[local];
        const PlayerSlot slot = players[local].slot;
        // One who is back before the server has missed it never leaves the world.
        if (taken_over.has(slot) && latest.has(slot)) member.client.inputs(local).hold(latest.players[slot]);
        seats_.take(slot, guest.token);
        roll_.arrive(
            {.slot = slot, .name = players[local].name, .key = guest.visitor.key, .data = guest.visitor.data},
            guest.rejoins);
        if (local > 0) belongings_.erase(slot);
    }
    welcome(member, guests.front().rejoins);
    introduce_everyone(member);
    const std::vector<PlayerStats> all = member.all_stats();
    for (std::size_t local = 0; local < all.size(); ++local)
        notify(guests[local].rejoins ? ServerEvent::Kind::rejoined : ServerEvent::Kind::joined, all[local]);
}

void ServerCore::welcome(Member& member, bool rejoined) {
    Welcome message{config_.name, config_.tick_rate, member.client.stats().slot, history_->tick(),
                    rejoined,     config_.build,     flow_.status().number};
    for (std::size_t local = 1; local < member.players.size(); ++local)
        message.companions.push_back(member.players[local].slot);
    member.client.send(message);
    member.client.send(published_);
}

void ServerCore::introduce_everyone(Member& newcomer) {
    RosterUpdate update;
    for (std::size_t slot = 0; slot < roster_.size(); ++slot) {
        if (!roster_[slot].empty()) update.entries.push_back({static_cast<PlayerSlot>(slot), roster_[slot]});
        if (update.entries.size() == kMaxNamesInMessage) newcomer.client.send(std::exchange(update, {}));
    }
    if (!update.entries.empty()) newcomer.client.send(update);
    SceneNames scenes;
    for (const std::string& scene : config_.scenes) {
        scenes.names.push_back(scene);
        if (scenes.names.size() == kMaxNamesInMessage) newcomer.client.send(std::exchange(scenes, {}));
    }
    if (!scenes.names.empty()) newcomer.client.send(scenes);
}

std::string ServerCore::claim_name(const std::string& wanted) {
    std::string name = trimmed(wanted).empty() ? "player" : std::string(trimmed(wanted));
    const std::string stem = clean_text(name, kMaxNameBytes - 4) + ' ';
    for (int number = 2; !names_.insert(name).second; ++number) name = stem + std::to_string(number);
    return name;
}

void ServerCore::announce(const RosterUpdate& update) {
    if (update.entries.empty()) return;
    census_is_stale_ = true;
    for (const RosterEntry& entry : update.entries) roster_[entry.slot] = entry.name;
    const Bytes message = encode(update);
    for (const auto& [peer, member] : members_) host_.send(peer, Channel::control, message);
}

}  // namespace backstep::netcode
