// A world as a whole: its hash and its bytes.
#include <backstep/archive.hpp>
#include <backstep/math.hpp>

#include "physics/actors/actor_records.hpp"
#include "physics/shapes/compound.hpp"
#include "physics/world/edits.hpp"
#include "physics/world/geometry_store.hpp"
#include "physics/world/hull_store.hpp"
#include "physics/world/joints.hpp"
#include "physics/world/record_codec.hpp"

namespace backstep::physics {
namespace {

/// No two points of a world are farther apart along any direction.
constexpr float kFarthestM = 8 * kWorldExtentM;
/// Cutting a velocity to its limit may leave it a rounding error above.
constexpr float kRoundingAllowance = 1.001F;

bool is_plausible(const Pose& pose) {
    return within(pose.position_m, -kFarthestM, kFarthestM) && is_unit(pose.orientation);
}

/// A step of this many takes seconds. The bound keeps a small snapshot from claiming gigabytes.
constexpr std::size_t kMaxLoadedContacts = std::size_t{1} << 22;

bool has_part(const Tables& tables, const Properties& body, std::uint32_t part) {
    if (body.shape != ShapeKind::compound) return part == 0 || is_surface(body.shape);
    return part < compound_of(shape_of(tables, body)).parts.size();
}

void check_contact(const Contact& contact, const Tables& tables) {
    const Properties* owner = tables.properties.find(contact.owner);
    const Properties* other = tables.properties.find(contact.other);
    Reader::require(owner != nullptr && other != nullptr, "a contact names a missing body");
    Reader::require(owner_rank(*owner) < owner_rank(*other), "a contact has the wrong owner");
    bool valid = contact.sensor == other->sensor && contact.sensor == (contact.point_count == 0) &&
                 is_unit(contact.normal) && is_plausible(contact.found_at) &&
                 is_unit(contact.steady_orientation) && has_part(tables, *owner, contact.owner_part) &&
                 has_part(tables, *other, contact.other_part) &&
                 contact.number < (is_composite(std::max(owner->shape, other->shape)) ? kMaxPairContacts : 1);
    Reader::require(contact.point_count <= kMaxContactPoints, "a contact has too many points");
    for (const ContactPoint& point : contact.points) {
        valid = valid && within(point.anchor_m, -kFarthestM, kFarthestM) &&
                within(point.separation_m, -kFarthestM, kFarthestM) && point.impulse >= 0;
    }
    const std::array<ContactPoint, kMaxContactPoints> none{};
    Reader::require(valid && same_bytes(std::span(contact.points).subspan(contact.point_count),
                                        std::span(none).subspan(contact.point_count)),
                    "a contact is malformed");
}

void load_contacts(Reader& reader, Tables& tables) {
    BodyId owner = kNoBody;
    std::size_t owned = 0;
    load_records(reader, tables.contacts, kMaxLoadedContacts, [&](const Contact& contact) {
        check_contact(contact, tables);
        owned = std::exchange(owner, contact.owner) == contact.owner ? owned + 1 : 1;
        Reader::require(owned <= kMaxOwnedContacts, "a body owns too many contacts");
        if (has_contact_links(*tables.properties.find(contact.other)))
            tables.contact_links.put({.body = contact.other, .target = contact.owner});
    });
}

/// A body must be one that add_body could have made.
void check_properties(const Properties& body, const Tables& tables) {
    const BodyDef def = definition_of(tables, body);
    Reader::require(!find_problem(def), "a body's properties are out of range");
    Properties expected = make_properties(body.id, def);
    if (is_composite(body.shape)) expected.hull = body.hull;
    if (body.role != BodyRole::plain) {
        expected.role = body.role;
        expected.probe_m = body.probe_m;
    }
    Reader::require(same_bytes(std::span(&body, 1), std::span<const Properties>(&expected, 1)),
                    "a body's mass does not fit its shape");
}

void check_motion(const Motion& motion, const Properties& body) {
    const bool still = motion.velocity == Vec3(0) && motion.angular_velocity == Vec3(0);
    Reader::require(
        within(motion.position_m, -kWorldExtentM, kWorldExtentM) && is_unit(motion.orientation) &&
            glm::length(motion.velocity) <= kMaxSpeed * kRoundingAllowance &&
            glm::length(motion.angular_velocity) <= body.max_angular_speed() * kRoundingAllowance &&
            (still || (!motion.asleep && body.type != BodyType::fixed)),
        "a body's motion is out of range");
}

void check_bodies(const Tables& tables) {
    Reader::require(tables.motions.size() == tables.properties.size(), "a body is incomplete");
    tables.properties.for_each([&](const Properties& body) {
        const Motion* motion = tables.motions.find(body.id);
        Reader::require(motion != nullptr, "a body is incomplete");
        check_properties(body, tables);
        check_motion(*motion, body);
    });
}

void check_joint(const Joint& joint, const World& world) {
    Reader::require(!find_problem(definition_of(joint)) && world.has_body(joint.a) &&
                        world.has_body(joint.b) && is_plausible(joint.frame_a) && is_plausible(joint.frame_b),
                    "a joint is malformed");
}

void check_small_tables(const Tables& tables) {
    const auto has_type = [&](BodyId id, BodyType type) {
        const Properties* body = tables.properties.find(id);
        return body != nullptr && body->type == type;
    };
    tables.ended_touches.for_each([](const EndedTouch& touch) {
        Reader::require(touch.a < touch.b && touch.b < kBodyIdLimit, "an ended touch is malformed");
    });
    tables.loads.for_each([&](const Load& load) {
        Reader::require(has_type(load.id, BodyType::dynamic), "a force is malformed");
    });
    tables.destinations.for_each([&](const Destination& destination) {
        Reader::require(has_type(destination.id, BodyType::kinematic) && is_plausible(destination.pose),
                        "a body's target is malformed");
    });
    tables.user_values.for_each([&](const UserValue& value) {
        Reader::require(tables.motions.find(value.id) != nullptr && value.user != 0 && value.unused == 0,
                        "a user value is malformed");
    });
    tables.sensed.for_each([&](const Link& link) {
        const Properties* sensor = tables.properties.find(link.target);
        Reader::require(has_type(link.body, BodyType::kinematic) &&
                            !tables.properties.find(link.body)->sensor && sensor != nullptr && sensor->sensor,
                        "a sensor's touch is malformed");
    });
}

}  // namespace

std::uint64_t World::hash() const {
    const std::int64_t now = tables_->tick;
    std::array<std::uint64_t, 32> parts{static_cast<std::uint64_t>(now), hash_record(tables_->settings),
                                        tables_->properties.hash(now),   tables_->contacts.hash(now),
                                        tables_->motions.hash(now),      tables_->joints.hash(now)};
    std::size_t count = 6;
    Tables::for_each_plain(*tables_, [&](const auto& table) { parts.at(count++) = table.hash(now); });
    return hash_bytes(std::as_bytes(std::span(parts).first(count)));
}

void World::save(Writer& writer) const {
    writer(tables_->settings, tables_->tick);
    save_records(writer, tables_->properties);
    save_records(writer, tables_->motions);
    save_records(writer, tables_->joints);
    Tables::for_each_plain(*tables_, [&](const auto& table) { writer(table); });
    save_records(writer, tables_->contacts);
}

void World::list_assets(std::vector<AssetRef>& out) const {
    for_each_geometry([&](HullId /*id*/, const Asset& asset) { out.push_back(asset.shared_from_this()); });
}

void World::load(Reader& reader) {
    const StandardFloatMode float_mode;
    World loaded;
    Tables& tables = *loaded.tables_;
    reader(tables.settings, tables.tick);
    const auto checked_later = [](const auto& /*record*/) {};
    load_records(reader, tables.properties, kBodyIdLimit, checked_later);
    load_records(reader, tables.motions, kBodyIdLimit, checked_later);
    load_records(reader, tables.joints, kJointIdLimit, checked_later);
    Tables::for_each_plain(tables, [&](auto& table) { reader(table); });
    Reader::require(!physics::find_problem(tables.settings), "the physics settings are out of range");
    Reader::require(tables.tick >= 0 && tables.tick < std::int64_t{1} << 62, "the tick is out of range");
    rebuild_hulls(tables);
    resolve_geometries(tables);
    check_bodies(tables);
    check_small_tables(tables);
    check_actors(tables);
    tables.joints.for_each([&](const Joint& joint) {
        check_joint(joint, loaded);
        link_joint(tables, joint);
    });
    load_contacts(reader, tables);
    *this = std::move(loaded);
}

}  // namespace backstep::physics
