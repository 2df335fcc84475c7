#pragma once

#include "physics/step/active_set.hpp"

namespace backstep::physics {

/// Puts the solved contacts of a step into the tables, and reports which began or ceased to touch.
class ContactWriter {
public:
    ContactWriter(const BodyCache& cache, Workers& workers)
        : cache_(cache), workers_(workers), scratch_(workers) {}

    // In the order of a step. Only `write` uses the workers.

    /// Any time after the contacts are found. From here to `write`, the tables' contacts are not to be read.
    void plan_pages(const ActiveSet& set, Tables& tables);
    /// The cache must still have the bodies where the tick found them.
    void write(const ActiveSet& set, std::vector<ContactEvent>& events);
    void complete(const ActiveSet& set, Tables& tables, std::vector<ContactEvent>& events);

private:
    /// A page to fill from the contacts of some awake bodies, and from its old contents for the sleepers.
    struct PageJob {
        std::span<const Contact> old_records;
        Contact* records;
        std::size_t first_body;
        std::size_t last_body;
    };
    struct Scratch {
        std::vector<ContactEvent> events;
        std::vector<Link> new_links;
    };

    void fill(const ActiveSet& set, const PageJob& job, Scratch& scratch) const;
    void finish(std::span<const ActiveContact> pair, Contact* records, Scratch& scratch) const;
    [[nodiscard]] ContactEvent event_of(const Contact& contact, ContactEvent::Kind kind,
                                        float approach_speed) const;

    const BodyCache& cache_;
    Workers& workers_;
    PerThread<Scratch> scratch_;
    std::vector<PageJob> jobs_;
    PagedTable<Contact> old_contacts_;  ///< Keeps the last tick's pages alive while they are read.
};

}  // namespace backstep::physics
