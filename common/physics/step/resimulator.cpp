#include "physics/step/resimulator.hpp"

#include <tuple>
#include <utility>

#include "physics/step/scratch.hpp"

namespace backstep::physics {
namespace {

/// Gives a page the cached step's version of each record that `is_reused`, and keeps the others.
template <class R, class IsReused>
void merge_page(PagedTable<R>& table, const PagedTable<R>& cached, std::uint32_t page,
                const IsReused& is_reused, std::vector<R>& merged) {
    const std::span<const R> ours = table.page(page);
    const std::span<const R> theirs = cached.page(page);
    merged.clear();
    make_room(merged, ours.size() + theirs.size());
    auto next = theirs.begin();
    const auto take_theirs_while = [&](const auto& comes_first) {
        for (; next != theirs.end() && comes_first(*next); ++next) {
            if (is_reused(*next)) merged.push_back(*next);
        }
    };
    for (const R& record : ours) {
        if (is_reused(record)) continue;
        take_theirs_while([&](const R& other) { return other.key() < record.key(); });
        merged.push_back(record);
    }
    take_theirs_while([](const R& /*other*/) { return true; });

    // A shared page keeps its hash, and the next tick's comparison skips it.
    if (same_bytes<R>(merged, theirs)) {
        table.share_page(page, cached);
    } else {
        table.assign_page(page, merged);
    }
}

}  // namespace

WakeListener* Resimulator::begin(const CachedStep& cached, const Tables& tables,
                                 std::span<const BodyId> culled) {
    before_ = tables;
    reusing_ = disturbance_.find(cached, tables);
    if (!reusing_) return nullptr;
    for (const BodyId id : culled) {
        if (cached.stepped_.contains(id)) disturbance_.add(id);
    }
    parked_.clear();
    make_room(parked_, cache_.slot_count());
    cache_.for_each_awake([&](BodyId id) {
        if (!cached.stepped_.contains(id) || disturbance_.bodies().contains(id)) return;
        cache_.set_awake(id, false);
        parked_.push_back(id);
    });
    return this;
}

void Resimulator::woken(const CachedBody& body, std::vector<Slot>& also_wake) {
    for (const BodyId id : disturbance_.add(body.id())) {
        // A true sleeper of that island stays asleep, unless this run has a reason of its own to wake it.
        if (const CachedBody& member = cache_.by_id(id); !member.motion.asleep)
            also_wake.push_back(member.slot);
    }
}

void Resimulator::reuse_records(const CachedStep& cached, Tables& tables, StepReport& report) {
    const Tables& after = cached.after_;
    std::uint32_t last_page = kBodyPageLimit;
    reused_.for_each([&](BodyId id) {
        const std::uint32_t page = id / kBodiesPerPage;
        if (std::exchange(last_page, page) == page) return;
        for (const Motion& motion : after.motions.page(page)) {
            if (!reused_.contains(motion.id)) continue;
            ++report.stepped_bodies;
            if (!motion.asleep) ++report.awake_bodies;
        }
        for (const JointLink& link : after.joint_links.page(page)) {
            if (reused_.contains(link.body) && (link.is_a != 0 || !reused_.contains(link.other)))
                ++report.joints;
        }
        if (reused_.has_all_of_page(page)) {
            report.contacts += static_cast<std::uint32_t>(after.contacts.page(page).size());
            tables.motions.share_page(page, after.motions);
            tables.contacts.share_page(page, after.contacts);
            return;
        }
        const auto owner_reused = [&](const Contact& contact) { return reused_.contains(contact.owner); };
        report.contacts +=
            static_cast<std::uint32_t>(std::ranges::count_if(after.contacts.page(page), owner_reused));
        merge_page(tables.contacts, after.contacts, page, owner_reused, contacts_);
        merge_page(
            tables.motions, after.motions, page,
            [&](const Motion& motion) { return reused_.contains(motion.id); }, motions_);
    });

    const auto merge_table = [&](auto& table, const auto& earlier, const auto& later, const auto& is_reused,
                                 auto& room) {
        later.for_each_unshared_page(
            earlier, [&](std::uint32_t page) { merge_page(table, later, page, is_reused, room); });
    };
    const Tables& before = cached.before_;
    const auto own_reused = [&](const auto& record) { return reused_.contains(record.id); };
    merge_table(
        tables.contact_links, before.contact_links, after.contact_links,
        [&](const Link& link) { return reused_.contains(link.target); }, links_);
    merge_table(
        tables.joints, before.joints, after.joints,
        [&](const Joint& joint) { return reused_.contains(joint.a) || reused_.contains(joint.b); }, joints_);
    merge_table(tables.characters, before.characters, after.characters, own_reused, characters_);
    merge_table(tables.vehicles, before.vehicles, after.vehicles, own_reused, vehicles_);
    merge_table(
        tables.wheels, before.wheels, after.wheels,
        [&](const Wheel& wheel) { return reused_.contains(wheel.vehicle); }, wheels_);
}

void Resimulator::reuse_events(const CachedStep& cached, std::vector<ContactEvent>& events) {
    events_.clear();
    make_room(events_, std::max(cache_.slot_count(), events.size() + cached.events_.size()));
    auto fresh = events.begin();
    for (const ContactEvent& event : cached.events_) {
        if (!reused_.contains(event.a) && !reused_.contains(event.b)) continue;
        for (; fresh != events.end() && std::tie(fresh->a, fresh->b) < std::tie(event.a, event.b); ++fresh) {
            events_.push_back(*fresh);
        }
        events_.push_back(event);
    }
    events_.insert(events_.end(), fresh, events.end());
    events = events_;
}

void Resimulator::note_dominant_island(CachedStep& cached, const ActiveSet& set) const {
    const std::uint32_t pages = cached.after_.motions.page_limit();
    cached.dominant_island_.reset(pages);
    const std::uint32_t heaviest = islands_.heaviest_island(set);
    std::uint32_t members = 0;
    for (std::uint32_t body = heaviest; body < set.bodies.size(); ++body) {
        if (islands_.island_of(body) != heaviest || !set.bodies[body]->dynamic()) continue;
        cached.dominant_island_.insert(set.bodies[body]->id());
        ++members;
    }
    if (members <= cached.disturbance_limit()) cached.dominant_island_.reset(pages);
}

void Resimulator::finish(CachedStep& cached, const ActiveSet& set, Tables& tables,
                         std::vector<ContactEvent>& events, StepReport& report) {
    const std::uint32_t simulated_bodies = report.stepped_bodies;
    if (reusing_) {
        reused_.assign_difference(cached.stepped_, disturbance_.bodies());
        reuse_records(cached, tables, report);
        reuse_events(cached, events);
        // The cache still has their old records, and catches up at the next step.
        for (const BodyId id : parked_) {
            if (reused_.contains(id) || !cache_.by_id(id).motion.asleep) cache_.set_awake(id, true);
        }
    }

    cached.stepped_.reset(tables.motions.page_limit());
    if (reusing_) reused_.for_each([&](BodyId id) { cached.stepped_.insert(id); });
    cached.never_reused_.clear();
    make_room(cached.never_reused_, 0);
    for (const CachedBody* body : set.bodies) {
        if (body->dynamic()) cached.stepped_.insert(body->id());
        if (body->swept) cached.never_reused_.push_back(body->id());
    }
    cached.never_reused_.insert(cached.never_reused_.end(), set.lost_a_joint.begin(), set.lost_a_joint.end());
    std::swap(cached.before_, before_);
    cached.after_ = tables;
    make_room(cached.events_, events.size());
    cached.events_ = events;
    cached.report_ = report;
    cached.reused_bodies_ = report.stepped_bodies - simulated_bodies;
    note_dominant_island(cached, set);
}

}  // namespace backstep::physics
