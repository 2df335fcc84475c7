#include "netcode/secure/seal.hpp"

#include <algorithm>
#include <cstring>

#include "base/assert.hpp"

namespace backstep::netcode {
namespace {

constexpr std::uint64_t kCounterSpan = std::uint64_t{1} << (8 * kCounterBytes);

/// The counter with these low bits that is nearest to `expected`.
std::uint64_t complete(std::uint64_t low_bits, std::uint64_t expected) {
    const std::uint64_t ahead = (low_bits - expected) % kCounterSpan;
    const bool earlier = ahead >= kCounterSpan / 2 && expected + ahead >= kCounterSpan;
    return expected + ahead - (earlier ? kCounterSpan : 0);
}

}  // namespace

ConnectionId connection_of(ByteView datagram) {
    ConnectionId id = 0;
    if (datagram.size() >= kClientSealBytes) std::memcpy(&id, datagram.data(), sizeof id);
    return id;
}

ByteView Sealer::seal(SealKind kind, ByteView payload, DatagramBuffer& buffer) {
    BACKSTEP_ASSERT(payload.size() <= kMaxMessageBytes);
    const std::size_t counter_at = id_ != 0 ? sizeof id_ : 0;
    std::memcpy(buffer.data(), &id_, counter_at);
    std::memcpy(&buffer[counter_at], &counter_, kCounterBytes);
    const std::span datagram = std::span(buffer).first(counter_at + kServerSealBytes + payload.size());
    const std::span body = datagram.subspan(counter_at + kCounterBytes);
    body[0] = static_cast<std::byte>(kind);
    std::copy_n(payload.data(), payload.size(), body.data() + 1);  // ranges::copy goes byte by byte
    cipher_.encrypt(counter_++, datagram.first(counter_at + kCounterBytes), body.first(1 + payload.size()),
                    body);
    return datagram;
}

std::optional<Opener::Opened> Opener::open(ByteView datagram, DatagramBuffer& buffer) {
    const std::size_t overhead = counter_at_ + kServerSealBytes;
    if (datagram.size() < overhead || datagram.size() > overhead + kMaxMessageBytes) return std::nullopt;
    std::uint64_t low_bits = 0;
    std::memcpy(&low_bits, &datagram[counter_at_], kCounterBytes);
    const std::uint64_t counter = complete(low_bits, next_);
    const std::size_t body_at = counter_at_ + kCounterBytes;
    if (!cipher_.decrypt(counter, datagram.first(body_at), datagram.subspan(body_at), buffer))
        return std::nullopt;

    if (counter >= next_ + kWindow) next_ = counter + 1 - kWindow;
    for (; next_ <= counter; ++next_) seen_.reset(next_ % kWindow);
    const std::uint64_t behind = next_ - 1 - counter;
    const bool replayed = behind >= kWindow || seen_.test(counter % kWindow);
    if (!replayed) seen_.set(counter % kWindow);
    return Opened{static_cast<SealKind>(buffer[0]), std::span(buffer).subspan(1, datagram.size() - overhead),
                  replayed, behind};
}

}  // namespace backstep::netcode
