#pragma once

#include "physics/collision/contact_finder.hpp"
#include "physics/solver/island_groups.hpp"
#include "physics/step/disturbance.hpp"

namespace backstep::physics {

/// Wraps one step so that it simulates only what differs from a cached step.
///
/// The undisturbed awake bodies are parked: the step treats them as sleepers. So when it finds that a
/// disturbed body touches one, it wakes it as it would any sleeper, and that island is simulated after all.
/// Whoever is still parked at the end gets the cached step's results.
class Resimulator final : public WakeListener {
public:
    Resimulator(BodyCache& cache, const IslandGroups& islands)
        : cache_(cache), islands_(islands), disturbance_(cache) {}

    /// Before the step, with the cache in sync. The step must have the returned listener, which may be null.
    /// The islands of `culled` bodies get no cached results.
    WakeListener* begin(const CachedStep& cached, const Tables& tables, std::span<const BodyId> culled);
    /// After the step: adds the reused results to its output, and replaces the cached step with this run.
    void finish(CachedStep& cached, const ActiveSet& set, Tables& tables, std::vector<ContactEvent>& events,
                StepReport& report);

private:
    void woken(const CachedBody& body, std::vector<Slot>& also_wake) override;
    void reuse_records(const CachedStep& cached, Tables& tables, StepReport& report);
    void reuse_events(const CachedStep& cached, std::vector<ContactEvent>& events);
    void note_dominant_island(CachedStep& cached, const ActiveSet& set) const;

    BodyCache& cache_;
    const IslandGroups& islands_;
    Disturbance disturbance_;
    bool reusing_ = false;
    Tables before_;
    std::vector<BodyId> parked_;
    BodySet reused_;

    // Room to merge one page, or one tick's events.
    std::vector<Motion> motions_;
    std::vector<Contact> contacts_;
    std::vector<Link> links_;
    std::vector<Joint> joints_;
    std::vector<Character> characters_;
    std::vector<Vehicle> vehicles_;
    std::vector<Wheel> wheels_;
    std::vector<ContactEvent> events_;
};

}  // namespace backstep::physics
