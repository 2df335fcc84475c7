// What the vector kernels share with the rest of the step. The kernels read and write these four floats at
// a time, by offset, and call none of their functions: see lanes.hpp.
#pragma once

#include <cstddef>

#include "physics/world/records.hpp"

namespace backstep::physics {

/// A body at the start of a tick.
struct BodyFrame {
    Pose pose;  ///< Centred.
    float inverse_mass = 0;
    /// The symmetric tensor in the world's frame: (xx, yy, zz) and (xy, yz, zx).
    Vec3 inverse_inertia_diagonal{};
    Vec3 inverse_inertia_across{};
    float unused = 0;
};

/// The change in a body's angular velocity from an angular impulse. Not for the kernels.
inline Vec3 spin_from(const BodyFrame& frame, Vec3 v) {
    const Vec3 across = frame.inverse_inertia_across;
    return frame.inverse_inertia_diagonal * v + Vec3(across.x * v.y + across.z * v.z,
                                                     across.x * v.x + across.y * v.z,
                                                     across.z * v.x + across.y * v.y);
}

/// What constraints read and write during the substeps. All bodies that stand still share one, at rest.
struct alignas(64) SolverBody {
    alignas(16) Vec3 velocity;
    alignas(16) Vec3 angular_velocity;
    alignas(16) Vec3 moved_m;     ///< Since the start of the tick.
    alignas(16) Vec3 turned_rad;  ///< The integral of the angular velocity, likewise.
};

/// What only integration and joints need.
struct alignas(16) SolverSpin {
    Quat orientation;  ///< Of the principal axes.
    Vec3 gyroscopic;   ///< Euler's coefficients, such as (I2 - I3) / I1.
    float max_angular_speed;
    float gravity_scale;
    float linear_decay;  ///< In one substep.
    float angular_decay;
    float also_unused;
};

/// A contact during a step.
struct ActiveContact {
    Contact contact;  ///< Its `found_at` and `steady_orientation` are set even if it is not reusable.

    float friction;
    float restitution;
    float fall;           ///< How much of gravity accelerates the owner relative to the other.
    float against_fixed;  ///< 1 if the other body is not dynamic, else 0.

    /// 1 if every dynamic body of the pair is springy enough to pass an impact on, else 0.
    float elastic;
    float patch_radius_m;    ///< Even a single point resists twisting, as if it were a patch of this size.
    float rolling_radius_m;  ///< The most torque against rolling, over the load.

    // Written by the solver.
    float least_separation_m;  ///< At the end of the tick.
    float peak_impulse;
    float approach_speed;
    float tick_impulse;

    // These two are about the pair.
    bool is_new;
    bool was_touching;
    bool strikes;  ///< The pair has not touched in this place before.
    bool idle;     ///< It is not solved: legs or wheels see to the pair, or a slice has no use for it.
    std::uint32_t other_slot;
    const BodyFrame* other_frame;
    const BodyFrame* owner_frame;
};

inline constexpr std::uint32_t kBatchLanes = 8;

/// Up to eight contacts with equally many points, no two of which share a dynamic body. Lanes past `size`
/// repeat the last contact, and so compute and store the same values as it does.
struct ContactBatch {
    // Plain arrays, as the kernels may not call even std::array's operator[].
    alignas(16) std::byte discarded[offsetof(SolverBody, moved_m)];
    std::byte* owners[kBatchLanes];  ///< Each is a SolverBody.
    std::byte* others[kBatchLanes];
    std::byte* written_others[kBatchLanes];  ///< `discarded` for a body that is not dynamic.
    std::byte* rows;                         ///< The kernels' own memory, aligned to 32 bytes.
    std::uint8_t size;
    std::uint8_t point_count;
    bool bouncy;   ///< Whether any lane has restitution.
    bool elastic;  ///< Whether any lane is.
    bool rolling;  ///< Whether any lane has rolling resistance.
    ActiveContact* contacts[kBatchLanes];
};

/// A constraint as a stiff spring and damper, integrated implicitly (Catto, "Solver2D").
struct Softness {
    float bias_rate;
    float mass_scale;
    float impulse_scale;
};

inline constexpr Softness kRigid{.bias_rate = 0, .mass_scale = 1, .impulse_scale = 0};

// Stiffness is a frequency, as a fraction of the substep rate. From about 0.18 between dynamic bodies, two
// passes a substep no longer damp the slow sway of a large stack, and it starts to shiver.
inline constexpr float kContactStiffness = 0.15F;
inline constexpr float kFixedContactStiffness = 0.25F;
inline constexpr float kJointStiffness = 0.25F;

struct SolverContext {
    SolverBody* bodies;  ///< Both arrays are padded to whole batches.
    SolverSpin* spins;
    float substep_s;
    float substep_hz;
    float gravity[3];
    Softness between_dynamic;
    Softness against_fixed;
    Softness joints;
    float tick_hz;
};

struct JointBatch;

/// One compilation of solver_kernels.hpp.
struct Kernels {
    using OnBodies = void (*)(const SolverContext&, std::size_t first_batch, std::size_t last_batch);
    /// Only `rebound` and `find_bounces` return true: if there was an impact.
    using OnContacts = bool (*)(const SolverContext&, const ContactBatch* first, const ContactBatch* last);

    std::size_t batch_bytes;  ///< The rows of a batch take this, and `point_bytes` for each point.
    std::size_t point_bytes;
    OnBodies accelerate;
    OnBodies advance;
    OnContacts prepare;
    OnContacts warm_start;
    OnContacts warm_start_rolling;
    OnContacts push;            ///< Before bodies advance: with springs that undo overlap.
    OnContacts resist_rolling;  ///< Right after it.
    OnContacts relax;           ///< After: without them, so that they add no energy.
    OnContacts rebound;         ///< Before `relax` or `push` can soften an impact between elastic bodies.
    OnContacts find_bounces;    ///< After the last substep; the next two have no effect unless it finds one.
    OnContacts aim_bounces;
    OnContacts bounce;
    OnContacts store;

    using OnJoints = void (*)(const SolverContext&, const JointBatch* first, const JointBatch* last);
    std::size_t joint_batch_bytes;
    OnJoints prepare_joints;
    OnJoints warm_start_joints;
    OnJoints push_joints;
    OnJoints relax_joints;
    OnJoints store_joints;
};

extern const Kernels kScalarKernels;
extern const Kernels kSimd4Kernels;
#if defined(__x86_64__)
extern const Kernels kAvx2Kernels;
#endif

}  // namespace backstep::physics
