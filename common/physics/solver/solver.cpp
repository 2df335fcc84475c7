#include "physics/solver/solver.hpp"

#include "physics/step/scratch.hpp"

namespace backstep::physics {
namespace {

/// A heavier group is worth the cost of meeting after each colour.
constexpr std::uint32_t kMaxLightWeight = 2000;

}  // namespace

Solver::Solver(const Kernels& kernels, const BodyCache& cache, Workers& workers)
    : cache_(cache),
      workers_(workers),
      groups_(cache, workers),
      solvers_(workers.thread_count(), GroupSolver(kernels, cache, groups_)) {}

void Solver::solve(const Settings& settings, const ActiveSet& set) {
    grow_to(solved_, set.bodies.size(), cache_.slot_count());
    solvers_[0].reserve(cache_.slot_count(), set.joints.size());
    for (GroupSolver& solver : solvers_) {
        solver.reserve(std::min<std::size_t>(cache_.slot_count(), kMaxLightWeight), set.joints.size());
    }

    const std::span<const IslandGroup> groups = groups_.groups();
    for (const IslandGroup& group : groups) {
        if (group.weight > kMaxLightWeight) solvers_[0].solve(settings, set, group, workers_, solved_);
    }
    workers_.for_each(groups.size(), 1, [&](std::size_t i, std::uint32_t thread) {
        if (groups[i].weight <= kMaxLightWeight)
            solvers_[thread].solve(settings, set, groups[i], alone_, solved_);
    });
}

}  // namespace backstep::physics
