// What a contact takes over from the last tick's.
#pragma once

#include "physics/collision/collide.hpp"
#include "physics/step/body_cache.hpp"

namespace backstep::physics {

/// Two polyhedra keep their points until one has shifted this far on the other. That saves finding them,
/// and it steadies a tall stack, whose points would otherwise wander as it sways.
inline constexpr float kReuseM = 0.01F;
/// On a hull, a vertex that is not among the points may be close behind them, and sinks in meanwhile.
inline constexpr float kHullReuseM = 0.004F;

/// How far any point of the owner has moved between two poses, at most.
inline float shift_m(const Pose& from, const Pose& to, float radius_m) {
    const Quat turn = glm::conjugate(from.orientation) * to.orientation;
    return glm::length(to.position_m - from.position_m) +
           2 * radius_m * glm::length(Vec3(turn.x, turn.y, turn.z));
}

/// Whether a body's turn since it had an orientation is slow and slight enough to be its stack's sway.
inline bool is_steady(const CachedBody& body, Quat since) {
    constexpr float kSteadyAngularSpeed = 0.1F;
    constexpr float kSteadyHalfAngleCosine = 0.99996F;  // one degree
    return body.dynamic() &&
           length_squared(body.motion.angular_velocity) < kSteadyAngularSpeed * kSteadyAngularSpeed &&
           glm::dot(since, body.pose().orientation) > kSteadyHalfAngleCosine;
}

/// Copies the last tick's contact if the owner, which is now at `pose` and may move by `motion_m` in this
/// tick, stays within `reuse_m` of where its points were found.
inline bool reuse(const Contact& previous, const CachedBody& owner, const CachedBody& other, const Pose& pose,
                  float motion_m, float reuse_m, Contact& out) {
    if (shift_m(previous.found_at, pose, owner.properties.outer_radius_m) + motion_m >= reuse_m) return false;
    out = previous;
    if (out.point_count < 3 || !is_steady(other, out.steady_orientation))
        out.steady_orientation = other.pose().orientation;
    return true;
}

/// How far two convex shapes may shift on each other before their points are found anew.
inline float reuse_distance_m(const Shape& a, const Shape& b, float inner_radius_m) {
    return std::min(std::max(a.kind, b.kind) >= ShapeKind::hull ? kHullReuseM : kReuseM,
                    0.1F * inner_radius_m);
}

/// Whether a manifold's points stay put on the shape when it turns a little.
inline bool keeps_points(const Shape& shape, const Manifold& manifold) {
    return shape.is_polyhedron() || (shape.kind == ShapeKind::cylinder && manifold.count > 2);
}

/// A contact without impulses, from a manifold in the other's frame. Field by field, because clearing the
/// whole record compiles to a slow string instruction.
inline void set_contact(const CachedBody& owner, const CachedBody& other, const Manifold& manifold,
                        const Pose& found_at, bool reusable, Contact& out) {
    const bool sensor = other.properties.sensor;
    out.owner = owner.id();
    out.other = other.id();
    out.point_count = sensor ? 0 : static_cast<std::uint8_t>(manifold.count);
    out.touching = false;
    out.sensor = sensor;
    out.reusable = reusable && !sensor;
    out.normal = manifold.normal;
    out.friction_impulse = out.rolling_impulse = {};
    out.twist_impulse = out.tick_impulse = 0;
    for (ContactPoint& point : out.points) point = {};
    for (std::size_t i = 0; i < out.point_count; ++i)
        out.points[i] = {manifold.points[i].position_m, manifold.points[i].separation_m};
    out.found_at = found_at;
    out.steady_orientation = other.pose().orientation;
    out.number = out.owner_part = 0;
    out.other_part = 0;
}

inline Vec3 centroid(const Contact& contact) {
    Vec3 sum(0);
    for (const ContactPoint& point : contact.points) sum += point.anchor_m;
    return sum * (1 / static_cast<float>(contact.point_count));
}

/// Hands each old point's impulse to the nearest new point, so that the total is kept.
inline void inherit_impulses(const Contact& previous, Contact& contact) {
    if (contact.point_count > 1 && glm::dot(previous.normal, contact.normal) < 0.7F) return;
    contact.friction_impulse += previous.friction_impulse;
    contact.twist_impulse += previous.twist_impulse;
    contact.rolling_impulse += previous.rolling_impulse;
    const bool slid = contact.point_count > 1 && contact.point_count == previous.point_count;
    const Vec3 slide_m = slid ? centroid(contact) - centroid(previous) : Vec3(0);
    for (std::size_t i = 0; i < previous.point_count; ++i) {
        const Vec3 expected_m = previous.points[i].anchor_m + slide_m;
        std::size_t nearest = 0;
        float least = length_squared(contact.points[0].anchor_m - expected_m);
        for (std::size_t j = 1; j < contact.point_count; ++j) {
            const float distance = length_squared(contact.points[j].anchor_m - expected_m);
            nearest = distance < least ? j : nearest;
            least = std::min(least, distance);
        }
        contact.points[nearest].impulse += previous.points[i].impulse;
    }
}

}  // namespace backstep::physics
