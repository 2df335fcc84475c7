// What a world can say about where its bodies are and what they touch, without a broad phase.
#include <numeric>

#include "physics/composite/pieces.hpp"
#include "physics/step/sensing.hpp"
#include "physics/world/internals.hpp"
#include "physics/world/union_find.hpp"

namespace backstep::physics {
namespace {

template <class Visit>
void for_each_contact(const World& world, BodyId id, const Visit& visit) {
    const Tables& tables = Internals::tables(world);
    if (!has_contact_links(world.properties(id))) {
        tables.contacts.for_each([&](const Contact& contact) {
            if (contact.other == id) visit(contact);
        });
        return;
    }
    for (const Contact& contact : records_of(tables.contacts, id)) visit(contact);
    for (const Link& link : records_of(tables.contact_links, id)) {
        for (const Contact& contact : contacts_with(records_of(tables.contacts, link.target), id))
            visit(contact);
    }
}

Touch touch_of(const World& world, BodyId id, const Contact& contact) {
    const Pose other = centred_pose(world, contact.other);
    Touch touch{contact.other,
                other.orientation * contact.normal,
                contact.sensor,
                contact.owner_part,
                contact.other_part,
                contact.sensor ? world.motion(contact.owner).position_m : other.to_parent(contact.middle_m()),
                contact.tick_impulse};
    if (id == contact.owner) return touch;
    touch.other = contact.owner;
    touch.normal = -touch.normal;
    std::swap(touch.part, touch.other_part);
    return touch;
}

}  // namespace

Aabb World::bounds(BodyId id) const {
    const StandardFloatMode float_mode;
    return bounds_of(shape_of(*this, id), centred_pose(*this, id));
}

float World::overlap_m(BodyId a, BodyId b) const {
    const StandardFloatMode float_mode;
    return overlap_m(a, shape_of(*this, b), centred_pose(*this, b));
}

float World::overlap_m(BodyId id, const Shape& shape, const Pose& pose) const {
    const StandardFloatMode float_mode;
    const auto found = find_deepest(shape_of(*this, id), shape, centred_pose(*this, id).to_local(pose));
    return found ? std::max(0.0F, -found->gap_m) : 0;
}

void World::for_each_hull(const std::function<void(HullId, const Hull&)>& visit) const {
    tables_->hulls.for_each([&](const Hull& hull) { visit(hull.id, hull); });
}

void World::for_each_geometry(const std::function<void(HullId, const Asset&)>& visit) const {
    if (tables_->geometries == nullptr) return;
    for (const auto& [id, asset] : *tables_->geometries) visit(id, *asset);
}

const Asset* World::geometry(BodyId id) const {
    return geometry_of(*tables_, properties(id));
}

const SurfaceMaterial* World::material(BodyId id, std::uint32_t triangle) const {
    return is_surface(properties(id).shape) ? surface_of(shape_of(*this, id)).material_of(triangle) : nullptr;
}

void World::for_each_touch(BodyId id, const std::function<void(const Touch&)>& visit) const {
    const StandardFloatMode float_mode;
    for_each_contact(*this, id, [&](const Contact& contact) {
        if (contact.touching) visit(touch_of(*this, id, contact));
    });
    for_each_sensing(tables_->sensed, properties(id), [&](const Link& link) {
        const ContactEvent event = event_of(*tables_, link, ContactEvent::Kind::begin);
        visit({.other = id == event.a ? event.b : event.a,
               .normal = id == event.a ? -event.normal : event.normal,
               .sensor = true,
               .point_m = event.point_m});
    });
}

bool World::is_supported(BodyId id, Vec3 up, float min_cosine) const {
    const StandardFloatMode float_mode;
    if (const Character* walker = characters().find(id); walker != nullptr && walker->on_ground())
        return glm::dot(walker->ground_normal, up) >= min_cosine;
    bool supported = false;
    for_each_contact(*this, id, [&](const Contact& contact) {
        if (!contact.touching || contact.sensor) return;
        supported = supported || glm::dot(touch_of(*this, id, contact).normal, up) >= min_cosine;
    });
    return supported;
}

void World::find_islands(std::vector<BodyId>& islands) const {
    BodyId id_limit = 0;
    motions().for_each([&](const Motion& body) { id_limit = body.id + 1; });
    islands.resize(id_limit);
    std::iota(islands.begin(), islands.end(), 0U);
    const auto connect = [&](BodyId a, BodyId b) {
        if (properties(a).dynamic() && properties(b).dynamic()) unite(islands, find_root(islands, a), b);
    };
    tables_->contacts.for_each([&](const Contact& contact) {
        if (!contact.sensor) connect(contact.owner, contact.other);
    });
    joints().for_each([&](const Joint& joint) { connect(joint.a, joint.b); });
    for (BodyId id = 0; id < id_limit; ++id) find_root(islands, id);
}

}  // namespace backstep::physics
