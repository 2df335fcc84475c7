#include "netcode/simulator/virtual_link.hpp"

#include <bit>

namespace backstep::netcode {
namespace {

constexpr std::size_t kUdpIpBytes = 28;
/// ENet's, for a reliable message and for its acknowledgement.
constexpr std::size_t kEnetBytes = 10;

Cipher cipher_of(std::uint64_t seed) {
    return Cipher(std::bit_cast<Secret>(std::array{seed, seed, seed, seed}));
}

}  // namespace

VirtualLink::VirtualLink(Scheduler& scheduler, const LinkProfile& profile, std::uint64_t seed,
                         Deliver deliver, Direction direction)
    : scheduler_(scheduler),
      profile_(profile),
      model_(profile, seed),
      deliver_(std::make_shared<Deliver>(std::move(deliver))),
      header_bytes_(kUdpIpBytes + (direction == Direction::up ? kClientSealBytes : kServerSealBytes)),
      sealer_(cipher_of(seed), direction == Direction::up ? 2 : 0),
      opener_(cipher_of(seed), direction == Direction::up) {}

void VirtualLink::set_profile(const LinkProfile& profile) {
    profile_ = profile;
    model_.set_profile(profile);
}

void VirtualLink::open(ByteView datagram, const Deliver& deliver) {
    DatagramBuffer buffer;
    const std::optional<Opener::Opened> opened = opener_.open(datagram, buffer);
    if (!opened || opened->replayed) {
        ++traffic_.rejected;
    } else if (opened->kind != SealKind::control) {  // which `send_reliably` puts in order
        deliver(channel_of(opened->kind).value(), opened->payload);
    }
}

void VirtualLink::inject(Micros delay, ByteView datagram) {
    scheduler_.after(delay, [this, alive = std::weak_ptr(deliver_), bytes = joined({datagram})] {
        if (const std::shared_ptr<Deliver> deliver = alive.lock()) open(bytes, *deliver);
    });
}

void VirtualLink::send(Channel channel, ByteView message) {
    const Micros now = scheduler_.now();
    traffic_.digest = hash_bytes(message, hash_chain(traffic_.digest, static_cast<std::uint64_t>(now)));
    traffic_.largest_message_bytes = std::max(traffic_.largest_message_bytes, message.size());
    if (channel == Channel::control) return send_reliably(message);

    traffic_.bytes += message.size() + header_bytes_;
    DatagramBuffer buffer;
    const ByteView datagram = sealer_.seal(kind_of(channel), message, buffer);
    const std::optional<Micros> delay = model_.next_delay();
    if (!delay || now < cut_until_ || !passes_tap(datagram)) return;
    inject(*delay, datagram);
    if (const std::optional<Micros> again = model_.duplicate_delay()) inject(*again, datagram);
}

void VirtualLink::send_reliably(ByteView message) {
    // A burst of loss is long over when the next try comes, so the tries are independent.
    LinkModel tries({profile_.round_trip, profile_.jitter, std::min(profile_.loss, 0.9F)}, traffic_.digest);
    Micros sent = scheduler_.now();
    std::optional<Micros> delay = model_.next_delay();
    const std::size_t wire_bytes = message.size() + header_bytes_ + kEnetBytes;
    traffic_.bytes += wire_bytes;
    const auto gets_through = [&] {
        if (!delay || sent < cut_until_) return false;
        DatagramBuffer buffer;
        const ByteView datagram = sealer_.seal(SealKind::control, message, buffer);
        if (!passes_tap(datagram)) return false;
        open(datagram, *deliver_);
        return true;
    };
    for (Micros pause = profile_.round_trip + 2 * profile_.jitter + 5 * kMillisecond; !gets_through();
         pause = std::min(2 * pause, std::max(kMaxResendPause, 2 * profile_.round_trip))) {
        sent += pause;
        delay = tries.next_delay();
        traffic_.bytes += wire_bytes;
    }
    traffic_.reverse_bytes += kUdpIpBytes + kClientSealBytes + kEnetBytes;
    reliable_bytes_under_way_ += message.size();
    traffic_.most_reliable_bytes_under_way =
        std::max(traffic_.most_reliable_bytes_under_way, reliable_bytes_under_way_);
    drained_at_ = std::max(drained_at_, sent + *delay);
    scheduler_.at(drained_at_, [this, alive = std::weak_ptr(deliver_), bytes = joined({message})] {
        const std::shared_ptr<Deliver> deliver = alive.lock();
        if (!deliver) return;
        reliable_bytes_under_way_ -= bytes.size();
        (*deliver)(Channel::control, bytes);
    });
}

}  // namespace backstep::netcode
