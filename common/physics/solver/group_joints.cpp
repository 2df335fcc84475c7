#include "physics/solver/group_joints.hpp"

#include <utility>

namespace backstep::physics {
namespace {

/// Single precision does while a body's moments of inertia, and that of its mass on its arm, are within this
/// factor of each other.
constexpr float kMaxCondition = 400;

bool is_well_conditioned(const JointLane<float>::End& end) {
    const Vec3 inverse = from_lane(end.inverse_inertia);
    const float largest = highest(inverse.x, highest(inverse.y, inverse.z));
    return largest <= kMaxCondition * lowest(inverse.x, lowest(inverse.y, inverse.z)) &&
           largest * length_squared(from_lane(end.anchor_m)) <= kMaxCondition * end.inverse_mass;
}

BatchKind kind_of(const Joint& joint, const JointLane<float>& lane) {
    if (!is_well_conditioned(lane.a) || !is_well_conditioned(lane.b)) return BatchKind::count;
    switch (joint.type) {
        case JointType::ball: return is_driven(joint) ? BatchKind::ball : BatchKind::point;
        case JointType::hinge: return BatchKind::hinge;
        case JointType::weld: return BatchKind::weld;
        default: return BatchKind::count;
    }
}

void set_lane(JointBatch& batch, JointBatch::End& end, std::uint32_t lane, const SolverContext& context,
              std::uint32_t index, bool dynamic) {
    end.bodies[lane] = context.bodies + index;
    end.written[lane] = dynamic ? context.bodies + index : &batch.discarded;
    end.spins[lane] = context.spins + index;
}

}  // namespace

void GroupJoints::reserve(std::size_t bodies, std::size_t joints) {
    if (joints == 0) return;
    colouring_.reserve(bodies);
    make_room(places_, joints);
    make_room(lanes_, joints);
    make_room(solvers_, joints);
    make_room(batches_, joints / kBatchLanes, 64);
    make_room(rows_, batches_.capacity() / 2 * (kernels_.joint_batch_bytes / sizeof(CacheLine) + 1));
    tree_.reserve(bodies, joints);
}

void GroupJoints::assign_places(const ActiveSet& set, const IslandGroup& group, std::uint32_t still) {
    constexpr auto kKinds = static_cast<std::size_t>(BatchKind::count);
    places_.resize(group.joints.size());
    grow_to(lanes_, group.joints.size());
    workers_->for_each(group.joints.size(), 64, [&](std::size_t i, std::uint32_t /*thread*/) {
        if (i + 3 < group.joints.size()) prefetch(*set.joints[group.joints[i + 3]]);
        const Joint& joint = *set.joints[group.joints[i]];
        const CachedBody& a = cache_.by_id(joint.a);
        const CachedBody& b = cache_.by_id(joint.b);
        load_lane(joint, a, b, *context_, lanes_[i]);
        Place& place = places_[i];
        place.a = a.awake ? groups_.place_of(a.awake_index) : still;
        place.b = b.awake ? groups_.place_of(b.awake_index) : still;
        place.in_tree = groups_.planner().is_in_tree(group.joints[i]);
        place.kind = place.in_tree ? BatchKind::count : kind_of(joint, lanes_[i]);
    });

    // Each colour has a run of batches for each kind. First count the lanes, then deal them out.
    std::array<std::array<std::uint32_t, kKinds + 1>, Colouring::kColours + 1> next{};
    colouring_.reset(group.bodies.size());
    for (std::size_t i = 0; i < places_.size(); ++i) {
        Place& place = places_[i];
        place.colour = lanes_[i].a.inverse_mass > 0
                           ? colouring_.take(place.a, place.b, lanes_[i].b.inverse_mass > 0)
                           : colouring_.take(place.b, place.a, false);
        if (place.colour == Colouring::kOverflow) place.kind = BatchKind::count;
        used_colours_ |= std::uint64_t{1} << place.colour;
        ++next[place.colour][static_cast<std::size_t>(place.kind)];
    }
    for (std::uint32_t colour = 0; colour <= Colouring::kOverflow; ++colour) {
        std::uint32_t batch = batch_starts_[colour];
        for (std::uint32_t& count : std::span(next[colour]).first(kKinds))
            batch += (std::exchange(count, batch * kBatchLanes) + kBatchLanes - 1) / kBatchLanes;
        batch_starts_[colour + 1] = batch;
        solver_starts_[colour + 1] =
            solver_starts_[colour] + std::exchange(next[colour][kKinds], solver_starts_[colour]);
    }
    for (Place& place : places_) place.slot = next[place.colour][static_cast<std::size_t>(place.kind)]++;
}

void GroupJoints::fill_batches() {
    const std::size_t lines = (kernels_.joint_batch_bytes + sizeof(CacheLine) - 1) / sizeof(CacheLine);
    grow_to(batches_, batch_starts_.back());
    grow_to(rows_, batch_starts_.back() * lines);
    for (std::size_t i = 0; i < places_.size(); ++i) {
        const Place& place = places_[i];
        if (place.kind == BatchKind::count) continue;
        JointBatch& batch = batches_[place.slot / kBatchLanes];
        const std::uint32_t lane = place.slot % kBatchLanes;
        set_lane(batch, batch.a, lane, *context_, place.a, lanes_[i].a.inverse_mass > 0);
        set_lane(batch, batch.b, lane, *context_, place.b, lanes_[i].b.inverse_mass > 0);
        batch.joints[lane] = &lanes_[i];
        batch.size = static_cast<std::uint8_t>(lane + 1);
        batch.kind = place.kind;
    }
    for (std::size_t i = 0; i < batch_starts_.back(); ++i) {
        JointBatch& batch = batches_[i];
        batch.rows = rows_[i * lines].bytes.data();
        for (std::uint32_t lane = batch.size; lane < kBatchLanes; ++lane) {
            batch.joints[lane] = batch.joints[lane - 1];
            for (JointBatch::End* end : {&batch.a, &batch.b}) {
                end->bodies[lane] = end->bodies[lane - 1];
                end->written[lane] = end->written[lane - 1];
                end->spins[lane] = end->spins[lane - 1];
            }
        }
    }
}

void GroupJoints::prepare(const ActiveSet& set, const IslandGroup& group, const SolverContext& context,
                          std::uint32_t still, Workers& workers) {
    context_ = &context;
    workers_ = &workers;
    used_colours_ = 0;
    if (group.joints.empty()) return;
    assign_places(set, group, still);
    fill_batches();
    run_on_all(kernels_.prepare_joints);

    grow_to(solvers_, solver_starts_.back());
    tree_.clear();
    workers.for_each(places_.size(), 16, [&](std::size_t i, std::uint32_t /*thread*/) {
        const Place& place = places_[i];
        if (place.kind == BatchKind::count)
            solvers_[place.slot].prepare(*set.joints[group.joints[i]], lanes_[i], place.a, place.b, context);
    });
    for (const Place& place : places_) {
        if (!place.in_tree) continue;
        solvers_[place.slot].leave_to_tree();
        tree_.add(solvers_[place.slot]);
    }
    tree_.arrange(group.bodies.size());
    tree_.factor(context);
}

void GroupJoints::run_on_all(Kernels::OnJoints kernel) {
    workers_->for_ranges(batch_starts_.back(), 8,
                         [&](std::size_t first, std::size_t last, std::uint32_t /*thread*/) {
                             kernel(*context_, batches_.data() + first, batches_.data() + last);
                         });
}

void GroupJoints::run_by_colour(Kernels::OnJoints kernel, void (JointSolver::*alone)(const SolverContext&)) {
    for (std::uint64_t left = used_colours_; left != 0; left &= left - 1) {
        const auto colour = static_cast<std::size_t>(std::countr_zero(left));
        const JointBatch* batches = batches_.data() + batch_starts_[colour];
        workers_->for_ranges(batch_starts_[colour + 1] - batch_starts_[colour], 8,
                             [&](std::size_t first, std::size_t last, std::uint32_t /*thread*/) {
                                 kernel(*context_, batches + first, batches + last);
                             });
        JointSolver* solvers = solvers_.data() + solver_starts_[colour];
        const std::size_t count = solver_starts_[colour + 1] - solver_starts_[colour];
        workers_->for_each(count, colour == Colouring::kOverflow ? count : 16,
                           [&](std::size_t i, std::uint32_t /*thread*/) { (solvers[i].*alone)(*context_); });
    }
}

void GroupJoints::warm_start() {
    run_by_colour(kernels_.warm_start_joints, &JointSolver::warm_start);
}

void GroupJoints::push() {
    if (used_colours_ == 0) return;
    run_by_colour(kernels_.push_joints, &JointSolver::push);
    tree_.push(*context_, context_->joints);
}

void GroupJoints::relax() {
    if (used_colours_ == 0) return;
    run_by_colour(kernels_.relax_joints, &JointSolver::relax);
    tree_.relax(*context_);
}

void GroupJoints::store(const ActiveSet& set, const IslandGroup& group) {
    if (used_colours_ == 0) return;
    run_on_all(kernels_.store_joints);
    workers_->for_each(places_.size(), 128, [&](std::size_t i, std::uint32_t /*thread*/) {
        if (i + 3 < places_.size()) prefetch(*set.joints[group.joints[i + 3]]);
        if (places_[i].kind == BatchKind::count) solvers_[places_[i].slot].store();
        store_lane(lanes_[i], *context_, *set.joints[group.joints[i]]);
    });
}

}  // namespace backstep::physics
