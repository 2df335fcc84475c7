#include "physics/actors/character_step.hpp"

#include "physics/actors/actor_records.hpp"

namespace backstep::physics {
namespace {

/// It is knocked off balance, for so long, if other bodies add this much to its speed in a tick.
constexpr float kKnockSpeed = 1;
constexpr float kStaggerS = 0.4F;
/// Between steep faces it stands if it sinks more slowly than this.
constexpr float kWedgedSpeed = 0.05F;

}  // namespace

/// Half a substep ahead, or a turning platform would carry it outwards.
Vec3 CharacterStep::ground_velocity(const SolverContext& context) const {
    if (stance_.ground == nullptr) return record_.ground_velocity;
    if (!stance_.ground->awake) return {};
    const SolverBody& ground = *stance_.ground_state;
    const Vec3 arm_m = foot_m_ - stance_.ground->pose().position_m + stance_.state->moved_m - ground.moved_m;
    const Vec3 swing = glm::cross(ground.angular_velocity, arm_m);
    return ground.velocity + swing + glm::cross(ground.angular_velocity, swing) * (0.5F * context.substep_s);
}

void CharacterStep::begin(SolverBody& state, SolverBody& ground_state, const SolverContext& context) {
    stance_.state = &state;
    stance_.ground_state = &ground_state;
    state.velocity += level(carried_);
    if (stance_.ground == nullptr) {
        // It keeps the speed that a ramp gave it.
        record_.climb_speed = record_.leg_impulse = 0;
        return;
    }
    leg_ = stance_.row(foot_m_, {0, 1, 0});
    leg_impulse_ = record_.leg_impulse * context.tick_hz * context.substep_s;
    climb_speed_ = record_.climb_speed;
    state.velocity.y += lift_speed_;
    follow_ground(context);
}

void CharacterStep::warm_start() {
    if (stance_.ground == nullptr || !stance_.ground->dynamic()) return;
    stance_.apply(leg_, leg_impulse_);
    all_leg_impulse_ += leg_impulse_;
}

void CharacterStep::push(const SolverContext& context) {
    Vec3& velocity = stance_.state->velocity;
    Vec3 wanted = record_.walk + level(ground_velocity(context) - velocity);
    wanted -= downhill_ * lowest(glm::dot(wanted, downhill_), 0);
    const float most = acceleration_ * context.substep_s;
    const float inverse_mass = stance_.body->frame.inverse_mass;
    // A lighter body would be kicked away from under it.
    const bool pushes_ground = stance_.ground != nullptr && stance_.ground->dynamic() &&
                               stance_.ground->frame.inverse_mass <= inverse_mass;
    if (const float speed = glm::length(wanted); pushes_ground && speed > 1e-9F) {
        const Stance::Row row = stance_.row(foot_m_, wanted / speed);
        stance_.apply(row, lowest(speed / row.response, most / inverse_mass));
    } else {
        velocity += cut_to(wanted, most);
    }
    follow_ground(context);
    bear_weight(context);
}

void CharacterStep::bear_weight(const SolverContext& context) {
    if (stance_.ground == nullptr || !stance_.ground->dynamic()) return;
    const float rising = stance_.state->velocity.y - climb_speed_ - lift_speed_ - ground_velocity(context).y;
    const float change = highest(-rising / leg_.response, -leg_impulse_);
    leg_impulse_ += change;
    all_leg_impulse_ += change;
    stance_.apply(leg_, change);
}

/// Climbing costs it nothing, and throws it nowhere when it stops.
void CharacterStep::follow_ground(const SolverContext& context) {
    if (stance_.ground == nullptr) return;
    Vec3& velocity = stance_.state->velocity;
    const Vec3 ground = ground_velocity(context);
    const float climb_speed = glm::dot(slope_, velocity - ground);
    if (stance_.ground->dynamic()) {
        velocity.y += climb_speed - climb_speed_;
    } else {
        const float held = ground.y + climb_speed + lift_speed_;
        all_leg_impulse_ += (held - velocity.y) / stance_.body->frame.inverse_mass;
        velocity.y = held;
    }
    climb_speed_ = climb_speed;
}

void CharacterStep::turn(const SolverContext& context, Vec3 ground_spin) const {
    Quat& orientation = context.spins[stance_.state - context.bodies].orientation;
    float angle_rad = ground_spin.y / context.tick_hz;
    if (record_.walk != Vec3(0)) {
        const Vec3 ahead = orientation * Vec3(1, 0, 0);
        const float off_rad = arc_tangent(glm::cross(ahead, record_.walk).y, glm::dot(ahead, record_.walk));
        const float most_rad = record_.tuning.turn_speed / context.tick_hz;
        if (most_rad > 0)
            angle_rad = std::fabs(off_rad) > 1e-5F ? std::clamp(off_rad, -most_rad, most_rad) : 0;
    }
    if (angle_rad != 0) orientation = glm::normalize(rotation_about({0, 1, 0}, angle_rad) * orientation);
}

void CharacterStep::note_footing(const SolverContext& context) {
    Vec3& velocity = stance_.state->velocity;
    if (stance_.ground != nullptr) {
        velocity.y -= lift_speed_;
        record_.footing = Footing::ground;
        record_.ground_velocity = ground_velocity(context);
        record_.ground_point_m += record_.ground_velocity / context.tick_hz;
        record_.climb_speed = climb_speed_;
        record_.leg_impulse = leg_impulse_ * context.substep_hz / context.tick_hz;
        if (support_ != nullptr) support_->tick_impulse = highest(all_leg_impulse_, 0);
    } else if (support_ != nullptr && support_->peak_impulse > 0) {
        const bool stands = wedged_ && std::fabs(velocity.y) < kWedgedSpeed;
        record_.footing = stands ? Footing::ground : Footing::steep;
        if (stands) record_.ground_normal = {0, 1, 0};
        record_.ground_velocity = {};
    } else {
        record_.footing = Footing::air;
        record_.ground = kNoBody;
        record_.ground_part = 0;
        record_.ground_normal = {0, 1, 0};
    }
}

void CharacterStep::finish(const SolverContext& context) {
    note_footing(context);
    const auto speed_of = [&](Vec3 velocity) {
        return glm::length(level(velocity - record_.ground_velocity));
    };
    const float own_speed =
        highest(speed_of(stance_.body->motion.velocity + carried_), glm::length(record_.walk));
    const bool knocked = speed_of(stance_.state->velocity) > own_speed + kKnockSpeed;
    record_.stagger_s = knocked ? kStaggerS : highest(record_.stagger_s - 1 / context.tick_hz, 0);
    turn(context, stance_.ground != nullptr && !stance_.ground->dynamic()
                      ? stance_.ground_state->angular_velocity
                      : Vec3(0));

    const Vec3 sizes =
        absolute(record_.ground_velocity) + absolute(record_.ground_point_m) + std::fabs(record_.climb_speed);
    if (within(sizes, 0, 1e8F) && record_.leg_impulse < 1e30F && is_unit(record_.ground_normal)) return;
    record_ = lifted(record_);
}

}  // namespace backstep::physics
