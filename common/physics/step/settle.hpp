#pragma once

#include "physics/solver/solver.hpp"

namespace backstep::physics {

/// Turns the solver's result into the new motion of each body: it stops fast bodies at others, enforces
/// the limits, and puts islands to sleep.
class Settler {
public:
    Settler(const BodyCache& cache, Workers& workers) : cache_(cache), workers_(workers), reports_(workers) {}

    /// Changes only the `motion` and `swept` of the set's bodies.
    void settle(const Tables& tables, const ActiveSet& set, const Solver& solver, StepReport& report);

private:
    void move(CachedBody& body, const Solver& solver, StepReport& report) const;
    [[nodiscard]] std::uint32_t rest_ticks(const CachedBody& body, const Motion& before, Vec3 travel_m) const;
    void sleep_islands(const ActiveSet& set);
    void tie(std::uint32_t index, std::uint32_t other);

    const BodyCache& cache_;
    Workers& workers_;
    PerThread<StepReport> reports_;
    std::vector<Vec3> travels_m_;  ///< By index in the set.
    Vec3 fall_{};                  ///< What gravity adds to a velocity in a tick.
    float still_speed_ = 0;
    float tick_s_ = 0;
    std::uint32_t ticks_to_sleep_ = 0;
    /// A union-find forest over the set's bodies, and one more node for the islands that must stay awake.
    std::vector<std::uint32_t> parents_;
};

}  // namespace backstep::physics
