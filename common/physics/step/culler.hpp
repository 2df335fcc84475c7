#pragma once

#include <backstep/region.hpp>

#include <optional>

#include "physics/step/active_set.hpp"
#include "physics/step/body_set.hpp"

namespace backstep::physics {

class IslandGroups;

/// Wraps one predicted step, and parks the awake bodies that are outside its regions. As in a Resimulator,
/// the step wakes those that a simulated body touches, so an island moves as a whole or not at all. What
/// has moved goes on through the later ticks of that prediction, or it would stop at the region's edge.
///
/// A large island is cut instead: its slow bodies around the simulated ones are *held*, and count as
/// kinematic for the step. Its fast ones are woken, with those in their way, so the simulated part grows
/// along what moves.
class Culler {
public:
    explicit Culler(BodyCache& cache) : cache_(cache) {}

    /// With the cache in sync. False if it will leave nothing out.
    bool begin(std::int64_t tick, std::span<const Region> regions, const Tables& tables);
    [[nodiscard]] std::span<const BodyId> parked() const { return parked_; }
    /// Before the step looks for the contacts of these bodies.
    void hold_around(std::span<CachedBody* const> bodies, const Tables& tables);
    /// Right after the step. True if it held any, so that no island's result can be trusted.
    bool release_held();
    /// Last of all. Returns how many are still parked.
    std::uint32_t finish();

    /// After a step that left nothing out.
    void note_large_islands(const ActiveSet& set, const IslandGroups& islands, const Tables& tables);

private:
    [[nodiscard]] bool is_inside(const CachedBody& body) const;

    BodyCache& cache_;
    std::span<const Region> regions_;
    std::vector<BodyId> parked_;
    std::vector<CachedBody*> held_;
    std::optional<std::int64_t> last_tick_;  ///< Of the last step, if that left bodies out.
    BodySet left_out_;                       ///< By that step.
    BodySet struck_;       ///< Within reach of a fast body, which a held one would stop like a wall.
    bool in_use_ = false;  ///< It has been given a region.
    BodySet in_large_islands_;
};

}  // namespace backstep::physics
