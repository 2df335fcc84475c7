#include "physics/step/contact_writer.hpp"

#include <tuple>

#include "physics/step/scratch.hpp"

namespace backstep::physics {
namespace {

/// Bodies that touch go on touching up to here, so that a rattle is not a stream of events.
constexpr float kPartedM = 0.01F;

/// A slower impact in a further place is no event.
constexpr float kMinHitSpeed = 0.5F;

bool has_finite_impulses(const Contact& contact) {
    const Vec3 friction = absolute(contact.friction_impulse) + absolute(contact.rolling_impulse);
    float sum = friction.x + friction.y + friction.z + std::fabs(contact.twist_impulse) +
                std::fabs(contact.tick_impulse);
    for (const ContactPoint& point : contact.points) sum += point.impulse;
    return sum < 1e30F;
}

void write_record(const ActiveContact& active, Contact& record) {
    record = active.contact;
    record.touching = record.sensor || active.peak_impulse > 0 ||
                      active.least_separation_m < (active.was_touching ? kPartedM : kTouchM);
    record.tick_impulse = record.sensor ? 0 : active.tick_impulse;
    if (!record.reusable) {
        record.found_at = {};
        record.steady_orientation = kNoRotation;
    }
    if (!has_finite_impulses(record)) {
        record.friction_impulse = {};
        record.twist_impulse = record.tick_impulse = 0;
        record.rolling_impulse = {};
        for (ContactPoint& point : record.points) point.impulse = 0;
    }
}

}  // namespace

ContactEvent ContactWriter::event_of(const Contact& contact, ContactEvent::Kind kind,
                                     float approach_speed) const {
    const Pose& other = cache_.by_id(contact.other).pose();
    const Vec3 point_m =
        contact.sensor ? cache_.by_id(contact.owner).pose().position_m : other.to_parent(contact.middle_m());
    const Vec3 to_owner = other.orientation * contact.normal;
    return {
        .kind = kind,
        .sensor = contact.sensor,
        .a = std::min(contact.owner, contact.other),
        .b = std::max(contact.owner, contact.other),
        .point_m = point_m,
        .normal = contact.other < contact.owner ? to_owner : -to_owner,
        .approach_speed = approach_speed,
        .part_a = contact.other < contact.owner ? contact.other_part : contact.owner_part,
        .part_b = contact.other < contact.owner ? contact.owner_part : contact.other_part,
    };
}

void ContactWriter::finish(std::span<const ActiveContact> pair, Contact* records, Scratch& scratch) const {
    const ActiveContact& first = pair.front();
    // Of those that touch, the one with the hardest impact; and the same of those in a further place.
    const ActiveContact* touching = nullptr;
    const ActiveContact* striking = nullptr;
    for (const ActiveContact& active : pair) {
        Contact& record = *records++;
        write_record(active, record);
        if (!record.touching) continue;
        if (touching == nullptr || active.approach_speed > touching->approach_speed) touching = &active;
        if (active.strikes && !record.sensor &&
            active.approach_speed > (striking != nullptr ? striking->approach_speed : kMinHitSpeed))
            striking = &active;
    }
    if (first.is_new && has_contact_links(cache_[first.other_slot].properties))
        scratch.new_links.push_back({.body = first.contact.other, .target = first.contact.owner});
    using Kind = ContactEvent::Kind;
    if (touching != nullptr && !first.was_touching) {
        const float speed = first.contact.sensor ? 0 : touching->approach_speed;
        scratch.events.push_back(event_of(touching->contact, Kind::begin, speed));
    } else if (touching == nullptr && first.was_touching) {
        scratch.events.push_back(event_of(first.contact, Kind::end, 0));
    } else if (striking != nullptr) {
        scratch.events.push_back(event_of(striking->contact, Kind::hit, striking->approach_speed));
    }
}

void ContactWriter::plan_pages(const ActiveSet& set, Tables& tables) {
    old_contacts_ = tables.contacts;
    jobs_.clear();
    make_room(jobs_, cache_.slot_count());
    for (std::size_t first = 0, last = 0; first < set.bodies.size(); first = last) {
        const std::uint32_t page = set.bodies[first]->id() / kBodiesPerPage;
        std::size_t count = 0;
        std::uint32_t awake_bits = 0;
        for (; last < set.bodies.size() && set.bodies[last]->id() / kBodiesPerPage == page; ++last) {
            count += set.contacts[last].size();
            awake_bits |= 1U << set.bodies[last]->id() % kBodiesPerPage;
        }
        std::span<const Contact> old_records;
        if (last - first < kBodiesPerPage) old_records = old_contacts_.page(page);
        for (const Contact& contact : old_records) count += ~awake_bits >> contact.owner % kBodiesPerPage & 1;
        jobs_.push_back({old_records, tables.contacts.replace_page(page, count).data(), first, last});
    }
}

void ContactWriter::fill(const ActiveSet& set, const PageJob& job, Scratch& scratch) const {
    Contact* record = job.records;
    auto old = job.old_records.begin();
    for (std::size_t i = job.first_body; i < job.last_body; ++i) {
        for (const BodyId id = set.bodies[i]->id(); old != job.old_records.end() && old->owner <= id; ++old) {
            if (old->owner < id) *record++ = *old;
        }
        for (std::span<const ActiveContact> left = set.contacts[i]; !left.empty();) {
            const std::size_t count = pair_size(left);
            finish(left.first(count), record, scratch);
            record += count;
            left = left.subspan(count);
        }
    }
    std::copy(old, job.old_records.end(), record);
}

void ContactWriter::write(const ActiveSet& set, std::vector<ContactEvent>& events) {
    scratch_.for_each([&](Scratch& scratch) {
        make_room(scratch.events, cache_.slot_count());
        make_room(scratch.new_links, cache_.slot_count());
    });
    workers_.for_each(jobs_.size(), 8,
                      [&](std::size_t i, std::uint32_t thread) { fill(set, jobs_[i], scratch_[thread]); });

    make_room(events, cache_.slot_count());
    for (const Contact* contact : set.ended_contacts) {
        if (contact->touching) events.push_back(event_of(*contact, ContactEvent::Kind::end, 0));
    }
}

void ContactWriter::complete(const ActiveSet& set, Tables& tables, std::vector<ContactEvent>& events) {
    for (const Contact* contact : set.ended_contacts)
        tables.contact_links.erase(Link::key_of(contact->other, contact->owner));
    scratch_.for_each([&](Scratch& scratch) {
        for (const Link& link : scratch.new_links) tables.contact_links.put(link);
        events.insert(events.end(), scratch.events.begin(), scratch.events.end());
        scratch.new_links.clear();
        scratch.events.clear();
    });
    std::sort(events.begin(), events.end(), [](const ContactEvent& x, const ContactEvent& y) {
        return std::tie(x.a, x.b) < std::tie(y.a, y.b);
    });
    old_contacts_.clear();
}

}  // namespace backstep::physics
