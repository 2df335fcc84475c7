// Ball joints, hinges and welds, one in each lane. Part of solver_kernels.hpp. They solve the same system as
// JointSolver, by blocks: the three rows that hold the anchors together, and then the turns with those held.
#pragma once

#include "physics/solver/body_kernels.hpp"
#include "physics/solver/joint_drive.hpp"

namespace backstep::physics {
namespace {

/// Turns are measured along a's joint frame.
struct JointRows {
    JointLane<Float> joint;
    Float3 turn_impulse;  ///< Of the locked turns.

    Float3 arm_a;
    Float3 arm_b;
    Symmetric3 inertia_a;  ///< Inverse, as is the next.
    Symmetric3 inertia_b;
    Symmetric3 point_mass;
    Float3 gap_m;

    Float3 axes[3];
    Float3 shares[3];     ///< Minus the impulse at the anchors that goes with a unit impulse about each axis.
    Symmetric3 response;  ///< Of the turns, with the anchors held.
    Symmetric3 mass;      ///< Its inverse; for a hinge, over x and y alone.
    Float3 error_rad;     ///< For a hinge, z is its angle.
    Float3 free_axis;     ///< A hinge's z, with as much of x and y as leaves those two alone.
    Float free_response;
    BallTurn<Float> ball;

    [[nodiscard]] BACKSTEP_INLINE Float3 along_axes(const Float3& v) const {
        return {dot(axes[0], v), dot(axes[1], v), dot(axes[2], v)};
    }
    [[nodiscard]] BACKSTEP_INLINE Float3 from_axes(const Float3& v) const {
        return axes[0] * v.x + axes[1] * v.y + axes[2] * v.z;
    }
    [[nodiscard]] BACKSTEP_INLINE Float3 along_shares(const Float3& v) const {
        return {dot(shares[0], v), dot(shares[1], v), dot(shares[2], v)};
    }
    [[nodiscard]] BACKSTEP_INLINE Float3 from_shares(const Float3& v) const {
        return shares[0] * v.x + shares[1] * v.y + shares[2] * v.z;
    }
};

struct JointBlock {
    struct Speeds {
        Float3 linear;
        Float3 angular;
    };

    const SolverContext& context;
    const JointBatch& batch;
    unsigned first_lane;
    JointRows& rows;

