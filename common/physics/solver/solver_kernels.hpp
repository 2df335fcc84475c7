// The contact solver, written once over the lane type of lanes.hpp and compiled once for each vector path.
// No lane's result depends on another lane, or on whether a block was skipped.
#pragma once

#include "physics/solver/contact_rows.hpp"
#include "physics/solver/joint_kernels.hpp"

namespace backstep::physics {
namespace {

/// Overlap is undone no faster than this, in metres a second.
inline constexpr float kMaxPushSpeed = 3;

BACKSTEP_INLINE void apply_friction(const ManifoldRows& rows, const FrictionImpulse& impulse,
                                    Velocities& velocities) {
    velocities.turn(rows.tangent_levers[0], impulse.tangent[0]);
    velocities.turn(rows.tangent_levers[1], impulse.tangent[1]);
    velocities.shove(rows, rows.tangents[0] * impulse.tangent[0] + rows.tangents[1] * impulse.tangent[1]);
    velocities.angular_a = velocities.angular_a - rows.twist_spin_a * impulse.twist;
    velocities.angular_b = velocities.angular_b + rows.twist_spin_b * impulse.twist;
}

/// `load` is the sum of the normal impulses, and `twist_load` that of each times its point's twist radius.
BACKSTEP_INLINE void solve_friction(const ManifoldRows& rows, Float load, Float twist_load,
                                    FrictionImpulse& total, Velocities& velocities) {
    const FrictionImpulse before = total;
    const Float3 linear = velocities.linear_b - velocities.linear_a;
    const Float slip0 = dot(rows.tangents[0], linear) + velocities.along(rows.tangent_levers[0]);
    const Float slip1 = dot(rows.tangents[1], linear) + velocities.along(rows.tangent_levers[1]);
    const Float limit = rows.friction * load;

    // The impulse that stops all slip. If that is too much, its direction is no use either: sliding friction
    // opposes the slip, which only a step with the same mass in every direction converges to.
    const Float stick0 = before.tangent[0] - (rows.tangent_mass[0] * slip0 + rows.tangent_mass[1] * slip1);
    const Float stick1 = before.tangent[1] - (rows.tangent_mass[1] * slip0 + rows.tangent_mass[2] * slip1);
    const auto sticks = stick0 * stick0 + stick1 * stick1 < limit * limit;
    const Float slide0 = before.tangent[0] - rows.slip_mass * slip0;
    const Float slide1 = before.tangent[1] - rows.slip_mass * slip1;
    const Float scale = limit / larger(square_root(slide0 * slide0 + slide1 * slide1), limit + splat(1e-30F));
    total.tangent[0] = sticks ? stick0 : slide0 * scale;
    total.tangent[1] = sticks ? stick1 : slide1 * scale;

    const Float twist = dot(rows.normal, velocities.angular_b - velocities.angular_a);
    const Float twist_limit = rows.friction * twist_load;
    total.twist = larger(smaller(before.twist - rows.twist_mass * twist, twist_limit), -twist_limit);
    apply_friction(rows,
                   {{total.tangent[0] - before.tangent[0], total.tangent[1] - before.tangent[1]},
                    total.twist - before.twist},
                   velocities);
}

struct WarmStart {
    template <unsigned Points>
    static void run(const Block& block) {
        ManifoldRows& rows = block.rows;
        Velocities velocities = block.read();
        Float load{};
#pragma GCC unroll 4
        for (unsigned i = 0; i < Points; ++i) {
            velocities.turn(rows.points()[i].lever, rows.points()[i].impulse);
            load = load + rows.points()[i].impulse;
        }
        velocities.shove(rows, rows.normal * load);
        apply_friction(rows, rows.friction_impulse, velocities);
        block.write(velocities);
    }
};

template <bool Relaxing>
struct Solve {
    template <unsigned Points>
    static void run(const Block& block) {
        ManifoldRows& rows = block.rows;
        if constexpr (Relaxing) {
            // The bodies have just advanced, and stay there until after the next push.
            const Velocities moved = block.read(offsetof(SolverBody, moved_m));
            const Float parted_m = dot(rows.normal, moved.linear_b - moved.linear_a);
#pragma GCC unroll 4
            for (unsigned i = 0; i < Points; ++i) {
                PointRow& point = rows.points()[i];
                point.separation_m = point.first_separation_m + (parted_m + moved.along(point.lever));
            }
        }
        Velocities velocities = block.read();
        const Float inverse_mass = rows.inverse_mass_a + rows.inverse_mass_b;
        Float linear_speed = dot(rows.normal, velocities.linear_b - velocities.linear_a);
        Float applied{};
        Float load{};
        Float twist_load{};
#pragma GCC unroll 4
        for (unsigned i = 0; i < Points; ++i) {
            PointRow& point = rows.points()[i];
            // A gap may close within the substep, but no more than that.
            Float bias = larger(point.separation_m, Float{}) * splat(block.context.substep_hz);
            Float mass = point.mass;
            Float kept = point.impulse;
            if constexpr (!Relaxing) {
                const auto apart = point.separation_m > Float{};
                bias = apart ? bias : larger(point.separation_m * rows.bias_rate, splat(-kMaxPushSpeed));
                mass = apart ? mass : mass * rows.mass_scale;
                kept = apart ? kept : kept - kept * rows.impulse_scale;
            }
            const Float impulse =
                larger(kept - mass * (linear_speed + bias + velocities.along(point.lever)), Float{});
            const Float change = impulse - point.impulse;
            point.impulse = impulse;
            point.peak_impulse = larger(impulse, point.peak_impulse);
            velocities.turn(point.lever, change);
            linear_speed = linear_speed + inverse_mass * change;
            applied = applied + change;
            load = load + impulse;
            twist_load = twist_load + impulse * point.twist_radius_m;
        }
        velocities.shove(rows, rows.normal * applied);
        if constexpr (Relaxing) rows.tick_impulse = rows.tick_impulse + load;
        solve_friction(rows, load, twist_load, rows.friction_impulse, velocities);
        block.write(velocities);
    }
};

/// Few contacts resist rolling, so this is read from their records and takes no room in the rows.
struct Rolling {
    BACKSTEP_INLINE explicit Rolling(const Block& block)
        : a(Frames::read(
              [&](unsigned lane) { return block.batch.contacts[block.first_lane + lane]->other_frame; })),
          b(Frames::read(
              [&](unsigned lane) { return block.batch.contacts[block.first_lane + lane]->owner_frame; })),
          radius_m(gather(block.record_field(offsetof(ActiveContact, elastic))).xyz.z),
          impulse(gather(block.record_field(offsetof(ActiveContact, contact.rolling_impulse)))) {}

