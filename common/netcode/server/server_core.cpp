#include "netcode/server/server_core.hpp"

#include "netcode/desync/player_names.hpp"
#include "netcode/protocol/payloads.hpp"
#include "netcode/protocol/text.hpp"

namespace backstep::netcode {

ServerCore::ServerCore(ServerConfig config, Game& game, const GameState& initial, ServerHost& host)
    : config_(std::move(config)),
      game_(game),
      host_(host),
      history_(std::in_place, game, initial, config_.first_tick, config_.tick_rate),
      admission_(game.identity(), config_.max_players, *this) {
    BACKSTEP_ASSERT(config_.scenes.size() <= kMaxScenes);
    config_.name = clean_name(config_.name);
    config_.build = clean_text(config_.build, kMaxBuildBytes);
    for (std::string& scene : config_.scenes) scene = clean_name(scene);
}

std::vector<PlayerStats> ServerCore::everyone() const {
    std::vector<PlayerStats> all;
    all.reserve(bots_.size() + members_.size());
    for (const Bot& bot : bots_) all.push_back(bot.stats);
    for (const auto& [peer, member] : members_)
        std::ranges::move(member.all_stats(), std::back_inserter(all));
    return all;
}

ServerTotals ServerCore::totals() const {
    ServerTotals totals = departed_;
    totals.players = seats_.taken();
    for (const auto& [peer, member] : members_) {
        totals.add(member.client.stats());
        totals.spectators += member.players.empty() ? 1 : 0;
    }
    return totals;
}

std::optional<PlayerStats> ServerCore::stats_of(PeerId peer) const {
    const auto member = members_.find(peer);
    return member != members_.end() ? std::optional(member->second.client.stats()) : std::nullopt;
}

void ServerCore::notify(ServerEvent::Kind kind, const PlayerStats& player, const std::string& reason) {
    host_.notify({kind, player.peer, history_->tick(), player, reason, flow_.status().phase});
}

void ServerCore::receive(Micros arrival, PeerId peer, Channel channel, ByteView message) {
    bool accepted = false;
    if (channel == Channel::control) {
        accepted = receive_control(arrival, peer, message);
    } else if (const auto member = members_.find(peer);
               member != members_.end() && channel == Channel::ticks) {
        accepted = member->second.client.receive_ticks(arrival, message);
    }
    if (!accepted) ++rejected_packets_;
}

bool ServerCore::receive_control(Micros arrival, PeerId peer, ByteView bytes) {
    std::optional<ClientMessage> message = decode_client_message(bytes);
    if (!message) return false;
    if (const auto* hello = std::get_if<Hello>(&*message)) return admission_.receive(arrival, peer, *hello);
    if (const auto* hello = std::get_if<CompanionHello>(&*message)) return admission_.receive(peer, *hello);
    if (const auto* part = std::get_if<TicketPart>(&*message)) return admission_.receive(peer, *part);
    const auto member = members_.find(peer);
    return member != members_.end() && handle(member->second, *message);
}

bool ServerCore::handle(Member& member, ClientMessage& message) {
    if (const auto* list = std::get_if<HashList>(&message)) return member.client.receive(*list);
    if (const auto* request = std::get_if<AssetRequest>(&message)) return member.client.receive(*request);
    if (const auto* list = std::get_if<PageList>(&message)) return member.client.receive(*list);
    if (const auto* finding = std::get_if<Finding>(&message)) return member.client.receive(*finding);
    if (const auto* receipt = std::get_if<MailReceipt>(&message))
        return member.mail.acknowledge(receipt->count);
    if (auto* part = std::get_if<CommandPart>(&message))
        return part->local < member.players.size() && member.commands.add(std::move(*part));
    if (auto* post = std::get_if<Post>(&message)) {
        if (member.posts.size() == MailQueue::kWindow) return false;
        member.posts.push_back(std::move(*post));
        return true;
    }
    member.wish = std::get<Wish>(message);
    census_is_stale_ = true;
    return true;
}

void ServerCore::snapshot_compressed(const PackedSnapshot& packed) {
    snapshots_.finish(packed.id);
    if (packed.failure) std::rethrow_exception(packed.failure);
    for (auto& [peer, member] : members_) member.client.snapshot_compressed(packed);
}

void ServerCore::set_muted(PeerId peer, bool muted) {
    if (const auto member = members_.find(peer); member != members_.end())
        member->second.client.stats().muted = muted;
}

bool ServerCore::issue(Payload command) {
    return commands_.issue(kNoSlot, std::move(command));
}

void ServerCore::send(Payload message, std::optional<Slots> to) {
    post_.send(history_->tick(), std::move(message), to);
}

void ServerCore::say(std::string_view text, std::optional<Slots> to) {
    send(chat_payload(text), to);
}

void ServerCore::end_match(MatchResult result) {
    result.text = with_player_names(result.text, roster_);
    flow_.end(result);
}

void ServerCore::abandon_match(const ServerConfig& terms) {
    config_.result_ticks = 0;
    flow_.end({"The match is about to begin"});
    config_.result_ticks = terms.result_ticks;
    config_.match_ticks = terms.match_ticks;
    config_.wait_for_players = terms.wait_for_players;
    config_.ready_ticks = terms.ready_ticks;
    config_.rules.vote = terms.rules.vote;
}

bool ServerCore::interrupt(Micros now) {
    if (flow_.has_ended()) return false;
    const std::optional<MatchResult> so_far =
        config_.rules.result && status().phase != MatchPhase::waiting
            ? config_.rules.result(history_->state(history_->tick()), true)
            : std::nullopt;
    end_match({"The server was stopped" + (so_far ? ": " + so_far->text : "")});
    publish_status(now);
    host_.flush();
    return true;
}

bool ServerCore::start_match(const GameState& initial, const std::string& scene,
                             std::optional<std::size_t> place) {
    if (snapshots_.size() == kMaxCompressing) return false;
    const Tick last_tick = history_->tick();
    history_.emplace(game_, initial, 0, config_.tick_rate);
    flow_.begin_next(scene, place);
    roll_.start_match();
    commands_.start_match();
    invalid_.clear();
    has_checked_state_ = false;
    stepped_ = {};
    take_census();
    published_ = flow_.status();
    notify(ServerEvent::Kind::phase, {});
    if (members_.empty()) return true;
    const SnapshotId snapshot = snapshots_.start(history_->state(0));
    for (auto& [peer, member] : members_) {
        welcome(member, false);
        member.client.start_match(last_tick, snapshot);
    }
    return true;
}

void ServerCore::dismiss_the_unaudited(Micros now) {
    for (auto next = members_.begin(); next != members_.end();) {
        const PeerId peer = next->first;
        if (!(next++)->second.client.escapes_audit()) continue;
        kick(now, peer,
             "this client's world could not be checked for over " +
                 std::to_string(RemoteClient::kUnauditedSeconds) +
                 " s; its machine or its link may be too slow");
    }
}

void ServerCore::repair_one(Micros now) {
    if (!may_compress()) return;
    RemoteClient* neediest = nullptr;
    for (auto& [peer, member] : members_) {
        RemoteClient& client = member.client;
        if (!client.repair_is_due(now)) continue;
        if (neediest == nullptr || client.last_repair() < neediest->last_repair()) neediest = &client;
    }
    if (neediest != nullptr) neediest->repair(now);
}

void ServerCore::take_census() {
    census_is_stale_ = false;
    MatchFlow::Census census{.players = seats_.taken(),
                             .votes = std::vector<std::uint16_t>(config_.scenes.size())};
    for (const Bot& bot : bots_) census.ready.add(bot.stats.slot);
    for (const auto& [peer, member] : members_) {
        const Wish& wish = member.wish;
        if (wish.match != flow_.status().number) continue;
        if (wish.ready) census.ready = census.ready | member.slots();
        if (wish.vote && *wish.vote < census.votes.size())
            census.votes[*wish.vote] += static_cast<std::uint16_t>(member.players.size());
    }
    flow_.set_census(std::move(census));
}

void ServerCore::publish_status(Micros now) {
    const MatchStatus& status = flow_.status();
    const bool new_phase = status.phase != published_.phase;
    if (status == published_ || (!new_phase && !status_limit_.take(now))) return;
    published_ = status;
    const Bytes message = encode(status);
    for (const auto& [peer, member] : members_) host_.send(peer, Channel::control, message);
    if (new_phase) notify(ServerEvent::Kind::phase, {}, status.result);
}

void ServerCore::play_bots() {
    const GameState& state = history_->state(history_->tick());
    for (Bot& bot : bots_) {
        const PlayerSlot slot = bot.stats.slot;
        if (!inputs_.has(slot)) continue;
        inputs_.set(slot, history_->codec().trimmed(bot.controller->next_input(state, slot)));
        ++bot.stats.inputs;
        bot_commands_.clear();
        bot.controller->add_commands(state, slot, bot_commands_);
        for (Payload& command : bot_commands_) commands_.issue(slot, std::move(command));
    }
}

void ServerCore::gather_inputs(Micros now, bool paused) {
    inputs_.present = {};
    inputs_.players = {};
    inputs_.events.clear();
    inputs_.commands.clear();
    inputs_.paused = paused;
    const auto for_each_buffer = [&](const auto& use) {
        for (auto& [peer, member] : members_) {
            for (std::size_t local = 0; local < member.players.size(); ++local)
                use(member.players[local].slot, member.client.inputs(local));
        }
    };
    for (const Bot& bot : bots_) inputs_.present.add(bot.stats.slot);
    for_each_buffer([&](PlayerSlot slot, InputBuffer& buffer) {
        if (buffer.advance(history_->tick() + 1)) inputs_.present.add(slot);
    });
    std::ptrdiff_t room = kNewsBytesInTick;
    if (!paused) {
        for_each_slot(roll_.lost(), [&](PlayerSlot slot) {
            if (!seats_.is_claimed(now, slot)) roll_.depart(slot, true);
        });
        roll_.call(inputs_, room);
        play_bots();
    }
    // In a pause too, so that what is pressed then does not act after it.
    for_each_buffer([&](PlayerSlot slot, InputBuffer& buffer) {
        if (inputs_.has(slot)) inputs_.set(slot, buffer.take());
    });
    commands_.stamp({now, *history_, flow_.status()}, inputs_, room);
    for (const GameCommand& command : inputs_.commands) roll_.note(command);
}

std::optional<Standing> ServerCore::next_standing() {
    if (members_.empty() || (members_.size() < kManyClients && history_->input_tick() % kStandingPeriod != 0))
        return std::nullopt;
    const auto is_player = [](const auto& entry) { return !entry.second.players.empty(); };
    auto next = std::find_if(members_.upper_bound(last_standing_), members_.end(), is_player);
    if (next == members_.end()) next = std::ranges::find_if(members_, is_player);
    if (next == members_.end()) return std::nullopt;
    last_standing_ = next->first;
    // Players who share a client take turns.
    Member& member = next->second;
    return member.client.standing(member.players[member.standings_sent++ % member.players.size()].slot);
}

void ServerCore::release_states() {
    if (config_.keeps_all_states) return;
    Tick needed = history_->tick();
    for (const auto& [peer, member] : members_) needed = std::min(needed, member.client.verified_tick());
    history_->release_states_before(needed);
}

void ServerCore::step() {
    try {
        history_->step();
    } catch (const StepError& error) {
        const Refusal reason{"its game has failed at tick " + std::to_string(error.failure.tick)};
        for (auto& [peer, member] : members_) {
            member.client.send(reason);
            host_.disconnect(peer);
        }
        host_.flush();
        throw;
    }
}

void ServerCore::check_state() {
    const Tick tick = history_->tick();
    const GameState& before = history_->state(tick - 1);
    const bool was_valid = std::exchange(has_checked_state_, true) && invalid_.empty();
    std::string problem = find_invalid_state(history_->state(tick), was_valid ? &before : nullptr);
    if (problem.empty()) return invalid_.clear();
    if (!invalid_.empty()) return;
    invalid_ = "its game has a fault since tick " + std::to_string(tick) + ": " + problem;
    if (invalid_reports_ == kMaxInvalidReports) return;
    ++invalid_reports_;
    host_.on_invalid_state({tick, std::move(problem), before, inputs_});
}

void ServerCore::report_entries() {
    const Slots entering = inputs_.present & ~std::exchange(stepped_, inputs_.present);
    if (entering.empty()) return;
    for (const Bot& bot : bots_) {
        if (entering.has(bot.stats.slot)) notify(ServerEvent::Kind::entered, bot.stats);
    }
    for (const auto& [peer, member] : members_) {
        if ((member.slots() & entering).empty()) continue;
        for (const PlayerStats& player : member.all_stats()) {
            if (entering.has(player.slot)) notify(ServerEvent::Kind::entered, player);
        }
    }
}

void ServerCore::judge() {
    const bool time_up = flow_.note_step();
    const std::optional<MatchResult> result =
        config_.rules.result ? config_.rules.result(history_->state(history_->tick()), time_up)
                             : std::nullopt;
    if (result || time_up) end_match(result.value_or(MatchResult{"Time is up"}));
}

void ServerCore::tick(Micros now) {
    admission_.refuse_the_silent(now);
    dismiss_the_unaudited(now);
    // They take turns at going first, so that neither can starve the other of compression.
    const bool joins_first = history_->tick() % 2 == 0;
    if (joins_first) admit_one(now);
    repair_one(now);
    if (!joins_first) admit_one(now);

    if (census_is_stale_) take_census();
    if (config_.rules.before_tick) config_.rules.before_tick(history_->state(history_->tick()), *this);
    const bool playing = flow_.advance(history_->tick());
    publish_status(now);
    gather_inputs(now, !playing);
    history_->add_inputs(inputs_);
    const std::optional<Standing> standing = next_standing();
    for (auto& [peer, member] : members_) member.client.send_tick(now, standing);
    post_.run(now, *history_);
    host_.flush();

    release_states();
    step();
    if (!playing) return;
    check_state();
    report_entries();
    judge();
    publish_status(now);
}

}  // namespace backstep::netcode
