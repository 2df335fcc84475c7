#pragma once

#include "netcode/protocol/tick_packets.hpp"
#include "netcode/server/history.hpp"
#include "netcode/server/host.hpp"

namespace backstep::netcode {

/// Sends the authoritative inputs to one client. Each packet repeats the ticks before the newest as far as a
/// budget goes, so that most losses cost nothing. A tick that is lost all the same is sent again.
class InputFeed {
public:
    /// The budget, for the newest tick and its repeats.
    static constexpr std::size_t kBaseBytes = 160;
    static constexpr std::size_t kBytesForTwoPlayers = 3;
    /// It grows with a longer round trip than this, since that is what a resend costs.
    static constexpr std::size_t kBudgetRttMs = 128;
    /// A tick's extra packets for lost ticks, beside as many as the newest took.
    static constexpr int kSparePackets = 1;

    InputFeed(const History& history, ServerHost& host, PeerId peer)
        : history_(history), host_(host), peer_(peer), sent_at_(history.spans().inputs) {}

    /// The client needs no inputs up to the history's newest tick, because it gets that tick's snapshot.
    void restart();
    void acknowledge(Tick tick, const HeldTicks& held);
    [[nodiscard]] Tick acknowledged() const { return acknowledged_; }

    /// Completes `header` and sends it. A tick counts as lost if the client has a later one, or after
    /// `patience` ticks. A client that is not `listening` gets the newest tick only.
    void send(ServerHeader header, int rtt_ms, Tick patience, bool listening);

private:
    [[nodiscard]] ByteView coded(Tick tick) const {
        return tick == start_ + 1 ? opening_ : history_.frame(tick).coded;
    }
    /// The earliest tick, from `limit` on, from which `room` bytes reach the newest.
    [[nodiscard]] Tick earliest_within(std::size_t room, Tick limit) const;
    [[nodiscard]] bool is_lost(Tick tick, Tick patience) const;
    /// Gives the number of packets, which is one unless it is a single long tick.
    int send_run(ServerHeader& header, Tick first, Tick last);

    const History& history_;
    ServerHost& host_;
    PeerId peer_;
    Tick start_ = 0;
    Bytes opening_;  ///< The tick after the start, coded against nothing.
    Tick acknowledged_ = 0;
    HeldTicks held_;
    TickRing<Tick> sent_at_;  ///< The newest tick at the time that each was last sent.
};

}  // namespace backstep::netcode
