#pragma once

#include "physics/active_set.hpp"
#include "physics/joint_solver.hpp"

namespace backstep::physics {

/// Moves a set of bodies through the substeps of one tick (Catto, "Solver2D"; Macklin et al., "Small Steps in
/// Physics Simulation"). Constraints are coloured greedily in canonical order, so that those of one colour
/// share no dynamic body and can be solved in any order: eight at a time, and on any thread. A constraint's
/// colour depends on its own island only.
class Solver {
public:
    Solver(const Kernels& kernels, const BodyCache& cache, Workers& workers)
        : kernels_(kernels), cache_(cache), workers_(workers) {}

    /// Leaves the impulses in the set's contacts and joints, and changes no body.
    void solve(const Settings& settings, ActiveSet& set);

    /// The result for the set's body with this index.
    [[nodiscard]] const SolverBody& body(std::size_t index) const { return bodies_[index]; }
    /// That of its principal axes.
    [[nodiscard]] Quat orientation(std::size_t index) const { return spins_[index].orientation; }
    [[nodiscard]] float max_angular_speed() const { return context_.max_angular_speed; }

private:
    static constexpr std::uint32_t kColours = 32;
    /// For the constraints of a body that has used every colour. They are solved one after another.
    static constexpr std::uint32_t kOverflow = kColours;
    /// Where each colour starts in an array, and where the last one ends.
    using ColourStarts = std::array<std::uint32_t, kColours + 2>;

    struct ColouredContact {
        ActiveContact* contact;
        std::uint32_t owner;
        std::uint32_t other;
        std::uint8_t colour;
        std::uint8_t point_count;
        bool dynamic_other;
        bool bouncy;
        bool elastic;
    };
    struct alignas(64) CacheLine {
        std::array<std::byte, 64> bytes;
    };

    void load_bodies(const Settings& settings, const ActiveSet& set);
    [[nodiscard]] std::uint32_t index_of(const CachedBody& body) const {
        return body.awake ? body.awake_index : still_;
    }
    std::uint32_t take_colour(std::uint32_t index, const CachedBody& other);
    void batch_contacts(const ActiveSet& set);
    void finish_batches();
    void prepare_joints(ActiveSet& set);

    void run(Kernels::OnBodies kernel);
    bool run(Kernels::OnContacts kernel, std::size_t first_batch, std::size_t last_batch, bool in_parallel);
    bool run_on_all(Kernels::OnContacts kernel);
    bool run_by_colour(Kernels::OnContacts kernel);
    void pass_on_impacts();
    template <class Run>
    void run_joints(const Run& run);

    const Kernels& kernels_;
    const BodyCache& cache_;
    Workers& workers_;
    SolverContext context_{};

    std::vector<SolverBody> bodies_;
    std::vector<SolverSpin> spins_;
    std::uint32_t still_ = 0;  ///< The index of the body at rest, which follows the last batch of bodies.

    std::vector<std::uint32_t> used_colours_;  ///< A bit set for each body.
    std::vector<ColouredContact> coloured_;
    std::vector<ContactBatch> batches_;
    ColourStarts batch_starts_{};
    std::vector<CacheLine> rows_;
    bool any_bouncy_ = false;
    bool any_elastic_ = false;

    std::vector<JointSolver> joints_;
    std::vector<std::uint32_t> joint_places_;
    ColourStarts joint_starts_{};
};

}  // namespace backstep::physics
