// A character during a step. In the air it is a capsule without friction. On the ground its legs take the
// place of its contacts with the floor: before the solve it finds where the tick will take it, and the
// ground's height there; in the solve it is pushed along the level and held at that height. Walls, bodies and
// other characters stay ordinary contacts, and have the last word.
#pragma once

#include "physics/actors/terrain.hpp"

namespace backstep::physics {

/// One of a character's contacts, as the character sees it.
struct Encounter {
    ActiveContact* active;
    const CachedBody* other;
    Vec3 normal;   ///< Towards the character.
    Vec3 point_m;  ///< The highest.
    float gap_m;
    bool underfoot = false;  ///< It is floor or a step.

    Encounter(const CachedBody& character, const CachedBody& partner, ActiveContact& contact);
};

class CharacterStep {
public:
    /// Once, on a new one. Finds the ground, and changes the contacts to suit. It changes none with another
    /// character, so all can be planned side by side.
    void plan(const Character& record, CachedBody& body, const Settings& settings, const Terrain& terrain,
              std::span<Encounter> encounters);

    /// Null unless its legs carry it.
    [[nodiscard]] const CachedBody* ground() const { return stance_.ground; }
    void begin(SolverBody& state, SolverBody& ground_state, const SolverContext& context);
    void warm_start();
    void push(const SolverContext& context);
    /// On dynamic ground.
    void bear_weight(const SolverContext& context);
    void follow_ground(const SolverContext& context);
    void finish(const SolverContext& context);

    [[nodiscard]] const Character& record() const { return record_; }

private:
    class Planner;

    [[nodiscard]] Vec3 ground_velocity(const SolverContext& context) const;
    void note_footing(const SolverContext& context);
    void turn(const SolverContext& context, Vec3 ground_spin) const;

    Character record_;
    Stance stance_;
    Stance::Row leg_{};
    Vec3 foot_m_{};         ///< The point of the ground that it bears on at the start of the tick.
    Vec3 slope_{};          ///< How much the ground rises for each metre along x and z.
    Vec3 carried_{};        ///< How much the velocity of its platform has changed since the last tick.
    float lift_speed_ = 0;  ///< What it needs beside the slope to end the tick on the ground. It keeps none.
    float climb_speed_ = 0;
    float leg_impulse_ = 0;
    float all_leg_impulse_ = 0;
    float acceleration_ = 0;
    Vec3 downhill_{};  ///< Level and unit, if it slides; else zero.
    bool wedged_ = false;
    /// The contact that its legs stand in for, or that it slides on; or null.
    ActiveContact* support_ = nullptr;
};

}  // namespace backstep::physics
