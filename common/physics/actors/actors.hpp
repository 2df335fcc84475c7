#pragma once

#include "physics/actors/character_step.hpp"
#include "physics/actors/vehicle_step.hpp"
#include "physics/step/active_set.hpp"

namespace backstep::physics {

/// The characters and vehicles of one step.
class Actors {
public:
    Actors(const BodyCache& cache, Workers& workers) : cache_(cache), workers_(workers), scratch_(workers) {}

    /// Once the set has its contacts.
    void plan(const Tables& tables, const ActiveSet& set);
    [[nodiscard]] CharacterStep& character(const CachedBody& body) {
        return characters_[places_[body.awake_index]];
    }
    [[nodiscard]] VehicleStep& vehicle(const CachedBody& body) {
        return vehicles_[places_[body.awake_index]];
    }
    /// After the solve.
    void write(Tables& tables) const;

private:
    struct Entry {
        CachedBody* body;
        std::size_t first_wheel;
        std::size_t wheel_count;
    };
    struct Scratch {
        std::vector<const CachedBody*> terrain;
        std::vector<Encounter> encounters;
    };

    void survey(const ActiveSet& set, const CachedBody& actor, Scratch& scratch) const;

    const BodyCache& cache_;
    Workers& workers_;
    PerThread<Scratch> scratch_;
    std::vector<Entry> entries_;
    std::vector<std::uint32_t> places_;  ///< By index in the set.
    std::vector<CharacterStep> characters_;
    std::vector<VehicleStep> vehicles_;
    std::vector<WheelStep> wheels_;
    std::size_t wheel_count_ = 0;
};

}  // namespace backstep::physics
