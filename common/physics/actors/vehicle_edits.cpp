// Adding and driving vehicles.
#include "physics/actors/actor_records.hpp"
#include "physics/composite/nearest.hpp"
#include "physics/world/edits.hpp"

namespace backstep::physics {
namespace {

BodyDef body_of(const VehicleDef& def) {
    BodyDef body = def.chassis;
    body.position_m = def.position_m;
    body.orientation = def.orientation;
    body.velocity = def.velocity;
    return body;
}

float cut(float value, float low) {
    return value >= low ? lowest(value, 1) : value < low ? low : 0;
}

}  // namespace

BodyDef car_chassis() {
    return {.half_extents_m = {2, 0.4F, 0.9F},
            .friction = 0.3F,
            .mass_kg = 1200,
            .centre_of_mass_m = Vec3(0, 0.45F, 0),
            .shape_offset_m = {0, 0.7F, 0}};
}

std::vector<WheelDef> car_wheels() {
    // More grip at the rear makes it run wide at the limit, and not spin.
    std::vector<WheelDef> wheels;
    for (const float z_m : {-0.8F, 0.8F})
        wheels.push_back({.position_m = {1.35F, 0.34F, z_m}, .grip = 1.1F, .steer = 1, .brake = 1.5F});
    for (const float z_m : {-0.8F, 0.8F})
        wheels.push_back({.position_m = {-1.35F, 0.34F, z_m}, .grip = 1.3F, .handbrake = 1});
    return wheels;
}

Pose Wheel::pose() const {
    const StandardFloatMode float_mode;
    return {def.position_m + Vec3(0, compression_m, 0), rotation_about({0, 1, 0}, -steer_rad) *
                                                            rotation_about({0, 0, 1}, -spin_rad) *
                                                            rotation_about({1, 0, 0}, kPi / 2)};
}

std::optional<Problem> find_problem(const WheelDef& def) {
    if (!within(def.position_m, -1000, 1000))
        return Problem{"position", "must be from -1000 to 1000 on each axis"};
    if (!within(def.radius_m, 0.005F, 100)) return Problem{"radius", "must be from 0.005 to 100"};
    if (!within(def.width_m, 0.02F * def.radius_m, 20 * def.radius_m))
        return Problem{"width", "must be from 0.02 to 20 times the radius"};
    if (!within(def.travel_m, 0.001F, 100)) return Problem{"travel", "must be from 0.001 to 100"};
    if (!within(def.spring_hz, 0.1F, 100)) return Problem{"spring_hz", "must be from 0.1 to 100"};
    if (!within(def.damping_ratio, 0, 100)) return Problem{"damping_ratio", "must be from 0 to 100"};
    if (!within(def.grip, 0, kMaxFriction)) return Problem{"grip", "must be from 0 to 100"};
    if (!within(def.steer, -1, 1)) return Problem{"steer", "must be from -1 to 1"};
    if (!within(def.drive, 0, 1000)) return Problem{"drive", "must be from 0 to 1000"};
    if (!within(def.brake, 0, 1000)) return Problem{"brake", "must be from 0 to 1000"};
    if (!within(def.handbrake, 0, 1)) return Problem{"handbrake", "must be from 0 to 1"};
    return {};
}

std::optional<Problem> find_problem(const VehicleTuning& tuning) {
    using Entry = std::pair<std::string_view, float>;
    for (const auto& [key, value] :
         {Entry("acceleration", tuning.acceleration), Entry("power_per_kg", tuning.power_per_kg),
          Entry("top_speed", tuning.top_speed), Entry("reverse_speed", tuning.reverse_speed),
          Entry("braking", tuning.braking), Entry("cornering", tuning.cornering),
          Entry("steer_speed", tuning.steer_speed)}) {
        if (!within(value, 0, 1e5F)) return Problem{key, "must be from 0 to 100000"};
    }
    if (!within(tuning.drag, 0, 10)) return Problem{"drag", "must be from 0 to 10"};
    if (!within(tuning.max_steer_rad, 0, radians(80)))
        return Problem{"max_steer", "must be from 0 to 80 degrees"};
    if (!within(tuning.anti_roll, 0, 10)) return Problem{"anti_roll", "must be from 0 to 10"};
    return {};
}

std::optional<Problem> find_problem(const VehicleDef& def) {
    if (def.chassis.type != BodyType::dynamic) return Problem{"type", "of a vehicle must be dynamic"};
    if (def.wheels.empty() || def.wheels.size() > kMaxWheels)
        return Problem{"wheels", "must be from 1 to 64"};
    for (const WheelDef& wheel : def.wheels) {
        if (const auto problem = find_problem(wheel)) return problem;
    }
    if (const auto problem = find_problem(def.tuning)) return problem;
    return find_problem(body_of(def));
}

float wheel_probe_m(const Tables& tables, const Properties& chassis) {
    const Shape shape = shape_of(tables, chassis);
    float probe_m = 0;
    for (const Wheel& wheel : records_of(tables.wheels, chassis.id)) {
        const WheelDef& def = wheel.def;
        for (const float travel_m : {-def.travel_m, def.travel_m}) {
            const Vec3 hub_m = def.position_m + Vec3(0, travel_m, 0) - chassis.mass.centre_m;
            const auto nearest = find_nearest(shape, {Shape::sphere(0), {hub_m}}, kWorldExtentM);
            probe_m = highest(probe_m,
                              (nearest ? nearest->distance_m : 0) + highest(def.radius_m, def.width_m / 2));
        }
    }
    return probe_m;
}

void World::add_vehicle(BodyId id, const VehicleDef& def) {
    const StandardFloatMode float_mode;
    refuse_any(physics::find_problem(def), "vehicle", id);
    add_body(id, body_of(def));
    tables_->properties.edit(id)->role = BodyRole::vehicle;
    tables_->vehicles.put({.id = id, .tuning = def.tuning});
    for (std::uint32_t i = 0; i < def.wheels.size(); ++i)
        tables_->wheels.put({.vehicle = id, .index = i, .def = def.wheels[i]});
    refit_actor(*this, id);
}

const Table<Vehicle>& World::vehicles() const {
    return tables_->vehicles;
}

const Vehicle& World::vehicle(BodyId id) const {
    return existing(vehicles().find(id), "vehicle", id);
}

std::span<const Wheel> World::wheels(BodyId id) const {
    return records_of(tables_->wheels, vehicle(id).id);
}

void World::drive(BodyId id, const VehicleControls& controls) {
    const VehicleControls held{cut(controls.throttle, -1), cut(controls.steer, -1), cut(controls.brake, 0),
                               cut(controls.handbrake, 0)};
    if (vehicle(id).controls == held) return;
    tables_->vehicles.edit(id)->controls = held;
    edit_awake(*tables_, id).rest_ticks = 0;
}

void World::tune_vehicle(BodyId id, const VehicleTuning& tuning) {
    refuse_any(physics::find_problem(tuning), "vehicle", vehicle(id).id);
    tables_->vehicles.edit(id)->tuning = tuning;
    wake(id);
}

void World::tune_wheel(BodyId id, std::uint32_t index, const WheelDef& def) {
    const StandardFloatMode float_mode;
    if (index >= wheels(id).size()) refuse("vehicle", id, "has no such wheel");
    refuse_any(physics::find_problem(def), "a wheel of vehicle", id);
    tables_->wheels.edit(Wheel::key_of(id, index))->def = def;
    refit_actor(*this, id);
    edit_awake(*tables_, id).rest_ticks = 0;
}

}  // namespace backstep::physics
