#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "netcode/protocol/protocol.hpp"

namespace backstep::netcode {

/// `burst` events at once, and from then on one in each `interval`.
struct Rate {
    int burst = 1;
    Micros interval = kSecond;
};

class RateLimit {
public:
    explicit RateLimit(Rate rate) : rate_(rate) {}

    [[nodiscard]] bool allows(Micros now) const {
        return paid_until_ <= now + (rate_.burst - 1) * rate_.interval;
    }
    /// Counts an event, unless it is one too many. One with a `weight` counts as so many, and may overdraw.
    bool take(Micros now, std::size_t weight = 1) {
        if (!allows(now)) return false;
        paid_until_ = std::max(paid_until_, now) + rate_.interval * static_cast<Micros>(weight);
        return true;
    }

private:
    Rate rate_;
    Micros paid_until_ = std::numeric_limits<Micros>::min();
};

/// A limit for each origin, in fixed memory. Origins can share one, but no two of a /24 network do.
class OriginLimits {
public:
    explicit OriginLimits(Rate rate) : limits_(kPrime, RateLimit(rate)) {}

    RateLimit& operator[](Origin origin) { return limits_[origin % kPrime]; }

private:
    static constexpr std::size_t kPrime = 1021;

    std::vector<RateLimit> limits_;
};

}  // namespace backstep::netcode