    template <class Record>
    [[nodiscard]] BACKSTEP_INLINE auto field(Record* const* records, std::size_t offset) const {
        using Byte = std::conditional_t<std::is_const_v<Record>, const std::byte, std::byte>;
        return
            [=, this](unsigned lane) { return reinterpret_cast<Byte*>(records[first_lane + lane]) + offset; };
    }
    [[nodiscard]] BACKSTEP_INLINE Speeds read(const JointBatch::End& end) const {
        return {gather(field(end.bodies, offsetof(SolverBody, velocity))).xyz,
                gather(field(end.bodies, offsetof(SolverBody, angular_velocity))).xyz};
    }
    /// Gives b the impulses, and a their opposites.
    BACKSTEP_INLINE void apply(const Speeds& a, const Speeds& b, const Float3& linear,
                               const Float3& angular) const {
        JointLane<Float>& joint = rows.joint;
        joint.all_linear = joint.all_linear + linear;
        joint.all_angular = joint.all_angular + angular;
        scatter(field(batch.a.written, offsetof(SolverBody, velocity)),
                a.linear - linear * joint.a.inverse_mass);
        scatter(field(batch.a.written, offsetof(SolverBody, angular_velocity)),
                a.angular - rows.inertia_a * (cross(rows.arm_a, linear) + angular));
        scatter(field(batch.b.written, offsetof(SolverBody, velocity)),
                b.linear + linear * joint.b.inverse_mass);
        scatter(field(batch.b.written, offsetof(SolverBody, angular_velocity)),
                b.angular + rows.inertia_b * (cross(rows.arm_b, linear) + angular));
    }
};

/// Calls `Pass::run<kind>(block)` for each block of the batches.
template <class Pass>
void for_each_joint_block(const SolverContext& context, const JointBatch* first, const JointBatch* last) {
    for (const JointBatch* batch = first; batch != last; ++batch) {
        if constexpr (requires { Pass::prefetch(*batch); }) {
            if (batch + 1 != last) Pass::prefetch(batch[1]);
        }
        for (unsigned lane = 0; lane < batch->size; lane += kLanes) {
            const JointBlock block{context, *batch, lane,
                                   reinterpret_cast<JointRows*>(batch->rows)[lane / kLanes]};
            switch (batch->kind) {
                case BatchKind::point: Pass::template run<BatchKind::point>(block); break;
                case BatchKind::ball: Pass::template run<BatchKind::ball>(block); break;
                case BatchKind::hinge: Pass::template run<BatchKind::hinge>(block); break;
                default: Pass::template run<BatchKind::weld>(block); break;
            }
        }
    }
}

BACKSTEP_INLINE void axes_of(const Float4& q, Float3 (&axes)[3]) {
    const Axes all = axes_of(q);
    axes[0] = all.x;
    axes[1] = all.y;
    axes[2] = all.z;
}

BACKSTEP_INLINE void add_outer_square(const Float3& v, Float weight, Symmetric3& sum) {
    const Float3 weighted = v * weight;
    sum.diagonal = sum.diagonal + Float3{weighted.x * v.x, weighted.y * v.y, weighted.z * v.z};
    sum.across = sum.across + Float3{weighted.x * v.y, weighted.y * v.z, weighted.z * v.x};
}

/// Sets one end's arm and tensor, and adds how its anchor responds to an impulse.
BACKSTEP_INLINE void place_end(const JointLane<Float>::End& end, const Float4& orientation, Float3& arm_m,
                               Symmetric3& inertia, Symmetric3& point_response) {
    Float3 axes[3];
    axes_of(orientation, axes);
    arm_m = axes[0] * end.anchor_m.x + axes[1] * end.anchor_m.y + axes[2] * end.anchor_m.z;
    const Float moments[3]{end.inverse_inertia.x, end.inverse_inertia.y, end.inverse_inertia.z};
    Symmetric3 sum{};
#pragma GCC unroll 3
    for (int i = 0; i < 3; ++i) {
        add_outer_square(axes[i], moments[i], sum);
        add_outer_square(cross(axes[i], arm_m), moments[i], point_response);
    }
    inertia = sum;
}

BACKSTEP_INLINE void build_hinge(JointRows& rows, const Float4& turn) {
    const auto& [diagonal, across] = rows.response;
    const Float scale = splat(1) / (diagonal.x + diagonal.y);
    const Float3 k{diagonal.x * scale, diagonal.y * scale, across.x * scale};
    const Float factor = scale / larger(k.x * k.y - k.z * k.z, k.x * k.y * splat(1e-6F));
    rows.mass = {{k.y * factor, k.x * factor, Float{}}, {-k.z * factor, Float{}, Float{}}};
    const Float3 held = rows.mass * Float3{across.z, across.y, Float{}};
    rows.free_axis = {-held.x, -held.y, splat(1)};
    rows.free_response = dot(rows.free_axis, rows.response * rows.free_axis);
    const Float3 axis_b = axis_of(turn);
    rows.error_rad = {-axis_b.y, axis_b.x, twist_of(turn, rows.joint.drive)};
    // The angle then stands for the swing of the whole hinge, as in JointSolver.
    rows.error_rad.z = dot(rows.free_axis, rows.error_rad - rows.along_shares(rows.gap_m));
}

template <BatchKind Kind>
BACKSTEP_INLINE void build_rows(const JointBlock& block) {
    JointRows& rows = block.rows;
    const JointLane<Float>& joint = rows.joint;
    const Float4 turn_a = gather(block.field(block.batch.a.spins, offsetof(SolverSpin, orientation)));
    const Float4 turn_b = gather(block.field(block.batch.b.spins, offsetof(SolverSpin, orientation)));
    const Float inverse_mass = joint.a.inverse_mass + joint.b.inverse_mass;
    Symmetric3 point_response{{inverse_mass, inverse_mass, inverse_mass}, {}};
    place_end(joint.a, turn_a, rows.arm_a, rows.inertia_a, point_response);
    place_end(joint.b, turn_b, rows.arm_b, rows.inertia_b, point_response);
    rows.point_mass = inverse(point_response);
    const Float3 moved_m = gather(block.field(block.batch.b.bodies, offsetof(SolverBody, moved_m))).xyz -
                           gather(block.field(block.batch.a.bodies, offsetof(SolverBody, moved_m))).xyz;
    rows.gap_m = joint.offset_m + (rows.arm_b - rows.arm_a) + moved_m;
    if constexpr (Kind == BatchKind::point) return;

    const Float4 frame_a = compose(turn_a, joint.a.frame);
    axes_of(frame_a, rows.axes);
    Float3 spins[3];
    Float3 shoves[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; ++i) {
        const Float3 spin_a = rows.inertia_a * rows.axes[i];
        const Float3 spin_b = rows.inertia_b * rows.axes[i];
        spins[i] = spin_a + spin_b;
        shoves[i] = cross(spin_a, rows.arm_a) + cross(spin_b, rows.arm_b);
        rows.shares[i] = rows.point_mass * shoves[i];
    }
    const auto entry = [&](int i, int j) {
        return dot(rows.axes[i], spins[j]) - dot(rows.shares[i], shoves[j]);
    };
    rows.response = {{entry(0, 0), entry(1, 1), entry(2, 2)}, {entry(0, 1), entry(1, 2), entry(2, 0)}};

    const Float4 turn = shortest(compose(inverse(frame_a), compose(turn_b, joint.b.frame)));
    if constexpr (Kind == BatchKind::hinge) return build_hinge(rows, turn);
    rows.mass = inverse(rows.response);
    if constexpr (Kind == BatchKind::ball) {
        rows.ball = measure_ball(turn, joint.drive);
    } else {
        rows.error_rad = turn.xyz + turn.xyz;
    }
}

template <BatchKind Kind>
inline constexpr bool kLocksTurns = Kind == BatchKind::hinge || Kind == BatchKind::weld;

inline constexpr std::size_t kDriveStart = offsetof(JointLane<float>, drive);
inline constexpr std::size_t kDriveEnd = kDriveStart + sizeof(Drive<float>);

/// One by one: a copy of the whole goes through the stack.
BACKSTEP_INLINE void put_quad(const Float4& values, Float* first) {
    first[0] = values.xyz.x;
    first[1] = values.xyz.y;
    first[2] = values.xyz.z;
    first[3] = values.w;
}

struct PrepareJoints {
    BACKSTEP_INLINE static void prefetch(const JointBatch& batch) {
        for (const JointLane<float>* joint : batch.joints) {
            for (std::size_t offset = 0; offset < sizeof *joint; offset += 64)
                __builtin_prefetch(reinterpret_cast<const std::byte*>(joint) + offset);
        }
    }

