#include "physics/world/edits.hpp"

#include <limits>
#include <stdexcept>

#include "physics/step/sensing.hpp"

namespace backstep::physics {
namespace {

constexpr float kLargestFloat = std::numeric_limits<float>::max();

/// Calls `visit(id)` for each body that has a contact with a dynamic one. It may drop that pair's contacts.
template <class Visit>
void for_each_partner(const Tables& tables, BodyId id, const Visit& visit) {
    const auto walk = [&](const auto& table, auto partner) {
        for (BodyId next = 0;; ++next) {
            const auto records = records_of(table, id);
            const auto found = std::ranges::lower_bound(records, next, {}, partner);
            if (found == records.end()) return;
            visit(next = (*found).*partner);
        }
    };
    walk(tables.contacts, &Contact::other);
    walk(tables.contact_links, &Link::target);
}

void forget_points(Tables& tables, BodyId owner, BodyId other) {
    for (Contact& contact : tables.contacts.edit_page(owner / kBodiesPerPage)) {
        if (contact.owner != owner || contact.other != other) continue;
        contact.reusable = false;
        contact.found_at = {};
        contact.steady_orientation = kNoRotation;
    }
}

}  // namespace

void refuse(const char* noun, std::uint32_t id, std::string_view cause) {
    throw std::invalid_argument(noun + (' ' + std::to_string(id)) + ' ' + std::string(cause));
}

void refuse_any(const std::optional<Problem>& problem, const char* noun, std::uint32_t id) {
    if (problem)
        refuse(noun, id, "is refused: " + std::string(problem->key) + ' ' + std::string(problem->reason));
}

Vec3 limited(Vec3 v, float limit) {
    if (!within(v, -kLargestFloat, kLargestFloat)) return {};
    if (length_squared(v) <= limit * limit) return v;
    const Vec3 size = absolute(v);
    return glm::normalize(v / std::max({size.x, size.y, size.z})) * limit;
}

std::optional<Pose> checked_pose(const Pose& pose) {
    if (!within(pose.position_m, -kLargestFloat, kLargestFloat) ||
        !within(glm::dot(pose.orientation, pose.orientation), 1e-12F, 1e12F))
        return {};
    return Pose{lowest(highest(pose.position_m, Vec3(-kWorldExtentM)), Vec3(kWorldExtentM)),
                glm::normalize(pose.orientation)};
}

Motion& edit_awake(Tables& tables, BodyId id) {
    Motion& edited = existing(tables.motions.edit(id), "body", id);
    if (edited.asleep) edited.rest_ticks = 0;
    edited.asleep = false;
    return edited;
}

void wake_if_dynamic(World& world, BodyId id) {
    if (world.properties(id).dynamic()) world.wake(id);
}

void drop_contact(Tables& tables, BodyId owner, BodyId other) {
    const auto pair = [&] { return contacts_with(records_of(tables.contacts, owner), other); };
    if (const Contact& contact = foremost(pair()); contact.touching) {
        const Pose pose = centred_pose(*tables.motions.find(other), *tables.properties.find(other));
        const Vec3 to_owner = pose.orientation * contact.normal;
        tables.ended_touches.put({.a = std::min(owner, other),
                                  .b = std::max(owner, other),
                                  .sensor = contact.sensor ? 1U : 0U,
                                  .point_m = contact.sensor ? tables.motions.find(owner)->position_m
                                                            : pose.to_parent(contact.points[0].anchor_m),
                                  .normal = other < owner ? to_owner : -to_owner,
                                  .part_a = other < owner ? contact.other_part : contact.owner_part,
                                  .part_b = other < owner ? contact.owner_part : contact.other_part});
    }
    while (!pair().empty()) tables.contacts.erase(pair().back().key());
    tables.contact_links.erase(Link::key_of(other, owner));
}

void wake_around(World& world, BodyId id) {
    Tables& tables = Internals::tables(world);
    Aabb bounds = world.bounds(id);
    if (const Vacancy* earlier = tables.vacancies.find(id)) bounds = bounds.merged(earlier->bounds);
    tables.vacancies.put({.id = id, .bounds = bounds});
}

void leave_place(World& world, BodyId id) {
    Tables& tables = Internals::tables(world);
    const Properties body = world.properties(id);
    if (!body.sensor && (!world.motion(id).contacts_known || body.type == BodyType::fixed)) {
        wake_around(world, id);
    }
    if (!body.dynamic()) end_sensings(tables, body);
    if (!has_contact_links(body)) {
        for (std::uint32_t page = 0; page < tables.contacts.page_limit(); ++page) {
            for (std::size_t i = tables.contacts.page(page).size(); i-- > 0;) {
                const std::span<const Contact> left = tables.contacts.page(page);
                if (i >= left.size() || left[i].other != id) continue;
                wake_if_dynamic(world, left[i].owner);
                drop_contact(tables, left[i].owner, id);
            }
        }
        return;
    }
    while (!records_of(tables.contacts, id).empty()) {
        const BodyId other = records_of(tables.contacts, id).back().other;
        wake_if_dynamic(world, other);
        drop_contact(tables, id, other);
    }
    while (!records_of(tables.contact_links, id).empty()) {
        const BodyId owner = records_of(tables.contact_links, id).back().target;
        if (!body.sensor) wake_if_dynamic(world, owner);
        drop_contact(tables, owner, id);
    }
}

BodyDef definition_of(const Tables& tables, const Properties& body) {
    const UserValue* value = tables.user_values.find(body.id);
    return {
        .type = body.type,
        .shape = body.shape,
        .half_extents_m = body.size_m,
        .radius_m = body.size_m.x,
        .half_height_m = body.size_m.y,
        .hull = body.shape == ShapeKind::hull ? tables.hulls.find(body.hull) : nullptr,
        .geometry = geometry_of(tables, body),
        .density = body.density,
        .friction = body.friction,
        .restitution = body.restitution,
        .linear_damping = body.linear_damping,
        .angular_damping = body.angular_damping,
        .layers = body.layers,
        .collides_with = body.collides_with,
        .sensor = body.sensor,
        .rolling_resistance = body.rolling_resistance,
        .mass_kg = body.given_mass_kg != 0 ? std::optional(body.given_mass_kg) : std::nullopt,
        .centre_of_mass_m = body.has_given_centre ? std::optional(body.given_centre_m) : std::nullopt,
        .shape_offset_m = body.shape_offset_m,
        .gravity_scale = body.gravity_scale,
        .locks = body.locks,
        .soft = body.soft,
        .user = value != nullptr ? value->user : 0,
    };
}

void replace_properties(World& world, const Properties& body) {
    Tables& tables = Internals::tables(world);
    const Properties before = world.properties(body.id);
    const bool reshaped = before.size_m != body.size_m || before.shape_offset_m != body.shape_offset_m ||
                          before.mass.centre_m != body.mass.centre_m;
    if (!body.dynamic() && reshaped) leave_place(world, body.id);
    // What it rests on or holds up may not know of it yet.
    if (!body.dynamic() || !world.motion(body.id).contacts_known) wake_around(world, body.id);
    const auto update_pair = [&](BodyId id) {
        wake_if_dynamic(world, id);
        const std::uint64_t its_rank = owner_rank(world.properties(id));
        const bool owned = owner_rank(before) < its_rank;
        const auto [owner, other] = owned ? std::pair(body.id, id) : std::pair(id, body.id);
        if (owned != (owner_rank(body) < its_rank)) {
            drop_contact(tables, owner, other);
        } else if (reshaped) {
            forget_points(tables, owner, other);
        }
    };
    if (body.dynamic()) for_each_partner(tables, body.id, update_pair);
    tables.properties.put(body);
    edit_awake(tables, body.id).rest_ticks = 0;
}

}  // namespace backstep::physics
