// Contacts as rows of the constraint system, one contact in each lane: from records to rows, and back.
// Part of solver_kernels.hpp. Body a is a contact's other body, and b its owner.
#pragma once

#include "physics/solver/body_kernels.hpp"

namespace backstep::physics {
namespace {

/// The angular part of one row. It is fixed for the tick, and separations follow it to first order, which is
/// exact for a rolling sphere.
struct Jacobian {
    Float3 arm_a;  ///< anchor x direction
    Float3 arm_b;
    Float3 spin_a;  ///< The change in angular velocity for a unit impulse.
    Float3 spin_b;
};

struct PointRow {
    Jacobian lever;
    Float mass;
    Float impulse;
    Float separation_m;
    Float first_separation_m;
    Float peak_impulse;
    Float twist_radius_m;
    Float approach_speed;  ///< At the start of the tick.
    Float bounce_target;
    Float bounce_impulse;
};

struct FrictionImpulse {
    Float tangent[2];
    Float twist;
};

/// Followed in memory by its PointRows.
struct ManifoldRows {
    Float3 normal;
    Float inverse_mass_a;
    Float inverse_mass_b;
    Float3 tangents[2];
    Jacobian tangent_levers[2];
    Float3 twist_spin_a;
    Float3 twist_spin_b;
    FrictionImpulse friction_impulse;
    Float tangent_mass[3];  ///< The symmetric 2x2 matrix: 00, 01, 11.
    Float slip_mass;        ///< No more than the tangent mass in any direction.
    Float twist_mass;
    Float friction;
    Float bias_rate;
    Float mass_scale;
    Float impulse_scale;
    Float restitution;
    Float rebound_restitution;  ///< Where this is not zero, `restitution` is.
    Float closing_acceleration;
    FrictionImpulse bounce_friction_impulse;
    Float bounced;  ///< 1 or 0.
    Float tick_impulse;

    BACKSTEP_INLINE PointRow* points() { return reinterpret_cast<PointRow*>(this + 1); }
};

struct Velocities {
    Float3 linear_a;
    Float3 angular_a;
    Float3 linear_b;
    Float3 angular_b;

    /// The angular part of a row's relative velocity.
    [[nodiscard]] BACKSTEP_INLINE Float along(const Jacobian& lever) const {
        return dot(lever.arm_b, angular_b) - dot(lever.arm_a, angular_a);
    }
    [[nodiscard]] BACKSTEP_INLINE Float apart(const ManifoldRows& rows, const PointRow& point) const {
        return dot(rows.normal, linear_b - linear_a) + along(point.lever);
    }
    BACKSTEP_INLINE void turn(const Jacobian& lever, Float impulse) {
        angular_a = angular_a - lever.spin_a * impulse;
        angular_b = angular_b + lever.spin_b * impulse;
    }
    BACKSTEP_INLINE void shove(const ManifoldRows& rows, const Float3& impulse) {
        linear_a = linear_a - impulse * rows.inverse_mass_a;
        linear_b = linear_b + impulse * rows.inverse_mass_b;
    }
};

/// As many lanes of a batch as this compilation handles at once.
struct Block {
    const SolverContext& context;
    const ContactBatch& batch;
    unsigned first_lane;
    ManifoldRows& rows;
    bool& changed;  ///< What the kernel returns.

    [[nodiscard]] BACKSTEP_INLINE auto record_field(std::size_t offset) const {
        return [=, this](unsigned lane) {
            return reinterpret_cast<std::byte*>(batch.contacts[first_lane + lane]) + offset;
        };
    }
    BACKSTEP_INLINE void store(std::size_t offset, const Float values) const {
        for (unsigned lane = 0; lane < kLanes; ++lane) {
            __builtin_memcpy(record_field(offset)(lane), reinterpret_cast<const float*>(&values) + lane,
                             sizeof(float));
        }
    }
    [[nodiscard]] BACKSTEP_INLINE auto field(std::byte* const* bodies, std::size_t offset) const {
        return [=, this](unsigned lane) { return bodies[first_lane + lane] + offset; };
    }

