// A vehicle during a step. Each wheel finds its ground once, and then has three rows in every substep: a
// spring and damper along the ground's normal, and the tyre's two, which share a circle of friction. Wheels
// have no mass of their own, and so turn with the ground unless they are locked.
#pragma once

#include "physics/actors/terrain.hpp"

namespace backstep::physics {

struct WheelStep {
    Wheel record;
    Stance footing;  ///< Its ground is null in the air.
    Stance::Row normal;
    Stance::Row forwards;
    Stance::Row sideways;
    Vec3 impulse;  ///< In the order of Wheel::force.

    float first_compression_m;
    float per_facing;  ///< The compression for each metre along the normal.
    float preload;     ///< Its share of the weight, which it bears without compression.
    float stiffness;
    float damping;
    float most_force;
    const WheelStep* partner;  ///< Across the vehicle, or itself.

    float friction;
    float drive_force;
    float brake_force;
    float locked;  ///< From 0 to 1.
};

class VehicleStep {
public:
    /// `wheels` have their records, and serve until the end of the step.
    void plan(const Vehicle& record, CachedBody& body, const Settings& settings, const Terrain& terrain,
              std::span<WheelStep> wheels);

    /// After each wheel has its `ground_state`.
    void begin(SolverBody& state, const SolverContext& context);
    void warm_start(const SolverContext& context);
    void push(const SolverContext& context);
    void relax(const SolverContext& context);
    void finish(const SolverContext& context);

    [[nodiscard]] const Vehicle& record() const { return record_; }
    [[nodiscard]] std::span<WheelStep> wheels() const { return wheels_; }

private:
    void set_springs(const CachedBody& body, const Settings& settings);
    void steer(const CachedBody& body, const Settings& settings);
    void set_pedals(const CachedBody& body);

    Vehicle record_;
    std::span<WheelStep> wheels_;
    SolverBody* state_ = nullptr;
};

}  // namespace backstep::physics
