// Reading and editing the bodies and joints of a world.

#include <backstep/math.hpp>
#include <backstep/physics.hpp>

#include <limits>
#include <stdexcept>

#include "physics/world/geometry_store.hpp"
#include "physics/world/hull_store.hpp"
#include "physics/world/internals.hpp"

namespace backstep::physics {
namespace {

constexpr float kLargestFloat = std::numeric_limits<float>::max();

[[noreturn]] void refuse(const char* noun, std::uint32_t id, std::string_view cause) {
    throw std::invalid_argument(noun + (' ' + std::to_string(id)) + ' ' + std::string(cause));
}

void refuse_any(const std::optional<Problem>& problem, const char* noun, std::uint32_t id) {
    if (problem)
        refuse(noun, id, "is refused: " + std::string(problem->key) + ' ' + std::string(problem->reason));
}

template <class R>
R& existing(R* record, const char* noun, std::uint32_t id) {
    if (record == nullptr) refuse(noun, id, "does not exist");
    return *record;
}

template <class R>
void require_free(const Table<R>& table, const char* noun, std::uint32_t id) {
    if (R::page_of(id) >= R::kPageLimit) refuse(noun, id, "is past the limit of ids");
    if (table.find(id) != nullptr) refuse(noun, id, "exists already");
}

Vec3 limited(Vec3 v, float limit) {
    if (!within(v, -kLargestFloat, kLargestFloat)) return {};
    if (length_squared(v) <= limit * limit) return v;
    const Vec3 size = absolute(v);
    return glm::normalize(v / std::max({size.x, size.y, size.z})) * limit;
}

/// The joint's frame in the world: its z is the axis.
Quat frame_along(Vec3 axis) {
    const Vec3 z = glm::normalize(axis);
    const Vec3 x = perpendicular(z);
    return glm::normalize(glm::quat_cast(Mat3(x, glm::cross(z, x), z)));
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

const Joint& require_hinge(const World& world, JointId id) {
    const Joint& joint = existing(world.joints().find(id), "joint", id);
    if (joint.type != JointType::hinge)
        throw std::invalid_argument("joint " + std::to_string(id) + " is not a hinge");
    return joint;
}

}  // namespace

World::World() : tables_(std::make_unique<Tables>()) {}

World::World(const Settings& settings) : World() {
    set_settings(settings);
}

World::World(const World& other) : tables_(std::make_unique<Tables>(*other.tables_)) {}

World& World::operator=(const World& other) {
    if (this != &other) *tables_ = *other.tables_;
    return *this;
}

World& World::operator=(World&& other) noexcept {
    tables_.swap(other.tables_);
    return *this;
}

World::~World() = default;

const Settings& World::settings() const {
    return tables_->settings;
}

std::int64_t World::tick() const {
    return tables_->tick;
}

const Table<Motion>& World::motions() const {
    return tables_->motions;
}

const Table<Properties>& World::properties() const {
    return tables_->properties;
}

const Table<Joint>& World::joints() const {
    return tables_->joints;
}

void World::set_settings(const Settings& settings) {
    if (const auto problem = physics::find_problem(settings))
        throw std::invalid_argument(std::string(problem->key) + ' ' + std::string(problem->reason));
    tables_->settings = settings;
}

const Motion& World::motion(BodyId id) const {
    return existing(tables_->motions.find(id), "body", id);
}

const Properties& World::properties(BodyId id) const {
    return existing(tables_->properties.find(id), "body", id);
}

void World::add_body(BodyId id, const BodyDef& def) {
    const StandardFloatMode float_mode;
    require_free(motions(), "body", id);
    refuse_any(physics::find_problem(def), "body", id);
    Properties body = make_properties(id, def);
    if (body.shape == ShapeKind::hull) body.hull = acquire_hull(*tables_, *def.hull);
    if (is_composite(body.shape)) body.hull = acquire_geometry(*tables_, *def.geometry);
    tables_->properties.put(body);

    Motion added;
    added.id = id;
    added.position_m = def.position_m;
    added.orientation = glm::normalize(def.orientation);
    const bool still = def.velocity == Vec3(0) && def.angular_velocity == Vec3(0);
    added.asleep = body.dynamic() ? def.asleep : def.type == BodyType::fixed || still;
    added.contacts_known = !added.asleep;
    if (!added.asleep) {
        added.velocity = def.velocity;
        added.angular_velocity = def.angular_velocity;
    }
    tables_->motions.put(added);

    if (!added.asleep) return;  // it finds its own contacts

    // A reset puts bodies back where they were, and that must not wake their neighbours. Nor must loading a
    // scene.
    const Vacancy* vacancy = tables_->vacancies.find(id);
    const bool put_back = vacancy != nullptr && vacancy->bounds == bounds(id);
    if (put_back) tables_->vacancies.erase(id);
    const bool in_play = tick() > 0;
    if (body.sensor || (!body.dynamic() && in_play && !put_back)) {
        wake_around(*this, id);
    } else if (body.dynamic() && in_play && tables_->vacancies.find(id) == nullptr) {
        tables_->vacancies.put({.id = id, .bounds = bounds(id), .kind = Vacancy::Kind::seeks_sensor});
    }
}

bool World::remove_body(BodyId id) {
    if (!has_body(id)) return false;
    const StandardFloatMode float_mode;
    leave_place(*this, id);
    while (!records_of(tables_->joint_links, id).empty()) {
        remove_joint(records_of(tables_->joint_links, id).back().target);
    }
    if (properties(id).shape == ShapeKind::hull) release_hull(*tables_, properties(id).hull);
    if (is_composite(properties(id).shape)) release_geometry(*tables_, properties(id).hull);
    tables_->motions.erase(id);
    tables_->properties.erase(id);
    return true;
}

void World::wake(BodyId id) {
    if (motion(id).asleep) edit_awake(*tables_, id);
}

void World::set_velocity(BodyId id, Vec3 velocity) {
    const StandardFloatMode float_mode;
    if (properties(id).type != BodyType::fixed)
        edit_awake(*tables_, id).velocity = limited(velocity, kMaxSpeed);
}

void World::set_angular_velocity(BodyId id, Vec3 angular_velocity) {
    const StandardFloatMode float_mode;
    if (properties(id).type == BodyType::fixed) return;
    edit_awake(*tables_, id).angular_velocity = limited(angular_velocity, properties(id).max_angular_speed());
}

void World::apply_impulse(BodyId id, Vec3 impulse) {
    const StandardFloatMode float_mode;
    const Properties& body = properties(id);
    if (!body.dynamic()) return;
    set_velocity(id, motion(id).velocity + limited(impulse, 1e18F) * body.mass.inverse_mass);
}

void World::apply_angular_impulse(BodyId id, Vec3 angular_impulse) {
    const StandardFloatMode float_mode;
    const Properties& body = properties(id);
    if (!body.dynamic()) return;
    const Quat axes = motion(id).orientation * body.mass.principal_axes;
    const Vec3 local = glm::conjugate(axes) * limited(angular_impulse, 1e18F);
    set_angular_velocity(id, motion(id).angular_velocity + axes * (local * body.mass.inverse_inertia));
}

void World::apply_impulse_at(BodyId id, Vec3 impulse, Vec3 point_m) {
    const StandardFloatMode float_mode;
    const Vec3 arm_m = point_m - motion(id).pose().to_parent(properties(id).mass.centre_m);
    apply_impulse(id, impulse);
    apply_angular_impulse(id, glm::cross(arm_m, impulse));
}

void World::teleport(BodyId id, Vec3 position_m, Quat orientation) {
    const StandardFloatMode float_mode;
    if (!within(position_m, -kLargestFloat, kLargestFloat)) return;
    if (!within(glm::dot(orientation, orientation), 1e-12F, 1e12F)) return;
    leave_place(*this, id);
    Motion& moved = edit_awake(*tables_, id);
    moved.position_m = lowest(highest(position_m, Vec3(-kWorldExtentM)), Vec3(kWorldExtentM));
    moved.orientation = glm::normalize(orientation);
    moved.rest_ticks = 0;
}

std::optional<Problem> World::find_problem(const JointDef& def) const {
    if (const auto problem = physics::find_problem(def)) return problem;
    if (!has_body(def.a) || !has_body(def.b)) return Problem{"bodies", "must both exist"};
    if (!properties(def.a).dynamic() && !properties(def.b).dynamic()) {
        return Problem{"bodies", "must include a dynamic body"};
    }
    return {};
}

void World::add_joint(JointId id, const JointDef& def) {
    const StandardFloatMode float_mode;
    require_free(joints(), "joint", id);
    refuse_any(find_problem(def), "joint", id);
    const Quat frame = frame_along(def.axis);
    const Vec3 anchor_b_m = def.type == JointType::distance ? def.anchor_b_m : def.anchor_m;
    tables_->joints.put({
        .id = id,
        .a = def.a,
        .b = def.b,
        .type = def.type,
        .limited = def.limited,
        .frame_a = motion(def.a).pose().to_local(Pose{def.anchor_m, frame}),
        .frame_b = motion(def.b).pose().to_local(Pose{anchor_b_m, frame}),
        .lower_rad = def.lower_rad,
        .upper_rad = def.upper_rad,
        .motor_speed = def.motor_speed,
        .max_motor_torque = def.max_motor_torque,
        .length_m = def.length_m.value_or(glm::length(anchor_b_m - def.anchor_m)),
        .spring_hz = def.spring_hz,
        .spring_damping_ratio = def.spring_damping_ratio,
    });
    tables_->joint_links.put({.body = def.a, .target = id});
    tables_->joint_links.put({.body = def.b, .target = id});
}

bool World::remove_joint(JointId id) {
    const Joint* joint = joints().find(id);
    if (joint == nullptr) return false;
    for (const BodyId body : {joint->a, joint->b}) {
        wake_if_dynamic(*this, body);
        tables_->joint_links.erase(Link::key_of(body, id));
    }
    return tables_->joints.erase(id);
}

void World::set_motor(JointId id, float speed, float max_torque) {
    refuse_any(physics::find_problem(JointDef{.a = 0, .motor_speed = speed, .max_motor_torque = max_torque}),
               "the motor of joint", id);
    require_hinge(*this, id);
    Joint& joint = *tables_->joints.edit(id);
    joint.motor_speed = speed;
    joint.max_motor_torque = max_torque;
    wake_if_dynamic(*this, joint.a);
    wake_if_dynamic(*this, joint.b);
}

float World::hinge_angle_rad(JointId id) const {
    const StandardFloatMode float_mode;
    const Joint& joint = require_hinge(*this, id);
    const Quat turn = glm::conjugate(motion(joint.a).orientation * joint.frame_a.orientation) *
                      (motion(joint.b).orientation * joint.frame_b.orientation);
    return 2 * (turn.w < 0 ? arc_tangent(-turn.z, -turn.w) : arc_tangent(turn.z, turn.w));
}

}  // namespace backstep::physics
