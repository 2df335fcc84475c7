#pragma once

#include "physics/solver/group_solver.hpp"

namespace backstep::physics {

/// Moves a set of bodies through the substeps of one tick, one group of islands after another. Threads each
/// take light groups of their own, and share the work of a heavy one.
class Solver {
public:
    Solver(const Kernels& kernels, const BodyCache& cache, Workers& workers);

    /// The islands must have been divided. Leaves the impulses in the set's contacts and joints, and changes
    /// no body.
    void solve(const Settings& settings, const ActiveSet& set);

    /// The result for the set's body with this index.
    [[nodiscard]] const SolvedBody& body(std::size_t index) const { return solved_[index]; }
    [[nodiscard]] IslandGroups& islands() { return groups_; }
    [[nodiscard]] const IslandGroups& islands() const { return groups_; }

private:
    const BodyCache& cache_;
    Workers& workers_;
    Workers alone_{1};
    IslandGroups groups_;
    std::vector<GroupSolver> solvers_;  ///< By thread.
    std::vector<SolvedBody> solved_;
};

}  // namespace backstep::physics