    /// Reads `velocity` and `angular_velocity`, or `moved_m` and `turned_rad`, of both bodies.
    [[nodiscard]] BACKSTEP_INLINE Velocities read(std::size_t offset = offsetof(SolverBody, velocity)) const {
        return {gather(field(batch.others, offset)).xyz, gather(field(batch.others, offset + 16)).xyz,
                gather(field(batch.owners, offset)).xyz, gather(field(batch.owners, offset + 16)).xyz};
    }
    /// Writes `velocities` in the lanes of the mask, and `before` in the others. Even adding zero can change
    /// a sign bit, which must not depend on what else is in the batch.
    template <class Mask>
    BACKSTEP_INLINE void write(Mask mask, const Velocities& velocities, const Velocities& before) const {
        write({choose(mask, velocities.linear_a, before.linear_a),
               choose(mask, velocities.angular_a, before.angular_a),
               choose(mask, velocities.linear_b, before.linear_b),
               choose(mask, velocities.angular_b, before.angular_b)});
    }
    BACKSTEP_INLINE void write(const Velocities& velocities) const {
        write(batch.written_others, velocities.linear_a, velocities.angular_a);
        write(batch.owners, velocities.linear_b, velocities.angular_b);
    }

    BACKSTEP_INLINE void write(std::byte* const* bodies, const Float3& linear, const Float3& angular) const {
        // A copy, or each store would have the addresses read again.
        std::byte* at[kLanes];
#pragma GCC unroll 8
        for (unsigned lane = 0; lane < kLanes; ++lane) at[lane] = bodies[first_lane + lane];
        scatter([&](unsigned lane) { return at[lane] + offsetof(SolverBody, velocity); }, linear);
        scatter([&](unsigned lane) { return at[lane] + offsetof(SolverBody, angular_velocity); }, angular);
    }
};

/// Calls `Pass::run<point count>(block)` for each block of the batches.
template <class Pass>
bool for_each_block(const SolverContext& context, const ContactBatch* first, const ContactBatch* last) {
    bool changed = false;
    for (const ContactBatch* batch = first; batch != last; ++batch) {
        if constexpr (requires { Pass::prefetch(*batch); }) {
            if (batch + 1 != last) Pass::prefetch(batch[1]);
        }
        const std::size_t block_bytes = sizeof(ManifoldRows) + batch->point_count * sizeof(PointRow);
        const unsigned size = kLanes == kBatchLanes ? 1 : batch->size;
        for (unsigned lane = 0; lane < size; lane += kLanes) {
            auto* rows = reinterpret_cast<ManifoldRows*>(batch->rows + lane / kLanes * block_bytes);
            const Block block{context, *batch, lane, *rows, changed};
            switch (batch->point_count) {
                case 1: Pass::template run<1>(block); break;
                case 2: Pass::template run<2>(block); break;
                case 3: Pass::template run<3>(block); break;
                default: Pass::template run<4>(block); break;
            }
        }
    }
    return changed;
}

struct Frames {
    Float3 position_m;
    Float4 orientation;
    Float inverse_mass;
    Float3 diagonal;
    Float3 across;

