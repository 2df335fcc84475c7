#pragma once

#include <optional>

#include "physics/step/cached_step.hpp"

namespace backstep::physics {

/// The cached steps of as many ticks as rollbacks have lately gone back. Each holds on to what its tick
/// changed. There are none until a tick is run for the second time, so that a server never pays for them.
class RecentSteps {
public:
    /// For the tick that is about to run. May be null.
    CachedStep* step_for(std::int64_t tick) {
        const std::optional<std::int64_t> last = std::exchange(last_, tick);
        if (last >= tick) {
            steps_.resize(kMostTicks);
            kept_ = std::clamp(*last - tick + 1 + kSpareTicks, kept_, kMostTicks);
            if (*last - tick >= kMostTicks) newest_ = tick;
        }
        if (steps_.empty()) return nullptr;
        if (tick > newest_) {
            newest_ = tick;
            if (tick % kTicksPerShrink == 0) kept_ = std::max(kept_ - 1, kLeastTicks);
            for (const std::int64_t age : {kept_, kept_ + 1}) {
                if (age < kMostTicks) at(tick - age).forget();
            }
        }
        return &at(tick);
    }

private:
    /// A deeper rollback finds the cached steps of later ticks, which save little but do no harm.
    static constexpr std::int64_t kMostTicks = 64;
    static constexpr std::int64_t kLeastTicks = 12;
    static constexpr std::int64_t kSpareTicks = 4;
    static constexpr std::int64_t kTicksPerShrink = 32;

    CachedStep& at(std::int64_t tick) { return steps_[static_cast<std::size_t>(tick) % steps_.size()]; }

    std::vector<CachedStep> steps_;
    std::optional<std::int64_t> last_;
    std::int64_t newest_ = std::numeric_limits<std::int64_t>::min();
    std::int64_t kept_ = kLeastTicks;
};

}  // namespace backstep::physics
