#pragma once

#include "physics/solver/group_extras.hpp"
#include "physics/solver/group_joints.hpp"
#include "physics/solver/slicer.hpp"

namespace backstep::physics {

/// A body after the last substep.
struct SolvedBody {
    Vec3 velocity;
    Vec3 angular_velocity;
    Vec3 moved_m;
    Quat orientation;  ///< Of the principal axes.

    /// The square of this is no float.
    static constexpr float kOverflow = 1e20F;

    [[nodiscard]] bool is_finite() const {
        return within(absolute(velocity) + absolute(angular_velocity) + absolute(moved_m), 0,
                      kOverflow / 100) &&
               is_unit(orientation);
    }
};

/// Slows a body that is too fast. True if it is then at a limit.
inline bool hold_to_limits(const Properties& body, Motion& motion) {
    const auto hold_to = [](float limit, Vec3& velocity) {
        const float squared = length_squared(velocity);
        if (squared > limit * limit) velocity *= limit / std::sqrt(squared);
        return squared > 0.9999F * limit * limit;
    };
    const bool at_speed_limit = hold_to(kMaxSpeed, motion.velocity);
    return hold_to(body.max_angular_speed(), motion.angular_velocity) || at_speed_limit;
}

/// No body but a sphere turns by more than a radian in a substep.
inline float max_angular_speed(const Properties& body, float substep_hz) {
    return body.shape == ShapeKind::sphere ? body.max_angular_speed()
                                           : std::min(body.max_angular_speed(), substep_hz);
}

/// Moves a group of islands through the substeps of one tick (Catto, "Solver2D"; Macklin et al., "Small Steps
/// in Physics Simulation").
class GroupSolver {
public:
    GroupSolver(const Kernels& kernels, const BodyCache& cache, IslandGroups& groups)
        : kernels_(kernels),
          groups_(groups),
          slicer_(cache, groups),
          joints_(kernels, cache, groups),
          extras_(groups) {}

    /// Makes room for a usual group of this size. Memory that is never written costs only addresses.
    void reserve(std::size_t bodies, std::size_t joints);
    /// Leaves the impulses in the group's contacts and joints, and its bodies at their indices in `solved`.
    void solve(const Settings& settings, const ActiveSet& set, const IslandGroup& group, Workers& workers,
               std::span<SolvedBody> solved);

private:
    static constexpr std::uint32_t kOverflow = Colouring::kOverflow;
    static constexpr std::uint32_t kNoContact = 0xFFFFFFFF;

    struct ColouredContact {
        const ContactSummary* summary;
        std::uint32_t owner;
        std::uint32_t other;
        std::uint8_t colour;
        std::uint8_t point_count;
    };

    void solve_slice(const Settings& settings, const ActiveSet& set, const IslandGroup& group,
                     std::span<SolvedBody> solved);
    void load_bodies(const Settings& settings, const ActiveSet& set, const IslandGroup& group);
    void store_bodies(const IslandGroup& group, std::span<SolvedBody> solved);
    void batch_contacts(const IslandGroup& group);
    [[nodiscard]] std::size_t lines_of_batch(std::size_t points) const;
    void fill_batch(std::size_t index);
    void finish_batches();

    void run(Kernels::OnBodies kernel);
    bool run(Kernels::OnContacts kernel, std::size_t first_batch, std::size_t last_batch, bool in_parallel);
    bool run_on_all(Kernels::OnContacts kernel);
    bool run_by_colour(Kernels::OnContacts kernel);
    void pass_on_impacts();

    const Kernels& kernels_;
    const IslandGroups& groups_;
    Slicer slicer_;
    Workers* workers_ = nullptr;
    SolverContext context_{};

    std::vector<SolverBody> bodies_;
    std::vector<SolverSpin> spins_;
    std::uint32_t still_ = 0;  ///< The index of the body at rest, which follows the last batch of bodies.

    Colouring colouring_;
    std::vector<ColouredContact> coloured_;
    std::vector<std::uint32_t> dealt_;  ///< For each lane of each batch, its place in `coloured_`.
    std::vector<ContactBatch> batches_;
    Colouring::Starts batch_starts_{};
    std::vector<CacheLine> rows_;
    bool any_bouncy_ = false;
    bool any_elastic_ = false;
    bool any_rolling_ = false;

    GroupJoints joints_;
    GroupExtras extras_;
};

}  // namespace backstep::physics
