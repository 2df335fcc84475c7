#include "netcode/client/client_core.hpp"

#include <backstep/error.hpp>

#include <utility>

#include "netcode/desync/player_names.hpp"
#include "netcode/protocol/payloads.hpp"
#include "netcode/protocol/text.hpp"

namespace backstep::netcode {
namespace {

/// After a longer stall, the ticks before these repeat the held controls.
constexpr Tick kMaxInputsPerPass = 8;
/// How often to look for news while there is no tick clock to follow.
constexpr Micros kJoiningPoll = 5 * kMillisecond;
/// One packet in so many tells the server our round trip; during a transfer, each does.
constexpr std::uint16_t kRttPeriod = 16;
constexpr int kNearEpochs = 8;
/// Far more than pass in a silence that a connection survives.
constexpr Tick kFarTicks = 1 << 16;

std::vector<PlayerSlot> locals_of(const Welcome& welcome) {
    std::vector<PlayerSlot> locals = welcome.companions;
    if (welcome.slot != kNoSlot) locals.insert(locals.begin(), welcome.slot);
    return locals;
}

}  // namespace

ClientCore::Match::Match(Welcome welcome_message, std::size_t held_bytes, Outbox& outbox)
    : welcome(std::move(welcome_message)),
      spans(welcome.tick_rate),
      tick_period(kSecond / welcome.tick_rate),
      clock(welcome.tick_rate),
      inputs(spans, held_bytes, locals_of(welcome), welcome.tick, outbox),
      server_tick(welcome.tick),
      input_tick(welcome.tick),
      wish{welcome.match} {}

Tick ClientCore::Match::furthest_input_tick() const {
    return std::min(server_tick + spans.max_lead, inputs.last_addable_tick());
}

ClientCore::ClientCore(ClientConfig config, Game& game, Controller& controller, ClientHost& host)
    : config_(std::move(config)), game_(game), controller_(controller), host_(host) {
    if (!config_.outbox) config_.outbox = std::make_shared<Outbox>();
    const Hello hello{.game = game.identity(),
                      .name = clean_name(config_.name),
                      .spectator = config_.spectator,
                      .token = config_.token,
                      .data = config_.data,
                      .companions = static_cast<std::uint8_t>(config_.companions.size()),
                      .run = outbox().run(),
                      .has_state = config_.earlier_state != nullptr,
                      .ticket_bytes = static_cast<std::uint16_t>(config_.ticket.size())};
    host_.send(Channel::control, encode(hello));
    for (std::size_t at = 0; at < config_.ticket.size(); at += kTicketPartBytes)
        host_.send(Channel::control, encode(TicketPart{config_.ticket.substr(at, kTicketPartBytes)}));
    for (const Companion& companion : config_.companions)
        host_.send(Channel::control, encode(CompanionHello{clean_name(companion.name), companion.data}));
}

void ClientCore::receive(Micros arrival, Channel channel, ByteView message) {
    if (!failure_.empty()) return;
    bool accepted = false;
    switch (channel) {
        case Channel::control: accepted = receive_control(arrival, message); break;
        case Channel::ticks:
            accepted = !match_ || receive_ticks(arrival, message);
            break;  // they may overtake the Welcome
        case Channel::chunks:
            message_bytes_.snapshots += message.size();
            accepted = receive_chunk(message);
            break;
        case Channel::count: break;
    }
    if (!accepted) ++stats_.rejected_packets;
}

bool ClientCore::receive_control(Micros arrival, ByteView bytes) {
    const std::optional<ServerMessage> message = decode_server_message(bytes);
    if (!message) return false;
    if (std::holds_alternative<HashRequest>(*message)) {
        if (!hash_request_limit_.take(arrival)) return false;
        message_bytes_.hashes += bytes.size();
    } else if ((std::holds_alternative<SnapshotBegin>(*message) && !snapshot_limit_.take(arrival)) ||
               (std::holds_alternative<SnapshotOutline>(*message) && !outline_limit_.take(arrival)) ||
               (std::holds_alternative<Welcome>(*message) && !welcome_limit_.take(arrival))) {
        failure_ = "the server sends snapshots faster than the protocol allows";
        return false;
    }
    return std::visit([this](const auto& alternative) { return handle(alternative); }, *message);
}

bool ClientCore::receive_ticks(Micros arrival, ByteView packet) {
    BitReader reader(packet);
    const ServerHeader header = read_server_header(reader, match_->server_tick);
    if (reader.failed()) return false;
    // Another match's packets may overtake its Welcome, or be overtaken by the next. Its ticks start at zero.
    if (header.match != match_tag(match_->welcome.match)) return header.tick <= highest_tick_ + kFarTicks;
    if (std::abs(header.tick - match_->server_tick) > kFarTicks) return false;
    // What follows a snapshot that replaces missing inputs is worth keeping before that snapshot is complete.
    Tick base = timeline_ ? timeline_->confirmed_tick() : match_->welcome.tick;
    if (incoming_) base = std::max(base, incoming_->begin().tick);
    if (!match_->inputs.read_true_inputs(header, packet.subspan(reader.bytes_read()), base)) return false;

    message_bytes_.inputs += packet.size();
    if (header.opens_tick()) match_->down.note(header.tick);
    match_->up = header.delivery.value_or(match_->up);
    if (header.standing) host_.on_standing(*header.standing);
    match_->server_tick = std::max(match_->server_tick, header.tick);
    highest_tick_ = std::max(highest_tick_, header.tick);
    if (header.arrival) match_->clock.note_arrival(arrival, header.tick, *header.arrival);
    if (header.input_ack) match_->inputs.acknowledge_own(*header.input_ack);
    if (timeline_ && !incoming_ && header.epoch == epoch_) judge_through(header.verified_tick);
    return true;
}

void ClientCore::judge_through(Tick verified_tick) {
    verified_tick = std::min(verified_tick, timeline_->settled_tick());
    for (Tick tick = judged_tick_ + 1; tick <= verified_tick; ++tick) {
        if (const GameState* state = timeline_->confirmed_state(tick))
            host_.on_verified(tick, timeline_->confirmed_inputs(tick), *state);
    }
    timeline_->release_before(verified_tick);
    for (const auto& [last, verdict] :
         {std::pair{std::min(verified_tick, repaired_through_), Verdict::repaired},
          std::pair{verified_tick, Verdict::match}}) {
        if (last <= judged_tick_) continue;
        host_.on_verdict({judged_tick_ + 1, last, verdict});
        judged_tick_ = last;
    }
}

bool ClientCore::handle(const Refusal& refusal) {
    failure_ = "the server refused us: " + refusal.reason;
    return true;
}

bool ClientCore::handle(const Welcome& welcome) {
    const GameIdentity game = game_.identity();
    const std::vector<PlayerSlot> locals = locals_of(welcome);
    if (locals.size() != (config_.spectator ? 0 : 1 + config_.companions.size()) ||
        std::ranges::any_of(locals, [&](PlayerSlot slot) { return slot >= game.seats; }) ||
        (match_ && welcome.match != match_->welcome.match + 1))
        return false;
    if (match_) {
        leave_match();
    } else {
        outbox().reconnected(welcome.rejoined, host_);
    }
    outbox().enter_match(welcome.match);
    match_.emplace(welcome, game.held_bytes, outbox());
    return true;
}

void ClientCore::leave_match() {
    disconnected();
    timeline_.reset();
    comparison_.reset();
    incoming_.reset();
    config_.earlier_state.reset();
    assets_.abandon();
    early_chunks_.clear();
    divergence_ = {};
    last_send_.reset();
    config_.inject_desync_after_ticks.clear();
    host_.on_next_match();
}

bool ClientCore::handle(const RosterUpdate& update) {
    for (const RosterEntry& entry : update.entries) {
        roster_[entry.slot] = entry.name;
        if (!entry.name.empty()) latest_names_[entry.slot] = entry.name;
    }
    host_.on_roster(roster_);
    return true;
}

bool ClientCore::handle(const GameMessage& message) {
    if (!match_ || receipt_.count == MailQueue::kWindow) return false;
    ++receipt_.count;
    host_.on_message(GameMessage(message));
    return true;
}

bool ClientCore::handle(const MatchStatus& status) {
    if (!match_ || status.number != match_->welcome.match) return false;
    host_.on_match_status(status);
    return true;
}

bool ClientCore::handle(const SceneNames& scenes) {
    if (scenes_.size() + scenes.names.size() > kMaxScenes) return false;
    scenes_.insert(scenes_.end(), scenes.names.begin(), scenes.names.end());
    host_.on_scenes(scenes_);
    return true;
}

bool ClientCore::handle(const HashRequest& request) {
    if (!timeline_) return false;
    HashList list{request.first_tick, {}};
    for (Tick tick = request.first_tick; tick < request.first_tick + request.count; ++tick) {
        if (const Timeline::Confirmation* confirmed = timeline_->confirmation(tick)) {
            list.hashes.push_back(confirmed->hash);
        }
    }
    if (list.hashes.size() != request.count) list.hashes.clear();
    const Bytes reply = encode(std::move(list));
    message_bytes_.hashes += reply.size();
    host_.send(Channel::control, reply);
    return true;
}

bool ClientCore::handle(const AssetOffer& offer) {
    if (!match_ || incoming_) return false;
    if (!assets_.add(offer)) failure_ = "the server offers more assets than the protocol allows";
    return failure_.empty();
}

bool ClientCore::handle(const SnapshotOutline& outline) {
    if (!match_ || incoming_ || comparison_) return false;
    comparison_.emplace(outline, encode(outline).size());
    return true;
}

bool ClientCore::handle(const SnapshotBegin& begin) {
    if (!match_ || incoming_ || (comparison_ && comparison_->base() == nullptr)) return false;
    if (!timeline_ && (begin.first_bad_tick || begin.tick != match_->welcome.tick)) return false;
    incoming_.emplace(begin, std::exchange(comparison_, {}));
    config_.earlier_state.reset();
    assets_.start(incoming_->receiver());
    epoch_ = begin.epoch;
    for (const Bytes& chunk : std::exchange(early_chunks_, {})) {
        if (!receive_chunk(chunk)) ++stats_.rejected_packets;
    }
    if (begin.first_bad_tick) {
        judge_through(*begin.first_bad_tick - 1);
        const Tick last = std::max(*begin.first_bad_tick, timeline_->settled_tick());
        host_.on_verdict({*begin.first_bad_tick, last, Verdict::desync});
    }
    return true;
}

bool ClientCore::receive_chunk(ByteView message) {
    const std::optional<SnapshotChunk> chunk = decode_chunk(message);
    if (!chunk) return false;
    if (chunk->epoch == epoch_) return !incoming_ || incoming_->receiver().add(*chunk);
    // A late repeat, or one of a snapshot that a new match has put in the next one's place.
    if (chunk->epoch != next_epoch(epoch_))
        return std::abs(static_cast<std::int8_t>(chunk->epoch - epoch_)) <= kNearEpochs;
    if (early_chunks_.size() < kChunkSpan) early_chunks_.emplace_back(message.begin(), message.end());
    return true;
}

void ClientCore::disconnected() {
    if (timeline_) timeline_->cancel_effects();
}

std::shared_ptr<const GameState> ClientCore::last_state() const {
    if (!timeline_) return config_.earlier_state;
    std::unique_ptr<GameState> state = game_.new_state();
    state->assign(*timeline_->confirmed_state(timeline_->confirmed_tick()));
    return state;
}

void ClientCore::inject_desync() {
    if (timeline_) timeline_->inject_desync_at(timeline_->settled_tick() + 1);
}

void ClientCore::set_ready(bool ready) {
    if (!match_ || std::exchange(match_->wish.ready, ready) == ready) return;
    match_->wish_is_news = true;
}

void ClientCore::vote(std::optional<std::size_t> scene) {
    if (!match_ || scene >= kMaxScenes || scene == match_->wish.vote) return;
    match_->wish.vote = scene;
    match_->wish_is_news = true;
}

void ClientCore::send_reliable_news() {
    outbox().flush(host_);
    if (receipt_.count > 0) host_.send(Channel::control, encode(ClientMessage(std::exchange(receipt_, {}))));
    if (std::exchange(match_->wish_is_news, false)) host_.send(Channel::control, encode(match_->wish));
}

std::optional<TickSample> ClientCore::advance(Micros now) {
    last_steps_ = 0;
    if (!match_ || !failure_.empty()) return std::nullopt;
    if (comparison_)
        comparison_->answer_when_ready(timeline(), repair_patience(), config_.earlier_state.get(), host_);
    adopt_if_complete(now);

    host_.on_phase(PassPhase::send);
    const Tick new_ticks = make_inputs(now);
    send_reliable_news();
    if (new_ticks > 0) {
        const Micros due = match_->clock.due_time(match_->input_tick - new_ticks + 1);
        // Waking late delays an input as the network does, but a long stall says nothing about the next tick.
        send_inputs(now, std::clamp(due, now - 2 * match_->tick_period, now));
    } else if (!last_send_ || now - *last_send_ >= match_->tick_period * (timeline_ ? 3 : 2) / 2) {
        send_inputs(now, now);
    }

    // Only now, so that a wake-up at a tick's due time has found that tick due.
    match_->clock.steer(now);

    if (!timeline_) return std::nullopt;
    budget_.advance(now - std::exchange(last_pass_, now).value_or(now), new_ticks,
                    match_->input_tick - config_.input_delay_ticks - match_->inputs.received_through());
    return simulate(now);
}

Tick ClientCore::make_inputs(Micros now) {
    if (!timeline_ || !match_->clock.ready()) return 0;
    const Tick due_tick = std::min(match_->clock.tick_at(now), match_->furthest_input_tick());
    const Tick new_ticks = due_tick - match_->input_tick;
    if (new_ticks <= 0) return 0;
    if (!config_.spectator) {
        // The ticks that are due when the clock starts may already be late, so the first input is the next
        // one's.
        const Tick count =
            match_->input_tick == match_->welcome.tick ? 0 : std::min(new_ticks, kMaxInputsPerPass);
        for (Tick tick = due_tick - count + 1; tick <= due_tick; ++tick) ask_controllers(tick);
        if (count > 0 && config_.always_ready) set_ready(true);
    }
    match_->input_tick = due_tick;
    return new_ticks;
}

void ClientCore::ask_controllers(Tick tick) {
    InputLog::OwnInputs inputs{};
    for (std::size_t local = 0; local < locals().size(); ++local) {
        Controller& controller = local == 0 ? controller_ : *config_.companions[local - 1].controller;
        inputs[local] = controller.next_input(timeline_->head_state(), locals()[local]);
        new_commands_.clear();
        controller.add_commands(timeline_->head_state(), locals()[local], new_commands_);
        for (Payload& command : new_commands_) {
            const std::uint32_t number = outbox().next_own_number();
            if (!outbox().add_command(number, local, std::move(command)))
                host_.on_command_outcome({.number = number, .refusal = Outbox::kFull});
        }
    }
    match_->inputs.add_own(tick, inputs);
    outbox().schedule(tick);
}

void ClientCore::send_inputs(Micros now, Micros due) {
    ClientHeader header{.sequence = match_->clock.note_send(now, due),
                        .epoch = epoch_,
                        .adopted = timeline_ && !incoming_,
                        .match = match_tag(match_->welcome.match)};
    if (match_->clock.ready() && (!header.adopted || header.sequence % kRttPeriod == 0))
        header.rtt_ms = static_cast<int>(match_->clock.rtt() / kMillisecond);
    if (header.adopted) {
        header.confirmed_tick = timeline_->confirmed_tick();
        header.hash_chain = timeline_->hash_chain();
    } else if (incoming_) {
        header.receipt = incoming_->receiver().receipt();
    }
    BitWriter writer;
    match_->inputs.write_own(writer, header);
    const std::size_t hash_bytes = header.adopted ? sizeof header.hash_chain : 0;
    message_bytes_.hashes += hash_bytes;
    message_bytes_.inputs += writer.bytes().size() - hash_bytes;
    host_.send(Channel::ticks, writer.bytes());
    last_send_ = now;
}

void ClientCore::adopt_if_complete(Micros now) {
    if (!incoming_) return;
    host_.on_phase(PassPhase::snapshot);
    if (timeline_) incoming_->pin_evidence(game_, *timeline_, match_->inputs);
    try {
        assets_.collect(incoming_->receiver());
        stats_.downloaded_bytes = assets_.downloaded_bytes();
        if (!incoming_->receiver().complete()) return;
        assets_.finish();
    } catch (const DecodeError& error) {
        failure_ = std::string("the server's level is unusable: ") + error.what();
        return;
    }
    const SnapshotBegin begin = incoming_->begin();
    if (begin.first_bad_tick) {
        // The server's newest state can arrive before we have confirmed that tick; wait, to compare the two.
        const Tick missing = begin.tick - timeline_->confirmed_tick();
        if (missing > 0 && missing <= repair_patience()) return;
    }

    std::unique_ptr<GameState> state;
    try {
        state = incoming_->load(game_);
    } catch (const std::runtime_error& error) {
        failure_ = std::string("the server's snapshot is unusable: ") + error.what();
        return;
    }
    ++stats_.snapshots_received;
    const bool follows_on = timeline_ && begin.tick == judged_tick_ + 1;
    if (timeline_)
        host_.on_verified(begin.tick, follows_on ? timeline_->confirmed_inputs(begin.tick) : nullptr, *state);
    match_->inputs.restart_after(begin.tick);
    judged_tick_ = repaired_through_ = begin.tick;
    if (!timeline_) {
        host_.on_joined(match_->welcome);
        host_.on_verified(begin.tick, nullptr, *state);
        timeline_.emplace(game_, match_->spans, match_->inputs, host_, now, begin.tick, *state);
        for (const Tick after : config_.inject_desync_after_ticks)
            timeline_->inject_desync_at(begin.tick + after);
    } else {
        if (begin.first_bad_tick) report_desync(now, begin, *state);
        timeline_->adopt(now, begin.tick, *state);
    }
    snapshot_tick_ = begin.tick;
    incoming_.reset();
}

void ClientCore::report_desync(Micros now, const SnapshotBegin& begin, const GameState& server_state) {
    const Tick bad_tick = begin.first_bad_tick.value_or(0);
    repaired_through_ = std::max(begin.tick, timeline_->settled_tick());
    host_.on_verdict({bad_tick, repaired_through_, Verdict::desync});
    DesyncReport report = incoming_->report(now, game_, server_state);
    report.roster = latest_names_;
    if (FieldName what = report.desync.first_field(); !what.field.empty()) {
        what.object = with_player_names(what.object, latest_names_);
        host_.send(Channel::control, encode(Finding{bad_tick, clean_field_name(what)}));
    }
    host_.on_desync(std::move(report));
    if (divergence_.note_desync(snapshot_tick_, bad_tick, match_->spans.second)) host_.on_diverging();
    timeline_->measure_spread(bad_tick, begin.tick);
}

TickSample ClientCore::simulate(Micros now) {
    const Tick received = match_->inputs.received_through();
    const Tick delay = config_.input_delay_ticks + budget_.shortfall();
    // The shown tick never goes back, and authoritative inputs are simulated even while the input clock is
    // unsure.
    match_->target_tick =
        std::max({match_->target_tick, match_->input_tick - delay, received - config_.input_delay_ticks});
    match_->target_tick = std::min(match_->target_tick, received + match_->spans.max_lead);

    const Tick head_before = timeline_->head();
    const Timeline::Pass pass = timeline_->run(now, match_->target_tick, budget_.max_steps());
    last_steps_ = pass.steps;
    stats_.failed_steps += static_cast<std::uint64_t>(pass.failed_steps);
    if (timeline_->head() != head_before) {
        const Micros due = match_->clock.ready() ? match_->clock.due_time(timeline_->head() + delay) : now;
        head_due_time_ = std::clamp(due, now - match_->tick_period, now);
    }
    if (pass.rollback_ticks > 0) {
        ++stats_.rollbacks;
        stats_.resimulated_ticks += static_cast<std::uint64_t>(pass.rollback_ticks);
        stats_.max_rollback_ticks = std::max(stats_.max_rollback_ticks, pass.rollback_ticks);
    }
    return {.tick = timeline_->head(),
            .confirmed_tick = timeline_->confirmed_tick(),
            .rollback_ticks = pass.rollback_ticks,
            .repair = pass.repair,
            .correction_m = pass.correction_m,
            .rollback_work = pass.rollback_work,
            .steps = pass.steps,
            .backlog_ticks = static_cast<int>(std::max<Tick>(0, match_->target_tick - timeline_->head())),
            .rtt_ms = static_cast<float>(to_ms(match_->clock.rtt())),
            .jitter_ms = static_cast<float>(to_ms(match_->clock.jitter())),
            .up = match_->up,
            .down = match_->down.recent(),
            .clock_adjustment = match_->clock.adjustment(),
            .input_margin_ms = static_cast<float>(to_ms(match_->clock.margin())),
            .overload_ticks = static_cast<int>(budget_.shortfall()),
            .message_bytes = message_bytes_};
}

void ClientCore::charge(Micros work) {
    budget_.spend(work, last_steps_);
}

Micros ClientCore::next_wake(Micros now) const {
    if (!timeline_ || !match_->clock.ready()) return now + kJoiningPoll;
    if (timeline_->head() < match_->target_tick) return now;
    const Micros due = match_->clock.due_time(match_->input_tick + 1);
    if (match_->input_tick >= match_->furthest_input_tick()) return now + match_->tick_period;
    return std::clamp(due, now, now + 3 * match_->tick_period / 2);
}

}  // namespace backstep::netcode
