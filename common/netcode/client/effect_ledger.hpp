#pragma once

#include "netcode/client/host.hpp"

namespace backstep::netcode {

/// Turns the effects of ticks that run many times into one announcement each, and one outcome.
class EffectLedger {
public:
    /// An effect that a rollback moves by up to this many ticks is still the same one, and is not played
    /// twice.
    static constexpr Tick kSlackTicks = 3;
    /// Further unconfirmed effects are dropped.
    static constexpr std::size_t kCapacity = 4096;

    explicit EffectLedger(ClientHost& host) : host_(host) { open_.reserve(kCapacity); }

    /// The ticks after `tick` will run again.
    void rewind(Tick tick);
    void record(Tick tick, std::span<const Effect> effects);
    /// The last run of `tick` was the true one. An effect is cancelled only now, since a later rollback could
    /// have brought it back.
    void confirm(Tick tick);
    /// No further tick will be confirmed.
    void cancel_all();

private:
    struct Entry {
        EffectEvent event;
        bool in_latest_run = true;
    };

    ClientHost& host_;
    std::vector<Entry> open_;
    std::uint64_t next_id_ = 1;
};

}  // namespace backstep::netcode
