#pragma once

#include "physics/collision/narrow_phase.hpp"
#include "physics/step/active_set.hpp"
#include "physics/step/body_set.hpp"

namespace backstep::physics {

/// A vacancy wakes what was within a contact's distance of it.
inline Aabb wake_bounds(const Vacancy& vacancy) {
    return vacancy.bounds.grown(0.01F);
}

class Culler;

class WakeListener {
public:
    /// Told of each body that a step wakes, it may add more.
    virtual void woken(const CachedBody& body, std::vector<Slot>& also_wake) = 0;

protected:
    ~WakeListener() = default;
};

/// The first phase of a step. It finds the contacts of the awake bodies, wakes the sleepers that they touch,
/// touched or are joined to, and goes on from those until no more wake. So an island wakes as a whole within
/// one tick, even one that was loaded asleep and has no contacts yet.
class ContactFinder {
public:
    ContactFinder(BodyCache& cache, Workers& workers) : cache_(cache), workers_(workers), scratch_(workers) {}

    /// The cache must be in sync with the tables. The set's contacts are valid until the next call.
    void find(Tables& tables, WakeListener* listener, Culler* culler, ActiveSet& set, StepReport& report);

private:
    struct Scratch {
        std::vector<ActiveContact> contacts;  ///< Only the first `used` count.
        std::size_t used = 0;
        std::vector<const Contact*> ended;
        std::vector<BroadPhase::Neighbour> within_reach;
        std::vector<Slot> to_wake;
        std::vector<JointId> joints;
        LimitCount dropped;
        RecordWalk<Contact> previous;
        RecordWalk<Link> links;
        RecordWalk<JointLink> joint_links;
        std::vector<BodyId> joined;  ///< To the body that is being visited, and so clear of it.
    };
    /// Where a body's contacts lie.
    struct Run {
        std::uint32_t thread;
        std::uint32_t first;
        std::uint32_t count;
    };

    void visit(const Tables& tables, const NarrowPhase& narrow_phase, const CachedBody& body,
               std::uint32_t thread);
    static std::uint32_t add_several(const NarrowPhase& narrow_phase, const CachedBody& body,
                                     const CachedBody& other, std::span<const Contact> previous,
                                     std::uint32_t count, Scratch& scratch);
    void follow_links(const CachedBody& body, Scratch& scratch) const;
    void wake_requested(WakeListener* listener);
    std::span<const BroadPhase::Neighbour> within_reach(const CachedBody& body, Scratch& scratch) const;
    void collect(Tables& tables, ActiveSet& set, StepReport& report);
    void collect_joints(Tables& tables, ActiveSet& set);

    BodyCache& cache_;
    Workers& workers_;
    PerThread<Scratch> scratch_;
    std::vector<Run> runs_;  ///< By slot.
    std::vector<CachedBody*> frontier_;
    BodySet joint_ids_;
};

}  // namespace backstep::physics
