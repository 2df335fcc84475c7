#pragma once

#include "physics/step/body_cache.hpp"

namespace backstep::physics {

/// A sphere that is cast; or a wheel, which is that sphere scaled along its axle.
struct Probe {
    Vec3 origin_m;
    Vec3 direction;  ///< Unit, and at right angles to the axle.
    float length_m;
    float radius_m;
    float half_width_m = radius_m;
    Vec3 axle{};
    float least_facing = 0.05F;  ///< It passes what has a normal with a smaller cosine to the way back.
    float ahead_s = 0;           ///< It meets the bodies where they will be after this time.
};

struct Foothold {
    const CachedBody* body;
    float distance_m;
    Vec3 point_m;  ///< Where that point of the body is now.
    Vec3 normal;
    std::uint32_t part;
    bool on_edge;  ///< The normal is not that of a face.
};

/// The bodies that an actor may stand on: the static ones within its reach, and those that it has contacts
/// with, but for characters. So its island stays independent of all others.
class Terrain {
public:
    /// By rising id.
    explicit Terrain(std::span<const CachedBody* const> bodies) : bodies_(bodies) {}

    /// It passes what it starts inside of.
    [[nodiscard]] std::optional<Foothold> cast(const Probe& probe) const;
    /// One that starts inside a solid hits it at once.
    [[nodiscard]] std::optional<Foothold> ray(Vec3 origin_m, Vec3 direction, float length_m) const;
    /// Null if it is not among them.
    [[nodiscard]] const CachedBody* find(BodyId id) const;

private:
    std::span<const CachedBody* const> bodies_;
};

/// An actor and its ground in the solver.
struct Stance {
    /// One direction in which the two push each other at a point.
    struct Row {
        Vec3 direction;
        Vec3 arm;  ///< anchor x direction
        Vec3 spin;
        Vec3 ground_arm;
        Vec3 ground_spin;
        float response;  ///< The speed from a unit impulse.
    };

    const CachedBody* body = nullptr;
    const CachedBody* ground = nullptr;
    SolverBody* state = nullptr;
    SolverBody* ground_state = nullptr;

    [[nodiscard]] Row row(Vec3 point_m, Vec3 direction) const {
        Row made{direction, glm::cross(point_m - body->pose().position_m, direction)};
        made.spin = spin_from(body->frame, made.arm);
        made.response = body->frame.inverse_mass + glm::dot(made.arm, made.spin);
        if (!ground->awake) return made;
        made.ground_arm = glm::cross(point_m - ground->pose().position_m, direction);
        made.ground_spin = spin_from(ground->frame, made.ground_arm);
        made.response += ground->frame.inverse_mass + glm::dot(made.ground_arm, made.ground_spin);
        return made;
    }
    [[nodiscard]] float speed(const Row& row) const {
        return along(row, &SolverBody::velocity, &SolverBody::angular_velocity);
    }
    /// Since the start of the tick.
    [[nodiscard]] float moved_m(const Row& row) const {
        return along(row, &SolverBody::moved_m, &SolverBody::turned_rad);
    }
    void apply(const Row& row, float impulse) const {
        state->velocity += row.direction * (impulse * body->frame.inverse_mass);
        state->angular_velocity += row.spin * impulse;
        if (!ground->dynamic()) return;
        ground_state->velocity -= row.direction * (impulse * ground->frame.inverse_mass);
        ground_state->angular_velocity -= row.ground_spin * impulse;
    }

private:
    [[nodiscard]] float along(const Row& row, Vec3 SolverBody::*linear, Vec3 SolverBody::*angular) const {
        const float own = glm::dot(row.direction, state->*linear) + glm::dot(row.arm, state->*angular);
        if (!ground->awake) return own;
        return own - glm::dot(row.direction, ground_state->*linear) -
               glm::dot(row.ground_arm, ground_state->*angular);
    }
};

}  // namespace backstep::physics
