// The headers of the two unreliable packets. Each is followed by `count` ticks of inputs, in InputCodec's
// form: the client's at once, and the server's from the next whole byte.
#pragma once

#include <optional>

#include "netcode/protocol/bits.hpp"
#include "netcode/protocol/telemetry.hpp"
#include "netcode/protocol/transfer.hpp"

namespace backstep::netcode {

inline constexpr std::uint32_t kMaxTicksInPacket = 255;
/// Further ones go unreported, and may be sent again in vain.
inline constexpr std::size_t kMaxHeldRanges = 16;
/// No header is longer.
inline constexpr std::size_t kMaxServerHeaderBits = 304;
inline constexpr std::size_t kMaxClientHeaderBits = 184 + kChunkSpan + 30 * kMaxHeldRanges;
/// What a server's packet has room for. A longer tick travels in fragments of this size.
inline constexpr std::size_t kFragmentBytes = kMaxMessageBytes - kMaxServerHeaderBits / 8;
inline constexpr std::size_t kMaxTickBytes = 32 * kFragmentBytes;

/// Ticks that a client has after a gap, in rising order, and so cannot use yet.
struct HeldTicks {
    /// The most that one range skips, or has.
    static constexpr Tick kMaxSpan = 4095;

    struct Range {
        Tick first = 0;
        Tick last = 0;
    };

    std::array<Range, kMaxHeldRanges> ranges{};
    std::size_t count = 0;

    [[nodiscard]] std::span<const Range> all() const { return std::span(ranges).first(count); }
};

struct ClientHeader {
    std::uint16_t sequence = 0;
    std::optional<int> rtt_ms;  ///< Now and then, for the table of players.
    Tick received_through = 0;  ///< The client has the authoritative inputs up to here.
    Epoch epoch = 0;            ///< The newest snapshot that has begun to arrive.

    /// Until that snapshot is adopted, the client reports its progress; afterwards, its hash.
    bool adopted = false;
    ChunkReceipt receipt;
    Tick confirmed_tick = 0;
    std::uint64_t hash_chain = 0;  ///< Over every tick after the snapshot's, up to `confirmed_tick`.

    Tick first_tick = 0;
    std::uint32_t count = 0;  ///< Each has an input for each of the client's players.
    std::uint8_t match = match_tag(1);
    HeldTicks held{};
};

/// When a client's packet arrived, from which the client learns the round trip and how early its inputs are.
struct Arrival {
    static constexpr std::uint32_t kMaxMissed = 7;
    static constexpr Micros kWaitUnit = 250;
    static constexpr Micros kMaxWait = 0xFFFF * kWaitUnit;

    std::uint16_t sequence = 0;
    /// The packets just before it that had not come; it brought their inputs.
    std::uint32_t missed_before = 0;
    Micros wait = 0;  ///< From its arrival to the start of ServerHeader::tick.
};

struct ServerHeader {
    Tick tick = 0;  ///< The server's newest.
    std::optional<Arrival> arrival;
    std::optional<Tick> input_ack;  ///< The newest of this client's inputs that the server has.
    Epoch epoch = 0;
    Tick verified_tick = 0;            ///< The hash chain of `epoch` matches up to here.
    std::optional<Standing> standing;  ///< Now and then, of each player in turn.

    Tick first_tick = 0;
    std::uint32_t count = 0;
    /// The first tick is coded against the tick before. Else it is coded against nothing, and the client
    /// needs no earlier one.
    bool continues = false;
    std::uint8_t match = match_tag(1);

    struct Fragment {
        std::uint32_t index = 0;
        std::uint32_t total_bytes = 0;
    };
    std::optional<Fragment> fragment{};  ///< Of one tick.
    std::optional<Delivery> delivery{};  ///< Now and then, of this client's packets.

    /// Each tick has one such packet.
    [[nodiscard]] bool opens_tick() const {
        return first_tick + count - 1 == tick && (!fragment || fragment->index == 0);
    }
};

void write(BitWriter& writer, const ClientHeader& header);
void write(BitWriter& writer, const ServerHeader& header);
/// `nearby` is any tick of the present, to complete the ticks' high bits.
ClientHeader read_client_header(BitReader& reader, Tick nearby);
ServerHeader read_server_header(BitReader& reader, Tick nearby);

}  // namespace backstep::netcode
