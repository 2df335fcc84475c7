#include "physics/solver/slicer.hpp"

#include "physics/collision/narrow_phase.hpp"
#include "physics/collision/seams.hpp"
#include "physics/solver/group_solver.hpp"
#include "physics/solver/inertia.hpp"
#include "physics/step/scratch.hpp"

namespace backstep::physics {

void Slicer::reserve(std::size_t bodies) {
    make_room(bodies_, bodies);
    previous_.reserve(kMaxPairContacts);
    make_room(impacts_, kUsualContactsPerBody * bodies);
}

void Slicer::begin(const ActiveSet& set, const IslandGroup& group) {
    bodies_.clear();
    for (const std::uint32_t index : group.bodies) {
        const CachedBody& body = *set.bodies[index];
        bodies_.push_back({body.motion, body.frame, body.turn_m, {}, false});
    }
    impacts_.assign(group.weight - group.bodies.size(), {});
}

void Slicer::find_points(const Settings& settings, const ActiveSet& set, const IslandGroup& group) {
    const float slice_s = settings.tick_s() / static_cast<float>(group.effort.slices);
    for (const std::uint32_t index : group.bodies) {
        CachedBody& body = *set.bodies[index];
        set_tick_inertia(body, slice_s,
                         body.slender ? impact_turn_rad(body) / static_cast<float>(group.effort.slices) : 0);
        body.turn_m = std::min(turning_speed(body.properties, body.motion) * slice_s, 1.0F) *
                      turning_reach_m(body.properties);
    }
    const NarrowPhase narrow_phase(cache_, settings, group.effort.slices);
    for (const std::uint32_t index : group.bodies) {
        const CachedBody& owner = *set.bodies[index];
        const std::span<ActiveContact> contacts = set.contacts[index];
        const std::span<ContactSummary> summaries = groups_.contacts_of(index);
        for (std::size_t first = 0, count = 0; first < contacts.size(); first += count) {
            count = pair_size(contacts.subspan(first));
            if (contacts[first].contact.sensor) continue;
            const std::size_t found = find_again(narrow_phase, owner, contacts.subspan(first, count));
            for (std::size_t i = first; i < first + count; ++i) {
                contacts[i].idle = false;
                if (i >= first + found) set_idle(contacts[i], kWorldExtentM);
                summaries[i].point_count = i < first + found ? contacts[i].contact.point_count : 0;
            }
        }
        smooth_seams(cache_, owner, contacts);
    }
}

/// A pair keeps its number of contacts for the whole tick. Returns how many of them are in use.
std::size_t Slicer::find_again(const NarrowPhase& narrow_phase, const CachedBody& owner,
                               std::span<ActiveContact> pair) {
    const CachedBody& other = cache_[pair[0].other_slot];
    previous_.clear();
    for (const ActiveContact& active : pair) previous_.push_back(active.contact);
    if (!is_composite(owner, other))
        return narrow_phase.find(owner, other, previous_.data(), pair[0].contact) ? 1 : 0;
    const std::size_t found = narrow_phase.find_several(owner, other, previous_, pair);
    for (std::size_t i = 0; i < pair.size(); ++i) {
        pair[i].contact.number = previous_[i].number;
        if (i < found) set_material(owner, other, pair[i]);
    }
    return found;
}

void Slicer::advance(const ActiveSet& set, const IslandGroup& group, std::span<const SolvedBody> solved) {
    auto saved = bodies_.begin();
    auto impact = impacts_.begin();
    for (const std::uint32_t index : group.bodies) {
        CachedBody& body = *set.bodies[index];
        const SolvedBody& result = solved[index];
        saved->overflowed = saved->overflowed || !result.is_finite();
        if (saved->overflowed) {
            body.motion.velocity = body.motion.angular_velocity = {};
        } else {
            body.motion.velocity = result.velocity;
            body.motion.angular_velocity = result.angular_velocity;
            hold_to_limits(body.properties, body.motion);
            body.motion.orientation =
                result.orientation * glm::conjugate(body.properties.mass.principal_axes);
            saved->moved_m = glm::clamp(saved->moved_m + result.moved_m, -kWorldExtentM, kWorldExtentM);
            body.frame.pose = {saved->frame.pose.position_m + saved->moved_m, body.motion.orientation};
        }
        ++saved;
        for (const ActiveContact& active : set.contacts[index]) {
            if (!active.contact.sensor)
                *impact = {highest(impact->peak_impulse, active.peak_impulse),
                           highest(impact->approach_speed, active.approach_speed),
                           impact->tick_impulse + active.tick_impulse};
            ++impact;
        }
    }
}

void Slicer::end(const ActiveSet& set, const IslandGroup& group, std::span<SolvedBody> solved) {
    auto saved = bodies_.begin();
    auto impact = impacts_.begin();
    for (const std::uint32_t index : group.bodies) {
        CachedBody& body = *set.bodies[index];
        body.motion = saved->motion;
        body.frame = saved->frame;
        body.turn_m = saved->turn_m;
        solved[index].moved_m = saved->overflowed ? Vec3(SolvedBody::kOverflow) : saved->moved_m;
        ++saved;
        for (ActiveContact& active : set.contacts[index]) {
            active.peak_impulse = impact->peak_impulse;
            active.tick_impulse = impact->tick_impulse;
            active.approach_speed = impact++->approach_speed;
        }
    }
}

}  // namespace backstep::physics
