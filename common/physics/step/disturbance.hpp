#pragma once

#include "physics/step/body_cache.hpp"
#include "physics/step/cached_step.hpp"

namespace backstep::physics {

/// The bodies whose results in a cached step cannot be trusted: those that differ from what the cached step
/// began with, and all that shared an island with one of them in that run.
///
/// Islands are not stored. Two bodies were in one if contacts from before or after that run, or joints,
/// connect them, and the cached step's tables hold all of those.
class Disturbance {
public:
    explicit Disturbance(const BodyCache& cache) : cache_(cache) {}

    /// The cache must be in sync with `now`. False if the cached step is of no use: it cannot be trusted at
    /// all, or so little of it that the plain step is faster.
    [[nodiscard]] bool find(const CachedStep& cached, const Tables& now);
    /// Adds a body that the new run has reached, and its island in the cached step. Returns those that were
    /// not in yet.
    std::span<const BodyId> add(BodyId id);

    [[nodiscard]] const BodySet& bodies() const { return bodies_; }

private:
    void mark(BodyId id);
    void mark_partners(BodyId id);
    void mark_approaching(BodyId id);
    void mark_beside_seams(BodyId id);
    /// Stops early once more than `limit` of the bodies that the cached step stepped are in.
    void spread(std::uint32_t limit);

    const BodyCache& cache_;
    const CachedStep* cached_ = nullptr;
    BodySet bodies_;
    std::vector<BodyId> list_;  ///< The same bodies, in the order of marking.
    std::size_t spread_count_ = 0;
    /// Of those, the ones that the cached step stepped; or at least all of them, once its dominant island is
    /// reached.
    std::uint32_t stepped_count_ = 0;
};

}  // namespace backstep::physics
