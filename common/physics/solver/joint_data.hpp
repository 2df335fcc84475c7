// What the joint kernels share with the rest of the solver. F is a float, or one for each lane.
#pragma once

#include "physics/solver/lane_types.hpp"
#include "physics/solver/solver_data.hpp"

namespace backstep::physics {

/// Past any angle or travel, and still far from overflowing.
inline constexpr float kUnlimited = 1e9F;

/// The limits, motor and spring of one free axis, which is then z; or of a ball joint's three.
template <class F>
struct Drive {
    F lower;
    F upper;
    F middle;  ///< An angle is taken within half a turn of this.
    F cone_rad;
    F motor_speed;  ///< For a servo, the most.
    F most;         ///< The motor's impulse in a substep.
    F servo;        ///< 1 or 0.
    F target;
    F stiffness;  ///< The spring's force is -(stiffness * error + damping * speed) * mass.
    F damping;
    Quadruple<F> target_turn;

    Triple<F> motor_impulse;
    Triple<F> spring_impulse;
    F lower_impulse;
    F upper_impulse;
    F cone_impulse;
    F unused;
};

/// How a ball joint is turned. Directions are along a's joint frame, and not unit.
template <class F>
struct BallTurn {
    Triple<F> swing;  ///< A spin along this widens the angle to the cone's axis.
    Triple<F> twist;
    Triple<F> error_rad;  ///< From the target.
    F swing_rad;
    F twist_rad;
};

/// A joint, as the kernels take it in and give it back: four floats at a time.
template <class F>
struct JointLane {
    struct End {
        Triple<F> anchor_m;  ///< In the frame of the SolverSpin, as is the next.
        Quadruple<F> frame;
        F inverse_mass;
        Triple<F> inverse_inertia;
    };
    End a;
    End b;
    Triple<F> offset_m;  ///< From a's centre to b's, at the start of the tick.
    Triple<F> unused;

    // The kernels change only what follows.

    Drive<F> drive;
    Triple<F> linear_impulse;  ///< As in Joint.
    Triple<F> angular_impulse;
    Triple<F> all_linear;  ///< The sum of all that it has given b.
    Triple<F> all_angular;
};
static_assert(offsetof(JointLane<float>, drive) % 16 == 0 && sizeof(Drive<float>) % 16 == 0 &&
              sizeof(JointLane<float>) % 16 == 0);

/// `point` is a ball joint without limits, motor or spring.
enum class BatchKind : std::uint8_t { point, ball, hinge, weld, count };

/// Up to eight joints of one kind, no two of which share a dynamic body. Lanes past `size` repeat the last.
struct JointBatch {
    struct End {
        const SolverBody* bodies[kBatchLanes];
        SolverBody* written[kBatchLanes];  ///< `discarded` for a body that is not dynamic.
        const SolverSpin* spins[kBatchLanes];
    };
    SolverBody discarded;
    End a;
    End b;
    JointLane<float>* joints[kBatchLanes];
    std::byte* rows;  ///< The kernels' own memory, aligned to 32 bytes.
    std::uint8_t size;
    BatchKind kind;
};

}  // namespace backstep::physics