    template <BatchKind Kind>
    static void run(const JointBlock& block) {
        JointRows& rows = block.rows;
        const auto load = [&](std::size_t first, std::size_t last) {
            for (std::size_t offset = first; offset < last; offset += 16) {
                const Float4 values = gather(block.field(block.batch.joints, offset));
                const std::size_t member = offset / sizeof(float);
                put_quad(values, reinterpret_cast<Float*>(&rows.joint) + member);
            }
        };
        load(0, kDriveStart);
        load(Kind == BatchKind::point ? kDriveEnd : kDriveStart, sizeof(JointLane<float>));
        build_rows<Kind>(block);
        if constexpr (kLocksTurns<Kind>) rows.turn_impulse = rows.along_axes(rows.joint.angular_impulse);
        if constexpr (Kind == BatchKind::hinge) rows.turn_impulse.z = Float{};
    }
};

struct WarmStartJoints {
    template <BatchKind Kind>
    static void run(const JointBlock& block) {
        const JointRows& rows = block.rows;
        Float3 linear = rows.joint.linear_impulse;
        Float3 turn{};
        if constexpr (Kind == BatchKind::ball) turn = ball_impulse(rows.joint.drive, rows.ball);
        if constexpr (Kind == BatchKind::hinge) turn = rows.free_axis * axis_impulse(rows.joint.drive);
        if constexpr (Kind == BatchKind::ball || Kind == BatchKind::hinge)
            linear = linear - rows.from_shares(turn);
        if constexpr (kLocksTurns<Kind>) turn = turn + rows.turn_impulse;
        block.apply(block.read(block.batch.a), block.read(block.batch.b), linear,
                    Kind == BatchKind::point ? turn : rows.from_axes(turn));
    }
};

template <bool Relaxing>
struct SolveJoints {
    /// The change in three rows' speeds that closes their error.
    BACKSTEP_INLINE static Float3 wanted_change(const Float3& speed, const Float3& error,
                                                const Softness& softness) {
        if constexpr (Relaxing) return speed * splat(-1);
        return (speed + Float3{closing_bias(error.x, softness), closing_bias(error.y, softness),
                               closing_bias(error.z, softness)}) *
               splat(-softness.mass_scale);
    }
    BACKSTEP_INLINE static void accumulate(Float3& change, Float3& impulse, const Softness& softness) {
        if constexpr (!Relaxing) change = change - impulse * splat(softness.impulse_scale);
        impulse = impulse + change;
    }

