#include "physics/actors/vehicle_step.hpp"

namespace backstep::physics {
namespace {

/// Past its travel the suspension is this many times as stiff, and as damped.
constexpr float kBumpStiffness = 30;
constexpr float kBumpDamping = 3;
/// A tyre has all its grip when it slips sideways at this share of its speed.
constexpr float kPeakSlip = 0.1F;
/// The engine and the brakes leave a wheel the rest of its grip, to steer with.
constexpr float kPedalShare = 0.9F;
constexpr float kLockedGrip = 0.7F;
constexpr float kRollingResistance = 0.015F;

float clamped(float value, float limit) {
    return highest(lowest(value, limit), -limit);
}

/// Implicit, so that it is stable at any stiffness and on the lightest ground.
void solve_spring(WheelStep& wheel, float anti_roll, float substep_s) {
    const float compression_m = wheel.record.compression_m;
    const float travel_m = wheel.record.def.travel_m;
    const float over_m = highest(compression_m - travel_m, 0);
    const float twist_m =
        clamped(compression_m, travel_m) - clamped(wheel.partner->record.compression_m, travel_m);
    const float force =
        wheel.preload + wheel.stiffness * (compression_m + kBumpStiffness * over_m + anti_roll * twist_m);
    const float damping = wheel.per_facing * (over_m > 0 ? kBumpDamping * wheel.damping +
                                                               kBumpStiffness * wheel.stiffness * substep_s
                                                         : wheel.damping + wheel.stiffness * substep_s);
    const float change =
        (substep_s * (force - damping * wheel.footing.speed(wheel.normal)) - wheel.impulse.y) /
        (1 + substep_s * damping * wheel.normal.response);
    const float most = compression_m < -travel_m ? 0 : wheel.most_force * substep_s;
    const float impulse = lowest(highest(wheel.impulse.y + change, 0), most);
    wheel.footing.apply(wheel.normal, impulse - wheel.impulse.y);
    wheel.impulse.y = impulse;
}

/// A tyre gives sideways in proportion to its speed. At rest it is rigid, and so does not creep.
void solve_tyre(WheelStep& wheel, float substep_s) {
    const float grip = wheel.friction * wheel.impulse.y * (1 - (1 - kLockedGrip) * wheel.locked);
    const float rolling = wheel.footing.speed(wheel.forwards);
    const float drive = wheel.drive_force * substep_s;
    const float brake =
        wheel.brake_force * substep_s + kRollingResistance * wheel.impulse.y + grip * wheel.locked;
    const float stopping = wheel.impulse.x - rolling / wheel.forwards.response;
    // A locked wheel slides against its whole slip, which the circle below sees to.
    const float along =
        wheel.locked == 1 ? stopping : clamped(drive + clamped(stopping - drive, brake), kPedalShare * grip);

    const float slipping = wheel.footing.speed(wheel.sideways) - wheel.impulse.z * wheel.sideways.response;
    const float across =
        -slipping * grip /
        (wheel.sideways.response * grip + std::fabs(rolling) * kPeakSlip * (1 - wheel.locked) + 1e-30F);
    const Vec3 held = cut_to({along, 0, across}, grip);
    wheel.footing.apply(wheel.forwards, held.x - wheel.impulse.x);
    wheel.footing.apply(wheel.sideways, held.z - wheel.impulse.z);
    wheel.impulse = {held.x, wheel.impulse.y, held.z};
}

void finish_wheel(WheelStep& wheel, const VehicleControls& controls, const SolverContext& context) {
    Wheel& record = wheel.record;
    const WheelDef& def = record.def;
    const bool touches = wheel.footing.ground != nullptr && record.compression_m >= -def.travel_m;
    const float rolling = touches ? wheel.footing.speed(wheel.forwards) : 0;
    const float slipping = touches ? wheel.footing.speed(wheel.sideways) : 0;
    record.force = wheel.impulse * context.substep_hz;
    if (touches && within(absolute(record.force), 0, 1e30F) &&
        std::fabs(rolling) + std::fabs(slipping) < 1e6F) {
        record.spin_speed = rolling * (1 - wheel.locked) / def.radius_m;
        record.skid_speed = glm::length(Vec2(rolling * wheel.locked, slipping));
        record.compression_m = lowest(record.compression_m, def.travel_m + def.radius_m);
    } else {
        const bool braked = wheel.locked + controls.brake * def.brake > 0;
        record = {.vehicle = record.vehicle,
                  .index = record.index,
                  .def = def,
                  .compression_m = -def.travel_m,
                  .steer_rad = record.steer_rad,
                  .spin_rad = record.spin_rad,
                  .spin_speed = braked ? 0 : record.spin_speed * (1 - 0.5F / context.tick_hz)};
    }
    const float turns = (record.spin_rad + record.spin_speed / context.tick_hz) / (2 * kPi);
    record.spin_rad = (turns - std::floor(turns + 0.5F)) * (2 * kPi);
}

}  // namespace

void VehicleStep::begin(SolverBody& state, const SolverContext& context) {
    state_ = &state;
    for (WheelStep& wheel : wheels_) {
        wheel.footing.state = &state;
        wheel.impulse = wheel.footing.ground != nullptr ? wheel.record.force * context.substep_s : Vec3(0);
    }
}

void VehicleStep::warm_start(const SolverContext& context) {
    state_->velocity /= 1 + record_.tuning.drag * glm::length(state_->velocity) * context.substep_s;
    for (const WheelStep& wheel : wheels_) {
        if (wheel.footing.ground == nullptr) continue;
        wheel.footing.apply(wheel.forwards, wheel.impulse.x);
        wheel.footing.apply(wheel.normal, wheel.impulse.y);
        wheel.footing.apply(wheel.sideways, wheel.impulse.z);
    }
}

void VehicleStep::push(const SolverContext& context) {
    for (WheelStep& wheel : wheels_) {
        if (wheel.footing.ground != nullptr) solve_spring(wheel, record_.tuning.anti_roll, context.substep_s);
    }
    for (WheelStep& wheel : wheels_) {
        if (wheel.footing.ground != nullptr) solve_tyre(wheel, context.substep_s);
    }
}

void VehicleStep::relax(const SolverContext& context) {
    // Backwards, so that neither side is always first.
    for (auto wheel = wheels_.rbegin(); wheel != wheels_.rend(); ++wheel) {
        if (wheel->footing.ground == nullptr) continue;
        wheel->record.compression_m =
            wheel->first_compression_m - wheel->footing.moved_m(wheel->normal) * wheel->per_facing;
        solve_tyre(*wheel, context.substep_s);
    }
}

void VehicleStep::finish(const SolverContext& context) {
    for (WheelStep& wheel : wheels_) finish_wheel(wheel, record_.controls, context);
}

}  // namespace backstep::physics
