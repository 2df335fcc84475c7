// Kinematic bodies in sensors. Neither is in an island, so these touches are found apart from the step, and
// no cached run has them.
#pragma once

#include "physics/step/body_cache.hpp"

namespace backstep::physics {

/// Calls `visit(link)` for each entry of `sensed` with this body. For a sensor it costs all of them.
template <class Visit>
void for_each_sensing(const PagedTable<Link>& sensed, const Properties& body, const Visit& visit) {
    if (sensed.size() == 0) return;
    for (const Link& link : records_of(sensed, body.id)) visit(link);
    if (!body.sensor) return;
    sensed.for_each([&](const Link& link) {
        if (link.target == body.id) visit(link);
    });
}

ContactEvent event_of(const Tables& tables, const Link& link, ContactEvent::Kind kind);
/// For a body that an edit takes away. The next step has the events.
void end_sensings(Tables& tables, const Properties& body);

class Sensing {
public:
    explicit Sensing(BodyCache& cache) : cache_(cache) {}

    /// Before a step, with the cache in sync: updates `sensed` for what moves or has been edited, and appends
    /// the events.
    void update(Tables& tables, std::vector<ContactEvent>& events);

private:
    void note_pairs(const CachedBody& body);

    BodyCache& cache_;
    std::vector<CachedBody*> awake_;
    std::vector<BodyId> changed_;
    std::vector<Link> pairs_;  ///< Those that may have begun or ceased to touch.
};

}  // namespace backstep::physics
