// A world's bodies: reading, adding, changing and removing them.
#include <stdexcept>

#include "physics/actors/actor_records.hpp"
#include "physics/world/edits.hpp"
#include "physics/world/geometry_store.hpp"
#include "physics/world/hull_store.hpp"

namespace backstep::physics {
namespace {

/// Counts the body as a user of its hull or geometry. That may move the world's hulls.
Properties acquire(Tables& tables, Properties body, const BodyDef& def) {
    if (body.shape == ShapeKind::hull) body.hull = acquire_hull(tables, *def.hull);
    if (is_composite(body.shape)) body.hull = acquire_geometry(tables, *def.geometry);
    return body;
}

void release(Tables& tables, const Properties& body) {
    if (body.shape == ShapeKind::hull) release_hull(tables, body.hull);
    if (is_composite(body.shape)) release_geometry(tables, body.hull);
}

void set_velocities(const BodyDef& def, Motion& motion) {
    const Locks locks = def.type == BodyType::dynamic ? def.locks : Locks{0};
    const bool moves = def.type != BodyType::fixed;
    motion.velocity = moves ? unlocked_velocity(def.velocity, locks) : Vec3(0);
    motion.angular_velocity = moves ? unlocked_spin(def.angular_velocity, locks) : Vec3(0);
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
    const Properties body = acquire(*tables_, make_properties(id, def), def);
    tables_->properties.put(body);

    Motion added;
    added.id = id;
    added.position_m = def.position_m;
    added.orientation = glm::normalize(def.orientation);
    const bool still = def.velocity == Vec3(0) && def.angular_velocity == Vec3(0);
    added.asleep = body.dynamic() ? def.asleep : def.type == BodyType::fixed || still;
    added.contacts_known = !added.asleep;
    if (!added.asleep) set_velocities(def, added);
    tables_->motions.put(added);
    set_user(id, def.user);
    while (has_body(tables_->bodies_full_to)) ++tables_->bodies_full_to;

    if (!added.asleep) return;  // it finds its own contacts

    // A reset puts bodies back where they were, and that must not wake their neighbours. Nor must loading a
    // scene.
    const Vacancy* vacancy = tables_->vacancies.find(id);
    const bool put_back = vacancy != nullptr && vacancy->bounds == bounds(id);
    if (put_back) tables_->vacancies.erase(id);
    const bool in_play = tick() > 0;
    if (body.sensor || (!body.dynamic() && in_play && !put_back)) {
        wake_around(*this, id);
    } else if (body.type != BodyType::fixed && in_play && tables_->vacancies.find(id) == nullptr) {
        tables_->vacancies.put({.id = id, .bounds = bounds(id), .kind = Vacancy::Kind::seeks_sensor});
    }
}

BodyId World::free_body_id(std::uint32_t count, BodyId from) const {
    return free_ids(motions(), "body", count, std::max(from, tables_->bodies_full_to), kBodyIdLimit);
}

BodyDef World::definition(BodyId id) const {
    BodyDef def = definition_of(*tables_, properties(id));
    const Motion& now = motion(id);
    def.position_m = now.position_m;
    def.orientation = now.orientation;
    def.velocity = now.velocity;
    def.angular_velocity = now.angular_velocity;
    def.asleep = now.asleep && def.type == BodyType::dynamic;
    return def;
}

void World::change_body(BodyId id, const std::function<void(BodyDef&)>& edit) {
    BodyDef def = definition(id);
    edit(def);
    const StandardFloatMode float_mode;
    const Properties before = properties(id);
    const Motion was = motion(id);
    // A body that is at a limit may be a rounding error past it.
    BodyDef checked = def;
    if (def.velocity == was.velocity) checked.velocity = {};
    if (def.angular_velocity == was.angular_velocity) checked.angular_velocity = {};
    refuse_any(physics::find_problem(checked), "body", id);
    Properties body = make_properties(id, def);
    refuse_any(keep_role(before, body), "body", id);

    body = acquire(*tables_, body, def);
    if (def.position_m != was.position_m || def.orientation != was.orientation)
        teleport(id, def.position_m, def.orientation);
    if (body.type != before.type || body.shape != before.shape || body.hull != before.hull ||
        body.sensor != before.sensor) {
        leave_place(*this, id);
        tables_->properties.put(body);
    }
    replace_properties(*this, body);
    refit_actor(*this, id);
    release(*tables_, before);
    for (const JointLink& link : records_of(tables_->joint_links, id)) {
        for (const BodyId end : {id, link.other}) wake_if_dynamic(*this, end);
    }

    Motion& now = *tables_->motions.edit(id);
    set_velocities(def, now);
    now.angular_velocity = limited(now.angular_velocity, body.max_angular_speed());
    if (!body.dynamic()) tables_->loads.erase(id);
    if (body.type != BodyType::kinematic || def.velocity != was.velocity ||
        def.angular_velocity != was.angular_velocity)
        tables_->destinations.erase(id);
    set_user(id, def.user);
}

bool World::remove_body(BodyId id) {
    if (!has_body(id)) return false;
    const StandardFloatMode float_mode;
    leave_place(*this, id);
    while (!records_of(tables_->joint_links, id).empty()) {
        remove_joint(records_of(tables_->joint_links, id).back().joint);
    }
    release(*tables_, properties(id));
    erase_actor(*tables_, id);
    tables_->loads.erase(id);
    tables_->destinations.erase(id);
    tables_->user_values.erase(id);
    tables_->motions.erase(id);
    tables_->properties.erase(id);
    tables_->bodies_full_to = std::min(tables_->bodies_full_to, id);
    return true;
}

std::uint64_t World::user(BodyId id) const {
    const UserValue* value = tables_->user_values.find(motion(id).id);
    return value != nullptr ? value->user : 0;
}

void World::set_user(BodyId id, std::uint64_t value) {
    if (value == user(id)) return;
    if (value != 0) return tables_->user_values.put({.id = id, .user = value});
    tables_->user_values.erase(id);
}

}  // namespace backstep::physics
