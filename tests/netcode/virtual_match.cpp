#include "virtual_match.hpp"

#include <gtest/gtest.h>

namespace backstep::netcode {
namespace {

constexpr std::size_t kPacketOverheadBytes = 38;
/// No client's clock starts where the server's does.
constexpr Micros kClockOffset = 123'456'789;

}  // namespace

Seat::Seat(VirtualMatch& match, PeerId peer_id, SeatOptions options)
    : peer(peer_id),
      match_(match),
      profile_(options.link),
      up_{{profile_, match.random_.bits()}},
      down_{{profile_, match.random_.bits()}},
      game_(options.game ? std::move(options.game) : match.options_.make_game()),
      controller_(options.controller ? std::move(options.controller)
                                     : std::make_unique<Fidget>(match.random_.bits(), options.stick_period)),
      core_(options.client, *game_, *controller_, *this) {
    match_.at(match_.now(), [this] { wake(); });
}

Micros Seat::local_time() const {
    return kClockOffset * peer + static_cast<Micros>(clock_speed * static_cast<double>(match_.now()));
}

void Seat::set_link(const LinkProfile& profile) {
    profile_ = profile;
    up_.model = {profile, match_.random_.bits()};
    down_.model = {profile, match_.random_.bits()};
}

void Seat::drop_for(Micros time) {
    dropping_until_ = match_.now() + time;
}

void Seat::suspend_for(Micros time) {
    suspended_until_ = match_.now() + time;
}

void Seat::leave() {
    gone_ = true;
    match_.at(match_.now() + profile_.round_trip, [this] { match_.server_.disconnected(peer); });
}

void Seat::transmit(Way& way, Channel channel, ByteView message,
                    const std::function<void(ByteView)>& deliver) {
    ASSERT_LE(message.size(), kMaxMessageBytes);
    const auto arrive_at = [&](Micros time) {
        match_.at(time, [deliver, bytes = Bytes(message.begin(), message.end())] { deliver(bytes); });
    };
    Micros sent = match_.now();
    std::optional<Micros> delay = way.model.next_delay();
    if (channel == Channel::ticks) {
        if (!delay || sent < dropping_until_) return;
        arrive_at(sent + *delay);
        if (match_.random_.chance(profile_.loss)) arrive_at(sent + 2 * *delay);  // a duplicate
        return;
    }
    for (Micros pause = profile_.round_trip + 2 * profile_.jitter + kMillisecond;
         !delay || sent < dropping_until_; pause *= 2) {
        sent += pause;
        delay = way.model.next_delay();
    }
    way.last_reliable_arrival = std::max(way.last_reliable_arrival, sent + *delay);
    arrive_at(way.last_reliable_arrival);
}

void Seat::send(Channel channel, ByteView message) {
    if (channel == Channel::ticks) bytes_up += message.size() + kPacketOverheadBytes;
    transmit(up_, channel, message,
             [this, channel](ByteView bytes) { match_.server_.receive(match_.now(), peer, channel, bytes); });
}

void Seat::take(Channel channel, ByteView message) {
    if (match_.now() >= suspended_until_) {
        core_.receive(local_time(), channel, message);
    } else if (channel == Channel::control) {
        match_.at(suspended_until_,
                  [this, bytes = Bytes(message.begin(), message.end())] { take(Channel::control, bytes); });
    }
}

void Seat::wake() {
    if (gone_) return;
    Micros work = 0;
    if (match_.now() >= suspended_until_) {
        const Tick head_before = core_.timeline() != nullptr ? core_.timeline()->head() : 0;
        if (const std::optional<TickSample> sample = core_.advance(local_time())) {
            if (!samples.empty())
                work = step_cost * (sample->rollback_ticks + std::max<Tick>(0, sample->tick - head_before));
            core_.charge(work);
            samples.push_back(*sample);
        }
    }
    const Micros pause = std::max<Micros>({1, work, core_.next_wake(local_time()) - local_time()});
    match_.at(std::max(suspended_until_, match_.now() + pause), [this] { wake(); });
}

void Seat::on_joined(const Welcome& message) {
    welcome = message;
    joined_at = match_.now();
}

void Seat::on_confirmed(Tick tick, std::uint64_t hash) {
    EXPECT_TRUE(hashes.empty() || tick > hashes.rbegin()->first)
        << "tick " << tick << " is confirmed out of order";
    hashes[tick] = hash;
}

void Seat::on_verdict(const VerdictRange& range) {
    for (Tick tick = range.first; tick <= range.last; ++tick) verdicts[tick] = range.verdict;
}

PlayerStats Seat::on_server() const {
    for (const PlayerStats& player : match_.server_.everyone()) {
        if (player.slot == slot()) return player;
    }
    throw std::runtime_error("the server does not know this client");
}

std::vector<Tick> Seat::wrong_ticks() const {
    std::vector<Tick> wrong;
    for (const auto& [tick, hash] : hashes) {
        if (hash != match_.hashes.at(tick)) wrong.push_back(tick);
    }
    return wrong;
}

double Seat::mean_rollback_ticks() const {
    return static_cast<double>(core_.stats().resimulated_ticks) /
           static_cast<double>(core_.stats().rollbacks);
}

VirtualMatch::VirtualMatch(MatchOptions options)
    : options_(std::move(options)),
      random_(options_.seed),
      game_(options_.make_game()),
      server_(options_.server, *game_, *options_.make_state(*game_), *this),
      clock_(0, options_.server.tick_rate, 250 * kMillisecond) {
    hashes[tick()] = server_.history().hash(tick());
    at(clock_.next_due(), [this] { tick_server(); });
}

Seat& VirtualMatch::join(SeatOptions options) {
    const auto peer = static_cast<PeerId>(seats_.size() + 1);
    server_.connected(now_, peer);
    return seats_.emplace_back(*this, peer, std::move(options));
}

void VirtualMatch::run_for(Micros time) {
    const Micros until = now_ + time;
    while (agenda_.begin()->first <= until) {
        const auto next = agenda_.extract(agenda_.begin());
        now_ = next.key();
        next.mapped()();
    }
    now_ = until;
}

void VirtualMatch::tick_server() {
    ASSERT_TRUE(clock_.take_step(now_));
    server_.tick(now_);
    hashes[tick()] = server_.history().hash(tick());
    at(std::max(clock_.next_due(), now_ + server_step_cost), [this] { tick_server(); });
}

std::size_t VirtualMatch::count(ServerEvent::Kind kind) const {
    return static_cast<std::size_t>(std::ranges::count(events, kind, &ServerEvent::kind));
}

void VirtualMatch::send(PeerId peer, Channel channel, ByteView message) {
    if (peer > seats_.size()) return;  // a stranger that a test made up
    Seat& seat = seats_[peer - 1];
    if (channel == Channel::ticks) seat.bytes_down += message.size() + kPacketOverheadBytes;
    seat.transmit(seat.down_, channel, message,
                  [&seat, channel](ByteView bytes) { seat.take(channel, bytes); });
}

void VirtualMatch::compress_snapshot(PeerId peer, Bytes raw) {
    at(now_ + kMillisecond,
       [this, peer, raw = std::move(raw)] { server_.snapshot_compressed(peer, compress(raw)); });
}

}  // namespace backstep::netcode