    template <class FrameOf>
    BACKSTEP_INLINE static Frames read(const FrameOf& frame_of) {
        const auto row = [&](std::size_t offset) {
            return gather(
                [&](unsigned lane) { return reinterpret_cast<const std::byte*>(frame_of(lane)) + offset; });
        };
        const Float4 mass = row(offsetof(BodyFrame, inverse_mass));
        return {row(offsetof(BodyFrame, pose.position_m)).xyz,
                row(offsetof(BodyFrame, pose.orientation)),
                mass.xyz.x,
                {mass.xyz.y, mass.xyz.z, mass.w},
                row(offsetof(BodyFrame, inverse_inertia_across)).xyz};
    }
    [[nodiscard]] BACKSTEP_INLINE Float3 spin_from(const Float3& v) const {
        return Symmetric3{diagonal, across} * v;
    }
};

BACKSTEP_INLINE Jacobian make_lever(const Frames& a, const Float3& anchor_a, const Frames& b,
                                    const Float3& anchor_b, const Float3& direction) {
    const Float3 arm_a = cross(anchor_a, direction);
    const Float3 arm_b = cross(anchor_b, direction);
    return {arm_a, arm_b, a.spin_from(arm_a), b.spin_from(arm_b)};
}

/// The velocity along `second` that a unit impulse along `first` causes by turning the bodies.
BACKSTEP_INLINE Float response(const Jacobian& first, const Jacobian& second) {
    return dot(first.spin_a, second.arm_a) + dot(first.spin_b, second.arm_b);
}

BACKSTEP_INLINE void prepare_friction(const Block& block, const Frames& a, const Float3& centre_a,
                                      const Frames& b, const Float3& centre_b) {
    ManifoldRows& rows = block.rows;
    const Float3 normal = rows.normal;
    const Float zero{};
    const Float3 across = choose(normal.x * normal.x > splat(0.36F), Float3{normal.y, -normal.x, zero},
                                 Float3{zero, normal.z, -normal.y});
    rows.tangents[0] = across * (splat(1) / square_root(dot(across, across)));
    rows.tangents[1] = cross(normal, rows.tangents[0]);
    const Float4 impulse = gather(block.record_field(offsetof(ActiveContact, contact.friction_impulse)));
    for (int i = 0; i < 2; ++i) {
        rows.tangent_levers[i] = make_lever(a, centre_a, b, centre_b, rows.tangents[i]);
        rows.friction_impulse.tangent[i] = dot(impulse.xyz, rows.tangents[i]);
    }
    rows.friction_impulse.twist = impulse.w;

    const Float inverse_mass = a.inverse_mass + b.inverse_mass;
    const Float k00 = inverse_mass + response(rows.tangent_levers[0], rows.tangent_levers[0]);
    const Float k11 = inverse_mass + response(rows.tangent_levers[1], rows.tangent_levers[1]);
    const Float k01 = response(rows.tangent_levers[0], rows.tangent_levers[1]);
    const Float scale = splat(1) / larger(k00 * k11 - k01 * k01, k00 * k11 * splat(1e-4F));
    rows.tangent_mass[0] = k11 * scale;
    rows.tangent_mass[1] = -k01 * scale;
    rows.tangent_mass[2] = k00 * scale;
    rows.slip_mass = splat(1) / (larger(k00, k11) + larger(k01, -k01));

    rows.twist_spin_a = a.spin_from(normal);
    rows.twist_spin_b = b.spin_from(normal);
    const Float twist_response = dot(normal, rows.twist_spin_a + rows.twist_spin_b);  // zero, with locks
    rows.twist_mass = twist_response > zero ? splat(1) / twist_response : zero;
}

/// Slower impacts do not bounce, so that bouncing ends.
inline constexpr float kMinBounceSpeed = 0.5F;

/// `approach_speed` is that of the fastest point.
BACKSTEP_INLINE void prepare_material(const Block& block, Float approach_speed) {
    ManifoldRows& rows = block.rows;
    const SolverContext& context = block.context;
    const Float4 material = gather(block.record_field(offsetof(ActiveContact, friction)));
    const Float3 gravity{splat(context.gravity[0]), splat(context.gravity[1]), splat(context.gravity[2])};
    rows.friction = material.xyz.x;

    rows.closing_acceleration = -dot(gravity, rows.normal) * material.xyz.z;
    const auto fixed = material.w > Float{};
    // An impact on a fixed body that is already under way is left to Bounce, which gets its height exactly.
    const Float elastic = gather(block.record_field(offsetof(ActiveContact, elastic))).xyz.x;
    const auto rebounds =
        (fixed && approach_speed > splat(0.5F * kMinBounceSpeed) ? Float{} : elastic) > Float{};
    rows.restitution = rebounds ? Float{} : material.xyz.y;
    rows.rebound_restitution = rebounds ? material.xyz.y : Float{};
    rows.bias_rate =
        fixed ? splat(context.against_fixed.bias_rate) : splat(context.between_dynamic.bias_rate);
    rows.mass_scale =
        fixed ? splat(context.against_fixed.mass_scale) : splat(context.between_dynamic.mass_scale);
    rows.impulse_scale =
        fixed ? splat(context.against_fixed.impulse_scale) : splat(context.between_dynamic.impulse_scale);

    rows.bounced = rows.tick_impulse = Float{};
}

struct Prepare {
    /// A point this much farther from touching than the nearest has half the weight in the centre of
    /// friction.
    static constexpr float kHalfWeightM = 0.002F;

    BACKSTEP_INLINE static void prefetch(const ContactBatch& batch) {
        for (const ActiveContact* contact : batch.contacts) {
            const auto* bytes = reinterpret_cast<const std::byte*>(contact);
            for (std::size_t offset = 0; offset < sizeof(ActiveContact); offset += 64)
                __builtin_prefetch(bytes + offset);
            __builtin_prefetch(bytes + sizeof(ActiveContact) - 1);
        }
    }

