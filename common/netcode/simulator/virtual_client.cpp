#include "netcode/simulator/virtual_client.hpp"

#include <utility>

namespace backstep::netcode {

VirtualClient::VirtualClient(VirtualMatch& match, Setup setup)
    : match_(match),
      round_trip_(setup.link.round_trip),
      clock_start_(match.random().below(1'000'000'000)),
      clock_speed_(setup.clock_speed),
      cache_(std::move(setup.cache)),
      up_(
          match.scheduler(), setup.link, match.random().bits(),
          [this](Channel channel, ByteView message) { match_.deliver(peer_, channel, message); },
          VirtualLink::Direction::up),
      down_(match.scheduler(), setup.link, match.random().bits(),
            [this](Channel channel, ByteView message) { take(channel, message); }),
      peer_(match.connect(setup.origin.value_or(match.random().bits()), &down_)),
      game_(std::move(setup.game)),
      controller_(std::move(setup.controller)),
      core_(std::move(setup.config), *game_, *controller_, *this) {
    wake_at(match_.now());
}

Micros VirtualClient::local_time() const {
    return clock_start_ + static_cast<Micros>(clock_speed_ * static_cast<double>(match_.now()));
}

void VirtualClient::set_link(const LinkProfile& profile) {
    round_trip_ = profile.round_trip;
    up_.set_profile(profile);
    down_.set_profile(profile);
}

void VirtualClient::drop_for(Micros time) {
    up_.cut_until(match_.now() + time);
    down_.cut_until(match_.now() + time);
}

void VirtualClient::end(DisconnectReason reason) {
    if (!std::exchange(*running_, false)) return;
    match_.disconnect(peer_, reason, reason == DisconnectReason::goodbye ? round_trip_ : kTimeout);
}

std::optional<Bytes> VirtualClient::cached_asset(const AssetEntry& entry) {
    return cache_ && cache_->contains(entry.id) ? std::optional(cache_->at(entry.id)) : std::nullopt;
}

void VirtualClient::cache_asset(const AssetEntry& entry, Bytes&& compressed) {
    if (cache_) (*cache_)[entry.id] = std::move(compressed);
}

void VirtualClient::take(Channel channel, ByteView message) {
    if (!*running_) return;
    const bool suspended = match_.now() < suspended_until_;
    if (channel == Channel::control && (suspended || !waiting_.empty())) {
        waiting_.emplace_back(message.begin(), message.end());
    } else if (!suspended) {
        core_.receive(local_time(), channel, message);
    }
}

void VirtualClient::wake_at(Micros time) {
    match_.scheduler().at(time, [this, running = running_] {
        if (*running) wake();
    });
}

void VirtualClient::wake() {
    if (match_.now() < suspended_until_) {
        wake_at(suspended_until_);
        return;
    }
    for (const Bytes& message : std::exchange(waiting_, {}))
        core_.receive(local_time(), Channel::control, message);
    Micros work = 0;
    if (const std::optional<TickSample> sample = core_.advance(local_time())) {
        work = step_cost * sample->steps;
        core_.charge(work);
        on_pass(*sample);
    }
    if (!core_.failure().empty()) end(DisconnectReason::goodbye);
    wake_at(match_.now() + std::max<Micros>({1, work, core_.next_wake(local_time()) - local_time()}));
}

}  // namespace backstep::netcode
