// Adding and steering characters.
#include "physics/actors/actor_records.hpp"
#include "physics/actors/probe_reach.hpp"
#include "physics/world/edits.hpp"

namespace backstep::physics {
namespace {

BodyDef capsule_of(const CharacterTuning& tuning, bool crouched, float mass_kg) {
    const float height_m = crouched ? crouch_height_m(tuning) : tuning.height_m;
    return {.shape = ShapeKind::capsule,
            .radius_m = tuning.radius_m,
            .half_height_m = highest(height_m / 2 - tuning.radius_m, 0),
            .friction = 0,
            .mass_kg = mass_kg,
            .shape_offset_m = {0, height_m / 2, 0},
            .locks = kLockRotation};
}

BodyDef body_of(const CharacterDef& def) {
    BodyDef body = capsule_of(def.tuning, false, def.mass_kg);
    body.position_m = def.position_m;
    body.orientation = facing_along(def.facing).value_or(kNoRotation);
    body.velocity = def.velocity;
    body.layers = def.layers;
    body.collides_with = def.collides_with;
    body.gravity_scale = def.gravity_scale;
    body.user = def.user;
    return body;
}

void reshape(World& world, const Character& character) {
    Tables& tables = Internals::tables(world);
    tables.characters.put(character);
    if (character.crouched && !character.wants_crouch) {
        tables.rising.put({.body = character.id});
    } else {
        tables.rising.erase(Link::key_of(character.id, 0));
    }
    const Properties body = character_properties(character, world.properties(character.id));
    if (!same_bytes<Properties>({&body, 1}, {&world.properties(character.id), 1}))
        replace_properties(world, body);
}

}  // namespace

std::optional<Problem> find_problem(const CharacterTuning& tuning) {
    if (!within(tuning.radius_m, 0.005F, 100)) return Problem{"radius", "must be from 0.005 to 100"};
    if (!within(tuning.height_m, 2 * tuning.radius_m, 1000))
        return Problem{"height", "must be from twice the radius to 1000"};
    if (!within(tuning.crouch_height_m, 0, 1000)) return Problem{"crouch_height", "must be from 0 to 1000"};
    if (!within(tuning.step_height_m, 0, tuning.height_m))
        return Problem{"step_height", "must be from 0 to the height"};
    if (!within(tuning.max_slope_rad, 0, radians(85)))
        return Problem{"max_slope", "must be from 0 to 85 degrees"};
    if (!within(tuning.acceleration, 0, 1e4F)) return Problem{"acceleration", "must be from 0 to 10000"};
    if (!within(tuning.air_acceleration, 0, 1e4F))
        return Problem{"air_acceleration", "must be from 0 to 10000"};
    if (!within(tuning.push_force, 0, 1e15F)) return Problem{"push_force", "must be from 0 to 1e15"};
    if (!within(tuning.turn_speed, 0, 1e4F)) return Problem{"turn_speed", "must be from 0 to 10000"};
    return {};
}

std::optional<Problem> find_problem(const CharacterDef& def) {
    const StandardFloatMode float_mode;
    if (const auto problem = find_problem(def.tuning)) return problem;
    if (!facing_along(def.facing)) return Problem{"facing", "must have a direction in x and z"};
    return find_problem(body_of(def));
}

std::optional<Quat> facing_along(Vec3 direction) {
    if (!within(length_squared(level(direction)), 1e-12F, 1e30F)) return {};
    const Vec3 ahead = glm::normalize(level(direction));
    // Both forms are the half angle. Each is imprecise where the other is best.
    return glm::normalize(ahead.x > 0 ? Quat(1 + ahead.x, 0, 0 - ahead.z, 0)
                                      : Quat(0 - ahead.z, 0, 1 - ahead.x, 0));
}

Properties character_properties(const Character& character, const Properties& body) {
    BodyDef def = capsule_of(character.tuning, character.crouched, body.given_mass_kg);
    def.gravity_scale = body.gravity_scale;
    def.layers = body.layers;
    def.collides_with = body.collides_with;
    Properties made = make_properties(character.id, def);
    made.role = BodyRole::character;
    made.probe_m = highest(leg_reach_m(character.tuning), headroom_m(character));
    return made;
}

void raise_characters(World& world) {
    if (Internals::tables(world).rising.size() == 0) return;
    const Table<Link> rising = Internals::tables(world).rising;
    rising.for_each([&](const Link& link) { world.crouch(link.body, false); });
}

void World::add_character(BodyId id, const CharacterDef& def) {
    const StandardFloatMode float_mode;
    refuse_any(physics::find_problem(def), "character", id);
    add_body(id, body_of(def));
    const Character added{.id = id, .tuning = def.tuning};
    tables_->characters.put(added);
    tables_->properties.put(character_properties(added, properties(id)));
}

const Table<Character>& World::characters() const {
    return tables_->characters;
}

const Character& World::character(BodyId id) const {
    return existing(characters().find(id), "character", id);
}

void World::walk(BodyId id, Vec3 velocity) {
    const StandardFloatMode float_mode;
    velocity = limited(level(velocity), kMaxSpeed);
    if (character(id).walk == velocity) return;
    tables_->characters.edit(id)->walk = velocity;
    wake(id);
}

bool World::jump(BodyId id, float speed) {
    const StandardFloatMode float_mode;
    if (!character(id).on_ground() || !within(speed, 0, kMaxSpeed)) return false;
    Character& jumper = *tables_->characters.edit(id);
    const float upwards = jumper.ground_velocity.y + highest(jumper.climb_speed, 0) + speed;
    jumper.footing = Footing::air;
    jumper.ground = kNoBody;
    jumper.climb_speed = 0;
    set_velocity(id, level(motion(id).velocity) + Vec3(0, upwards, 0));
    return true;
}

void World::crouch(BodyId id, bool crouched) {
    const StandardFloatMode float_mode;
    Character changed = character(id);
    const bool ends_low = crouched || (changed.crouched && !changed.can_stand);
    if (changed.wants_crouch == crouched && changed.crouched == ends_low) return;
    if (changed.crouched != ends_low) changed.can_stand = ends_low;
    changed.wants_crouch = crouched;
    changed.crouched = ends_low;
    reshape(*this, changed);
}

void World::face(BodyId id, Vec3 direction) {
    const StandardFloatMode float_mode;
    const Quat before = motion(character(id).id).orientation;
    const Quat after = facing_along(direction).value_or(before);
    if (after != before) edit_awake(*tables_, id).orientation = after;
}

void World::tune_character(BodyId id, const CharacterTuning& tuning) {
    const StandardFloatMode float_mode;
    Character changed = character(id);
    refuse_any(physics::find_problem(tuning), "character", id);
    changed.tuning = tuning;
    reshape(*this, changed);
    wake(id);
}

}  // namespace backstep::physics
