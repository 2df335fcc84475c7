#pragma once

#include "physics/solver/island_groups.hpp"

namespace backstep::physics {

class NarrowPhase;
struct SolvedBody;

/// Lets a group be solved in several slices of a tick, each with contact points of its own. The pairs stay
/// those of the tick. Between `begin` and `end` it moves the group's cached bodies, which no other group
/// reads.
class Slicer {
public:
    Slicer(const BodyCache& cache, IslandGroups& groups) : cache_(cache), groups_(groups) {}

    void reserve(std::size_t bodies);
    void begin(const ActiveSet& set, const IslandGroup& group);
    /// Before each slice.
    void find_points(const Settings& settings, const ActiveSet& set, const IslandGroup& group);
    /// After each.
    void advance(const ActiveSet& set, const IslandGroup& group, std::span<const SolvedBody> solved);
    /// Puts the bodies back, and makes the results those of the whole tick.
    void end(const ActiveSet& set, const IslandGroup& group, std::span<SolvedBody> solved);

private:
    struct Body {
        Motion motion;
        BodyFrame frame;
        float turn_m;
        Vec3 moved_m;
        bool overflowed;  ///< It stands still for the remaining slices, so that points can be found.
    };
    struct Impact {
        float peak_impulse;
        float approach_speed;
        float tick_impulse;
    };

    std::size_t find_again(const NarrowPhase& narrow_phase, const CachedBody& owner,
                           std::span<ActiveContact> pair);

    const BodyCache& cache_;
    IslandGroups& groups_;
    std::vector<Body> bodies_;
    std::vector<Impact> impacts_;  ///< For each of the group's contacts.
    std::vector<Contact> previous_;
};

}  // namespace backstep::physics
