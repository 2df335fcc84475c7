// Something that drives: one dynamic body on wheels that are shape casts. In its own frame it faces +x, with
// +y up and +z to its right.
#pragma once

#include <backstep/physics/body.hpp>

namespace backstep::physics {

inline constexpr std::uint32_t kMaxWheels = 64;

struct WheelDef {
    Vec3 position_m{};  ///< Of its hub in the vehicle's frame, when the vehicle rests on level ground.
    float radius_m = 0.34F;
    float width_m = 0.24F;
    float travel_m = 0.15F;  ///< Of the suspension, up and down from there.
    float spring_hz = 1.6F;  ///< Under this wheel's share of the weight.
    float damping_ratio = 0.5F;
    /// The tyre's coefficient of friction on ground with the default 0.6. On other ground it goes with the
    /// square root of that ground's.
    float grip = 1.2F;
    float steer = 0;  ///< Its share of the steering angle, from -1 to 1.
    /// Its share of the engine, relative to the other wheels'. The same for the brakes.
    float drive = 1;
    float brake = 1;
    float handbrake = 0;  ///< From 0 to 1, at which the handbrake locks it.

    static constexpr void fields(auto&& visit, auto&... wheel) {
        visit("position", wheel.position_m...);
        visit("radius", wheel.radius_m...);
        visit("width", wheel.width_m...);
        visit("travel", wheel.travel_m...);
        visit("spring_hz", wheel.spring_hz...);
        visit("damping_ratio", wheel.damping_ratio...);
        visit("grip", wheel.grip...);
        visit("steer", wheel.steer...);
        visit("drive", wheel.drive...);
        visit("brake", wheel.brake...);
        visit("handbrake", wheel.handbrake...);
    }
};

/// Strengths are for each kilogram, so they suit a vehicle of any mass.
struct VehicleTuning {
    float acceleration = 6;    ///< At full throttle and low speed.
    float power_per_kg = 125;  ///< In watts. At speed, the acceleration is this over the speed.
    float top_speed = 62;      ///< The engine gives out there.
    float reverse_speed = 12;
    float braking = 12;    ///< The deceleration at full brake, if the tyres allow it.
    float drag = 0.0004F;  ///< The deceleration by the air, over the square of the speed.
    float max_steer_rad = radians(35);
    /// At speed, full steering asks for no more than this sideways acceleration. Zero: no such help.
    float cornering = 10;
    float steer_speed = 5;   ///< How many times in a second the steering can go from straight to full.
    float anti_roll = 0.6F;  ///< The stiffness between a left and a right wheel, relative to their springs.

    static constexpr void fields(auto&& visit, auto&... tuning) {
        visit("acceleration", tuning.acceleration...);
        visit("power_per", tuning.power_per_kg...);
        visit("top_speed", tuning.top_speed...);
        visit("reverse_speed", tuning.reverse_speed...);
        visit("braking", tuning.braking...);
        visit("drag", tuning.drag...);
        visit("max_steer", tuning.max_steer_rad...);
        visit("cornering", tuning.cornering...);
        visit("steer_speed", tuning.steer_speed...);
        visit("anti_roll", tuning.anti_roll...);
    }
};

/// They hold until they are set again.
struct VehicleControls {
    float throttle = 0;   ///< From -1, which is full reverse, to 1.
    float steer = 0;      ///< From -1, which is left, to 1.
    float brake = 0;      ///< From 0 to 1. It locks no wheel.
    float handbrake = 0;  ///< From 0 to 1.

    bool operator==(const VehicleControls&) const = default;
    static constexpr void fields(auto&& visit, auto&... controls) {
        visit("throttle", controls.throttle...);
        visit("steer", controls.steer...);
        visit("brake", controls.brake...);
        visit("handbrake", controls.handbrake...);
    }
};

/// A box of 4 by 0.8 by 1.8 m and 1,200 kg, whose origin is on the ground under its middle.
BodyDef car_chassis();
/// For that chassis: front left, front right, rear left and rear right. All are driven.
std::vector<WheelDef> car_wheels();

struct VehicleDef {
    Vec3 position_m{};
    Quat orientation = kNoRotation;
    Vec3 velocity{};
    BodyDef chassis = car_chassis();  ///< Dynamic. The three above replace its own.
    std::vector<WheelDef> wheels = car_wheels();
    VehicleTuning tuning{};
};

std::optional<Problem> find_problem(const WheelDef& def);
std::optional<Problem> find_problem(const VehicleTuning& tuning);
std::optional<Problem> find_problem(const VehicleDef& def);

/// What a vehicle has beside its body's Motion and Properties, and its wheels.
struct Vehicle : detail::PerBody {
    BodyId id = 0;
    VehicleTuning tuning;
    VehicleControls controls;
    float steering = 0;  ///< It follows `controls.steer`.

    [[nodiscard]] BodyId key() const { return id; }

    static constexpr void fields(auto&& visit, auto&... vehicle) {
        visit("id", vehicle.id...);
        visit("tuning", vehicle.tuning...);
        visit("controls", vehicle.controls...);
        visit("steering", vehicle.steering...);
    }
};

/// A wheel as the last step left it.
struct Wheel : detail::ManyPerBody {
    BodyId vehicle = 0;
    std::uint32_t index = 0;
    WheelDef def;
    float compression_m = 0;  ///< How far its hub is above `def.position_m`.
    float steer_rad = 0;      ///< To the right.
    float spin_rad = 0;       ///< Forwards, from -pi to pi.
    float spin_speed = 0;
    /// What it rolls on, or kNoBody. That body may have been removed since.
    BodyId ground = kNoBody;
    std::uint32_t ground_part = 0;  ///< As Hit::part.
    Vec3 ground_point_m{};
    Vec3 ground_normal{0, 1, 0};
    Vec3 force{};          ///< From the ground, in newtons: forwards, along its normal, and to the right.
    float skid_speed = 0;  ///< Of the tyre over the ground, for marks and sounds.

    [[nodiscard]] std::uint64_t key() const { return key_of(vehicle, index); }
    /// In the vehicle's frame. Its own y is the axle, as a cylinder's.
    [[nodiscard]] Pose pose() const;

    static constexpr void fields(auto&& visit, auto&... wheel) {
        visit("vehicle", wheel.vehicle...);
        visit("index", wheel.index...);
        visit("tuning", wheel.def...);
        visit("compression", wheel.compression_m...);
        visit("steer", wheel.steer_rad...);
        visit("spin", wheel.spin_rad...);
        visit("spin_speed", wheel.spin_speed...);
        visit("ground", wheel.ground...);
        visit("ground_part", wheel.ground_part...);
        visit("ground_point", wheel.ground_point_m...);
        visit("ground_normal", wheel.ground_normal...);
        visit("force", wheel.force...);
        visit("skid_speed", wheel.skid_speed...);
    }
};

}  // namespace backstep::physics
