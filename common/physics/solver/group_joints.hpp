#pragma once

#include "physics/solver/colouring.hpp"
#include "physics/solver/island_groups.hpp"
#include "physics/solver/joint_tree.hpp"

namespace backstep::physics {

/// The joints of a group of islands during a step. Most go to the kernels, eight at a time. A JointSolver
/// takes the other types, those of a JointTree, and those that need double precision.
class GroupJoints {
public:
    GroupJoints(const Kernels& kernels, const BodyCache& cache, const IslandGroups& groups)
        : kernels_(kernels), cache_(cache), groups_(groups) {}

    void reserve(std::size_t bodies, std::size_t joints);
    /// The context and the workers serve until `store`. `still` is the index of the body at rest.
    void prepare(const ActiveSet& set, const IslandGroup& group, const SolverContext& context,
                 std::uint32_t still, Workers& workers);
    void warm_start();
    void push();
    void relax();
    void store(const ActiveSet& set, const IslandGroup& group);

private:
    struct Place {
        std::uint32_t a;  ///< Indices of SolverBody.
        std::uint32_t b;
        std::uint32_t colour;
        BatchKind kind;      ///< `count` for a JointSolver.
        std::uint32_t slot;  ///< Its JointSolver; or its lane, counted through all batches.
        bool in_tree;
    };

    void assign_places(const ActiveSet& set, const IslandGroup& group, std::uint32_t still);
    void fill_batches();
    void run_on_all(Kernels::OnJoints kernel);
    void run_by_colour(Kernels::OnJoints kernel, void (JointSolver::*alone)(const SolverContext&));

    const Kernels& kernels_;
    const BodyCache& cache_;
    const IslandGroups& groups_;
    const SolverContext* context_ = nullptr;
    Workers* workers_ = nullptr;

    Colouring colouring_;
    std::uint64_t used_colours_ = 0;
    std::vector<Place> places_;  ///< By joint, as is the next.
    std::vector<JointLane<float>> lanes_;
    std::vector<JointSolver> solvers_;
    Colouring::Starts solver_starts_{};
    std::vector<JointBatch> batches_;
    Colouring::Starts batch_starts_{};
    std::vector<CacheLine> rows_;
    JointTree tree_;
};

}  // namespace backstep::physics
