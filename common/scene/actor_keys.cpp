#include "scene/actor_keys.hpp"

#include "scene/layout.hpp"

namespace backstep::scene {
namespace {

constexpr auto kCommonKeys = words("name", "position", "rotation", "velocity", "mass", "layers",
                                   "collides_with", "colour", "transparent", "visible", "mirror");
constexpr auto kCharacterKeys =
    words("radius", "height", "crouch_height", "step_height", "max_slope", "acceleration", "air_acceleration",
          "push_force", "turn_speed", "walk", "crouch");
constexpr auto kVehicleKeys =
    words("throttle", "steer", "brake", "handbrake", "acceleration", "power_per_kg", "top_speed",
          "reverse_speed", "braking", "drag", "max_steer", "cornering", "steer_speed", "anti_roll",
          "centre_of_mass", "shape_offset", "friction", "wheels");
constexpr auto kWheelKeys = words("position", "radius", "width", "travel", "spring_hz", "damping_ratio",
                                  "grip", "steer", "drive", "brake", "handbrake");
constexpr auto kRagdollKeys = words("height", "friction", "stiffness");

/// By ActorKind.
constexpr std::array<std::array<std::uint8_t, 3>, 3> kColours{
    {{0x3F, 0x7F, 0xC4}, {0xD1, 0x49, 0x3F}, {0xE3, 0xB9, 0x8F}}};

physics::WheelDef read_wheel(TomlTable& table) {
    table.allow_only({kWheelKeys});
    table.require("position");
    physics::WheelDef wheel{.position_m = table.vector("position", {}, kAnyNumber)};
    wheel.radius_m = table.number("radius", wheel.radius_m, kAnyNumber);
    wheel.width_m = table.number("width", wheel.width_m, kAnyNumber);
    wheel.travel_m = table.number("travel", wheel.travel_m, kAnyNumber);
    wheel.spring_hz = table.number("spring_hz", wheel.spring_hz, kAnyNumber);
    wheel.damping_ratio = table.number("damping_ratio", wheel.damping_ratio, kAnyNumber);
    wheel.grip = table.number("grip", wheel.grip, kAnyNumber);
    wheel.steer = table.number("steer", wheel.steer, kAnyNumber);
    wheel.drive = table.number("drive", wheel.drive, kAnyNumber);
    wheel.brake = table.number("brake", wheel.brake, kAnyNumber);
    wheel.handbrake = table.number("handbrake", wheel.handbrake, kAnyNumber);
    refuse_problem(table, physics::find_problem(wheel));
    return wheel;
}

}  // namespace

ActorPattern::ActorPattern(TomlTable& table, ActorKind kind, const SceneFormat& format, ShapeReader& shapes)
    : kind_(kind) {
    const std::array<TomlTable::Words, 3> own_keys{kCharacterKeys, kVehicleKeys, kRagdollKeys};
    table.allow_only({kCommonKeys, own_keys[static_cast<std::size_t>(kind)], kRepeatKeys,
                      kind == ActorKind::vehicle ? kShapeKeys : TomlTable::Words()});
    common_.position_m = table.vector("position", {}, kInsideWorld);
    common_.orientation = rotation_from_degrees(table.vector("rotation", {}, kAnyAngle));
    common_.velocity = table.vector("velocity", {}, kAnyNumber);
    common_.mass_kg = table.number(
        "mass", kind == ActorKind::vehicle ? *vehicle_.chassis.mass_kg : ragdoll_.mass_kg, kAnyNumber);
    common_.layers = read_layers(table, "layers", common_.layers, format.layers);
    common_.collides_with = read_layers(table, "collides_with", common_.collides_with, format.layers);
    std::optional<std::array<std::uint8_t, 3>> colour = kColours[static_cast<std::size_t>(kind)];
    if (format.read_bodies) format.read_bodies(table, common_, colour);
    looks_ = read_looks(table, common_, colour);
    switch (kind) {
        case ActorKind::character: read_character(table); break;
        case ActorKind::vehicle: read_vehicle(table, shapes); break;
        case ActorKind::ragdoll: read_ragdoll(table); break;
    }
}

void ActorPattern::read_character(TomlTable& table) {
    for (const char* key : {"rotation", "scatter"}) {
        const Vec3 degrees = table.vector(key, {}, kAnyAngle);
        if (degrees.x != 0 || degrees.z != 0)
            table.fail(key, "a character stays upright, and turns only about y");
    }
    character_.radius_m = table.number("radius", character_.radius_m, kAnyNumber);
    character_.height_m = table.number("height", character_.height_m, kAnyNumber);
    character_.crouch_height_m = table.number("crouch_height", character_.crouch_height_m, kAnyNumber);
    // The default must not be what makes a small character wrong.
    character_.step_height_m =
        table.number("step_height", std::min(character_.step_height_m, character_.height_m), kAnyNumber);
    if (table.has("max_slope")) character_.max_slope_rad = radians(table.number("max_slope", 0, kAnyNumber));
    character_.acceleration = table.number("acceleration", character_.acceleration, kAnyNumber);
    character_.air_acceleration = table.number("air_acceleration", character_.air_acceleration, kAnyNumber);
    character_.push_force = table.number("push_force", character_.push_force, kAnyNumber);
    character_.turn_speed = table.number("turn_speed", character_.turn_speed, kAnyNumber);
    walk_ = table.vector("walk", {}, kAnyNumber);
    if (walk_.y != 0) table.fail("walk", "must be level, as [x, 0, z]; a jump goes in velocity");
    if (!(glm::length(walk_) <= physics::kMaxSpeed)) table.fail("walk", "must be at most 500 m/s");
    crouch_ = table.flag("crouch", false);
}

void ActorPattern::read_vehicle(TomlTable& table, ShapeReader& shapes) {
    controls_ = {table.number("throttle", 0, {-1, 1}), table.number("steer", 0, {-1, 1}),
                 table.number("brake", 0, {0, 1}), table.number("handbrake", 0, {0, 1})};
    physics::VehicleTuning& tuning = vehicle_.tuning;
    tuning.acceleration = table.number("acceleration", tuning.acceleration, kAnyNumber);
    tuning.power_per_kg = table.number("power_per_kg", tuning.power_per_kg, kAnyNumber);
    tuning.top_speed = table.number("top_speed", tuning.top_speed, kAnyNumber);
    tuning.reverse_speed = table.number("reverse_speed", tuning.reverse_speed, kAnyNumber);
    tuning.braking = table.number("braking", tuning.braking, kAnyNumber);
    tuning.drag = table.number("drag", tuning.drag, kAnyNumber);
    tuning.cornering = table.number("cornering", tuning.cornering, kAnyNumber);
    tuning.steer_speed = table.number("steer_speed", tuning.steer_speed, kAnyNumber);
    tuning.anti_roll = table.number("anti_roll", tuning.anti_roll, kAnyNumber);
    if (table.has("max_steer")) tuning.max_steer_rad = radians(table.number("max_steer", 0, kAnyNumber));

    physics::BodyDef& chassis = vehicle_.chassis;
    if (std::ranges::any_of(kShapeKeys, [&](std::string_view key) { return table.has(key); })) {
        if (names_surface(table)) table.fail("shape", "of a vehicle cannot be a mesh or a height field");
        chassis_ = shapes.read(table);
    }
    chassis.mass_kg = common_.mass_kg;
    chassis.layers = common_.layers;
    chassis.collides_with = common_.collides_with;
    chassis.friction = table.number("friction", chassis.friction, kAnyNumber);
    chassis.centre_of_mass_m = table.vector("centre_of_mass", *chassis.centre_of_mass_m, kAnyNumber);
    chassis.shape_offset_m = table.vector("shape_offset", chassis.shape_offset_m, kAnyNumber);
    if (table.has("wheels")) vehicle_.wheels.clear();
    for (TomlTable& entry : table.tables("wheels")) vehicle_.wheels.push_back(read_wheel(entry));
}

void ActorPattern::read_ragdoll(TomlTable& table) {
    ragdoll_.height_m = table.number("height", ragdoll_.height_m, kAnyNumber);
    ragdoll_.friction = table.number("friction", ragdoll_.friction, kAnyNumber);
    ragdoll_.stiffness = table.number("stiffness", ragdoll_.stiffness, kAnyNumber);
    ragdoll_.mass_kg = *common_.mass_kg;
    ragdoll_.layers = common_.layers;
    ragdoll_.collides_with = common_.collides_with;
}

void ActorPattern::add(const TomlTable& table, const physics::Pose& pose, bool is_mirrored,
                       const physics::Ragdoll& ids, physics::World& world) const {
    const Vec3 velocity = is_mirrored ? mirrored(common_.velocity) : common_.velocity;
    const physics::BodyId id = ids.first_body;
    if (kind_ == ActorKind::character) {
        const physics::CharacterDef def{.position_m = pose.position_m,
                                        .facing = pose.orientation * Vec3(1, 0, 0),
                                        .velocity = velocity,
                                        .mass_kg = *common_.mass_kg,
                                        .layers = common_.layers,
                                        .collides_with = common_.collides_with,
                                        .tuning = character_};
        refuse_problem(table, physics::find_problem(def));
        world.add_character(id, def);
        world.walk(id, is_mirrored ? mirrored(walk_) : walk_);
        world.crouch(id, crouch_);
    } else if (kind_ == ActorKind::vehicle) {
        physics::VehicleDef def{pose.position_m,  pose.orientation, velocity,
                                vehicle_.chassis, vehicle_.wheels,  vehicle_.tuning};
        if (chassis_) chassis_->apply_to(def.chassis);
        refuse_problem(table, physics::find_problem(def));
        world.add_vehicle(id, def);
        world.drive(id, controls_);
    } else {
        physics::RagdollDef def = ragdoll_;
        def.position_m = pose.position_m;
        def.orientation = pose.orientation;
        def.velocity = velocity;
        refuse_problem(table, physics::find_problem(def));
        world.add_ragdoll(ids, def);
    }
}

}  // namespace backstep::scene
