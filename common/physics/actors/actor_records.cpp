#include "physics/actors/actor_records.hpp"

#include <backstep/archive.hpp>

#include "physics/world/edits.hpp"

namespace backstep::physics {
namespace {

bool are_equal(const Properties& a, const Properties& b) {
    return same_bytes<Properties>({&a, 1}, {&b, 1});
}

/// What a spinning body as large as the world could reach, with room to spare.
bool is_plausible(Vec3 v) {
    return within(v, -1e9F, 1e9F);
}

void check_character(Tables& tables, const Character& character) {
    const Properties* body = tables.properties.find(character.id);
    Reader::require(body != nullptr && !find_problem(character.tuning) && body->given_mass_kg > 0 &&
                        are_equal(*body, character_properties(character, *body)),
                    "a character does not fit its body");
    Reader::require(within(character.walk, -2 * kMaxSpeed, 2 * kMaxSpeed) && character.walk.y == 0 &&
                        is_unit(character.ground_normal) && is_plausible(character.ground_point_m) &&
                        is_plausible(character.ground_velocity) &&
                        is_plausible(Vec3(character.climb_speed)) && character.leg_impulse >= 0,
                    "a character is malformed");
    if (character.crouched && !character.wants_crouch) tables.rising.put({.body = character.id});
}

void check_vehicle(const Tables& tables, const Vehicle& vehicle) {
    const VehicleControls& controls = vehicle.controls;
    const Properties* body = tables.properties.find(vehicle.id);
    Reader::require(body != nullptr && body->role == BodyRole::vehicle && body->dynamic() &&
                        !find_problem(vehicle.tuning) &&
                        within(Vec3(controls.throttle, controls.steer, vehicle.steering), -1, 1) &&
                        within(controls.brake, 0, 1) && within(controls.handbrake, 0, 1),
                    "a vehicle is malformed");
    std::uint32_t count = 0;
    for (const Wheel& wheel : records_of(tables.wheels, vehicle.id)) {
        Reader::require(wheel.index == count && count < kMaxWheels && !find_problem(wheel.def) &&
                            is_plausible({wheel.compression_m, wheel.spin_speed, 0}) && wheel.force.y >= 0,
                        "a wheel is malformed");
        ++count;
    }
    Reader::require(count > 0 && body->probe_m == wheel_probe_m(tables, *body),
                    "a vehicle does not fit its wheels");
}

}  // namespace

void lift_actor(Tables& tables, Motion& motion) {
    if (Character* character = tables.characters.edit(motion.id)) {
        *character = lifted(*character);
        motion.orientation = facing_along(motion.orientation * Vec3(1, 0, 0)).value_or(kNoRotation);
    }
    for (std::uint32_t i = 0; Wheel* wheel = tables.wheels.edit(Wheel::key_of(motion.id, i)); ++i)
        *wheel = {.vehicle = motion.id, .index = i, .def = wheel->def};
}

void erase_actor(Tables& tables, BodyId id) {
    tables.characters.erase(id);
    tables.rising.erase(Link::key_of(id, 0));
    tables.vehicles.erase(id);
    for (std::uint32_t i = 0; tables.wheels.erase(Wheel::key_of(id, i));) ++i;
}

std::optional<Problem> keep_role(const Properties& before, Properties& changed) {
    changed.role = before.role;
    changed.probe_m = before.probe_m;
    if (before.role == BodyRole::plain) return {};
    if (!changed.dynamic()) return Problem{"type", "of a character or a vehicle must be dynamic"};
    if (before.role == BodyRole::vehicle) return {};
    Properties allowed = before;
    allowed.given_mass_kg = changed.given_mass_kg;
    allowed.mass.inverse_mass = changed.mass.inverse_mass;
    allowed.mass.inverse_inertia = changed.mass.inverse_inertia;
    allowed.gravity_scale = changed.gravity_scale;
    allowed.layers = changed.layers;
    allowed.collides_with = changed.collides_with;
    if (changed.given_mass_kg > 0 && are_equal(allowed, changed)) return {};
    return Problem{"shape", "and material of a character change only with its tuning"};
}

void refit_actor(World& world, BodyId id) {
    Tables& tables = Internals::tables(world);
    if (world.properties(id).role != BodyRole::vehicle) return;
    const float probe_m = wheel_probe_m(tables, world.properties(id));
    tables.properties.edit(id)->probe_m = probe_m;
}

void check_actors(Tables& tables) {
    tables.characters.for_each([&](const Character& character) { check_character(tables, character); });
    std::size_t wheels = 0;
    tables.vehicles.for_each([&](const Vehicle& vehicle) {
        check_vehicle(tables, vehicle);
        wheels += records_of(tables.wheels, vehicle.id).size();
    });
    std::size_t actors = 0;
    tables.properties.for_each(
        [&](const Properties& body) { actors += body.role != BodyRole::plain ? 1 : 0; });
    Reader::require(
        wheels == tables.wheels.size() && actors == tables.characters.size() + tables.vehicles.size(),
        "a character or a vehicle is incomplete");
}

}  // namespace backstep::physics
