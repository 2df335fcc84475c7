// How two worlds differ, in the names that users read in desync reports.
#include <backstep/archive.hpp>

#include "physics/world/internals.hpp"

namespace backstep::physics {
namespace {

/// Such as "crate", "table part 2" or "level triangle 1207".
std::string place_name(const World& world, BodyId id, std::uint32_t part, const BodyNamer& name_of) {
    const Properties* body = world.properties().find(id);
    if (body == nullptr || !is_composite(body->shape)) return name_of(id);
    return name_of(id) + (is_surface(body->shape) ? " triangle " : " part ") + std::to_string(part);
}

}  // namespace

void World::diff(const World& theirs, Differ& differ, const BodyNamer& name_of) const {
    const Tables& other = *theirs.tables_;
    const auto body_name = [&](const auto& record) { return name_of(record.id); };
    differ.tables(tables_->motions, other.motions, body_name);
    // A body that only one world has is reported once, by its motion. Properties alone have a damaged id.
    tables_->properties.for_each_difference(other.properties, [&](const Properties* a, const Properties* b) {
        if (a != nullptr && b != nullptr) return differ.records(name_of(a->id), *a, *b);
        const Properties* only = a != nullptr ? a : b;
        if (only == nullptr || has_body(only->id) != theirs.has_body(only->id)) return;
        differ.add({{"shape of " + name_of(only->id), "exists"},
                    field_value(a != nullptr),
                    field_value(b != nullptr)});
    });
    // These are named after their body, as their fields say what they are.
    const auto of_body = [&](const auto& ours, const auto& others, const std::string& noun) {
        differ.tables(ours, others, [&](const auto& record) {
            const bool in_both = ours.find(record.id) != nullptr && others.find(record.id) != nullptr;
            return in_both ? name_of(record.id) : noun + name_of(record.id);
        });
    };
    of_body(tables_->characters, other.characters, "character ");
    of_body(tables_->vehicles, other.vehicles, "vehicle ");
    of_body(tables_->loads, other.loads, "force on ");
    of_body(tables_->destinations, other.destinations, "target of ");
    of_body(tables_->user_values, other.user_values, "user value of ");
    differ.tables(tables_->wheels, other.wheels, [&](const Wheel& wheel) {
        return "wheel " + std::to_string(wheel.index) + " of " + name_of(wheel.vehicle);
    });
    differ.tables(tables_->hull_points, other.hull_points,
                  [](const HullPoints& hull) { return "hull " + std::to_string(hull.id); });
    differ.tables(tables_->geometry_uses, other.geometry_uses,
                  [](const GeometryUse& use) { return "geometry " + std::to_string(use.id); });
    differ.tables(tables_->joints, other.joints,
                  [](const Joint& joint) { return "joint " + std::to_string(joint.id); });
    differ.tables(tables_->contacts, other.contacts, [&](const Contact& contact) {
        return "contact of " + place_name(*this, contact.owner, contact.owner_part, name_of) + " and " +
               place_name(*this, contact.other, contact.other_part, name_of);
    });
    differ.tables(tables_->sensed, other.sensed, [&](const Link& link) {
        return "contact of " + name_of(link.body) + " and " + name_of(link.target);
    });
    differ.tables(tables_->vacancies, other.vacancies,
                  [&](const Vacancy& vacancy) { return "space left by " + name_of(vacancy.id); });
    differ.tables(tables_->ended_touches, other.ended_touches, [&](const EndedTouch& touch) {
        return "ended touch of " + name_of(touch.a) + " and " + name_of(touch.b);
    });
    differ.records("physics", tables_->settings, other.settings);
    if (tables_->tick != other.tick) {
        differ.add({{"physics", "tick"}, field_value(tables_->tick), field_value(other.tick)});
    }
}

float World::distance_m(const World& other, std::span<const Region> regions) const {
    float farthest = 0;
    motions().for_each_difference(other.motions(), [&](const Motion* a, const Motion* b) {
        if (a == nullptr || b == nullptr) return;
        const auto holds_it = [&](const Region& region) { return region.meets(a->position_m); };
        if (!regions.empty() && std::ranges::none_of(regions, holds_it)) return;
        farthest = std::max(farthest, length_squared(a->position_m - b->position_m));
    });
    return std::sqrt(farthest);
}

std::optional<FieldName> World::inject_desync(const BodyNamer& name_of) {
    const StandardFloatMode float_mode;
    // At the speed limit, one more bit would be scaled away into other components.
    constexpr float kFastest = kMaxSpeed * 0.999F;
    const Motion* chosen = nullptr;
    float best = -3;
    motions().for_each([&](const Motion& body) {
        const float speed = glm::length(body.velocity);
        const float merit = speed > kFastest ? -2 : speed - (body.asleep ? 1.0F : 0.0F);
        if (merit <= best || !properties(body.id).dynamic() ||
            (properties(body.id).locks & kLockPosition) != 0)
            return;
        best = merit;
        chosen = &body;
    });
    if (chosen == nullptr) return {};

    const BodyId id = chosen->id;
    Vec3 velocity = chosen->velocity;
    int axis = 0;
    for (int other = 1; other < 3; ++other) {
        if (std::abs(velocity[other]) > std::abs(velocity[axis])) axis = other;
    }
    velocity[axis] = std::bit_cast<float>(std::bit_cast<std::uint32_t>(velocity[axis]) ^ 1U);
    set_velocity(id, velocity);
    return FieldName{name_of(id), std::string("velocity.") + "xyz"[axis]};
}

}  // namespace backstep::physics
