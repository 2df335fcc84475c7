#include "physics/step/disturbance.hpp"

#include <limits>

#include "physics/collision/contact_finder.hpp"
#include "physics/step/scratch.hpp"

namespace backstep::physics {
namespace {

/// A limit's count does not say whose it is, and a dropped contact leaves no trace of whom it woke.
bool met_a_limit(const StepReport& report) {
    return report.dropped_contacts.count + report.too_fast.count + report.at_edge.count +
               report.overflowed.count + report.crowded.count !=
           0;
}

bool is_fixed(const Tables& tables, BodyId id) {
    const Properties* body = tables.properties.find(id);
    return body != nullptr && body->type == BodyType::fixed;
}

/// Two hulls or assets can have one id, and then the bodies' own records may not show that they differ.
bool has_renamed_hull(const Tables& now, const Tables& before) {
    bool renamed = false;
    now.hull_points.for_each_difference(before.hull_points, [&](const HullPoints* a, const HullPoints* b) {
        renamed = renamed || (a != nullptr && b != nullptr && a->points_m != b->points_m);
    });
    now.geometry_uses.for_each_difference(
        before.geometry_uses, [&](const GeometryUse* a, const GeometryUse* b) {
            renamed = renamed || (a != nullptr && b != nullptr && a->asset != b->asset);
        });
    return renamed;
}

/// Calls `visit(record)` for both versions of each record that differs, in the pages that are `wanted`.
template <class R, class Visit, class Wanted>
void for_each_version(const PagedTable<R>& now, const PagedTable<R>& before, const Visit& visit,
                      const Wanted& wanted) {
    now.for_each_unshared_page(before, [&](std::uint32_t page) {
        if (!wanted(page)) return;
        now.for_each_difference_in_page(before, page, [&](const R* ours, const R* theirs) {
            if (ours != nullptr) visit(*ours);
            if (theirs != nullptr) visit(*theirs);
        });
    });
}

template <class R, class Visit>
void for_each_version(const PagedTable<R>& now, const PagedTable<R>& before, const Visit& visit) {
    for_each_version(now, before, visit, [](std::uint32_t /*page*/) { return true; });
}

}  // namespace

void Disturbance::mark(BodyId id) {
    if (bodies_.contains(id)) return;
    bodies_.insert(id);
    list_.push_back(id);
    if (cached_->stepped_.contains(id)) ++stepped_count_;
    if (cached_->dominant_island_.contains(id)) stepped_count_ = cached_->report_.stepped_bodies;
}

/// Only stepped bodies are in an island, and only they have results to distrust.
void Disturbance::mark_partners(BodyId id) {
    const auto mark_if_stepped = [&](BodyId other) {
        if (cached_->stepped_.contains(other)) mark(other);
    };
    for (const Tables* tables : {&cached_->before_, &cached_->after_}) {
        for (const Contact& contact : records_of(tables->contacts, id)) mark_if_stepped(contact.other);
        for (const Link& link : records_of(tables->contact_links, id)) mark_if_stepped(link.target);
    }
    for (const JointLink& link : records_of(cached_->before_.joint_links, id)) {
        mark_if_stepped(id);
        mark_if_stepped(link.other);
    }
}

/// An awake body finds its own contacts, and so reaches whoever it touches. A sleeper looks for none.
void Disturbance::mark_approaching(BodyId id) {
    const CachedBody& sleeper = cache_.by_id(id);
    for (const BroadPhase::Neighbour& neighbour : cache_.neighbours(sleeper)) {
        if (cached_->stepped_.contains(neighbour.id) &&
            cache_[neighbour.slot].reach.overlaps(sleeper.reach)) {
            mark(neighbour.id);
        }
    }
}

/// A kinematic body that stood still may have hidden an edge of a mesh from bodies that it did not touch.
void Disturbance::mark_beside_seams(BodyId id) {
    const Tables& before = cached_->before_;
    const Properties* body = before.properties.find(id);
    if (before.geometries == nullptr || body == nullptr || body->dynamic() ||
        !before.motions.find(id)->asleep)
        return;
    const Aabb bounds = bounds_of(shape_of(before, *body), centred_pose(*before.motions.find(id), *body));
    cache_.query(bounds.grown(speculative_margin_m(*body, fall_in_a_tick_m(before.settings))),
                 [&](const CachedBody& other) {
                     if (cached_->stepped_.contains(other.id())) mark(other.id());
                 });
}

void Disturbance::spread(std::uint32_t limit) {
    for (; spread_count_ < list_.size() && stepped_count_ <= limit; ++spread_count_) {
        if (cached_->stepped_.contains(list_[spread_count_])) mark_partners(list_[spread_count_]);
    }
}

std::span<const BodyId> Disturbance::add(BodyId id) {
    const std::size_t first = list_.size();
    mark(id);
    spread(std::numeric_limits<std::uint32_t>::max());
    return std::span(list_).subspan(first);
}

bool Disturbance::find(const CachedStep& cached, const Tables& now) {
    const Tables& before = cached.before_;
    if (cached.report_.stepped_bodies == 0 || met_a_limit(cached.report_)) return false;
    if (!same_bytes<Settings>({&now.settings, 1}, {&before.settings, 1})) return false;
    if (has_renamed_hull(now, before) || !cache_.crowded().empty()) return false;

    cached_ = &cached;
    bodies_.reset(std::max(now.motions.page_limit(), before.motions.page_limit()));
    list_.clear();
    make_room(list_, cache_.slot_count());
    spread_count_ = 0;
    stepped_count_ = 0;
    const std::uint32_t limit = cached.disturbance_limit();

    // An awake body that the cached step did not step has no result to distrust, and finds whom it touches.
    const bool only_dynamic_move = cache_.census().only_dynamic_move();
    const auto is_newcomer = [&](const Motion& motion) {
        return !motion.asleep && !cached.stepped_.contains(motion.id) &&
               (only_dynamic_move || cache_.by_id(motion.id).dynamic());
    };
    now.motions.for_each_unshared_page(before.motions, [&](std::uint32_t page) {
        if (stepped_count_ > limit) return;
        if (const std::span<const Motion> motions = now.motions.page(page);
            motions.size() == kBodiesPerPage && std::ranges::all_of(motions, is_newcomer))
            return;
        now.motions.for_each_difference_in_page(before.motions, page,
                                                [&](const Motion* ours, const Motion* theirs) {
                                                    if (ours == nullptr || !is_newcomer(*ours))
                                                        mark((ours != nullptr ? ours : theirs)->id);
                                                });
    });
    if (stepped_count_ > limit) return false;
    for_each_version(now.properties, before.properties, [&](const Properties& body) { mark(body.id); });

    // These are the changed bodies. One that is not dynamic is in no island, yet acts on all that it touches.
    // NOLINTNEXTLINE(modernize-loop-convert): marking appends to the list
    for (std::size_t i = 0, changed = list_.size(); i < changed; ++i) {
        const BodyId id = list_[i];
        // A fixed body also stops fast ones that never had a contact with it.
        if (is_fixed(now, id) || is_fixed(before, id)) return false;
        if (!cached.stepped_.contains(id)) mark_partners(id);
        if (const Motion* motion = now.motions.find(id); motion != nullptr && motion->asleep)
            mark_approaching(id);
        mark_beside_seams(id);
    }

    const auto mark_pair = [&](BodyId a, BodyId b) {
        mark(a);
        mark(b);
    };
    // A contact matters if the cached step stepped its owner; or its other body, whose links then differ.
    const auto near_stepped = [&](std::uint32_t page) { return cached.stepped_.has_any_of_page(page); };
    for_each_version(
        now.contacts, before.contacts,
        [&](const Contact& contact) { mark_pair(contact.owner, contact.other); }, near_stepped);
    for_each_version(
        now.contact_links, before.contact_links, [&](const Link& link) { mark(link.body); }, near_stepped);
    for_each_version(now.joints, before.joints, [&](const Joint& joint) { mark_pair(joint.a, joint.b); });
    const auto mark_own = [&](const auto& record) { mark(record.id); };
    for_each_version(now.loads, before.loads, mark_own);
    for_each_version(now.characters, before.characters, mark_own);
    for_each_version(now.vehicles, before.vehicles, mark_own);
    for_each_version(now.wheels, before.wheels, [&](const Wheel& wheel) { mark(wheel.vehicle); });
    for_each_version(now.vacancies, before.vacancies, [&](const Vacancy& vacancy) {
        cache_.query(wake_bounds(vacancy), [&](const CachedBody& body) { mark(body.id()); });
    });
    for (const BodyId id : cached.never_reused_) mark(id);
    before.vacancies.for_each([&](const Vacancy& vacancy) {
        if (vacancy.kind == Vacancy::Kind::seeks_sensor && cached.stepped_.contains(vacancy.id))
            mark(vacancy.id);
    });

    spread(limit);
    return stepped_count_ <= limit;
}

}  // namespace backstep::physics
