#include "netcode/server/remote_client.hpp"

#include "netcode/protocol/pages.hpp"

#include <utility>

namespace backstep::netcode {

namespace {

/// Until the client has said.
constexpr int kAssumedRttMs = 200;
/// One packet in so many says how the client's own have fared.
constexpr Tick kDeliveryPeriod = 16;

}  // namespace

RemoteClient::RemoteClient(Micros now, PlayerStats stats, std::size_t players,
                           const Surroundings& surroundings, bool has_state)
    : stats_(std::move(stats)),
      history_(surroundings.history),
      match_(surroundings.match),
      snapshots_(surroundings.snapshots),
      host_(surroundings.host),
      inputs_(players, InputBuffer(history_.spans().max_lead + 1)),
      feed_(history_, host_, stats_.peer),
      last_heard_(now) {
    start_snapshot(history_.tick(), std::nullopt, has_state);
}

void RemoteClient::start_match(Tick last_tick, SnapshotId snapshot) {
    stale_answers_ += peer_state_ == PeerState::asking || (sender_ && may_request_) ? 1 : 0;
    std::ranges::fill(inputs_, InputBuffer(history_.spans().max_lead + 1));
    audited_at_ -= last_tick;
    left_a_comparison_ = left_a_comparison_ || peer_state_ == PeerState::comparing;
    outlined_.reset();
    sender_.reset();
    offered_.clear();
    awaits_first_match_ = stats_.diverging = false;
    divergence_ = {};
    newest_sequence_.reset();
    delivery_ = DeliveryMeter(history_.spans().second);
    arrival_.reset();
    await_snapshot(snapshot, history_.tick(), std::nullopt);
}

void RemoteClient::notify(ServerEvent::Kind kind, Tick tick) const {
    host_.notify({.kind = kind, .peer = stats_.peer, .tick = tick, .player = stats_});
}

bool RemoteClient::receive_ticks(Micros arrival, ByteView packet) {
    BitReader reader(packet);
    const ClientHeader header = read_client_header(reader, history_.tick());
    reader.require(header.count == 0 || !inputs_.empty());
    const auto read_inputs = [&](BitReader& from, const auto& use) {
        std::array<Input, kMaxLocalPlayers> inputs{};
        for (Tick tick = header.first_tick; tick < header.first_tick + header.count && !from.failed();
             ++tick) {
            for (std::size_t local = 0; local < inputs_.size(); ++local) {
                history_.codec().read(from, inputs[local]);
                use(local, tick, inputs[local]);
            }
        }
    };
    BitReader trial = reader;
    read_inputs(trial, [](std::size_t, Tick, const Input&) {});
    if (!trial.finished()) return false;
    // It has not heard of this match yet, or the packet is late.
    if (header.match != match_tag(match_)) return match_ > 1;
    if (header.received_through > history_.tick() ||
        (header.adopted && header.confirmed_tick > history_.tick()))
        return false;

    note_arrival(arrival, header.sequence);
    read_inputs(reader, [&](std::size_t local, Tick tick, const Input& input) {
        const auto timing = inputs_[local].add(tick, input, history_.tick() + 1);
        if (timing == InputBuffer::Timing::ignored || local > 0) return;
        const bool late = timing == InputBuffer::Timing::late;
        ++stats_.inputs;
        stats_.late_inputs += late ? 1 : 0;
        late_share_ += ((late ? 1.0F : 0.0F) - late_share_) / 256;
    });
    knows_rtt_ = knows_rtt_ || header.rtt_ms;
    stats_.rtt_ms = header.rtt_ms.value_or(stats_.rtt_ms);
    feed_.acknowledge(header.received_through, header.held);
    if (header.epoch == snapshot_.epoch) note_progress(header);
    return true;
}

void RemoteClient::note_arrival(Micros arrival, std::uint16_t sequence) {
    last_heard_ = arrival;
    const int ahead = newest_sequence_ ? static_cast<std::int16_t>(sequence - *newest_sequence_) : 1;
    const std::int64_t number = newest_sequence_ ? *newest_sequence_ + ahead : sequence;
    delivery_.note(number);
    if (ahead <= 0) return;
    newest_sequence_ = number;
    if (arrival_) return;
    arrival_ = {sequence, std::min(static_cast<std::uint32_t>(ahead - 1), Arrival::kMaxMissed)};
    arrival_time_ = arrival;
}

void RemoteClient::note_progress(const ClientHeader& header) {
    if (!header.adopted) {
        if (!sender_) return;
        const std::size_t before =
            std::max<std::size_t>(sender_->delivered_bytes(), snapshot_.compressed_bytes);
        sender_->acknowledge(header.receipt);
        downloaded_bytes_ += std::max(sender_->delivered_bytes(), before) - before;
        return;
    }
    if (peer_state_ == PeerState::transferring) {
        sender_.reset();
        peer_state_ = PeerState::in_sync;
    }
    if (peer_state_ != PeerState::in_sync) return;
    if (!history_covers_client()) {
        peer_state_ = PeerState::left_behind;
        return;
    }
    const Tick verified_before = audit_.verified_tick();
    audit_.check_chain(history_, header.confirmed_tick, header.hash_chain);
    follow_audit(verified_before);
}

bool RemoteClient::receive(const HashList& list) {
    if (peer_state_ != PeerState::asking) return is_stale_answer();
    const Tick verified_before = audit_.verified_tick();
    if (!history_covers_client()) {
        peer_state_ = PeerState::left_behind;
    } else if (audit_.check_list(history_, list)) {
        follow_audit(verified_before);
    } else {
        return false;
    }
    return true;
}

bool RemoteClient::receive(const AssetRequest& request) {
    if (!sender_ || request.epoch != snapshot_.epoch || !std::exchange(may_request_, false))
        return is_stale_answer();
    for (std::size_t entry = 0; entry < offered_.size(); ++entry) {
        if (request.wants(entry)) sender_->append(offered_[entry].compressed);
    }
    return true;
}

bool RemoteClient::receive(const Finding& finding) {
    if (findings_ == stats_.desyncs) return false;
    ++findings_;
    // One about an earlier match names a tick that this one's recording does not have.
    if (finding.tick == snapshot_.first_bad_tick) {
        host_.notify({.kind = ServerEvent::Kind::differed,
                      .peer = stats_.peer,
                      .tick = finding.tick,
                      .player = stats_,
                      .what = finding.what});
    }
    return true;
}

bool RemoteClient::receive(const PageList& list) {
    if (peer_state_ != PeerState::comparing) return left_a_comparison_;
    if (held_.pages.size() + list.pages.size() > kMaxListedPages) return false;
    held_.pages.insert(held_.pages.end(), list.pages.begin(), list.pages.end());
    held_.sections = list.sections;
    if (list.last) peer_state_ = PeerState::compared;
    return true;
}

bool RemoteClient::is_stale_answer() {
    if (stale_answers_ == 0) return false;
    --stale_answers_;
    return true;
}

bool RemoteClient::history_covers_client() const {
    return std::min(audit_.verified_tick(), feed_.acknowledged()) + 1 >= history_.oldest_tick();
}

void RemoteClient::follow_audit(Tick verified_before) {
    const Tick verified = audit_.verified_tick();
    stats_.hashes_checked += static_cast<std::uint64_t>(verified - verified_before);
    if (verified > verified_before || audit_.located()) {
        audited_at_ = history_.tick();
        downloaded_bytes_ = 0;
    }
    if (!audit_.mismatch()) {
        if (verified > verified_before && std::exchange(awaits_first_match_, false)) {
            notify(ServerEvent::Kind::repaired, verified);
        }
    } else if (audit_.located()) {
        peer_state_ = PeerState::desynced;
        ++stats_.hashes_checked;
        ++stats_.desyncs;
        const bool now_diverging =
            divergence_.note_desync(snapshot_.tick, verified + 1, history_.spans().second);
        stats_.diverging = divergence_.diverging();
        notify(ServerEvent::Kind::desynced, verified + 1);
        if (now_diverging) notify(ServerEvent::Kind::diverging, verified + 1);
    } else {
        peer_state_ = PeerState::asking;
        send(audit_.request());
    }
}

bool RemoteClient::escapes_audit() const {
    const Tick seconds =
        kUnauditedSeconds +
        static_cast<Tick>(snapshot_.compressed_bytes + downloaded_bytes_) / kSlowestBytesPerSecond;
    return history_.tick() - audited_at_ > seconds * history_.spans().second;
}

bool RemoteClient::repair_is_due(Micros now) const {
    if (peer_state_ == PeerState::compared) return true;
    return (peer_state_ == PeerState::desynced || peer_state_ == PeerState::left_behind) &&
           (!last_repair_ || now - *last_repair_ >= kMinRepairInterval);
}

void RemoteClient::repair(Micros now) {
    if (peer_state_ == PeerState::compared) {
        peer_state_ = PeerState::compressing;
        awaited_ = snapshots_.start_patch(std::move(outlined_), std::move(held_));
        return;
    }
    const Micros since_repair = last_repair_ ? now - *last_repair_ : kRecentRepair;
    last_repair_ = now;
    if (peer_state_ == PeerState::left_behind) {
        notify(ServerEvent::Kind::fell_behind, history_.tick());
        start_snapshot(history_.tick(), std::nullopt);
        return;
    }
    const Tick bad_tick = audit_.verified_tick() + 1;
    const bool exact = since_repair >= kRecentRepair && history_.has_state(bad_tick);
    start_snapshot(exact ? bad_tick : history_.tick(), bad_tick);
    awaits_first_match_ = true;
}

void RemoteClient::start_snapshot(Tick tick, std::optional<Tick> first_bad_tick, bool compare) {
    const bool knows_agreed = first_bad_tick && history_.has_state(*first_bad_tick - 1);
    await_snapshot(snapshots_.start(history_.state(tick),
                                    knows_agreed ? &history_.state(*first_bad_tick - 1) : nullptr, compare),
                   tick, first_bad_tick);
}

void RemoteClient::await_snapshot(SnapshotId id, Tick tick, std::optional<Tick> first_bad_tick) {
    // One that was never announced leaves its epoch to this one.
    const bool announced = std::exchange(awaited_, id) == 0;
    snapshot_ = {.epoch = announced ? next_epoch(snapshot_.epoch) : snapshot_.epoch,
                 .tick = tick,
                 .hash = history_.hash(tick),
                 .first_bad_tick = first_bad_tick};
    if (first_bad_tick && *first_bad_tick >= history_.oldest_tick())
        snapshot_.bad_tick_hash = history_.hash(*first_bad_tick);
    // A desynced client goes on playing until the repair, and confirms up to this tick to compare it.
    if (!first_bad_tick || (tick == history_.tick() && feed_.acknowledged() + 1 < history_.oldest_tick()))
        feed_.restart();
    audit_.restart(tick);
    peer_state_ = PeerState::compressing;
}

void RemoteClient::snapshot_compressed(const PackedSnapshot& packed) {
    if (packed.id != awaited_) return;
    if (packed.outlined) {
        outlined_ = packed.outlined;
        held_ = {};
        peer_state_ = PeerState::comparing;
        send(SnapshotOutline{snapshot_.tick, snapshot_.first_bad_tick.has_value(), packed.raw_bytes,
                             packed.sections});
        return;
    }
    awaited_ = 0;
    snapshot_.raw_bytes = packed.raw_bytes;
    snapshot_.compressed_bytes = static_cast<std::uint32_t>(packed.compressed->size());
    snapshot_.agreed_fingerprint = packed.agreed_fingerprint;
    sender_.emplace(snapshot_.epoch, packed.compressed);
    may_request_ = packed.assets != offered_;
    if (may_request_) offer(packed.assets);
    send(snapshot_);
    peer_state_ = PeerState::transferring;
    ++stats_.snapshots_sent;
}

void RemoteClient::offer(const std::vector<PackedAsset>& assets) {
    offered_ = assets;
    AssetOffer message;
    for (const PackedAsset& asset : offered_) {
        if (message.entries.size() == kMaxEntriesInOffer) send(std::exchange(message, {}));
        message.entries.push_back(asset.entry);
    }
    send(message);
}

Standing RemoteClient::standing(PlayerSlot slot) const {
    return {slot, stats_.rtt_ms, static_cast<int>(late_share_ * 1000),
            static_cast<int>(std::min<std::uint64_t>(stats_.desyncs, 0xFFFF))};
}

void RemoteClient::send_tick(Micros now, const std::optional<Standing>& standing) {
    if (arrival_) arrival_->wait = std::clamp<Micros>(now - arrival_time_, 0, Arrival::kMaxWait);
    const ServerHeader header{.tick = history_.input_tick(),
                              .arrival = std::exchange(arrival_, std::nullopt),
                              .input_ack = inputs_.empty() ? std::nullopt : inputs_.front().newest(),
                              .epoch = snapshot_.epoch,
                              .verified_tick = audit_.verified_tick(),
                              .standing = standing,
                              .match = match_tag(match_),
                              .delivery = history_.tick() % kDeliveryPeriod == 0
                                              ? std::optional(delivery_.recent())
                                              : std::nullopt};
    const bool listening = now - last_heard_ < kSilence;
    feed_.send(header, stats_.rtt_ms, patience() * history_.spans().second / kSecond, listening);
    if (sender_ && listening) send_chunks(now);
}

Micros RemoteClient::patience() const {
    // A receipt waits for the client's tick and then for ours.
    return (knows_rtt_ ? stats_.rtt_ms : kAssumedRttMs) * kMillisecond * 5 / 4 +
           3 * kSecond / history_.spans().second;
}

void RemoteClient::send_chunks(Micros now) {
    if (knows_rtt_) sender_->give_up_on(now - patience());
    for (Tick left = kMaxChunksPerSecond / history_.spans().second; left > 0; --left) {
        const std::optional<SnapshotChunk> chunk = sender_->next_chunk(now);
        if (!chunk) return;
        host_.send(stats_.peer, Channel::chunks, encode(*chunk));
    }
}

}  // namespace backstep::netcode
