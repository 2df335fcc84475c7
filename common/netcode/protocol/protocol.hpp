// The constants that both ends of a connection share. docs/protocol.md describes the messages.
#pragma once

#include <backstep/input.hpp>

#include <span>
#include <vector>

#include "base/time.hpp"

namespace backstep::netcode {

/// Goes up with each change to a message.
inline constexpr std::uint32_t kProtocolVersion = 2;

/// Of UDP payload. It passes any IPv6 link, and tunnels such as WireGuard, without being fragmented.
inline constexpr std::size_t kMaxDatagramBytes = 1200;
/// What is left of that inside a seal.
inline constexpr std::size_t kMaxMessageBytes = 1176;
inline constexpr std::size_t kMaxSpectators = 256;
/// A connection that is silent for this long is lost. It lets a laptop's lid be closed for 10 s.
inline constexpr Micros kTimeout = 15 * kSecond;
/// The pause before a reliable message is sent again doubles only up to this, or to two round trips. So
/// commands and repairs go on soon after an outage.
inline constexpr Micros kMaxResendPause = kSecond;
/// How long the seat of a player who has gone waits for its return.
inline constexpr Micros kRejoinWindow = 60 * kSecond;

enum class Channel : std::uint8_t {
    control,  ///< Reliable and ordered.
    ticks,    ///< May be lost, repeated or reordered.
    chunks,   ///< The same, for snapshots; from the server only.
    count
};

/// Names one connection to a server. Never reused.
using PeerId = std::uint32_t;
/// The machine that a peer is on, for rate limits: see IpAddress::origin.
using Origin = std::uint64_t;
/// Numbers a client's snapshots. It wraps, and is only ever compared for equality; 0 comes before the first.
using Epoch = std::uint8_t;

inline Epoch next_epoch(Epoch epoch) {
    return static_cast<Epoch>(epoch % 255 + 1);
}

/// Counts a server's matches from 1. A tick's packet has its low bits, since ticks start anew with each.
using MatchNumber = std::uint32_t;
inline constexpr std::size_t kMatchBits = 4;
inline std::uint8_t match_tag(MatchNumber match) {
    return static_cast<std::uint8_t>(match % (1U << kMatchBits));
}

using Bytes = std::vector<std::byte>;
using ByteView = std::span<const std::byte>;

/// Whether a tick from the wire leaves room to be offset, and to be turned into a time.
inline bool is_tick(Tick tick) {
    return tick >= 0 && tick < Tick{1} << 44;
}

/// The lengths of the histories, in ticks.
struct Spans {
    explicit Spans(int rate)
        : second(rate), states(3 * second), inputs(10 * second), max_lead(3 * second / 2) {}

    Tick second;
    Tick states;
    Tick inputs;    ///< Hashes too.
    Tick max_lead;  ///< How far past the newest authoritative inputs a client may go: a 1 s round trip, and
                    ///< margin.
};

}  // namespace backstep::netcode
