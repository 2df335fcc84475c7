#include "physics/step/sweep.hpp"

#include "physics/collision/narrow_phase.hpp"
#include "physics/composite/pieces.hpp"

namespace backstep::physics {
namespace {

/// The part of a body's inner radius that may never enter another, and the share of what is left of that
/// which it keeps in each tick once it has.
struct Core {
    float fraction;
    float shrink;
};
constexpr Core kCore{0.5F, 0.75F};
/// In a static body. A player would see through the wall.
constexpr Core kCharacterCore{0.92F, 0.997F};

float core_m(const CachedBody& body) {
    return kCore.fraction * body.properties.inner_radius_m;
}

float free_fraction(const CachedBody& mover, Vec3 travel_m, const CachedBody& obstacle) {
    const Pose& pose = obstacle.pose();
    const Core core =
        mover.properties.role == BodyRole::character && obstacle.properties.type == BodyType::fixed
            ? kCharacterCore
            : kCore;
    float fraction = 1;
    for (std::uint32_t index = 0; index < part_count(mover.shape); ++index) {
        const Part part = part_of(mover.shape, index);
        fraction = std::min(
            fraction, sweep_core(obstacle.shape, pose.to_local(mover.pose().to_parent(part.pose.position_m)),
                                 core.fraction * inner_radius_of(part.shape),
                                 glm::conjugate(pose.orientation) * travel_m, core.shrink));
    }
    return fraction;
}

bool can_collide(const Tables& tables, const CachedBody& body, const CachedBody& other) {
    return !other.properties.sensor && layers_collide(body.properties, other.properties) &&
           !are_joined(records_of(tables.joint_links, body.id()), other.id());
}

Vec3 travel_among_moving(const Tables& tables, const BodyCache& cache, const Solver& solver,
                         const CachedBody& body, Vec3 travel_m) {
    const IslandGroups& islands = solver.islands();
    std::pair<float, BodyId> first{1, 0};
    Vec3 carried_m{};
    cache.query_near(
        body, bounds_of(body.shape, body.pose()).swept(travel_m), false, [&](const CachedBody& other) {
            if (!can_collide(tables, body, other)) return;
            const bool solved_together =
                other.awake && islands.island_of(other.awake_index) == islands.island_of(body.awake_index);
            const Vec3 its_travel_m = solved_together ? solver.body(other.awake_index).moved_m
                                                      : other.motion.velocity * tables.settings.tick_s();
            const Vec3 relative_m = travel_m - its_travel_m;
            if (!within(relative_m, -kWorldExtentM, kWorldExtentM)) return;
            // Of two that were solved together, the smaller gives way.
            float fraction = 1;
            const bool smaller = owner_rank(body.properties) < owner_rank(other.properties);
            if (smaller) {
                fraction = free_fraction(body, relative_m, other);
            } else if (!solved_together) {
                fraction = free_fraction(other, -relative_m, body);
            }
            if (std::pair(fraction, other.id()) >= first) return;
            first = {fraction, other.id()};
            carried_m = its_travel_m;
        });
    return first.first == 1 ? travel_m : glm::mix(carried_m, travel_m, first.first);
}

}  // namespace

Vec3 swept_travel_m(const Tables& tables, const BodyCache& cache, const Solver& solver, CachedBody& body) {
    Vec3 travel_m = solver.body(body.awake_index).moved_m;
    body.swept = false;
    if (!body.dynamic() || !within(travel_m, -kWorldExtentM, kWorldExtentM)) return travel_m;
    const float core = core_m(body);
    const Vec3 expected_m =
        (body.motion.velocity +
         tables.settings.gravity * (0.5F * body.properties.gravity_scale * tables.settings.tick_s())) *
        tables.settings.tick_s();
    // A body that spins fast may have been missed by its contacts, though its path is straight.
    const bool spins = body.turn_m > 4 * core && length_squared(travel_m) > core * core;
    body.swept = spins || length_squared(travel_m - expected_m) > core * core;
    if (body.swept) travel_m = travel_among_moving(tables, cache, solver, body, travel_m);
    const bool is_character = body.properties.role == BodyRole::character;
    const float allowed_m = (1 - kCharacterCore.fraction) * body.properties.inner_radius_m;
    const bool shoved = is_character && length_squared(level(travel_m - expected_m)) > allowed_m * allowed_m;
    if (!shoved && length_squared(travel_m) <= core * core) return travel_m;

    const Vec3 centre_m = body.pose().position_m;
    float fraction = 1;
    const Aabb cores = has_pieces(body.shape) || is_character ? bounds_of(body.shape, body.pose())
                                                              : Aabb{centre_m, centre_m}.grown(core);
    cache.query_near(body, cores.swept(travel_m), true, [&](const CachedBody& other) {
        if (can_collide(tables, body, other))
            fraction = std::min(fraction, free_fraction(body, travel_m, other));
    });
    return travel_m * fraction;
}

}  // namespace backstep::physics
