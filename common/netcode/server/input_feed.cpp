#include "netcode/server/input_feed.hpp"

namespace backstep::netcode {

void InputFeed::restart() {
    start_ = acknowledged_ = history_.tick();
    opening_.clear();
    held_ = {};
}

void InputFeed::acknowledge(Tick tick, const HeldTicks& held) {
    if (tick < acknowledged_) return;
    acknowledged_ = tick;
    held_ = held;
}

Tick InputFeed::earliest_within(std::size_t room, Tick limit) const {
    Tick first = history_.input_tick();
    limit = std::max(limit, first - kMaxTicksInPacket + 1);
    std::size_t bytes = coded(first).size();
    while (first > limit && (bytes += coded(first - 1).size()) <= room) --first;
    return first;
}

bool InputFeed::is_lost(Tick tick, Tick patience) const {
    const Tick sent_at = sent_at_.at(tick);
    bool overtaken = false;
    for (const HeldTicks::Range& range : held_.all()) {
        if (range.first <= tick && tick <= range.last) return false;
        overtaken = range.last > sent_at;
    }
    return overtaken || history_.input_tick() - sent_at > patience;
}

int InputFeed::send_run(ServerHeader& header, Tick first, Tick last) {
    header.first_tick = first;
    header.count = static_cast<std::uint32_t>(last - first + 1);
    header.continues = first != start_ + 1;
    const ByteView opening = coded(first);
    std::uint32_t packets = 0;
    for (std::size_t offset = 0; offset < opening.size(); offset += kFragmentBytes, ++packets) {
        header.fragment.reset();
        if (opening.size() > kFragmentBytes)
            header.fragment = {packets, static_cast<std::uint32_t>(opening.size())};
        BitWriter writer;
        write(writer, header);
        writer.append(opening.subspan(offset, std::min(kFragmentBytes, opening.size() - offset)));
        for (Tick tick = first + 1; tick <= last; ++tick) writer.append(coded(tick));
        host_.send(peer_, Channel::ticks, writer.bytes());
        header.arrival.reset();
        header.standing.reset();
        header.delivery.reset();
    }
    for (Tick tick = first; tick <= last; ++tick) sent_at_.put(tick) = history_.input_tick();
    return static_cast<int>(packets);
}

void InputFeed::send(ServerHeader header, int rtt_ms, Tick patience, bool listening) {
    const Tick newest = history_.input_tick();
    const TickInputs& inputs = history_.frame(newest).inputs;
    if (newest == start_ + 1) history_.codec().put(opening_, {}, inputs);
    const Tick needed = listening ? std::max(acknowledged_ + 1, history_.oldest_tick()) : newest;

    // After a short outage, one full packet mends all at once.
    const bool all_at_once = newest - needed > patience && earliest_within(kFragmentBytes, needed) == needed;
    std::size_t budget =
        kBaseBytes + kBytesForTwoPlayers * static_cast<std::size_t>(inputs.present.count()) / 2;
    budget = std::clamp(budget * static_cast<std::size_t>(rtt_ms) / kBudgetRttMs, budget, kFragmentBytes);
    const Tick first = all_at_once ? needed : earliest_within(budget, needed);
    int spare = send_run(header, first, newest) + kSparePackets;

    for (Tick tick = needed; tick < first && spare > 0; ++tick) {
        if (!is_lost(tick, patience)) continue;
        const Tick run = tick;
        std::size_t bytes = coded(tick).size();
        while (tick + 1 < std::min<Tick>(first, run + kMaxTicksInPacket) && is_lost(tick + 1, patience) &&
               (bytes += coded(tick + 1).size()) <= kFragmentBytes)
            ++tick;
        spare -= send_run(header, run, tick);
    }
}

}  // namespace backstep::netcode
