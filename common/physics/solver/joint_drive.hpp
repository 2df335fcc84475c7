// Limits, motors and springs, over the lane type of lanes.hpp. They see a joint's free axes only, whose
// speeds and masses are those with its other rows held. Both the kernels and JointSolver use them.
#pragma once

#include "physics/solver/joint_data.hpp"
#include "physics/solver/lanes.hpp"

namespace backstep::physics {
namespace {

/// A joint that was torn far apart, as by a teleport, closes no faster than this, in m/s or rad/s.
inline constexpr float kMaxClosingSpeed = 20;
/// A servo closes at most this share of its error in a substep.
inline constexpr float kServoGain = 0.15F;

BACKSTEP_INLINE Float closing_bias(Float error, const Softness& softness) {
    return clamped(error * splat(softness.bias_rate), splat(kMaxClosingSpeed));
}

/// The angle of (x, y), within 2e-5 (Abramowitz and Stegun, 4.4.47).
BACKSTEP_INLINE Float angle_of(Float y, Float x) {
    const Float rise = larger(y, -y);
    const Float run = larger(x, -x);
    const Float t = smaller(rise, run) / larger(larger(rise, run), splat(1e-30F));
    const Float s = t * t;
    Float angle =
        t *
        (splat(0.999866F) +
         s * (splat(-0.3302995F) + s * (splat(0.180141F) + s * (splat(-0.085133F) + s * splat(0.0208351F)))));
    angle = rise > run ? splat(kPi / 2) - angle : angle;
    angle = x < Float{} ? splat(kPi) - angle : angle;
    return y < Float{} ? -angle : angle;
}

/// The same rotation, by at most half a turn.
BACKSTEP_INLINE Float4 shortest(const Float4& turn) {
    const Float sign = turn.w < Float{} ? splat(-1) : splat(1);
    return {turn.xyz * sign, turn.w * sign};
}

/// `turn` is from a's joint frame to b's, and the shortest.
BACKSTEP_INLINE Float twist_of(const Float4& turn, const Drive<Float>& drive) {
    const Float angle = splat(2) * angle_of(turn.xyz.z, turn.w);
    const Float from_middle = angle - drive.middle;
    const Float lowered = from_middle > splat(kPi) ? angle - splat(2 * kPi) : angle;
    return from_middle < splat(-kPi) ? angle + splat(2 * kPi) : lowered;
}

/// Where the rotation takes z.
BACKSTEP_INLINE Float3 axis_of(const Float4& q) {
    const Float3 twice = q.xyz + q.xyz;
    return {twice.x * q.xyz.z + twice.y * q.w, twice.y * q.xyz.z - twice.x * q.w,
            splat(1) - twice.x * q.xyz.x - twice.y * q.xyz.y};
}

BACKSTEP_INLINE BallTurn<Float> measure_ball(const Float4& turn, const Drive<Float>& drive) {
    const Float3 axis = axis_of(turn);
    const Float sine = square_root(axis.x * axis.x + axis.y * axis.y);
    const auto straight = sine < splat(1e-6F);
    const Float per_sine = splat(1) / larger(sine, splat(1e-6F));
    const Float per_cosine = splat(1) / larger(splat(1) + axis.z, splat(0.05F));
    const Float4 error = shortest(compose(turn, inverse(drive.target_turn)));
    const Float half_sine = larger(square_root(dot(error.xyz, error.xyz)), splat(1e-12F));
    return {
        .swing = {straight ? splat(1) : -axis.y * per_sine, straight ? Float{} : axis.x * per_sine, Float{}},
        .twist = {axis.x * per_cosine, axis.y * per_cosine, splat(1)},
        .error_rad = error.xyz * (splat(2) * angle_of(half_sine, error.w) / half_sine),
        .swing_rad = angle_of(sine, axis.z),
        .twist_rad = twist_of(turn, drive)};
}

/// One side of a limit, which has so much room left and widens at `speed`. Returns the added impulse.
BACKSTEP_INLINE Float hold(Float room, Float speed, Float mass, Float& impulse, const SolverContext& context,
                           const Softness& softness) {
    const auto open = room > Float{};
    const Float bias = open ? room * splat(context.substep_hz) : closing_bias(room, softness);
    const Float kept = open ? impulse : impulse - impulse * splat(softness.impulse_scale);
    const Float held =
        larger(kept - (open ? mass : mass * splat(softness.mass_scale)) * (speed + bias), Float{});
    const Float change = held - impulse;
    impulse = held;
    return change;
}

/// Both limits. `response` is the inverse of the mass.
BACKSTEP_INLINE Float hold_between(Drive<Float>& drive, Float position, Float speed, Float response,
                                   const SolverContext& context, const Softness& softness) {
    const Float mass = splat(1) / response;
    const Float up = hold(position - drive.lower, speed, mass, drive.lower_impulse, context, softness);
    return up - hold(drive.upper - position, -(speed + up * response), mass, drive.upper_impulse, context,
                     softness);
}

/// The speed for each unit of a servo's error: slow enough for its strength to stop it at the target.
BACKSTEP_INLINE Float servo_rate(const Drive<Float>& drive, Float distance, Float response,
                                 const SolverContext& context) {
    const Float braking = drive.most * response * splat(context.substep_hz);
    const Float speed = smaller(drive.motor_speed, square_root(braking * distance));
    return smaller(speed / larger(distance, splat(1e-12F)), splat(kServoGain * context.substep_hz));
}

BACKSTEP_INLINE Float axis_impulse(const Drive<Float>& drive) {
    return drive.motor_impulse.z + drive.spring_impulse.z + drive.lower_impulse - drive.upper_impulse;
}

BACKSTEP_INLINE Float3 ball_impulse(const Drive<Float>& drive, const BallTurn<Float>& turn) {
    return drive.motor_impulse + drive.spring_impulse - turn.swing * drive.cone_impulse +
           turn.twist * (drive.lower_impulse - drive.upper_impulse);
}

// These return the added impulse. A spring acts only before the bodies advance, or it would lose energy.

template <bool Relaxing>
BACKSTEP_INLINE Float solve_axis(Drive<Float>& drive, Float position, Float speed, Float response,
                                 const SolverContext& context) {
    const Float h = splat(context.substep_s);
    const Float mass = splat(1) / response;
    const Float error = position - drive.target;
    Float total{};
    if constexpr (!Relaxing) {
        total = -(h * mass * (drive.stiffness * error + drive.damping * speed) + drive.spring_impulse.z) /
                (splat(1) + h * drive.damping);
        drive.spring_impulse.z = drive.spring_impulse.z + total;
    }
    const Float wanted = drive.servo > Float{}
                             ? -error * servo_rate(drive, larger(error, -error), response, context)
                             : drive.motor_speed;
    const Float motor = clamped(drive.motor_impulse.z + mass * (wanted - speed) - total, drive.most);
    total = total + (motor - drive.motor_impulse.z);
    drive.motor_impulse.z = motor;
    return total + hold_between(drive, position, speed + total * response, response, context,
                                Relaxing ? kRigid : context.joints);
}

template <bool Relaxing>
BACKSTEP_INLINE Float3 solve_ball(Drive<Float>& drive, const BallTurn<Float>& turn, const Float3& spin,
                                  const Symmetric3& response, const Symmetric3& mass,
                                  const SolverContext& context) {
    const Softness& softness = Relaxing ? kRigid : context.joints;
    const Float h = splat(context.substep_s);
    Float3 total{};
    if constexpr (!Relaxing) {
        total =
            (mass * (turn.error_rad * drive.stiffness + spin * drive.damping) * h + drive.spring_impulse) *
            (splat(-1) / (splat(1) + h * drive.damping));
        drive.spring_impulse = drive.spring_impulse + total;
    }
    const Float swing_response = dot(turn.swing, response * turn.swing);
    const Float rate = drive.servo * servo_rate(drive, square_root(dot(turn.error_rad, turn.error_rad)),
                                                swing_response, context);
    const Float3 wanted = drive.motor_impulse - mass * (turn.error_rad * rate + spin) - total;
    const Float3 motor =
        wanted * (drive.most / larger(square_root(dot(wanted, wanted)), drive.most + splat(1e-30F)));
    total = total + (motor - drive.motor_impulse);
    drive.motor_impulse = motor;

    total = total + turn.twist * hold_between(drive, turn.twist_rad, dot(turn.twist, spin + response * total),
                                              dot(turn.twist, response * turn.twist), context, softness);
    return total - turn.swing * hold(drive.cone_rad - turn.swing_rad,
                                     -dot(turn.swing, spin + response * total), splat(1) / swing_response,
                                     drive.cone_impulse, context, softness);
}

}  // namespace
}  // namespace backstep::physics
