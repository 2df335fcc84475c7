#include "netcode/server/input_feed.hpp"

namespace backstep::netcode {
namespace {

constexpr std::size_t kInputBits = kMaxMessageBits - kMaxServerHeaderBits;
static_assert(1 + kMaxPlayers * (1 + InputCodec::kMaxInputBits) <= kInputBits,
              "One tick must fit one packet");

/// The earliest tick, no earlier than `limit`, from which one packet reaches the newest.
Tick earliest_that_fits(const History& history, Tick limit) {
    Tick first = history.input_tick();
    limit = std::max(limit, first - kMaxTicksInPacket + 1);
    std::size_t later_bits = 0;
    for (; first > limit; --first) {
        later_bits += history.frame(first).bits_after_previous;
        if (later_bits + history.frame(first - 1).bits_alone > kInputBits) break;
    }
    return first;
}

/// The latest tick, no later than `limit`, that one packet reaches from `first`.
Tick latest_that_fits(const History& history, Tick first, Tick limit) {
    Tick last = first;
    limit = std::min(limit, first + kMaxTicksInPacket - 1);
    std::size_t bits = history.frame(first).bits_alone;
    for (; last < limit; ++last) {
        bits += history.frame(last + 1).bits_after_previous;
        if (bits > kInputBits) break;
    }
    return last;
}

}  // namespace

void InputFeed::restart_after(Tick tick) {
    start_ = tick;
    acknowledged_ = tick;
}

void InputFeed::send(const History& history, ServerHeader header, bool listening, ServerHost& host,
                     PeerId peer) {
    const auto send_range = [&](Tick first, Tick last) {
        const History::Frame& opening = history.frame(first);
        header.first_tick = first;
        header.count = static_cast<std::uint32_t>(last - first + 1);
        header.continues = first - 1 == acknowledged_ && acknowledged_ > start_ &&
                           first > history.oldest_tick() && opening.bits_after_previous < opening.bits_alone;
        BitWriter writer;
        write(writer, header);
        static const TickInputs kNothing;
        for (Tick tick = first; tick <= last; ++tick) {
            const TickInputs& before =
                tick > first || header.continues ? history.frame(tick - 1).inputs : kNothing;
            history.codec().write(writer, before, history.frame(tick).inputs);
        }
        host.send(peer, Channel::ticks, writer.bytes());
    };

    const Tick newest = history.input_tick();
    const Tick needed = listening ? std::max(acknowledged_ + 1, history.oldest_tick()) : newest;
    const Tick first = earliest_that_fits(history, needed);
    send_range(first, newest);

    // The cursor sweeps the gap, so that a long one is not filled at one packet a round trip.
    header.arrival.reset();
    header.standing.reset();
    gap_cursor_ = std::max(gap_cursor_, needed);
    for (int sent = 0; sent < kMaxGapPackets && gap_cursor_ < first; ++sent) {
        const Tick last = latest_that_fits(history, gap_cursor_, first - 1);
        send_range(gap_cursor_, last);
        gap_cursor_ = last + 1;
    }
    if (gap_cursor_ >= first) gap_cursor_ = needed;
}

}  // namespace backstep::netcode
