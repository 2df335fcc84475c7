#pragma once

#include "netcode/server/host.hpp"

namespace backstep::server {

/// How a server is doing, as of its latest tick. Counts run from its start.
struct ServerMetrics {
    static constexpr std::array<Micros, 9> kTickBounds{250,  500,    1000,   2000,  4000,
                                                       8000, 16'000, 32'000, 64'000};

    Micros time = 0;  ///< On `clock_now()`.
    Tick ticks = 0;
    /// How many ticks took at most each of kTickBounds.
    std::array<std::uint64_t, kTickBounds.size()> ticks_within{};
    Micros work = 0;     ///< Of all ticks.
    Micros backlog = 0;  ///< How late the latest tick began.
    Micros dropped = 0;  ///< Time that the match lost, because the backlog was full.

    netcode::ServerTotals totals;
    std::uint64_t bytes_sent = 0;
    std::uint64_t bytes_received = 0;
    std::uint64_t rejected_packets = 0;
    std::uint64_t failed_sends = 0;

    void add_tick(Micros duration) {
        ++ticks;
        work += duration;
        for (std::size_t i = 0; i < kTickBounds.size(); ++i)
            ticks_within[i] += duration <= kTickBounds[i] ? 1U : 0U;
    }
};

}  // namespace backstep::server
