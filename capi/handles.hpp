// The physics' two handles.
#pragma once

#include <backstep/physics.hpp>

#include "boundary.hpp"

namespace backstep {
struct Step;
}

struct backstep_shape {
    /// Only its members about the shape count. It points into the two below.
    backstep::physics::BodyDef def;
    std::shared_ptr<const backstep::physics::Hull> hull{};
    backstep::AssetRef geometry{};

    /// For a BodyDef or a PartDef.
    void give_to(auto& other) const {
        other.shape = def.shape;
        other.half_extents_m = def.half_extents_m;
        other.radius_m = def.radius_m;
        other.half_height_m = def.half_height_m;
        other.hull = def.hull;
        if constexpr (requires { other.geometry; }) other.geometry = def.geometry;
    }
    [[nodiscard]] backstep::physics::Shape for_queries() const;
};

/// A world of the caller's own, or a view of one in a game's state.
struct backstep_world {
    std::unique_ptr<backstep::physics::World> owned{};
    const backstep::physics::World* readable = nullptr;
    backstep::physics::World* writable = nullptr;
    /// While a game's step has it. That has a stepper of its own.
    const backstep::Step* step = nullptr;

    std::uint32_t threads = 1;
    mutable std::optional<backstep::physics::Stepper> stepper{};  ///< Made when it is first needed.
    std::vector<backstep::physics::ContactEvent> events{};

    [[nodiscard]] backstep::physics::Stepper& own_stepper() const;
    [[nodiscard]] backstep::physics::Queries queries() const;
};

namespace backstep::capi {

inline const physics::World& view(const backstep_world* world) {
    return *given(world, "world").readable;
}

/// Runs `change(World&)`, as a function of backstep.h.
template <class Change>
backstep_status edit(backstep_world* world, const Change& change) noexcept {
    return guarded([&] {
        physics::World* writable = given(world, "world").writable;
        if (writable == nullptr)
            throw std::invalid_argument("only `start` and `step` may change a game's world");
        change(*writable);
    });
}

physics::BodyDef body_from(const backstep_body_def* def, const char* name);

}  // namespace backstep::capi
