#pragma once

#include "netcode/server/history.hpp"
#include "netcode/simulator/audit.hpp"

namespace backstep::netcode {

/// What a soak's server has played in the last minute, through all its matches. It throws AuditFailure if a
/// tick's events do not tell who is present.
class Truth {
public:
    struct Entry {
        std::uint64_t hash = 0;
        std::uint64_t news = 0;  ///< As `digest_of_news`.
    };

    explicit Truth(int tick_rate) : ticks_(60 * Tick{tick_rate}) {}

    /// The history's newest tick. Tick 0 starts a match.
    void add(const History& history);
    /// Null if it is too old, or has not been played.
    [[nodiscard]] const Entry* find(MatchNumber match, Tick tick) const;

private:
    void check_events(Tick tick, const TickInputs& inputs);

    TickRing<Entry> ticks_;
    std::vector<Tick> starts_;  ///< Where each match has its tick 0 in the ring.
    Tick end_ = 0;
    Slots present_;
    Slots lost_;
};

/// Of the events and commands, in their order.
std::uint64_t digest_of_news(const TickInputs& inputs);

}  // namespace backstep::netcode
