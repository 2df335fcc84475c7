#include "physics/solver/joint_solver.hpp"

#include <utility>

#define BACKSTEP_LANES 1
#include "physics/solver/joint_drive.hpp"

namespace backstep::physics {
namespace {

/// The rows have single precision, and a pivot below this share of its entry is their rounding error.
constexpr double kLeastPivot = 1e-6;

struct Layout {
    std::uint8_t linear;
    std::uint8_t locked;
    std::uint8_t all;
};
/// By JointType.
constexpr std::array<Layout, 6> kLayouts{{{3, 5, 6}, {3, 3, 6}, {1, 1, 1}, {3, 6, 6}, {2, 5, 6}, {2, 4, 6}}};

Vec3 spin_from(const Mat3& axes, Vec3 inverse_inertia, Vec3 angular_impulse) {
    return axes * ((angular_impulse * axes) * inverse_inertia);
}

}  // namespace

void JointSolver::prepare(const Joint& joint, JointLane<float>& lane, std::uint32_t index_a,
                          std::uint32_t index_b, const SolverContext& context) {
    const auto end_of = [](const JointLane<float>::End& end, std::uint32_t index) {
        return End{index,
                   end.inverse_mass > 0,
                   end.inverse_mass,
                   from_lane(end.inverse_inertia),
                   {from_lane(end.anchor_m), from_lane(end.frame)}};
    };
    joint_ = &joint;
    lane_ = &lane;
    in_tree_ = false;
    a_ = end_of(lane.a, index_a);
    b_ = end_of(lane.b, index_b);
    const Layout layout = kLayouts[static_cast<std::size_t>(joint.type)];
    linear_rows_ = layout.linear;
    locked_rows_ = layout.locked;
    row_count_ = is_driven(joint) ? layout.all : layout.locked;
    if (joint.type == JointType::wheel) {
        axle_ = {.lower = -kUnlimited,
                 .upper = kUnlimited,
                 .motor_speed = lane.drive.motor_speed,
                 .most = std::exchange(lane.drive.most, 0),
                 .motor_impulse = std::exchange(lane.drive.motor_impulse, {})};
    }
    build_rows(context);

    for (std::size_t i = 0; i < locked_rows_; ++i) {
        impulses_[i] = i < linear_rows_ ? glm::dot(joint.linear_impulse, rows_[i].linear)
                                        : glm::dot(joint.angular_impulse, rows_[i].arm_b);
    }
}

void JointSolver::build_rows(const SolverContext& context) {
    const Quat turn_a = context.spins[a_.index].orientation;
    const Quat turn_b = context.spins[b_.index].orientation;
    const Mat3 axes_a = glm::mat3_cast(turn_a);
    const Mat3 axes_b = glm::mat3_cast(turn_b);
    Vec3 anchor_a_m = axes_a * a_.frame.position_m;
    anchor_b_m_ = axes_b * b_.frame.position_m;
    const Vec3 moved_m = context.bodies[b_.index].moved_m - context.bodies[a_.index].moved_m;
    const Vec3 gap_m = from_lane(lane_->offset_m) + (anchor_b_m_ - anchor_a_m) + moved_m;

    std::size_t count = 0;
    const auto add_row = [&](Vec3 linear, Vec3 arm_a, Vec3 arm_b, float error) {
        if (count == row_count_) return;
        rows_[count++] = {linear,
                          arm_a,
                          arm_b,
                          spin_from(axes_a, a_.inverse_inertia, arm_a),
                          spin_from(axes_b, b_.inverse_inertia, arm_b),
                          error};
    };
    const auto add_linear = [&](Vec3 direction, float rest_m = 0) {
        add_row(direction, glm::cross(anchor_a_m, direction), glm::cross(anchor_b_m_, direction),
                glm::dot(gap_m, direction) - rest_m);
    };
    const JointType type = joint_->type;
    if (type == JointType::distance) {
        const float length_m = glm::length(gap_m);
        add_linear(length_m > 1e-6F ? gap_m / length_m : Vec3(0, 1, 0), joint_->length_m);
        return factor();
    }

    const Quat frame_a = turn_a * a_.frame.orientation;
    const Mat3 directions = glm::mat3_cast(frame_a);
    const Float4 turn = shortest(to_lane(glm::conjugate(frame_a) * (turn_b * b_.frame.orientation)));
    const auto add_turn = [&](int axis, float error) {
        add_row({}, directions[axis], directions[axis], error);
    };
    const int travel_axis = type == JointType::slider ? 2 : 1;
    if (linear_rows_ == 3) {
        for (int axis = 0; axis < 3; ++axis) add_linear(unit_axis(axis, 1));
    } else {
        anchor_a_m += gap_m;  // the track is a's, wherever b is on it
        add_linear(directions[0]);
        add_linear(directions[3 - travel_axis]);
    }
    if (type == JointType::hinge || type == JointType::wheel) {
        const Float3 axis_b = axis_of(turn);
        add_turn(0, -axis_b.y);
        add_turn(1, axis_b.x);
        if (type == JointType::wheel) add_linear(directions[travel_axis]);
        add_turn(2, twist_of(turn, lane_->drive));
    } else {
        for (int axis = 0; axis < 3; ++axis) add_turn(axis, 2 * component(from_lane(turn.xyz), axis));
        if (type == JointType::slider) add_linear(directions[travel_axis]);
    }
    factor();
    if (row_count_ == locked_rows_) return;
    free_rows();
    if (type == JointType::ball) ball_ = measure_ball(turn, lane_->drive);
}

/// The speed of one row from a unit impulse on another.
double JointSolver::response_of(std::size_t i, std::size_t j) const {
    const auto wide_dot = [](Vec3 x, Vec3 y) { return glm::dot(glm::dvec3(x), glm::dvec3(y)); };
    return (static_cast<double>(a_.inverse_mass) + b_.inverse_mass) *
               wide_dot(rows_[i].linear, rows_[j].linear) +
           wide_dot(rows_[i].arm_a, rows_[j].spin_a) + wide_dot(rows_[i].arm_b, rows_[j].spin_b);
}

/// A free row gets its entries of L under the locked rows only.
void JointSolver::factor() {
    for (std::size_t i = 0; i < row_count_; ++i) {
        Column scaled;  // row i of L D
        for (std::size_t j = 0; j <= i && j < locked_rows_; ++j) {
            const double entry = response_of(i, j);
            double rest = entry;
            for (std::size_t k = 0; k < j; ++k) rest -= scaled[k] * factors_[j][k];
            scaled[j] = rest;
            factors_[i][j] = j < i ? rest * factors_[j][j] : 1 / std::max(rest, kLeastPivot * entry);
        }
    }
}

/// Adds to each free row so much of each locked row that it no longer affects them, nor they it. It then
/// stands for the swing of a whole hinge, and not for the turn of a body about its own centre.
void JointSolver::free_rows() {
    Vec3 diagonal(1);
    for (std::size_t free = locked_rows_; free < row_count_; ++free) {
        const double least = kLeastPivot * response_of(free, free);
        Column shares{};
        for (std::size_t i = locked_rows_; i-- > 0;) {
            shares[i] = -factors_[free][i];
            for (std::size_t j = i + 1; j < locked_rows_; ++j) shares[i] -= factors_[j][i] * shares[j];
        }
        Row& row = rows_[free];
        for (Vec3 Row::*part : {&Row::linear, &Row::arm_a, &Row::arm_b, &Row::spin_a, &Row::spin_b}) {
            glm::dvec3 sum(row.*part);
            for (std::size_t i = 0; i < locked_rows_; ++i) sum += glm::dvec3(rows_[i].*part) * shares[i];
            row.*part = Vec3(sum);
        }
        for (std::size_t i = 0; i < locked_rows_; ++i)
            row.error += static_cast<float>(shares[i] * rows_[i].error);
        diagonal[static_cast<int>(free - locked_rows_)] =
            static_cast<float>(std::max(response_of(free, free), least));
    }
    free_response_ = {to_lane(diagonal), {}};
    if (joint_->type == JointType::ball)
        free_response_.across =
            to_lane(Vec3(glm::dvec3(response_of(3, 4), response_of(4, 5), response_of(5, 3))));
}

JointSolver::Column JointSolver::solve_locked(Column right_side) const {
    Column& x = right_side;
    for (std::size_t i = 0; i < locked_rows_; ++i) {
        for (std::size_t j = 0; j < i; ++j) x[i] -= factors_[i][j] * x[j];
    }
    for (std::size_t i = locked_rows_; i-- > 0;) {
        x[i] *= factors_[i][i];
        for (std::size_t j = i + 1; j < locked_rows_; ++j) x[i] -= factors_[j][i] * x[j];
    }
    return x;
}

float JointSolver::speed_of(const Row& row, const SolverContext& context) const {
    const SolverBody& a = context.bodies[a_.index];
    const SolverBody& b = context.bodies[b_.index];
    return glm::dot(row.linear, b.velocity - a.velocity) + glm::dot(row.arm_b, b.angular_velocity) -
           glm::dot(row.arm_a, a.angular_velocity);
}

void JointSolver::apply(const Column& impulses, const SolverContext& context) {
    glm::dvec3 linear(0);
    glm::dvec3 about_b(0);
    glm::dvec3 spin_a(0);
    glm::dvec3 spin_b(0);
    for (std::size_t i = 0; i < row_count_; ++i) {
        linear += glm::dvec3(rows_[i].linear) * impulses[i];
        about_b += glm::dvec3(rows_[i].arm_b) * impulses[i];
        spin_a += glm::dvec3(rows_[i].spin_a) * impulses[i];
        spin_b += glm::dvec3(rows_[i].spin_b) * impulses[i];
    }
    lane_->all_linear = lane_->all_linear + to_lane(Vec3(linear));
    lane_->all_angular =
        lane_->all_angular + to_lane(Vec3(about_b - glm::cross(glm::dvec3(anchor_b_m_), linear)));
    if (a_.dynamic) {
        context.bodies[a_.index].velocity -= Vec3(linear) * a_.inverse_mass;
        context.bodies[a_.index].angular_velocity -= Vec3(spin_a);
    }
    if (b_.dynamic) {
        context.bodies[b_.index].velocity += Vec3(linear) * b_.inverse_mass;
        context.bodies[b_.index].angular_velocity += Vec3(spin_b);
    }
}

void JointSolver::warm_start(const SolverContext& context) {
    Column impulses{};
    std::copy_n(impulses_.begin(), locked_rows_, impulses.begin());
    if (row_count_ == locked_rows_) return apply(impulses, context);
    if (joint_->type == JointType::ball) {
        const Float3 turn = ball_impulse(lane_->drive, ball_);
        impulses = {impulses[0], impulses[1], impulses[2], turn.x, turn.y, turn.z};
    } else {
        impulses[locked_rows_] = axis_impulse(lane_->drive);
        if (joint_->type == JointType::wheel) impulses[5] = axis_impulse(axle_);
    }
    apply(impulses, context);
}

/// Sets the free rows of `change`.
template <bool Relaxing>
void JointSolver::drive(const SolverContext& context, Column& change) {
    if (joint_->type == JointType::ball) {
        const Float3 spin{speed_of(rows_[3], context), speed_of(rows_[4], context),
                          speed_of(rows_[5], context)};
        const Float3 turn =
            solve_ball<Relaxing>(lane_->drive, ball_, spin, free_response_, inverse(free_response_), context);
        change = {change[0], change[1], change[2], turn.x, turn.y, turn.z};
        return;
    }
    const Row& row = rows_[locked_rows_];
    const float added = solve_axis<Relaxing>(lane_->drive, row.error, speed_of(row, context),
                                             free_response_.diagonal.x, context);
    change[locked_rows_] = added;
    if (joint_->type != JointType::wheel) return;
    const float speed = speed_of(rows_[5], context) + added * static_cast<float>(response_of(4, 5));
    change[5] = solve_axis<Relaxing>(axle_, 0, speed, free_response_.diagonal.y, context);
}

JointSolver::Column JointSolver::wanted_change(const SolverContext& context, const Softness& softness) const {
    Column wanted{};
    for (std::size_t i = 0; i < locked_rows_; ++i) {
        wanted[i] =
            -softness.mass_scale * (speed_of(rows_[i], context) + closing_bias(rows_[i].error, softness));
    }
    return wanted;
}

void JointSolver::accumulate(Column& change, const Softness& softness) {
    for (std::size_t i = 0; i < locked_rows_; ++i) {
        change[i] -= softness.impulse_scale * impulses_[i];
        impulses_[i] += static_cast<float>(change[i]);
    }
}

void JointSolver::add_impulses(Column change, const SolverContext& context, const Softness& softness) {
    accumulate(change, softness);
    apply(change, context);
}

Vec3 JointSolver::pull_stiffness(bool is_b) const {
    if (joint_->type == JointType::weld) return {};
    float squared = 0;
    for (std::size_t i = 0; i < linear_rows_; ++i) squared += impulses_[i] * impulses_[i];
    const float impulse = std::sqrt(squared);
    const Vec3 arm_m = end(is_b).frame.position_m;
    return (length_squared(arm_m) - arm_m * arm_m) * (impulse / (glm::length(arm_m) + 1e-9F));
}

template <bool Relaxing>
void JointSolver::solve(const SolverContext& context) {
    const Softness& softness = Relaxing ? kRigid : context.joints;
    if (in_tree_ && row_count_ == locked_rows_) return;
    Column change{};
    if (!in_tree_) {
        change = solve_locked(wanted_change(context, softness));
        accumulate(change, softness);
    }
    if (row_count_ > locked_rows_) drive<Relaxing>(context, change);
    apply(change, context);
}

/// The spring's force is explicit, so that it loses no energy, unless it is too stiff for the substep.
void JointSolver::solve_spring(const SolverContext& context) {
    const float h = context.substep_s;
    const float omega = 2 * kPi * joint_->spring_hz;
    const float reduced_mass = 1 / (a_.inverse_mass + b_.inverse_mass);
    const auto row_mass = static_cast<float>(factors_[0][0]);
    const float stiffness = reduced_mass * omega * omega;
    const float excess_stiffness = std::max(stiffness - 0.1F * row_mass / (h * h), 0.0F);
    const float damping = 2 * reduced_mass * omega * joint_->spring_damping_ratio + excess_stiffness * h;
    const float force = -stiffness * rows_[0].error - damping * speed_of(rows_[0], context);
    const float change = (h * force - impulses_[0]) / (1 + h * damping / row_mass);
    impulses_[0] += change;
    apply({change}, context);
}

void JointSolver::push(const SolverContext& context) {
    if (is_spring()) {
        solve_spring(context);
    } else {
        solve<false>(context);
    }
}

void JointSolver::relax(const SolverContext& context) {
    build_rows(context);
    if (!is_spring()) solve<true>(context);
}

void JointSolver::store() const {
    Vec3 linear(0);
    Vec3 angular(0);
    for (std::size_t i = 0; i < locked_rows_; ++i) {
        if (i >= linear_rows_) {
            angular += rows_[i].arm_b * impulses_[i];
        } else {
            linear += rows_[i].linear * impulses_[i];
        }
    }
    lane_->linear_impulse = to_lane(linear);
    lane_->angular_impulse = to_lane(angular);
    if (joint_->type == JointType::wheel) lane_->drive.motor_impulse = axle_.motor_impulse;
}

}  // namespace backstep::physics
