#include "physics/collision/contact_finder.hpp"

#include <tuple>

#include "physics/actors/probe_reach.hpp"
#include "physics/collision/persistence.hpp"
#include "physics/collision/seams.hpp"
#include "physics/solver/inertia.hpp"
#include "physics/step/culler.hpp"
#include "physics/step/scratch.hpp"

namespace backstep::physics {
namespace {

/// Impacts between bodies with at least this restitution are taken one pair at a time.
constexpr float kElasticRestitution = 0.5F;
/// Without a patch, a ball would spin on the spot for ever, and keep its whole island awake.
constexpr float kPatchFraction = 0.005F;

/// Whether gravity is likely to accelerate it, rather than press it on something.
float falls(const CachedBody& body) {
    return body.dynamic() && body.motion.rest_ticks == 0 && !body.motion.asleep
               ? body.properties.gravity_scale
               : 0;
}

/// `previous` stands for the pair in the last tick, or is null.
void describe(const CachedBody& owner, const CachedBody& other, const Contact* previous,
              ActiveContact& active) {
    set_material(owner, other, active);
    active.fall = falls(owner) - falls(other);
    active.against_fixed = other.dynamic() ? 0 : 1;
    const float other_restitution = other.dynamic() ? other.properties.restitution : 1;
    active.elastic = std::min(owner.properties.restitution, other_restitution) >= kElasticRestitution ? 1 : 0;
    active.patch_radius_m = kPatchFraction * owner.properties.inner_radius_m;
    active.rolling_radius_m =
        std::max(owner.properties.rolling_resistance, other.properties.rolling_resistance) *
        owner.properties.inner_radius_m;
    active.idle = false;
    active.is_new = previous == nullptr;
    active.was_touching = previous != nullptr && previous->touching;
    active.other_slot = other.slot;
    active.other_frame = &other.frame;
    active.owner_frame = &owner.frame;
}

/// For a pair that does not touch, of which one feels the other with its legs or wheels. The contact pushes
/// nothing. It makes the two one island, which wakes, sleeps and is re-simulated as a whole.
void set_placeholder(const CachedBody& owner, const CachedBody& other, std::span<const Contact> before,
                     ActiveContact& active) {
    const Pose pose = other.pose().to_local(owner.pose());
    Manifold manifold{.normal = {0, 1, 0}};
    manifold.add(pose.position_m, kWorldExtentM);
    set_contact(owner, other, manifold, pose, false, active.contact);
    describe(owner, other, before.empty() ? nullptr : &foremost(before), active);
    active.strikes = false;
    set_idle(active, kWorldExtentM);
}

/// Starts from the load of the same pair's contact, if the other body has owned one until now.
void take_over(std::span<const Contact> theirs, ActiveContact& active) {
    if (theirs.empty()) return;
    float load = 0;
    for (const ContactPoint& point : theirs[0].points) load += point.impulse;
    Contact& contact = active.contact;
    for (ContactPoint& point : std::span(contact.points).first(contact.point_count))
        point.impulse = load / static_cast<float>(contact.point_count);
    contact.friction_impulse = -theirs[0].friction_impulse;
    active.was_touching = theirs[0].touching;
}

bool is_deep(const ActiveContact& active, const CachedBody& owner) {
    return active.contact.points[0].separation_m < -0.25F * owner.properties.inner_radius_m &&
           active.against_fixed == 0;
}

/// Removes the contact that matters least, and keeps the order of the rest.
void drop_one(std::span<ActiveContact> contacts) {
    const auto rank = [](const ActiveContact& active) {
        return std::tuple(-active.against_fixed, active.contact.least_separation_m(), active.contact.other);
    };
    const auto least =
        std::max_element(contacts.begin(), contacts.end(),
                         [&](const ActiveContact& a, const ActiveContact& b) { return rank(a) < rank(b); });
    std::copy(least + 1, contacts.end(), least);
}

}  // namespace

void ContactFinder::follow_links(const CachedBody& body, Scratch& scratch) const {
    const auto wake = [&](BodyId id) {
        if (cache_.is_awake(id)) return;
        if (const CachedBody& other = cache_.by_id(id); other.dynamic())
            scratch.to_wake.push_back(other.slot);
    };
    for (const Link& link : scratch.links.records_of(body.id())) wake(link.target);
    scratch.joined.clear();
    for (const JointLink& link : scratch.joint_links.records_of(body.id())) {
        if (link.collide == 0) scratch.joined.push_back(link.other);
        wake(link.other);
        if (body.dynamic() && (link.is_a != 0 || !cache_.by_id(link.other).dynamic()))
            scratch.joints.push_back(link.joint);
    }
}

/// The neighbours that this body must test: those whose contact it would own, and those that it might wake.
/// Which neighbours are listed depends on history; which of them pass this test does not.
std::span<const BroadPhase::Neighbour> ContactFinder::within_reach(const CachedBody& body,
                                                                   Scratch& scratch) const {
    const std::span<const BroadPhase::Neighbour> neighbours = cache_.neighbours(body);
    grow_to(scratch.within_reach, 2 * neighbours.size());
    BroadPhase::Neighbour* const kept = scratch.within_reach.data();
    BroadPhase::Neighbour* const candidates = kept + neighbours.size();
    // No branches: about every other neighbour passes each test, and none can be predicted.
    std::size_t concerned = 0;
    for (const BroadPhase::Neighbour& neighbour : neighbours) {
        candidates[concerned] = neighbour;
        concerned += static_cast<std::size_t>(neighbour.owned) |
                     static_cast<std::size_t>(!cache_.is_awake(neighbour.id));
    }
    std::size_t count = 0;
    for (const BroadPhase::Neighbour& neighbour : std::span(candidates, concerned)) {
        const CachedBody& other = cache_[neighbour.slot];
        kept[count] = neighbour;
        count += static_cast<std::size_t>(body.reach.overlaps(other.reach)) &
                 static_cast<std::size_t>(body.reach_ball.overlaps(other.reach_ball));
    }
    for (const BroadPhase::Neighbour& neighbour : std::span(kept, count)) prefetch(cache_[neighbour.slot]);
    return {kept, count};
}

/// Appends the pair's contacts to the `count` that the body has, and returns how many there were.
std::uint32_t ContactFinder::add_several(const NarrowPhase& narrow_phase, const CachedBody& body,
                                         const CachedBody& other, std::span<const Contact> previous,
                                         std::uint32_t count, Scratch& scratch) {
    const std::span<ActiveContact> room(scratch.contacts.data() + scratch.used + count, kMaxPairContacts);
    const std::span<const Contact> before = contacts_with(previous, other.id());
    const std::size_t found = narrow_phase.find_several(body, other, before, room);
    for (ActiveContact& active : room.first(found))
        describe(body, other, before.empty() ? nullptr : &foremost(before), active);
    return static_cast<std::uint32_t>(found);
}

void ContactFinder::visit(const Tables& tables, const NarrowPhase& narrow_phase, const CachedBody& body,
                          std::uint32_t thread) {
    Scratch& scratch = scratch_[thread];
    follow_links(body, scratch);
    const std::span<const Contact> previous = scratch.previous.records_of(body.id());
    const std::span<const BroadPhase::Neighbour> neighbours = within_reach(body, scratch);
    grow_to(scratch.contacts,
            scratch.used + std::min<std::size_t>(neighbours.size() * kMaxPairContacts, kMaxOwnedContacts) +
                kMaxPairContacts);
    ActiveContact* const found = scratch.contacts.data() + scratch.used;
    std::uint32_t count = 0;
    std::uint32_t on_ground = 0;
    std::uint32_t deep = 0;

    auto next_previous = previous.begin();
    for (const BroadPhase::Neighbour& neighbour : neighbours) {
        const CachedBody& other = cache_[neighbour.slot];
        if (!layers_collide(body.properties, other.properties) ||
            std::ranges::find(scratch.joined, neighbour.id) != scratch.joined.end())
            continue;

        ActiveContact& active = found[count];
        // Against a body that a Culler holds, it owns the contact for now.
        if (!neighbour.owned && (other.dynamic() || !body.dynamic())) {
            // If the sleeper has a contact with this body already, its link has woken it.
            if (narrow_phase.would_touch(other, body) || feel_each_other(tables, other, body))
                scratch.to_wake.push_back(other.slot);
            continue;
        }
        std::uint32_t added = 1;
        if (is_composite(body, other)) {
            added = add_several(narrow_phase, body, other, previous, count, scratch);
        } else {
            while (next_previous != previous.end() && next_previous->other < neighbour.id) ++next_previous;
            const bool known = next_previous != previous.end() && next_previous->other == neighbour.id;
            const Contact* before = known ? &*next_previous : nullptr;
            if (narrow_phase.find(body, other, before, active.contact)) {
                describe(body, other, before, active);
                active.strikes = false;
                if (!neighbour.owned && !known)
                    take_over(contacts_with(records_of(tables.contacts, neighbour.id), body.id()), active);
            } else {
                added = 0;
            }
        }
        if (added == 0) {
            if (cache_.census().actors == 0 || !feel_each_other(tables, body, other)) continue;
            set_placeholder(body, other, contacts_with(previous, other.id()), active);
            added = 1;
        }
        if (!other.awake && other.dynamic()) scratch.to_wake.push_back(other.slot);
        on_ground += other.dynamic() ? 0U : added;
        if (is_deep(active, body) && ++deep > kMaxDeepContacts) {
            add(scratch.dropped, {1, body.id()});
            continue;
        }
        for (count += added; count > kMaxOwnedContacts; --count) {
            drop_one({found, count});
            add(scratch.dropped, {1, body.id()});
        }
    }

    if (on_ground > 1) smooth_seams(cache_, body, {found, count});

    std::uint32_t kept = 0;
    for (const Contact& contact : previous) {
        while (kept < count && found[kept].contact.other < contact.other) ++kept;
        if (kept < count && found[kept].contact.other == contact.other) continue;
        if (&contact != &foremost(contacts_with(previous, contact.other))) continue;
        scratch.ended.push_back(&contact);
        const CachedBody& other = cache_.by_id(contact.other);
        if (!other.awake && other.dynamic()) scratch.to_wake.push_back(other.slot);
    }
    runs_[body.slot] = {thread, static_cast<std::uint32_t>(scratch.used), count};
    scratch.used += count;
}

void ContactFinder::wake_requested(WakeListener* listener) {
    scratch_.for_each([&](Scratch& scratch) {
        // NOLINTNEXTLINE(modernize-loop-convert): the listener adds to the list
        for (std::size_t i = 0; i < scratch.to_wake.size(); ++i) {
            CachedBody& body = cache_[scratch.to_wake[i]];
            if (body.awake || body.crowded || !body.dynamic()) continue;
            cache_.set_awake(body.id(), true);
            frontier_.push_back(&body);
            if (listener != nullptr) listener->woken(body, scratch.to_wake);
        }
        scratch.to_wake.clear();
    });
}

void ContactFinder::collect(Tables& tables, ActiveSet& set, StepReport& report) {
    cache_.list_awake(set.bodies);
    set.contacts.clear();
    make_room(set.contacts, cache_.slot_count());
    for (const CachedBody* body : set.bodies) {
        const Run& run = runs_[body->slot];
        set.contacts.emplace_back(scratch_[run.thread].contacts.data() + run.first, run.count);
        report.contacts += run.count;
    }
    set.ended_contacts.clear();
    make_room(set.ended_contacts, cache_.slot_count());
    scratch_.for_each([&](const Scratch& scratch) {
        set.ended_contacts.insert(set.ended_contacts.end(), scratch.ended.begin(), scratch.ended.end());
        add(report.dropped_contacts, scratch.dropped);
    });
    if (!cache_.crowded().empty())
        report.crowded = {static_cast<std::uint32_t>(cache_.crowded().size()), cache_.crowded().front()};
    collect_joints(tables, set);
    report.joints = static_cast<std::uint32_t>(set.joints.size());
}

void ContactFinder::collect_joints(Tables& tables, ActiveSet& set) {
    std::size_t count = 0;
    joint_ids_.reset(tables.joints.page_limit());
    scratch_.for_each([&](const Scratch& scratch) {
        for (const JointId id : scratch.joints) joint_ids_.insert(id);
        count += scratch.joints.size();
    });
    set.joints.clear();
    set.joint_ends.clear();
    make_room(set.joints, count);
    make_room(set.joint_ends, count);
    Joint* record = nullptr;
    joint_ids_.for_each([&](JointId id) {
        if (record == nullptr || Joint::page_of(record->id) != Joint::page_of(id))
            record = tables.joints.edit_page(Joint::page_of(id)).data();
        while (record->id != id) ++record;
        Joint& joint = *set.joints.emplace_back(record);
        joint.force = joint.torque = {};
        const bool swapped = !cache_.by_id(joint.a).dynamic();
        const CachedBody& body = cache_.by_id(swapped ? joint.b : joint.a);
        const CachedBody& other = cache_.by_id(swapped ? joint.a : joint.b);
        set.joint_ends.push_back({body.awake_index, (other.awake ? other : body).awake_index, other.dynamic(),
                                  (joint.type == JointType::distance && joint.spring_hz > 0) ||
                                      (body.properties.soft && other.properties.soft),
                                  joint.break_force > 0 || joint.break_torque > 0});
    });
}

void ContactFinder::find(Tables& tables, WakeListener* listener, Culler* culler, ActiveSet& set,
                         StepReport& report) {
    grow_to(runs_, cache_.slot_count());
    scratch_.for_each([&](Scratch& scratch) {
        scratch.used = 0;
        scratch.dropped = {};
        scratch.previous = RecordWalk(tables.contacts);
        scratch.links = RecordWalk(tables.contact_links);
        scratch.joint_links = RecordWalk(tables.joint_links);
        scratch.ended.clear();
        scratch.joints.clear();
        make_room(scratch.contacts, kUsualContactsPerBody * cache_.slot_count() / workers_.thread_count(),
                  2 * kMaxOwnedContacts);
        make_room(scratch.ended, cache_.slot_count());
        make_room(scratch.to_wake, cache_.slot_count());
        make_room(scratch.joints, 0);
        make_room(scratch.joined, 0);
        make_room(scratch.within_reach, 0);
    });
    cache_.list_awake(frontier_);
    const auto request = [&](const CachedBody& body) {
        if (!body.awake && body.dynamic()) scratch_[0].to_wake.push_back(body.slot);
    };
    tables.vacancies.for_each([&](const Vacancy& vacancy) {
        cache_.query(wake_bounds(vacancy), [&](const CachedBody& body) {
            if (vacancy.kind == Vacancy::Kind::wakes_all) return request(body);
            if (body.properties.sensor && tables.motions.find(vacancy.id) != nullptr)
                request(cache_.by_id(vacancy.id));
        });
    });
    wake_requested(listener);

    const NarrowPhase narrow_phase(cache_, tables.settings);
    while (!frontier_.empty()) {
        if (culler != nullptr) culler->hold_around(frontier_, tables);
        workers_.for_each(frontier_.size(), 32, [&](std::size_t i, std::uint32_t thread) {
            if (i + 2 < frontier_.size()) {
                prefetch(*frontier_[i + 2]);
                __builtin_prefetch(cache_.neighbours(*frontier_[i + 1]).data());
            }
            set_tick_inertia(*frontier_[i], tables.settings.tick_s());
            visit(tables, narrow_phase, *frontier_[i], thread);
        });
        frontier_.clear();
        wake_requested(listener);
    }
    collect(tables, set, report);
}

}  // namespace backstep::physics
