#include "physics/solver/effort.hpp"

#include <limits>
#include <utility>

#include "physics/solver/inertia.hpp"
#include "physics/solver/island_groups.hpp"
#include "physics/step/scratch.hpp"
#include "physics/world/union_find.hpp"

namespace backstep::physics {
namespace {

// An island gets more substeps if a contact would give by more than any of these:
constexpr float kMaxGiveM = 0.003F;      // under its heaviest body, in metres
constexpr float kMaxGive = 0.006F;       // the same, as a share of the smaller body's thickness
constexpr float kMaxStackGive = 0.015F;  // under a stack, as that share
constexpr float kMaxSlenderGive = 3.5F;  // that share times the slenderness, at which a tower would buckle
// Or by this many times as much, while one of its bodies is faster than this:
constexpr float kLivelyAllowance = 3;
constexpr float kLivelySpeed = 0.5F;
// A soft body may give by this many times as much again.
constexpr float kSoftAllowance = 8;
// It then gets enough for these:
constexpr float kWantedGiveM = 0.002F;
constexpr float kWantedGive = 0.005F;
constexpr float kWantedSlenderGive = 0.5F;

/// A joint is too soft if it would open by this share of its arms, or bend by this angle.
constexpr float kMaxJointStretch = 0.002F;
constexpr float kMaxJointBendRad = 0.0005F;
/// A chain under tension vibrates. The substep rate must be this many times that angular frequency.
constexpr float kVibrationMargin = 1.5F;

/// A blow pulls soft joints apart. It gets the settings' substeps for each so many m/s, up to a limit.
constexpr float kJoltSpeed = 2;
constexpr float kMaxJoltRate = 6;

/// The substep rate must be this many times a body's angular speed, or it would be slowed.
constexpr float kSpinMargin = 1.5F;

/// Contact points are found again within a tick if a turn would lead them astray by this much. They are then
/// held for no more turn than the second allows.
constexpr float kMaxArcM = 0.035F;
constexpr float kWantedArcM = 0.012F;
/// In an impact between few bodies in free flight, which may slide this far in a slice.
constexpr float kWantedSlipM = 0.004F;
constexpr std::uint32_t kMaxImpactWeight = 8;
constexpr float kMinImpactSpeed = 0.5F;

// Bounds on an island's cost in one tick at 60 Hz: its weight times its substeps, and times its slices.
constexpr float kMaxSubstepWork = 200'000;
constexpr float kMaxSliceWork = 1500;
constexpr float kMaxSlices = 32;
constexpr std::uint32_t kJointWeight = 16;

/// 1, 1.5, 2, 3, 4, 6 and so on.
float rate_of(std::uint32_t level) {
    return static_cast<float>((2 + level % 2) << level / 2) / 2;
}

float squared(float value) {
    return value * value;
}

float thickness_m(const CachedBody& body) {
    return 2 * body.properties.inner_radius_m;
}

float slices_for_spin(const CachedBody& body, float tick_s) {
    if (body.shape.kind == ShapeKind::sphere || body.properties.soft) return 1;
    float turn_rad = turning_speed(body.properties, body.motion) * tick_s;
    if (body.slender) turn_rad = std::max(turn_rad, impact_turn_rad(body));
    const float radius_m = body.properties.outer_radius_m;
    if (radius_m * squared(turn_rad) < std::min(kMaxArcM, 0.3F * radius_m)) return 1;
    return turn_rad * std::max(std::sqrt(radius_m / kWantedArcM), 5.0F);
}

}  // namespace

std::uint32_t Effort::substeps(const Settings& settings) const {
    const auto all =
        static_cast<std::uint32_t>(std::ceil(static_cast<float>(settings.substep_count()) * rate_of(level)));
    return slices == 1 ? all : std::max((all + slices - 1) / slices, 2U);
}

void EffortPlanner::survey_bodies(const ActiveSet& set, const IslandGroups& islands) {
    constexpr float kHuge = std::numeric_limits<float>::max();
    const float tick_s = settings_.tick_s();
    for (std::uint32_t i = 0; i < set.bodies.size(); ++i) {
        if (i + 4 < set.bodies.size()) prefetch(*set.bodies[i + 4]);
        const CachedBody& body = *set.bodies[i];
        Survey& survey = surveys_[islands.island_of(i)];
        if (islands.island_of(i) == i)
            survey = {.centres = {Vec3(kHuge), Vec3(-kHuge)}, .lightest = kHuge, .smallest_m = kHuge};
        if (body.turn_m > 0)
            survey.spin_rate = highest(survey.spin_rate, length_squared(body.motion.angular_velocity) *
                                                             squared(kSpinMargin / substep_hz_));
        if (body.turn_m > 0.003F || body.slender)
            survey.spin_slices = highest(survey.spin_slices, slices_for_spin(body, tick_s));
        if (!body.dynamic()) continue;
        const float mass = 1 / body.frame.inverse_mass;
        survey.centres = survey.centres.merged({body.pose().position_m, body.pose().position_m});
        survey.mass += mass;
        survey.mass_squared += mass * mass;
        survey.mass_by_size += mass * thickness_m(body);
        survey.has_actor |= body.properties.role != BodyRole::plain;
        if (body.properties.soft) {
            // One that whips round is about to be stopped by its limits, or by what it meets.
            survey.jolt_speed = highest(survey.jolt_speed, body.turn_m / tick_s);
            const Aabb own{body.motion.velocity, body.motion.velocity};
            survey.soft_velocities =
                std::exchange(survey.has_soft, true) ? survey.soft_velocities.merged(own) : own;
        }
        survey.lively |= length_squared(body.motion.velocity) > squared(kLivelySpeed);
        survey.heaviest = highest(survey.heaviest, mass);
        survey.lightest = lowest(survey.lightest, mass);
        survey.smallest_m = lowest(survey.smallest_m, thickness_m(body));
        survey.last_record = std::max(survey.last_record, body.motion.effort);
        survey.had_exact_joints |= (body.motion.effort & 1) != 0;
    }
}

float EffortPlanner::trouble_of(const Survey& survey, float load, float give_m_per_n, float size_m) const {
    const float under_one_m = std::min(load, survey.heaviest * gravity_) * give_m_per_n;
    const float under_stack = std::min(load, survey.stack_weight) * give_m_per_n / size_m;
    const float allowance = survey.lively ? kLivelyAllowance : 1;
    return std::max({under_one_m / (allowance * std::min(kMaxGiveM, kMaxGive * size_m)),
                     under_stack / (allowance * kMaxStackGive),
                     under_stack * survey.slenderness / kMaxSlenderGive});
}

/// Most islands could not be in trouble whatever their contacts bear, and need no look at those.
void EffortPlanner::screen(Survey& survey) const {
    const float size_m = survey.mass_by_size / survey.mass;
    const Vec3 extent_m = survey.centres.high - survey.centres.low + size_m;
    const int up = largest_axis(absolute(settings_.gravity));
    const float height_m = component(extent_m, up);
    survey.stack_weight =
        gravity_ * std::min(survey.mass, survey.mass_squared / survey.mass * height_m / size_m);
    survey.slenderness =
        squared(height_m / std::min(component(extent_m, (up + 1) % 3), component(extent_m, (up + 2) % 3)));
    const float softest = 2 / survey.lightest / squared(2 * kPi * kContactStiffness * substep_hz_);
    survey.look_at_contacts =
        survey.last_level() > 0 || trouble_of(survey, survey.mass * gravity_, softest, survey.smallest_m) > 1;
}

void EffortPlanner::weigh_contact(const CachedBody& owner, const ActiveContact& active,
                                  Survey& survey) const {
    const CachedBody& other = cache_[active.other_slot];
    const float size_m =
        other.dynamic() ? std::min(thickness_m(owner), thickness_m(other)) : thickness_m(owner);
    float load = 0;
    float gap_m = active.contact.points[0].separation_m;
    for (const ContactPoint& point : std::span(active.contact.points).first(active.contact.point_count)) {
        load += point.impulse * substep_hz_;
        gap_m = std::min(gap_m, point.separation_m);
    }
    // What a contact will bear is not known until it has touched. An impact's load is not counted in full.
    if (!active.was_touching && gap_m < 0.1F * size_m) {
        const float pair = 1 / std::min(owner.frame.inverse_mass, other.dynamic() ? other.frame.inverse_mass
                                                                                  : owner.frame.inverse_mass);
        load = std::max(load, active.is_new && owner.motion.velocity == other.motion.velocity
                                  ? survey.stack_weight + pair * gravity_
                                  : pair * gravity_);
    }
    // Weight is what lasts, and a push from the side bears none.
    const Vec3 normal = active.contact.steady_orientation * active.contact.normal;
    load = std::min(load, 2 * survey.mass * std::fabs(glm::dot(normal, settings_.gravity)));
    const float stiffness = other.dynamic() ? kContactStiffness : kFixedContactStiffness;
    const float give_m_per_n = (owner.frame.inverse_mass + other.frame.inverse_mass) /
                               squared(2 * kPi * stiffness * substep_hz_) /
                               (owner.properties.soft || other.properties.soft ? kSoftAllowance : 1);
    survey.trouble = std::max(survey.trouble, trouble_of(survey, load, give_m_per_n, size_m));
    const float share = std::min(kWantedGive, kWantedSlenderGive / survey.slenderness);
    survey.rate = std::max(survey.rate, load * give_m_per_n / std::min(kWantedGiveM, share * size_m));
}

/// An impulse acts at arms that were measured before the bodies slid on, and so does not keep angular
/// momentum.
void EffortPlanner::time_impact(const CachedBody& owner, const ActiveContact& active, Survey& survey) const {
    const CachedBody& other = cache_[active.other_slot];
    survey.grounded |= !other.dynamic();
    if (survey.grounded) return;
    const Vec3 normal = active.contact.steady_orientation * active.contact.normal;
    const Vec3 travel_m = (owner.motion.velocity - other.motion.velocity) * settings_.tick_s();
    const float slip_m = glm::length(glm::cross(travel_m, normal)) + owner.turn_m + other.turn_m;
    if (slip_m > kMinImpactSpeed * settings_.tick_s())
        survey.impact_slices =
            std::max(survey.impact_slices, std::min(slip_m / kWantedSlipM, kMaxSlices / 2));
}

void EffortPlanner::weigh_jolt(const CachedBody& owner, const ActiveContact& active, Survey& survey) const {
    const CachedBody& other = cache_[active.other_slot];
    if (!owner.properties.soft && !other.properties.soft) return;
    const Vec3 normal = active.contact.steady_orientation * active.contact.normal;
    const float speed = glm::dot(other.motion.velocity - owner.motion.velocity, normal);
    if (speed * settings_.tick_s() + 0.25F * owner.properties.inner_radius_m <
        active.contact.least_separation_m())
        return;
    // A limb that has landed is still driven into the ground by the others.
    const Aabb& all = survey.soft_velocities;
    const Vec3 slowest = lowest(all.low * normal, all.high * normal);
    const float driven = glm::dot(other.motion.velocity, normal) - (slowest.x + slowest.y + slowest.z);
    survey.jolt_speed = std::max({survey.jolt_speed, speed, other.dynamic() ? 0 : driven});
}

void EffortPlanner::weigh_joint(const Joint& joint, bool closes_loop, Survey& survey) const {
    const float give_s2 = 1 / squared(2 * kPi * kJointStiffness * substep_hz_);
    // What a new joint will bear is not known yet.
    const Vec3 force = joint.linear_impulse == Vec3(0) ? settings_.gravity * survey.heaviest
                                                       : joint.linear_impulse * substep_hz_;
    const bool slides = joint.type == JointType::slider || joint.type == JointType::wheel;
    const float axis_torque =
        slides ? 0 : (std::fabs(joint.limit_impulse) + std::fabs(joint.motor_impulse)) * substep_hz_;
    // What the joint's own load would do to the two bodies if they were free is what it gives by.
    Vec3 opening(0);
    Vec3 bending(0);
    float yielding = 0;
    float astray_m = 0;
    float arms_m = joint.type == JointType::distance ? joint.length_m : 0;
    for (const auto& [id, frame] : {std::pair(joint.a, joint.frame_a), std::pair(joint.b, joint.frame_b)}) {
        const CachedBody& body = cache_.by_id(id);
        if (!body.dynamic()) continue;
        const Vec3 arm_m = body.motion.orientation * (frame.position_m - body.properties.mass.centre_m);
        const float arm_length_m = glm::length(arm_m);
        const Vec3 spin =
            spin_from(body.frame, glm::cross(arm_m, force) + joint.angular_impulse * substep_hz_);
        opening += force * body.frame.inverse_mass + glm::cross(spin, arm_m);
        bending += spin;
        arms_m += std::max(arm_length_m, body.properties.inner_radius_m);
        if (axis_torque > 0) {
            const Vec3 axis = body.motion.orientation * frame.orientation * Vec3(0, 0, 1);
            yielding += axis_torque / (1 / glm::dot(axis, spin_from(body.frame, axis)) +
                                       length_squared(glm::cross(axis, arm_m)) / body.frame.inverse_mass);
        }
        // An anchor swings on an arc, and a substep holds it to the tangent.
        const Vec3 turn_rad = body.motion.angular_velocity / substep_hz_;
        astray_m += glm::length(glm::cross(turn_rad, glm::cross(turn_rad, arm_m)));
        if (joint.type == JointType::weld || joint_counts_[body.awake_index] < 2) continue;
        const Vec3 diagonal = body.frame.inverse_inertia_diagonal;
        const float across = (diagonal.x + diagonal.y + diagonal.z) * arm_length_m -
                             glm::dot(arm_m, spin_from(body.frame, arm_m)) / (arm_length_m + 1e-9F);
        const float sideways =
            joint.type == JointType::distance ? 4 * body.frame.inverse_mass / (arms_m + 1e-9F) : 0;
        survey.tree_rate = std::max(survey.tree_rate, glm::length(force) * (across + sideways) *
                                                          squared(kVibrationMargin / substep_hz_));
    }
    if (joint.type == JointType::hinge || joint.type == JointType::wheel) {
        const Vec3 axis =
            cache_.by_id(joint.a).motion.orientation * joint.frame_a.orientation * Vec3(0, 0, 1);
        bending -= axis * glm::dot(axis, bending);
    }
    const bool holds_turn = joint.type != JointType::ball && joint.type != JointType::distance;
    const float trouble = give_s2 * std::max(glm::length(opening) / (kMaxJointStretch * arms_m),
                                             holds_turn ? glm::length(bending) / kMaxJointBendRad : 0);
    survey.joint_trouble = std::max(survey.joint_trouble, trouble);
    survey.tree_rate = std::max(survey.tree_rate, 2 * astray_m / (kMaxJointStretch * arms_m));
    // Limits, motors and the joints that close loops stay soft. A bend in one of them counts once, not along
    // an arm.
    constexpr float kLoopAllowance = 4;
    survey.loop_rate = std::max({survey.loop_rate, closes_loop ? trouble / kLoopAllowance : 0,
                                 give_s2 * yielding / (2 * kLoopAllowance * kMaxJointBendRad)});
}

void EffortPlanner::weigh_joints(const ActiveSet& set, const IslandGroups& islands,
                                 std::span<const std::uint32_t> weights) {
    const auto still = static_cast<std::uint32_t>(set.bodies.size());
    const auto nodes_of = [&](const JointEnds& ends) {
        return std::array{ends.dynamic, ends.other_is_dynamic ? ends.other : still};
    };
    grow_to(in_tree_, set.joints.size());
    for (auto* by_body : {&joined_, &joint_counts_}) grow_to(*by_body, still + 1, cache_.slot_count() + 1);
    for (const JointEnds& ends : set.joint_ends) {
        for (const std::uint32_t node : nodes_of(ends)) joint_counts_[joined_[node] = node] = 0;
    }
    for (const JointEnds& ends : set.joint_ends) {
        for (const std::uint32_t node : nodes_of(ends)) ++joint_counts_[node];
        ++surveys_[islands.island_of(ends.dynamic)].joints;
    }
    for (std::size_t i = 0; i < set.joints.size(); ++i) {
        const auto [a, b] = nodes_of(set.joint_ends[i]);
        Survey& survey = surveys_[islands.island_of(a)];
        in_tree_[i] = 0;
        // kJointWeight is what a direct solve costs, so an island that is over its bound gets none.
        if (set.joint_ends[i].soft || affordable_rate(survey, weights[islands.island_of(a)]) < 1) continue;
        const bool closes_loop = find_root(joined_, a) == find_root(joined_, b);
        unite(joined_, find_root(joined_, a), b);
        in_tree_[i] = closes_loop ? 0 : 1;
        weigh_joint(*set.joints[i], closes_loop, survey);
    }
}

float EffortPlanner::affordable_rate(const Survey& survey, std::uint32_t weight) const {
    const auto cost = static_cast<float>(weight + kJointWeight * survey.joints);
    return kMaxSubstepWork * (60 * settings_.tick_s()) /
           (cost * static_cast<float>(settings_.substep_count()));
}

Effort EffortPlanner::decide(const Survey& survey, std::uint32_t weight) const {
    const float tick_share = 60 * settings_.tick_s();
    const auto cost = static_cast<float>(weight + kJointWeight * survey.joints);
    const float affordable = affordable_rate(survey, weight);
    const bool exact_joints =
        survey.joints > 1 && survey.joint_trouble > (survey.had_exact_joints ? 0.1F : 1);
    const float contact_rate = survey.trouble > (survey.last_level() > 0 ? 0.6F : 1) ? survey.rate : 0;
    const float rate =
        std::max({contact_rate, exact_joints ? survey.tree_rate : 0, survey.loop_rate, survey.spin_rate});

    std::uint32_t level = 0;
    while (level < Effort::kTopLevel && squared(rate_of(level)) < rate) ++level;
    // It comes down one level at a time, and only when it could have come down two for a while.
    std::uint32_t hold = Effort::kHoldTicks;
    if (level < survey.last_level() && cost > 1) {
        const bool too_high = level + 2 <= survey.last_level() || rate < 0.5F;
        const std::uint32_t left = survey.last_record >> 1U & Effort::kHoldTicks;
        level = survey.last_level() - (too_high && left == 0 ? 1 : 0);
        if (too_high && left > 0) hold = left - 1;
    }
    level = std::min<std::uint32_t>(level, Effort::kTopLevel);
    while (level > 0 && rate_of(level) > affordable) --level;
    const std::uint32_t lasting = level;
    const float jolt_rate =
        survey.joints > 0 ? std::min({survey.jolt_speed / kJoltSpeed, kMaxJoltRate, affordable}) : 0;
    while (rate_of(level + 1) <= jolt_rate) ++level;

    const float wanted_slices = std::max(survey.spin_slices, survey.grounded ? 1 : survey.impact_slices);
    const float slices =
        weight > 1 && !survey.has_actor
            ? std::min({std::ceil(wanted_slices), kMaxSlices, kMaxSliceWork * tick_share / cost})
            : 1;
    return {.level = static_cast<std::uint8_t>(level),
            .exact_joints = exact_joints,
            .slices = static_cast<std::uint8_t>(slices >= 2 ? slices : 1),
            .hold = static_cast<std::uint8_t>(lasting > 0 ? hold : 0),
            .jolt = static_cast<std::uint8_t>(level - lasting)};
}

void EffortPlanner::plan(const Settings& settings, const ActiveSet& set, const IslandGroups& islands,
                         std::span<const std::uint32_t> weights) {
    settings_ = settings;
    substep_hz_ = static_cast<float>(settings.tick_rate_hz * settings.substep_count());
    gravity_ = glm::length(settings.gravity);
    grow_to(surveys_, set.bodies.size(), cache_.slot_count());
    grow_to(efforts_, set.bodies.size(), cache_.slot_count());
    survey_bodies(set, islands);
    for (std::uint32_t i = 0; i < set.bodies.size(); ++i) {
        const std::uint32_t island = islands.island_of(i);
        Survey& survey = surveys_[island];
        if (weights[island] == 1) continue;
        if (island == i && survey.mass > 0) screen(survey);
        const bool jolted = survey.has_soft && survey.lively;
        if (!survey.look_at_contacts && !jolted && weights[island] > kMaxImpactWeight) continue;
        for (const ActiveContact& active : set.contacts[i]) {
            if (active.contact.sensor || active.idle) continue;
            if (survey.look_at_contacts) weigh_contact(*set.bodies[i], active, survey);
            if (jolted) weigh_jolt(*set.bodies[i], active, survey);
            if (weights[island] <= kMaxImpactWeight) time_impact(*set.bodies[i], active, survey);
        }
    }
    if (!set.joints.empty()) weigh_joints(set, islands, weights);
    for (std::uint32_t i = 0; i < set.bodies.size(); ++i) {
        if (islands.island_of(i) == i) efforts_[i] = decide(surveys_[i], weights[i]);
    }
    for (std::size_t i = 0; i < set.joints.size(); ++i) {
        if (!efforts_[islands.island_of(set.joint_ends[i].dynamic)].exact_joints) in_tree_[i] = 0;
    }
}

}  // namespace backstep::physics
