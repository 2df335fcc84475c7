#pragma once

#include <backstep/physics.hpp>

#include "physics/step/body_set.hpp"

namespace backstep::physics {

/// The latest run of one tick. When that tick runs again, the step takes from it the results of every island
/// that the differences cannot reach. Any cached step gives the same bits as none: a poor one only saves
/// less. It shares pages with the world, and so belongs to the same thread.
class CachedStep {
public:
    /// Of the bodies that the run stepped, how many had their results taken from the run before.
    [[nodiscard]] std::uint32_t reused_bodies() const { return reused_bodies_; }

    /// Lets go of its pages.
    void forget() {
        before_ = after_ = Tables();
        report_ = {};
    }

private:
    friend class Disturbance;
    friend class Resimulator;

    /// With more of its bodies disturbed than this, the plain step is faster.
    [[nodiscard]] std::uint32_t disturbance_limit() const { return report_.stepped_bodies * 3 / 4; }

    Tables before_;
    Tables after_;
    BodySet stepped_;  ///< The dynamic bodies that were awake during the step.
    /// An island that is over the limit by itself, if one was simulated. Whoever disturbs it can give up at
    /// once, and need not walk a pile's contacts to learn that.
    BodySet dominant_island_;
    /// Those whose paths were tested against other islands, and those that lost a joint.
    std::vector<BodyId> never_reused_;
    std::vector<ContactEvent> events_;
    StepReport report_;
    std::uint32_t reused_bodies_ = 0;
};

}  // namespace backstep::physics
