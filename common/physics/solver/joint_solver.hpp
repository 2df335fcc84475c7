#pragma once

#include "physics/solver/joint_lane.hpp"

namespace backstep::physics {

/// One joint of any type during a step. All of its locked rows are solved together, exactly, and its limits,
/// motor and spring act through them; so a small weight on a long arm is held as firmly as a door.
class JointSolver {
public:
    static constexpr std::size_t kMaxRows = 6;
    /// Rows can be all but dependent, which single precision would not survive.
    using Column = std::array<double, kMaxRows>;

    struct End {
        std::uint32_t index;
        bool dynamic;
        float inverse_mass;
        Vec3 inverse_inertia;
        Pose frame;  ///< The joint's, in the frame of the SolverSpin.
    };
    /// Its velocity is linear . (vb - va) + arm_b . wb - arm_a . wa.
    struct Row {
        Vec3 linear;
        Vec3 arm_a;
        Vec3 arm_b;
        Vec3 spin_a;
        Vec3 spin_b;
        float error;
    };

    /// `index_a` and `index_b` are those of the bodies' SolverBody. The joint and its lane must outlive the
    /// step.
    void prepare(const Joint& joint, JointLane<float>& lane, std::uint32_t index_a, std::uint32_t index_b,
                 const SolverContext& context);
    void warm_start(const SolverContext& context);
    void push(const SolverContext& context);
    /// Call after the bodies have advanced.
    void relax(const SolverContext& context);
    /// Writes the impulses to the lane.
    void store() const;

    // For a JointTree. It solves the locked rows, and `push` and `relax` then only the free ones.

    void leave_to_tree() { in_tree_ = true; }
    [[nodiscard]] const End& end(bool is_b) const { return is_b ? b_ : a_; }
    [[nodiscard]] std::span<const Row> locked_rows() const { return {rows_.data(), locked_rows_}; }
    /// Of the locked rows' speeds.
    [[nodiscard]] Column wanted_change(const SolverContext& context, const Softness& softness) const;
    /// `change` is what gives that.
    void add_impulses(Column change, const SolverContext& context, const Softness& softness);
    /// The pull on an arm resists its turning, as a spring would. This is that stiffness times a substep,
    /// about each of the body's principal axes.
    [[nodiscard]] Vec3 pull_stiffness(bool is_b) const;

private:
    void build_rows(const SolverContext& context);
    [[nodiscard]] double response_of(std::size_t i, std::size_t j) const;
    void factor();
    void free_rows();
    [[nodiscard]] Column solve_locked(Column right_side) const;
    [[nodiscard]] float speed_of(const Row& row, const SolverContext& context) const;
    void apply(const Column& impulses, const SolverContext& context);
    template <bool Relaxing>
    void solve(const SolverContext& context);
    template <bool Relaxing>
    void drive(const SolverContext& context, Column& change);
    void accumulate(Column& change, const Softness& softness);
    void solve_spring(const SolverContext& context);
    [[nodiscard]] bool is_spring() const {
        return joint_->type == JointType::distance && joint_->spring_hz > 0;
    }

    const Joint* joint_;
    JointLane<float>* lane_;
    bool in_tree_;
    End a_;
    End b_;
    Vec3 anchor_b_m_;  ///< From b's centre.
    /// First come the rows that are held at zero, and of those the linear ones. A driven joint has one more
    /// for each free axis.
    std::size_t linear_rows_;
    std::size_t locked_rows_;
    std::size_t row_count_;
    std::array<Row, kMaxRows> rows_;
    /// The locked rows' matrix is L D L^T: this holds L below its diagonal, and the inverse of D on it.
    std::array<Column, kMaxRows> factors_;
    std::array<float, kMaxRows> impulses_;
    Symmetric<float> free_response_;
    BallTurn<float> ball_;
    Drive<float> axle_;  ///< A wheel's motor.
};

}  // namespace backstep::physics