    template <unsigned Points>
    static void run(const Block& block) {
        ManifoldRows& rows = block.rows;
        ActiveContact* const* contacts = block.batch.contacts + block.first_lane;
        const Frames a = Frames::read([&](unsigned lane) { return contacts[lane]->other_frame; });
        const Frames b = Frames::read([&](unsigned lane) { return contacts[lane]->owner_frame; });
        const auto field = [&](std::size_t offset) { return gather(block.record_field(offset)); };
        const Float3 found_at_m = field(offsetof(ActiveContact, contact.found_at.position_m)).xyz;
        const Float4 found_turn = field(offsetof(ActiveContact, contact.found_at.orientation));
        const Float4 steady = field(offsetof(ActiveContact, contact.steady_orientation));
        const Float3 local_normal = field(offsetof(ActiveContact, contact.normal)).xyz;
        // In a's frame: where b is now, and how it has turned since the points were found.
        const Float3 b_in_a_m = rotate(inverse(a.orientation), b.position_m - a.position_m);
        const Float4 turn_since =
            compose(compose(inverse(a.orientation), b.orientation), inverse(found_turn));
        const Axes steady_axes = axes_of(steady);
        const Axes turned_axes = axes_of(turn_since);
        const Float3 normal = steady_axes * local_normal;
        rows.normal = normal;
        rows.inverse_mass_a = a.inverse_mass;
        rows.inverse_mass_b = b.inverse_mass;

        const Velocities velocities = block.read();
        const Float linear_speed = dot(normal, velocities.linear_b - velocities.linear_a);
        Float3 anchors_a[Points];
        Float3 anchors_b[Points];
        Float least_separation_m{};
        Float approach_speed{};
        for (unsigned i = 0; i < Points; ++i) {
            const std::size_t offset = offsetof(ActiveContact, contact.points) + i * sizeof(ContactPoint);
            const Float4 found = field(offset);
            const Float3 from_b_m = turned_axes * (found.xyz - found_at_m);
            anchors_a[i] = steady_axes * found.xyz;
            anchors_b[i] = steady_axes * from_b_m;
            PointRow& point = rows.points()[i];
            point.lever = make_lever(a, anchors_a[i], b, anchors_b[i], normal);
            point.mass = splat(1) / (a.inverse_mass + b.inverse_mass + response(point.lever, point.lever));
            point.impulse = field(offset + offsetof(ContactPoint, impulse)).xyz.x;
            point.separation_m = found.w + dot(local_normal, (b_in_a_m - found.xyz) + from_b_m);
            point.first_separation_m = point.separation_m;
            point.approach_speed = -(linear_speed + velocities.along(point.lever));
            approach_speed = larger(point.approach_speed, approach_speed);
            point.peak_impulse = Float{};
            least_separation_m =
                i == 0 ? point.separation_m : smaller(point.separation_m, least_separation_m);
        }
        prepare_material(block, approach_speed);
        const Float patch_m = field(offsetof(ActiveContact, patch_radius_m)).xyz.x;
        if constexpr (Points == 1) {
            rows.points()[0].twist_radius_m = patch_m;
            prepare_friction(block, a, anchors_a[0], b, anchors_b[0]);
        } else {
            Float3 centre_a{};
            Float3 centre_b{};
            Float total{};
            for (unsigned i = 0; i < Points; ++i) {
                const Float excess =
                    (larger(rows.points()[i].separation_m, Float{}) - larger(least_separation_m, Float{})) *
                    splat(1 / kHalfWeightM);
                const Float weight = splat(1) / (splat(1) + excess * excess);
                centre_a = centre_a + anchors_a[i] * weight;
                centre_b = centre_b + anchors_b[i] * weight;
                total = total + weight;
            }
            centre_a = centre_a * (splat(1) / total);
            centre_b = centre_b * (splat(1) / total);
            for (unsigned i = 0; i < Points; ++i) {
                const Float3 radius = anchors_b[i] - centre_b;
                rows.points()[i].twist_radius_m = larger(square_root(dot(radius, radius)), patch_m);
            }
            prepare_friction(block, a, centre_a, b, centre_b);
        }
    }
};

struct Store {
    template <unsigned Points>
    static void run(const Block& block) {
        ManifoldRows& rows = block.rows;
        // Bodies that bounced are parting, and the impact is no guess for the next tick.
        const Float kept = splat(1) - rows.bounced;
        Float3 summary{rows.points()[0].separation_m, Float{}, Float{}};
        for (unsigned i = 0; i < Points; ++i) {
            const PointRow& point = rows.points()[i];
            const auto hit = point.peak_impulse > Float{};
            summary = {smaller(point.separation_m, summary.x), larger(point.peak_impulse, summary.y),
                       hit ? larger(point.approach_speed, summary.z) : summary.z};
            block.store(offsetof(ActiveContact, contact.points) + i * sizeof(ContactPoint) +
                            offsetof(ContactPoint, impulse),
                        point.impulse * kept);
        }
        const FrictionImpulse& friction = rows.friction_impulse;
        const Float3 tangent =
            rows.tangents[0] * friction.tangent[0] + rows.tangents[1] * friction.tangent[1];
        scatter(block.record_field(offsetof(ActiveContact, contact.friction_impulse)),
                Float4{tangent * kept, friction.twist * kept});
        scatter(block.record_field(offsetof(ActiveContact, least_separation_m)),
                Float4{summary, rows.tick_impulse});
    }
};

}  // namespace
}  // namespace backstep::physics