    template <BatchKind Kind>
    static void run(const JointBlock& block) {
        if constexpr (Relaxing) build_rows<Kind>(block);
        JointRows& rows = block.rows;
        const Softness& softness = block.context.joints;
        const JointBlock::Speeds a = block.read(block.batch.a);
        const JointBlock::Speeds b = block.read(block.batch.b);
        const Float3 parting =
            (b.linear + cross(b.angular, rows.arm_b)) - (a.linear + cross(a.angular, rows.arm_a));
        const Float3 wanted = wanted_change(parting, rows.gap_m, softness);
        Float3 linear = rows.point_mass * wanted;
        if constexpr (Kind == BatchKind::point) {
            accumulate(linear, rows.joint.linear_impulse, softness);
            return block.apply(a, b, linear, Float3{});
        }

        const Float3 spin = rows.along_axes(b.angular - a.angular);
        Float3 turn{};
        if constexpr (kLocksTurns<Kind>) {
            turn = rows.mass * (wanted_change(spin, rows.error_rad, softness) - rows.along_shares(wanted));
            linear = linear - rows.from_shares(turn);
            accumulate(turn, rows.turn_impulse, softness);
        }
        accumulate(linear, rows.joint.linear_impulse, softness);
        if constexpr (Kind != BatchKind::weld) {
            const Float3 free_spin = spin - rows.along_shares(parting);
            Drive<Float>& drive = rows.joint.drive;
            const Float3 driven =
                Kind == BatchKind::ball
                    ? solve_ball<Relaxing>(drive, rows.ball, free_spin, rows.response, rows.mass,
                                           block.context)
                    : rows.free_axis * solve_axis<Relaxing>(drive, rows.error_rad.z,
                                                            dot(rows.free_axis, free_spin),
                                                            rows.free_response, block.context);
            linear = linear - rows.from_shares(driven);
            turn = turn + driven;
        }
        block.apply(a, b, linear, rows.from_axes(turn));
    }
};

struct StoreJoints {
    template <BatchKind Kind>
    static void run(const JointBlock& block) {
        JointRows& rows = block.rows;
        rows.joint.angular_impulse = kLocksTurns<Kind> ? rows.from_axes(rows.turn_impulse) : Float3{};
        for (std::size_t offset = Kind == BatchKind::point ? kDriveEnd : kDriveStart;
             offset < sizeof(JointLane<float>); offset += 16) {
            const std::size_t member = offset / sizeof(float);
            const Float* values = reinterpret_cast<const Float*>(&rows.joint) + member;
            scatter(block.field(block.batch.joints, offset),
                    Float4{{values[0], values[1], values[2]}, values[3]});
        }
    }
};

}  // namespace
}  // namespace backstep::physics
