#pragma once

#include <utility>

#include "netcode/protocol/telemetry.hpp"
#include "runtime/platform/clock.hpp"

namespace backstep::runtime {

/// Times the phases of one pass, which begins when this is made.
class PassClock {
public:
    void enter(netcode::PassPhase phase) {
        if (phase != phase_) charge(std::exchange(phase_, phase));
    }
    [[nodiscard]] netcode::PassTimes stop() {
        charge(phase_);
        return times_;
    }

private:
    void charge(netcode::PassPhase phase) {
        const Micros before = std::exchange(since_, clock_now());
        times_.phase_us[static_cast<std::size_t>(phase)] +=
            static_cast<std::int32_t>(std::min<Micros>(since_ - before, 60 * kSecond));
    }

    netcode::PassTimes times_{clock_now()};
    netcode::PassPhase phase_ = netcode::PassPhase::receive;
    Micros since_ = times_.start;
};

}  // namespace backstep::runtime
