#include "physics/step/settle.hpp"

#include "physics/step/scratch.hpp"
#include "physics/step/sweep.hpp"
#include "physics/world/union_find.hpp"

namespace backstep::physics {
namespace {

// An island sleeps when all its bodies have been at rest for half a second. Speeds are those of a body's
// fastest point.

/// A faster body is never at rest, in metres a second; or in its own radii, if that is less.
constexpr float kRestSpeed = 0.03F;
/// A slower one always is: what gravity gives it in this time, or the least that counts without gravity.
constexpr float kStillS = 1e-4F;
constexpr float kLeastSpeed = 1e-5F;
/// In between it is at rest if it trembles, or slows so quickly that it would stop within this distance.
constexpr float kStoppingM = 0.002F;

/// Whether a motor turns or pushes it, and has not met a limit.
bool is_running(const Joint& joint) {
    if (joint.motor_speed == 0) return false;
    if (joint.type == JointType::wheel) return joint.max_motor_torque > 0;
    if (joint.servo || joint.limit_impulse != 0) return false;
    return (joint.type == JointType::hinge && joint.max_motor_torque > 0) ||
           (joint.type == JointType::slider && joint.max_motor_force > 0);
}

void stop(Motion& motion) {
    motion.velocity = motion.angular_velocity = {};
}

}  // namespace

std::uint32_t Settler::rest_ticks(const CachedBody& body, const Motion& before, Vec3 travel_m) const {
    const Motion& now = body.motion;
    if (!body.dynamic() || !(length_squared(now.velocity) < kRestSpeed * kRestSpeed)) return 0;
    // Being pushed out of an overlap moves a body but leaves it no velocity.
    const float radius_m = body.properties.outer_radius_m;
    const float moved_m = glm::length(travel_m);
    const float speed =
        std::max(glm::length(now.velocity) + glm::length(now.angular_velocity) * radius_m, moved_m / tick_s_);
    if (!(speed < std::min(kRestSpeed, radius_m))) return 0;
    const Quat turn = glm::conjugate(before.orientation) * now.orientation;
    const float travel_speed =
        std::min((moved_m + 2 * radius_m * glm::length(Vec3(turn.x, turn.y, turn.z))) / tick_s_, speed);
    const Vec3 fall = unlocked_velocity(fall_ * body.properties.gravity_scale, body.properties.locks);
    if (length_squared(now.velocity - before.velocity - fall) < 0.25F * length_squared(fall))
        return 0;  // in free fall
    // The solver may leave a velocity that it undoes again in each substep.
    if (travel_speed >= still_speed_) {
        const auto product = [&](const Motion& a, const Motion& b) {
            return glm::dot(a.velocity, b.velocity) +
                   glm::dot(a.angular_velocity, b.angular_velocity) * radius_m * radius_m;
        };
        // Half of a swing slows down, so the other half must count for more.
        constexpr std::uint32_t kPenalty = 3;
        if (product(now, before) > product(before, before) * (1 - speed * tick_s_ / kStoppingM))
            return now.rest_ticks - std::min<std::uint32_t>(now.rest_ticks, kPenalty);
    }
    return std::min(now.rest_ticks + 1U, ticks_to_sleep_);
}

void Settler::move(CachedBody& body, const Solver& solver, StepReport& report) const {
    Motion& motion = body.motion;
    const MassData& mass = body.properties.mass;
    if (!body.dynamic() && motion.velocity == Vec3(0) && motion.angular_velocity == Vec3(0)) {
        motion.asleep = true;
        return;
    }
    const Motion before = motion;
    if (motion.asleep) motion.rest_ticks = 0;
    motion.asleep = false;
    motion.contacts_known = true;
    motion.effort = solver.islands().effort_of(body.awake_index).record();

    const SolvedBody& solved = solver.body(body.awake_index);
    const Quat orientation = solved.orientation * glm::conjugate(mass.principal_axes);
    if (!solved.is_finite() || !is_unit(orientation)) {
        stop(motion);
        add(report.overflowed, {1, motion.id});
        return;
    }
    motion.velocity = solved.velocity;
    motion.angular_velocity = solved.angular_velocity;
    if (hold_to_limits(body.properties, motion)) add(report.too_fast, {1, motion.id});

    Vec3 travel_m = travels_m_[body.awake_index];
    if (mass.centre_m != Vec3(0))
        travel_m += motion.orientation * mass.centre_m - orientation * mass.centre_m;
    motion.position_m += travel_m;
    motion.orientation = orientation;

    bool held = false;
    if (const Vec3 out_m = absolute(motion.position_m); out_m[largest_axis(out_m)] >= kWorldExtentM) {
        motion.position_m = lowest(highest(motion.position_m, Vec3(-kWorldExtentM)), Vec3(kWorldExtentM));
        stop(motion);
        held = body.dynamic();
        add(report.at_edge, {1, motion.id});
    }
    motion.rest_ticks = static_cast<std::uint8_t>(held ? std::min(motion.rest_ticks + 1U, ticks_to_sleep_)
                                                       : rest_ticks(body, before, solved.moved_m));
}

void Settler::tie(std::uint32_t index, std::uint32_t other) {
    unite(parents_, find_root(parents_, index), other, std::greater<>());
}

void Settler::sleep_islands(const ActiveSet& set) {
    const auto restless = static_cast<std::uint32_t>(set.bodies.size());
    grow_to(parents_, restless + 1, cache_.slot_count() + 1);
    parents_[restless] = restless;
    bool any_ready = false;
    for (std::uint32_t i = 0; i < restless; ++i) {
        const bool ready = set.bodies[i]->dynamic() && set.bodies[i]->motion.rest_ticks >= ticks_to_sleep_;
        parents_[i] = ready ? i : restless;
        any_ready = any_ready || ready;
    }
    if (!any_ready) return;

    // A kinematic body that moves is restless, and keeps awake each island that it touches.
    for (std::uint32_t i = 0; i < restless; ++i) {
        for (const ActiveContact& active : set.contacts[i]) {
            const CachedBody& other = cache_[active.other_slot];
            if (other.awake) tie(i, other.awake_index);
        }
    }
    for (std::size_t i = 0; i < set.joints.size(); ++i) {
        const JointEnds& ends = set.joint_ends[i];
        tie(ends.dynamic, ends.other);
        if (is_running(*set.joints[i])) tie(ends.dynamic, restless);
    }
    for (std::uint32_t i = 0; i < restless; ++i) {
        if (find_root(parents_, i) == restless) continue;
        set.bodies[i]->motion.asleep = true;
        stop(set.bodies[i]->motion);
    }
}

void Settler::settle(const Tables& tables, const ActiveSet& set, const Solver& solver, StepReport& report) {
    tick_s_ = tables.settings.tick_s();
    ticks_to_sleep_ = tables.settings.tick_rate_hz / 2U;
    fall_ = tables.settings.gravity * tick_s_;
    still_speed_ = std::max(kStillS * glm::length(tables.settings.gravity), kLeastSpeed);
    grow_to(travels_m_, set.bodies.size(), cache_.slot_count());
    workers_.for_each(set.bodies.size(), 64, [&](std::size_t i, std::uint32_t /*thread*/) {
        if (i + 4 < set.bodies.size()) prefetch(*set.bodies[i + 4]);
        travels_m_[i] = swept_travel_m(tables, cache_, solver, *set.bodies[i]);
    });
    workers_.for_each(set.bodies.size(), 64, [&](std::size_t i, std::uint32_t thread) {
        move(*set.bodies[i], solver, reports_[thread]);
    });
    reports_.for_each([&](StepReport& part) {
        add(report.too_fast, part.too_fast);
        add(report.at_edge, part.at_edge);
        add(report.overflowed, part.overflowed);
        part = {};
    });
    if (tables.settings.sleep) sleep_islands(set);
    for (const CachedBody* body : set.bodies) {
        if (!body->dynamic()) continue;
        ++report.stepped_bodies;
        if (!body->motion.asleep) ++report.awake_bodies;
    }
}

}  // namespace backstep::physics
