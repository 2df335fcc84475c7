#include "physics/world/internals.hpp"

namespace backstep::physics {
namespace {

/// Seen along a unit direction in its own frame. Any shape but a box counts as the ellipsoid in its bounds.
float silhouette_m2(const Properties& body, Vec3 direction) {
    Vec3 half_m = body.size_m;
    if (body.shape == ShapeKind::capsule) half_m.y += half_m.x;
    const Vec3 shown = direction * Vec3(half_m.y * half_m.z, half_m.z * half_m.x, half_m.x * half_m.y);
    return body.shape == ShapeKind::box ? 4 * glm::dot(absolute(shown), Vec3(1)) : kPi * glm::length(shown);
}

bool is_sheltered(const World& world, const Queries& queries, Vec3 centre_m, const Proximity& target) {
    // A charge may lie on the floor, or just in it, and so may the nearest point of a body.
    constexpr float kClearM = 0.05F;
    const Vec3 middle_m = centred_pose(world, target.body).position_m;
    const Vec3 path_m = glm::mix(target.point_m, middle_m, 0.5F) - centre_m;
    if (target.distance_m <= kClearM) return false;
    const Vec3 clear_m = cut_to(path_m, kClearM);
    std::vector<Hit> hits;
    queries.all_hits({centre_m + clear_m, path_m - clear_m}, hits,
                     {.layers = world.properties(target.body).collides_with});
    return std::ranges::any_of(hits, [&](const Hit& hit) {
        return !world.properties(hit.body).dynamic() &&
               (hit.distance_m > 0 || glm::dot(hit.normal, path_m) < 0);
    });
}

}  // namespace

std::vector<Proximity> explode(World& world, const Queries& queries, const Explosion& explosion) {
    const StandardFloatMode float_mode;
    std::vector<Proximity> pushed;
    if (!within(explosion.impulse_per_m2, 0, 1e30F) || !within(explosion.max_speed, 0, 1e30F)) return pushed;
    queries.closest_points(Shape::sphere(0), {explosion.centre_m}, explosion.radius_m, pushed,
                           explosion.filter);
    std::erase_if(pushed, [&](const Proximity& near) {
        return !world.properties(near.body).dynamic() || near.distance_m >= explosion.radius_m ||
               (explosion.shielded && is_sheltered(world, queries, explosion.centre_m, near));
    });
    for (const Proximity& near : pushed) {
        const Properties& body = world.properties(near.body);
        const Pose pose = centred_pose(world, near.body);
        const Vec3 away_m = pose.position_m - explosion.centre_m;
        const Vec3 direction = length_squared(away_m) > 1e-12F ? glm::normalize(away_m) : Vec3(0, 1, 0);
        const float share = near.distance_m > 0 ? 1 - near.distance_m / explosion.radius_m : 1;
        const float impulse = lowest(explosion.impulse_per_m2 * share *
                                         silhouette_m2(body, glm::conjugate(pose.orientation) * direction),
                                     explosion.max_speed * body.mass_kg());
        // The nearer end of a body gets more of the push, and so it tumbles.
        world.apply_impulse_at(near.body, direction * impulse,
                               glm::mix(pose.position_m, near.point_m, 0.25F));
    }
    return pushed;
}

}  // namespace backstep::physics
