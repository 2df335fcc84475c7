// What each wheel stands on, and how hard it may push there.
#include "physics/actors/vehicle_step.hpp"

#include "geometry/surface.hpp"

namespace backstep::physics {
namespace {

/// Steeper ground than this, to the vehicle, is a wall for the chassis to meet.
constexpr float kLeastFacing = 0.35F;
/// An edge lifts a wheel no faster than this. At speed the wheel is past it long before the tick ends.
constexpr float kMaxEdgeSpeed = 1.5F;
/// A wheel pushes with at most so many times its share of the weight; then the chassis comes down.
constexpr float kMaxLoad = 15;
constexpr float kUsualFriction = 0.6F;

float friction_of(const Foothold& hold) {
    const float own = hold.body->properties.friction;
    if (hold.body->shape.kind != ShapeKind::mesh) return own;
    return surface_of(hold.body->shape).material_of(hold.part)->friction.value_or(own);
}

void find_ground(const CachedBody& body, const Terrain& terrain, WheelStep& wheel) {
    Wheel& record = wheel.record;
    const WheelDef& def = record.def;
    const Vec3 up = body.motion.orientation * Vec3(0, 1, 0);
    const SinCos steering = record.steer_rad != 0 ? sin_cos(record.steer_rad) : SinCos{};
    const Vec3 axle = body.motion.orientation * Vec3(-steering.sin, 0, steering.cos);
    const float above_m = def.travel_m + def.radius_m;
    const std::optional<Foothold> hold =
        terrain.cast({.origin_m = body.motion.pose().to_parent(def.position_m) + up * above_m,
                      .direction = -up,
                      .length_m = above_m + def.travel_m,
                      .radius_m = def.radius_m,
                      .half_width_m = def.width_m / 2,
                      .axle = axle,
                      .least_facing = kLeastFacing});
    wheel.footing = {.body = &body, .ground = hold ? hold->body : nullptr};
    record.compression_m = wheel.first_compression_m = hold ? above_m - hold->distance_m : -def.travel_m;
    if (!hold) return;

    Vec3 normal = hold->normal;
    if (hold->on_edge) {
        const Vec3 tilt = normal / glm::dot(normal, up) - up;
        const float lift_speed = std::fabs(
            glm::dot(body.velocity_at(hold->point_m) - hold->body->velocity_at(hold->point_m), tilt));
        if (lift_speed > kMaxEdgeSpeed) normal = glm::normalize(up + tilt * (kMaxEdgeSpeed / lift_speed));
    }
    const Vec3 forwards = glm::normalize(glm::cross(normal, axle));
    wheel.normal = wheel.footing.row(hold->point_m, normal);
    wheel.forwards = wheel.footing.row(hold->point_m, forwards);
    wheel.sideways = wheel.footing.row(hold->point_m, glm::cross(forwards, normal));
    wheel.per_facing = 1 / glm::dot(normal, up);
    wheel.friction = def.grip * std::sqrt(friction_of(*hold) / kUsualFriction);
    record.ground = hold->body->id();
    record.ground_part = hold->part;
    record.ground_point_m = hold->point_m;
    record.ground_normal = normal;
}

Vec2 place_of(const WheelStep& wheel) {
    return {wheel.record.def.position_m.x, wheel.record.def.position_m.z};
}

}  // namespace

/// The shares of the weight are the most even ones that balance it, so that the vehicle rests level.
void VehicleStep::set_springs(const CachedBody& body, const Settings& settings) {
    const float even = 1 / static_cast<float>(wheels_.size());
    Vec2 mean_m(0);
    for (const WheelStep& wheel : wheels_) mean_m += place_of(wheel) * even;
    Vec3 spread(0);  // xx, zz, xz
    for (const WheelStep& wheel : wheels_) {
        const Vec2 off_m = place_of(wheel) - mean_m;
        spread += Vec3(off_m * off_m, off_m.x * off_m.y);
    }
    spread += Vec3(1, 1, 0) * (1e-5F * (spread.x + spread.y) + 1e-9F);  // wheels may be in one line
    const Vec2 off_m = Vec2(body.properties.mass.centre_m.x, body.properties.mass.centre_m.z) - mean_m;
    const Vec2 lean = Vec2(spread.y * off_m.x - spread.z * off_m.y, spread.x * off_m.y - spread.z * off_m.x) /
                      (spread.x * spread.y - spread.z * spread.z);
    const float gravity = glm::length(settings.gravity) * std::fabs(body.properties.gravity_scale);
    for (WheelStep& wheel : wheels_) {
        const WheelDef& def = wheel.record.def;
        const float share = lowest(highest(0.1F * even, even + glm::dot(lean, place_of(wheel) - mean_m)), 1);
        const float mass_kg = share / body.frame.inverse_mass;
        const float omega = 2 * kPi * def.spring_hz;
        wheel.preload = mass_kg * gravity;
        wheel.stiffness = mass_kg * omega * omega;
        wheel.damping = 2 * mass_kg * omega * def.damping_ratio;
        wheel.most_force = kMaxLoad * mass_kg * highest(gravity, 10);
        wheel.partner = &wheel;
        for (const WheelStep& other : wheels_) {
            const Vec2 apart_m = place_of(other) - place_of(wheel) * Vec2(1, -1);
            if (glm::dot(apart_m, apart_m) < 0.01F * def.radius_m * def.radius_m) wheel.partner = &other;
        }
    }
}

void VehicleStep::steer(const CachedBody& body, const Settings& settings) {
    const VehicleTuning& tuning = record_.tuning;
    const float most = tuning.steer_speed * settings.tick_s();
    record_.steering = std::clamp(record_.controls.steer, record_.steering - most, record_.steering + most);
    if (record_.steering == 0) {
        for (WheelStep& wheel : wheels_) wheel.record.steer_rad = 0;
        return;
    }
    Vec2 span_m(place_of(wheels_[0]).x);
    for (const WheelStep& wheel : wheels_)
        span_m = {lowest(span_m.x, place_of(wheel).x), highest(span_m.y, place_of(wheel).x)};
    const float wheelbase_m = highest(span_m.y - span_m.x, wheels_[0].record.def.radius_m);
    const SinCos lock = sin_cos(tuning.max_steer_rad);
    float tangent = lock.sin / lock.cos;
    const Vec3 velocity = glm::conjugate(body.motion.orientation) * body.motion.velocity;
    if (tuning.cornering > 0 && std::fabs(velocity.x) > 1) {
        // It may always steer into a slide.
        constexpr float kSlipAllowance = 0.015F;
        const float slide = highest(velocity.z / velocity.x * std::copysign(1.0F, record_.steering), 0);
        tangent = lowest(tangent,
                         wheelbase_m * tuning.cornering / (velocity.x * velocity.x) + kSlipAllowance + slide);
    }
    for (WheelStep& wheel : wheels_) {
        // The inner wheel turns more, so that all roll about one centre (Ackermann).
        const float own = tangent * record_.steering * wheel.record.def.steer;
        const float inwards = tangent * record_.steering * place_of(wheel).y / wheelbase_m;
        wheel.record.steer_rad = own != 0 ? arc_tangent(own, highest(1 - inwards, 0.2F)) : 0;
    }
}

void VehicleStep::set_pedals(const CachedBody& body) {
    const VehicleTuning& tuning = record_.tuning;
    const VehicleControls& controls = record_.controls;
    Vec2 shares(1e-9F);
    for (const WheelStep& wheel : wheels_) shares += Vec2(wheel.record.def.drive, wheel.record.def.brake);
    const float mass_kg = 1 / body.frame.inverse_mass;
    const float top_speed = controls.throttle < 0 ? tuning.reverse_speed : tuning.top_speed;
    for (WheelStep& wheel : wheels_) {
        const WheelDef& def = wheel.record.def;
        wheel.locked = controls.handbrake * def.handbrake;
        if (wheel.footing.ground == nullptr) continue;
        const Vec3 velocity =
            body.motion.velocity - wheel.footing.ground->velocity_at(wheel.record.ground_point_m);
        const float speed =
            glm::dot(velocity, wheel.forwards.direction) * std::copysign(1.0F, controls.throttle);
        const float governor = lowest(highest((top_speed - speed) / (0.03F * top_speed + 1e-6F), 0), 1);
        const float acceleration =
            lowest(tuning.acceleration, tuning.power_per_kg / highest(speed, 1e-3F)) * governor;
        wheel.drive_force =
            mass_kg * acceleration * controls.throttle * def.drive / shares.x * (1 - wheel.locked);
        wheel.brake_force = mass_kg * tuning.braking * controls.brake * def.brake / shares.y;
    }
}

void VehicleStep::plan(const Vehicle& record, CachedBody& body, const Settings& settings,
                       const Terrain& terrain, std::span<WheelStep> wheels) {
    record_ = record;
    wheels_ = wheels;
    if (record.controls.throttle != 0 || record.steering != record.controls.steer) body.motion.rest_ticks = 0;
    set_springs(body, settings);
    steer(body, settings);
    for (WheelStep& wheel : wheels_) find_ground(body, terrain, wheel);
    set_pedals(body);
}

}  // namespace backstep::physics
