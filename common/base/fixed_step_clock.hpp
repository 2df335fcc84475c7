#pragma once

#include <algorithm>

#include "base/time.hpp"

namespace backstep {

/// A capped accumulator on an integer clock. Step N is due at exactly start + N / rate, so no error builds
/// up. A late caller catches up step by step, but never owes more than the cap: time beyond it is dropped.
class FixedStepClock {
public:
    FixedStepClock(Micros start, int tick_rate, Micros max_backlog)
        : start_(start), tick_rate_(tick_rate), max_backlog_(max_backlog) {}

    [[nodiscard]] Micros next_due() const { return start_ + (steps_ + 1) * kSecond / tick_rate_; }
    /// The time that was given up because the backlog was full.
    [[nodiscard]] Micros dropped() const { return dropped_; }

    /// True, and the step is counted, if one is due.
    bool take_step(Micros now) {
        const Micros backlog = now - next_due();
        if (backlog < 0) return false;
        const Micros excess = std::max<Micros>(0, backlog - max_backlog_);
        start_ += excess;
        dropped_ += excess;
        ++steps_;
        return true;
    }

private:
    Micros start_;
    int tick_rate_;
    Micros max_backlog_;
    std::int64_t steps_ = 0;
    Micros dropped_ = 0;
};

}  // namespace backstep
