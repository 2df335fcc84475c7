// A world as a whole: its hash, its bytes and its differences from another.
#include <backstep/archive.hpp>
#include <backstep/math.hpp>

#include "physics/shapes/compound.hpp"
#include "physics/world/geometry_store.hpp"
#include "physics/world/hull_store.hpp"
#include "physics/world/internals.hpp"

namespace backstep::physics {
namespace {

/// No two points of a world are farther apart along any direction.
constexpr float kFarthestM = 8 * kWorldExtentM;
/// Cutting a velocity to its limit may leave it a rounding error above.
constexpr float kRoundingAllowance = 1.001F;

bool is_plausible(const Pose& pose) {
    return within(pose.position_m, -kFarthestM, kFarthestM) && is_unit(pose.orientation);
}

// Contacts are most of a snapshot, so what a contact does not use is left out.

constexpr std::size_t kReusableBytes = offsetof(Contact, number) - offsetof(Contact, found_at);
/// Added to the number of points if the fields from `number` on follow. They are mostly zero.
constexpr std::uint8_t kHasTail = 0x80;

void save_contacts(Writer& writer, const PagedTable<Contact>& contacts) {
    writer(static_cast<std::uint32_t>(contacts.size()));
    contacts.for_each([&](const Contact& contact) {
        const auto tail = std::as_bytes(std::span(&contact, 1)).subspan(offsetof(Contact, number));
        const bool has_tail = std::ranges::any_of(tail, [](std::byte byte) { return byte != std::byte{}; });
        Contact marked = contact;
        if (has_tail) marked.point_count |= kHasTail;
        writer.write(&marked, offsetof(Contact, points) + contact.point_count * sizeof(ContactPoint));
        if (contact.reusable)
            writer.write(reinterpret_cast<const std::byte*>(&contact) + offsetof(Contact, found_at),
                         kReusableBytes);
        if (has_tail) writer.write(tail.data(), tail.size());
    });
}

Contact load_contact(Reader& reader) {
    Contact contact;
    reader.read(&contact, offsetof(Contact, points));
    const bool has_tail = contact.point_count >= kHasTail;
    contact.point_count %= kHasTail;
    Reader::require(contact.point_count <= kMaxContactPoints, "a contact has too many points");
    reader.read(contact.points.data(), contact.point_count * sizeof(ContactPoint));
    check_scalars(contact.reusable);
    if (contact.reusable)
        reader.read(reinterpret_cast<std::byte*>(&contact) + offsetof(Contact, found_at), kReusableBytes);
    const auto tail = std::as_writable_bytes(std::span(&contact, 1)).subspan(offsetof(Contact, number));
    if (has_tail) reader.read(tail.data(), tail.size());
    check_scalars(contact);
    return contact;
}

bool has_part(const Tables& tables, const Properties& body, std::uint32_t part) {
    if (body.shape != ShapeKind::compound) return part == 0 || is_surface(body.shape);
    return part < compound_of(shape_of(tables, body)).parts.size();
}

/// Such as "crate", "table part 2" or "level triangle 1207".
std::string place_name(const World& world, BodyId id, std::uint32_t part, const BodyNamer& name_of) {
    const Properties* body = world.properties().find(id);
    if (body == nullptr || !is_composite(body->shape)) return name_of(id);
    return name_of(id) + (is_surface(body->shape) ? " triangle " : " part ") + std::to_string(part);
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
    for (const ContactPoint& point : contact.points) {
        valid = valid && within(point.anchor_m, -kFarthestM, kFarthestM) &&
                within(point.separation_m, -kFarthestM, kFarthestM) && point.impulse >= 0;
    }
    Reader::require(valid, "a contact is malformed");
}

void load_contacts(Reader& reader, Tables& tables) {
    std::uint64_t previous_key = 0;  // no contact has this key, as no body touches itself
    for (std::size_t left = reader.read_count(offsetof(Contact, points)); left > 0; --left) {
        const Contact contact = load_contact(reader);
        Reader::require(contact.key() > previous_key, "contacts are out of order");
        previous_key = contact.key();
        check_contact(contact, tables);
        Reader::require(records_of(tables.contacts, contact.owner).size() < kMaxOwnedContacts,
                        "a body owns too many contacts");
        tables.contacts.put(contact);
        if (has_contact_links(*tables.properties.find(contact.other))) {
            tables.contact_links.put({.body = contact.other, .target = contact.owner});
        }
    }
}

/// A body must be one that add_body could have made.
void check_properties(const Properties& body, const Tables& tables) {
    const BodyDef def{
        .type = body.type,
        .shape = body.shape,
        .half_extents_m = body.size_m,
        .radius_m = body.size_m.x,
        .half_height_m = body.size_m.y,
        .hull = tables.hulls.find(body.hull),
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
    };
    Reader::require(!find_problem(def), "a body's properties are out of range");
    Properties expected = make_properties(body.id, def);
    if (is_composite(body.shape)) expected.hull = body.hull;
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
    const JointDef def{
        .type = joint.type,
        .a = joint.a,
        .b = joint.b,
        .lower_rad = joint.lower_rad,
        .upper_rad = joint.upper_rad,
        .motor_speed = joint.motor_speed,
        .max_motor_torque = joint.max_motor_torque,
        .length_m = joint.length_m,
        .spring_hz = joint.spring_hz,
        .spring_damping_ratio = joint.spring_damping_ratio,
    };
    Reader::require(!world.find_problem(def) && is_plausible(joint.frame_a) && is_plausible(joint.frame_b) &&
                        joint.unused == 0,
                    "a joint is malformed");
}

}  // namespace

std::uint64_t World::hash() const {
    const std::int64_t now = tables_->tick;
    const std::array parts{
        static_cast<std::uint64_t>(now),  hash_record(tables_->settings), tables_->motions.hash(now),
        tables_->properties.hash(now),    tables_->hull_points.hash(now), tables_->geometry_uses.hash(now),
        tables_->contacts.hash(now),      tables_->joints.hash(now),      tables_->vacancies.hash(now),
        tables_->ended_touches.hash(now),
    };
    return hash_bytes(std::as_bytes(std::span(parts)));
}

void World::save(Writer& writer) const {
    writer(tables_->settings, tables_->tick, tables_->properties, tables_->hull_points,
           tables_->geometry_uses, tables_->motions, tables_->joints, tables_->vacancies,
           tables_->ended_touches);
    save_contacts(writer, tables_->contacts);
}

void World::list_assets(std::vector<AssetRef>& out) const {
    for_each_geometry([&](HullId /*id*/, const Asset& asset) { out.push_back(asset.shared_from_this()); });
}

void World::load(Reader& reader) {
    const StandardFloatMode float_mode;
    World loaded;
    Tables& tables = *loaded.tables_;
    reader(tables.settings, tables.tick, tables.properties, tables.hull_points, tables.geometry_uses,
           tables.motions, tables.joints, tables.vacancies, tables.ended_touches);
    tables.ended_touches.for_each([](const EndedTouch& touch) {
        Reader::require(touch.a < touch.b && touch.b < kBodyIdLimit, "an ended touch is malformed");
    });
    Reader::require(!physics::find_problem(tables.settings), "the physics settings are out of range");
    Reader::require(tables.tick >= 0 && tables.tick < std::int64_t{1} << 62, "the tick is out of range");
    rebuild_hulls(tables);
    resolve_geometries(tables);
    check_bodies(tables);
    tables.joints.for_each([&](const Joint& joint) {
        check_joint(joint, loaded);
        tables.joint_links.put({.body = joint.a, .target = joint.id});
        tables.joint_links.put({.body = joint.b, .target = joint.id});
    });
    load_contacts(reader, tables);
    *this = std::move(loaded);
}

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

float World::distance_m(const World& other) const {
    float farthest = 0;
    motions().for_each_difference(other.motions(), [&](const Motion* a, const Motion* b) {
        if (a == nullptr || b == nullptr) return;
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
        if (merit <= best || !properties(body.id).dynamic()) return;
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
