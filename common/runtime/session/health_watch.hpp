#pragma once

#include <utility>

#include "netcode/protocol/telemetry.hpp"

namespace backstep::runtime {

/// What a player must be told at once.
struct Health {
    bool silent = false;  ///< Nothing comes from the server.
    bool overloaded = false;

    bool operator==(const Health&) const = default;
};

class HealthWatch {
public:
    /// Over four ticks at the lowest rate, and short enough to be on the screen within half a second.
    static constexpr Micros kSilence = 300 * kMillisecond;
    /// One deep rollback, or a catch-up after a stall, is over sooner.
    static constexpr Micros kOverloadTime = kSecond;
    static constexpr Micros kRecoveryTime = 2 * kSecond;

    void heard(Micros time) { last_heard_ = std::max(last_heard_, time); }
    /// After all that has arrived by `now` was `heard`.
    void check(Micros now) { health_.silent = now - last_heard_ > kSilence; }
    void note(Micros now, const netcode::TickSample& sample) {
        const bool behind = sample.overload_ticks > 0 || sample.backlog_ticks > 0;
        if (std::exchange(behind_, behind) != behind) since_ = now;
        if (now - since_ >= (behind ? kOverloadTime : kRecoveryTime)) health_.overloaded = behind;
    }

    [[nodiscard]] const Health& health() const { return health_; }

private:
    Health health_;
    Micros last_heard_ = 0;
    bool behind_ = false;
    Micros since_ = 0;
};

}  // namespace backstep::runtime
