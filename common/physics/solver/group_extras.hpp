#pragma once

#include "physics/actors/actors.hpp"
#include "physics/solver/island_groups.hpp"

namespace backstep::physics {

/// What only some bodies of a group have during a step: forces, locks, legs and wheels.
class GroupExtras {
public:
    explicit GroupExtras(const IslandGroups& groups) : groups_(groups) {}

    void reserve();
    /// The context serves until `finish`. `still` is the index of the body at rest.
    void prepare(const ActiveSet& set, const IslandGroup& group, const SolverContext& context,
                 std::uint32_t still);

    // In the order of a substep.

    /// After the warm start of the joints and contacts.
    void accelerate();
    /// After their push.
    void hold();
    /// Before they relax.
    void relax();
    /// Call `hold` again after that; and this after the last substep, once the contacts are stored.
    void finish();

private:
    struct Pushed {
        SolverBody* body;
        Vec3 velocity;  ///< Added in each substep.
        Vec3 angular_velocity;
    };
    struct Locked {
        SolverBody* body;
        Locks locks;
    };

    void project() const;

    const IslandGroups& groups_;
    const SolverContext* context_ = nullptr;
    std::vector<Pushed> pushed_;
    std::vector<Locked> locked_;
    std::vector<CharacterStep*> characters_;
    std::vector<VehicleStep*> vehicles_;
};

}  // namespace backstep::physics
