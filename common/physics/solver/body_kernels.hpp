// Integration of bodies over one substep. Part of solver_kernels.hpp.
#pragma once

#include "physics/solver/lanes.hpp"
#include "physics/solver/solver_data.hpp"

namespace backstep::physics {
namespace {

/// The address of one field in each of the records that follow `first`.
template <class Record>
BACKSTEP_INLINE auto field_of(Record* first, std::size_t offset) {
    return [=](unsigned lane) { return reinterpret_cast<std::byte*>(first + lane) + offset; };
}

template <class Address>
BACKSTEP_INLINE void scatter(const Address& address_of, const Float3& v) {
    scatter(address_of, Float4{v, v.z});
}

inline void accelerate(const SolverContext& context, std::size_t first_batch, std::size_t last_batch) {
    const Float3 gravity{splat(context.gravity[0]), splat(context.gravity[1]), splat(context.gravity[2])};
    const Float3 fall = gravity * splat(context.substep_s);
    for (std::size_t i = first_batch * kBatchLanes; i < last_batch * kBatchLanes; i += kLanes) {
        const auto velocity = field_of(context.bodies + i, offsetof(SolverBody, velocity));
        const auto angular_velocity = field_of(context.bodies + i, offsetof(SolverBody, angular_velocity));
        const auto [gravity_scale, linear_decay, angular_decay] =
            gather(field_of(context.spins + i, offsetof(SolverSpin, gravity_scale))).xyz;
        scatter(velocity, (gather(velocity).xyz + fall * gravity_scale) * linear_decay);
        scatter(angular_velocity, gather(angular_velocity).xyz * angular_decay);
    }
}

BACKSTEP_INLINE Float3 limited(const Float3& v, Float limit) {
    const Float squared = dot(v, v);
    const auto too_fast = squared > limit * limit;
    return any(too_fast) ? v * (too_fast ? limit / square_root(squared) : splat(1)) : v;
}

/// Half of the change in angular velocity over a substep, in the principal frame, from Euler's equations by
/// the implicit midpoint rule. Turning by the midpoint's angular velocity then keeps both the energy and the
/// angular momentum. No coefficient exceeds 1, so the iteration converges below one radian a substep.
BACKSTEP_INLINE Float3 half_gyroscopic_change(const Float3& spin, const Float3& coefficients,
                                              float substep_s) {
    const Float3 scale = coefficients * splat(0.5F * substep_s);
    Float3 change{};
    for (int iteration = 0; iteration < 4; ++iteration) {
        const Float3 middle = spin + change;
        change = {scale.x * middle.y * middle.z, scale.y * middle.z * middle.x,
                  scale.z * middle.x * middle.y};
    }
    return change;
}

inline void advance(const SolverContext& context, std::size_t first_batch, std::size_t last_batch) {
    const Float substep_s = splat(context.substep_s);
    for (std::size_t i = first_batch * kBatchLanes; i < last_batch * kBatchLanes; i += kLanes) {
        const auto velocity = field_of(context.bodies + i, offsetof(SolverBody, velocity));
        const auto moved = field_of(context.bodies + i, offsetof(SolverBody, moved_m));
        const Float3 linear = limited(gather(velocity).xyz, splat(kMaxSpeed));
        scatter(velocity, linear);
        scatter(moved, gather(moved).xyz + linear * substep_s);

        const auto angular_velocity = field_of(context.bodies + i, offsetof(SolverBody, angular_velocity));
        const auto turned = field_of(context.bodies + i, offsetof(SolverBody, turned_rad));
        const auto orientation = field_of(context.spins + i, offsetof(SolverSpin, orientation));
        const auto [coefficients, limit] =
            gather(field_of(context.spins + i, offsetof(SolverSpin, gyroscopic)));
        const Float3 angular = limited(gather(angular_velocity).xyz, limit);
        const Float4 before = gather(orientation);
        // Spheres and cubes have no gyroscopic torque.
        const auto precesses = dot(coefficients, coefficients) > Float{};
        const bool any_precesses = any(precesses);
        Float3 change{};
        Float3 middle = angular;
        if (any_precesses) {
            change =
                half_gyroscopic_change(rotate(inverse(before), angular), coefficients, context.substep_s);
            middle = choose(precesses, angular + rotate(before, change), angular);
        }
        const Float4 grown = compose({middle * splat(0.5F * context.substep_s), splat(1)}, before);
        const Float scale = splat(1) / square_root(dot(grown.xyz, grown.xyz) + grown.w * grown.w);
        const Float4 after{grown.xyz * scale, grown.w * scale};
        scatter(orientation, after);
        scatter(angular_velocity,
                any_precesses ? choose(precesses, middle + rotate(after, change), middle) : middle);
        scatter(turned, gather(turned).xyz + middle * substep_s);
    }
}

}  // namespace
}  // namespace backstep::physics
