#include "physics/actors/actors.hpp"

#include "physics/collision/narrow_phase.hpp"
#include "physics/step/scratch.hpp"

namespace backstep::physics {
namespace {

std::span<ActiveContact> contacts_with(std::span<ActiveContact> owned, BodyId other) {
    const auto other_of = [](const ActiveContact& active) { return active.contact.other; };
    return {std::ranges::lower_bound(owned, other, {}, other_of),
            std::ranges::upper_bound(owned, other, {}, other_of)};
}

/// A page that keeps its bytes stays shared.
template <class R>
void put_if_changed(PagedTable<R>& table, const R& record) {
    if (!same_bytes<R>({&record, 1}, {table.find(record.key()), 1})) table.put(record);
}

}  // namespace

/// Which neighbours are listed depends on history; which of them pass these tests does not.
void Actors::survey(const ActiveSet& set, const CachedBody& actor, Scratch& scratch) const {
    scratch.terrain.clear();
    scratch.encounters.clear();
    for (const BroadPhase::Neighbour& neighbour : cache_.neighbours(actor)) {
        const CachedBody& other = cache_[neighbour.slot];
        if (!actor.reach.overlaps(other.reach) || other.properties.sensor) continue;
        std::span<ActiveContact> pair;
        if (neighbour.owned) {
            pair = contacts_with(set.contacts[actor.awake_index], other.id());
        } else if (other.awake) {
            pair = contacts_with(set.contacts[other.awake_index], actor.id());
        }
        const bool felt = other.properties.type == BodyType::fixed
                              ? layers_collide(actor.properties, other.properties)
                              : !pair.empty();
        if (felt && other.properties.role != BodyRole::character) scratch.terrain.push_back(&other);
        if (actor.properties.role != BodyRole::character) continue;
        for (ActiveContact& active : pair) {
            if (!active.idle) scratch.encounters.emplace_back(actor, other, active);
        }
    }
}

void Actors::plan(const Tables& tables, const ActiveSet& set) {
    entries_.clear();
    characters_.clear();
    vehicles_.clear();
    wheel_count_ = 0;
    if (cache_.census().actors == 0) return;
    grow_to(places_, cache_.slot_count());
    make_room(entries_, tables.characters.size() + tables.vehicles.size());
    make_room(characters_, tables.characters.size(), 0);
    make_room(vehicles_, tables.vehicles.size(), 0);
    if (tables.wheels.size() > 0) grow_to(wheels_, tables.wheels.size());
    scratch_.for_each([](Scratch& scratch) {
        make_room(scratch.terrain, 0);
        make_room(scratch.encounters, 0);
    });
    for (CachedBody* body : set.bodies) {
        if (body->properties.role == BodyRole::plain) continue;
        const std::size_t first_wheel = wheel_count_;
        if (body->properties.role == BodyRole::character) {
            places_[body->awake_index] = static_cast<std::uint32_t>(characters_.size());
            characters_.emplace_back();
        } else {
            places_[body->awake_index] = static_cast<std::uint32_t>(vehicles_.size());
            vehicles_.emplace_back();
            for (const Wheel& wheel : records_of(tables.wheels, body->id()))
                wheels_[wheel_count_++].record = wheel;
        }
        entries_.push_back({body, first_wheel, wheel_count_ - first_wheel});
    }
    workers_.for_each(entries_.size(), 8, [&](std::size_t i, std::uint32_t thread) {
        CachedBody& body = *entries_[i].body;
        Scratch& scratch = scratch_[thread];
        survey(set, body, scratch);
        const Terrain terrain(scratch.terrain);
        if (body.properties.role == BodyRole::character) {
            character(body).plan(*tables.characters.find(body.id()), body, tables.settings, terrain,
                                 scratch.encounters);
        } else {
            vehicle(body).plan(*tables.vehicles.find(body.id()), body, tables.settings, terrain,
                               std::span(wheels_).subspan(entries_[i].first_wheel, entries_[i].wheel_count));
        }
    });
}

void Actors::write(Tables& tables) const {
    for (const CharacterStep& character : characters_) put_if_changed(tables.characters, character.record());
    for (const VehicleStep& vehicle : vehicles_) put_if_changed(tables.vehicles, vehicle.record());
    for (const WheelStep& wheel : std::span(wheels_).first(wheel_count_))
        put_if_changed(tables.wheels, wheel.record);
}

}  // namespace backstep::physics