    [[nodiscard]] BACKSTEP_INLINE Velocities applied(const Float3& change, Velocities velocities) const {
        velocities.angular_a = velocities.angular_a + a.spin_from(change);
        velocities.angular_b = velocities.angular_b - b.spin_from(change);
        return velocities;
    }

    Frames a;
    Frames b;
    Float radius_m;
    Float4 impulse;  ///< Its w is whatever follows in the record.
};

struct WarmStartRolling {
    template <unsigned Points>
    static void run(const Block& block) {
        if (!block.batch.rolling) return;
        const Rolling rolling(block);
        const Velocities before = block.read();
        block.write(rolling.radius_m > Float{}, rolling.applied(rolling.impulse.xyz, before), before);
    }
};

/// A torque against the relative spin. It is given the inertia of rolling about the contact, so that it and
/// one more pass of friction stop a slow body outright.
struct ResistRolling {
    template <unsigned Points>
    static void run(const Block& block) {
        if (!block.batch.rolling) return;
        ManifoldRows& rows = block.rows;
        const Rolling rolling(block);
        Float load{};
        Float twist_load{};
        for (unsigned i = 0; i < Points; ++i) {
            load = load + rows.points()[i].impulse;
            twist_load = twist_load + rows.points()[i].impulse * rows.points()[i].twist_radius_m;
        }
        const auto sideways = [&](const Float3& v) { return v - rows.normal * dot(v, rows.normal); };
        const Velocities before = block.read();
        const Float3 roll = sideways(before.angular_b - before.angular_a);
        const Float3 axis = roll * (splat(1) / larger(square_root(dot(roll, roll)), splat(1e-12F)));
        const auto ease = [&](const Frames& body, const Float3& arm0, const Float3& arm1) {
            const Float about_centre = dot(axis, body.spin_from(axis));
            const Float arm_squared = dot(axis, arm0) * dot(axis, arm0) + dot(axis, arm1) * dot(axis, arm1);
            return about_centre * body.inverse_mass /
                   (body.inverse_mass + about_centre * arm_squared + splat(1e-30F));
        };
        const Jacobian* levers = rows.tangent_levers;
        const Float response = ease(rolling.a, levers[0].arm_a, levers[1].arm_a) +
                               ease(rolling.b, levers[0].arm_b, levers[1].arm_b);
        const Float3 wanted =
            sideways(rolling.impulse.xyz) + roll * (response > Float{} ? splat(1) / response : Float{});
        const Float limit = rolling.radius_m * load;
        const Float3 total =
            wanted * (limit / larger(square_root(dot(wanted, wanted)), limit + splat(1e-30F)));

        Velocities velocities = rolling.applied(total - rolling.impulse.xyz, before);
        FrictionImpulse friction = rows.friction_impulse;
        solve_friction(rows, load, twist_load, friction, velocities);
        const auto resists = rolling.radius_m > Float{};
        for (int i = 0; i < 2; ++i)
            rows.friction_impulse.tangent[i] =
                resists ? friction.tangent[i] : rows.friction_impulse.tangent[i];
        rows.friction_impulse.twist = resists ? friction.twist : rows.friction_impulse.twist;
        scatter(block.record_field(offsetof(ActiveContact, contact.rolling_impulse)),
                Float4{choose(resists, total, rolling.impulse.xyz), rolling.impulse.w});
        block.write(resists, velocities, before);
    }
};

/// Makes the point part at least at the target speed, in the lanes of the mask.
template <class Mask>
BACKSTEP_INLINE void part(const ManifoldRows& rows, const PointRow& point, Mask mask, Float target,
                          Float& total, Velocities& velocities) {
    const Float impulse =
        mask ? larger(total + point.mass * (target - velocities.apart(rows, point)), Float{}) : Float{};
    velocities.turn(point.lever, impulse - total);
    velocities.shove(rows, rows.normal * (impulse - total));
    total = impulse;
}

/// Impacts between elastic bodies, one pair at a time, just before they happen. That is how an impact runs
/// down Newton's cradle; solving all contacts at once would set the whole row moving.
struct Rebound {
    template <unsigned Points>
    static void run(const Block& block) {
        if (!block.batch.elastic) return;
        ManifoldRows& rows = block.rows;
        const Velocities before = block.read();
        const Velocities moved = block.read(offsetof(SolverBody, moved_m));
        Float targets[Points];  // zero for a point that is not hit
        Float fastest{};
        for (unsigned i = 0; i < Points; ++i) {
            PointRow& point = rows.points()[i];
            const Float approach = -before.apart(rows, point);
            const Float gap_m = point.first_separation_m + moved.apart(rows, point);
            const auto hit =
                approach > larger(gap_m * splat(block.context.substep_hz), splat(kMinBounceSpeed));
            targets[i] = hit ? rows.rebound_restitution * approach : Float{};
            point.approach_speed =
                targets[i] > Float{} ? larger(approach, point.approach_speed) : point.approach_speed;
            fastest = larger(targets[i], fastest);
        }
        if (!any(fastest > Float{})) return;

        Velocities velocities = before;
        Float impulses[Points]{};
        FrictionImpulse friction{};
        for (unsigned iteration = 0; iteration < 3 * Points; ++iteration) {
            Float load{};
            Float twist_load{};
            for (unsigned i = 0; i < Points; ++i) {
                const PointRow& point = rows.points()[i];
                part(rows, point, targets[i] > Float{}, targets[i], impulses[i], velocities);
                load = load + impulses[i];
                twist_load = twist_load + impulses[i] * point.twist_radius_m;
            }
            solve_friction(rows, load, twist_load, friction, velocities);
        }
        for (unsigned i = 0; i < Points; ++i) {
            rows.points()[i].peak_impulse = larger(impulses[i], rows.points()[i].peak_impulse);
            rows.tick_impulse = rows.tick_impulse + impulses[i];
        }
        block.write(fastest > Float{}, velocities, before);
        block.changed = true;
    }
};

// All other restitution comes after the substeps have stopped the impact.

/// The speed at which the point should part, or zero if it does not bounce.
template <unsigned Points>
BACKSTEP_INLINE Float bounce_speed(const Block& block, const PointRow& point) {
    // A point this near, of a manifold that was hit, bounces although others happened to take the load.
    constexpr float kAlsoHitM = 0.001F;
    ManifoldRows& rows = block.rows;
    Float peak_impulse{};
    for (unsigned i = 0; i < Points; ++i) peak_impulse = larger(rows.points()[i].peak_impulse, peak_impulse);
    const Float hit = point.separation_m < splat(kAlsoHitM) ? peak_impulse : point.peak_impulse;

    // The impact fell somewhere within the tick. Following gravity to the surface and back to where the point
    // is now makes the height of the bounce independent of when. Velocities lag positions by half a substep.
    const Float twice_acceleration = rows.closing_acceleration * splat(2);
    const Float lag = rows.closing_acceleration * splat(0.5F * block.context.substep_s);
    const Float approach = point.approach_speed + lag;
    const Float impact_squared = approach * approach + twice_acceleration * point.first_separation_m;
    const Float parting_squared =
        rows.restitution * rows.restitution * impact_squared - twice_acceleration * point.separation_m;
    const auto bounces = smaller(smaller(hit, rows.restitution), point.approach_speed) > Float{} &&
                         impact_squared > splat(kMinBounceSpeed * kMinBounceSpeed);
    return bounces ? square_root(larger(parting_squared, Float{})) + lag : Float{};
}

struct FindBounces {
    template <unsigned Points>
    static void run(const Block& block) {
        for (unsigned i = 0; i < Points && block.batch.bouncy && !block.changed; ++i) {
            block.changed = any(bounce_speed<Points>(block, block.rows.points()[i]) > Float{});
        }
    }
};

/// A point that does not bounce must close no faster than it does now, or than its gap allows. So a crate on
/// the floor stands firm under a bouncing ball, and an island without a bounce gets no impulse at all.
struct AimBounces {
    template <unsigned Points>
    static void run(const Block& block) {
        ManifoldRows& rows = block.rows;
        const Velocities velocities = block.read();
        rows.bounce_friction_impulse = FrictionImpulse{};
        for (unsigned i = 0; i < Points; ++i) {
            PointRow& point = rows.points()[i];
            const Float speed = bounce_speed<Points>(block, point);
            const Float allowed = -larger(point.separation_m, Float{}) * splat(block.context.substep_hz);
            point.bounce_target = speed > Float{} ? speed : smaller(velocities.apart(rows, point), allowed);
            point.bounce_impulse = Float{};
            rows.bounced = speed > Float{} ? splat(1) : rows.bounced;
        }
    }
};

struct Bounce {
    template <unsigned Points>
    static void run(const Block& block) {
        ManifoldRows& rows = block.rows;
        const Velocities before = block.read();
        Float unrest{};
        for (unsigned i = 0; i < Points; ++i) {
            const PointRow& point = rows.points()[i];
            unrest =
                larger(larger(point.bounce_target - before.apart(rows, point), point.bounce_impulse), unrest);
        }
        if (!any(unrest > Float{})) return;

        Velocities velocities = before;
        Float load{};
        Float twist_load{};
        for (unsigned i = 0; i < Points; ++i) {
            PointRow& point = rows.points()[i];
            const Float earlier = point.bounce_impulse;
            part(rows, point, unrest > Float{}, point.bounce_target, point.bounce_impulse, velocities);
            rows.tick_impulse = rows.tick_impulse + (point.bounce_impulse - earlier);
            load = load + point.bounce_impulse;
            twist_load = twist_load + point.bounce_impulse * point.twist_radius_m;
        }
        solve_friction(rows, load, twist_load, rows.bounce_friction_impulse, velocities);
        block.write(unrest > Float{}, velocities, before);
    }
};

constexpr Kernels make_kernels() {
    return {
        .batch_bytes = sizeof(ManifoldRows) * (kBatchLanes / kLanes),
        .point_bytes = sizeof(PointRow) * (kBatchLanes / kLanes),
        .accelerate = accelerate,
        .advance = advance,
        .prepare = for_each_block<Prepare>,
        .warm_start = for_each_block<WarmStart>,
        .warm_start_rolling = for_each_block<WarmStartRolling>,
        .push = for_each_block<Solve<false>>,
        .resist_rolling = for_each_block<ResistRolling>,
        .relax = for_each_block<Solve<true>>,
        .rebound = for_each_block<Rebound>,
        .find_bounces = for_each_block<FindBounces>,
        .aim_bounces = for_each_block<AimBounces>,
        .bounce = for_each_block<Bounce>,
        .store = for_each_block<Store>,
        .joint_batch_bytes = sizeof(JointRows) * (kBatchLanes / kLanes),
        .prepare_joints = for_each_joint_block<PrepareJoints>,
        .warm_start_joints = for_each_joint_block<WarmStartJoints>,
        .push_joints = for_each_joint_block<SolveJoints<false>>,
        .relax_joints = for_each_joint_block<SolveJoints<true>>,
        .store_joints = for_each_joint_block<StoreJoints>,
    };
}

}  // namespace
}  // namespace backstep::physics
