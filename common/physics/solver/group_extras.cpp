#include "physics/solver/group_extras.hpp"

#include "physics/step/scratch.hpp"

namespace backstep::physics {

void GroupExtras::reserve() {
    make_room(pushed_, 0);
    make_room(locked_, 0);
    make_room(characters_, 0);
    make_room(vehicles_, 0);
}

void GroupExtras::prepare(const ActiveSet& set, const IslandGroup& group, const SolverContext& context,
                          std::uint32_t still) {
    context_ = &context;
    pushed_.clear();
    locked_.clear();
    characters_.clear();
    vehicles_.clear();
    if (!set.has_extras) return;
    const auto state_of = [&](const CachedBody* body) {
        return context.bodies +
               (body != nullptr && body->awake ? groups_.place_of(body->awake_index) : still);
    };
    for (std::size_t i = 0; i < group.bodies.size(); ++i) {
        const CachedBody& body = *set.bodies[group.bodies[i]];
        if (!body.dynamic()) continue;
        SolverBody* state = context.bodies + i;
        if (body.properties.locks != 0) locked_.push_back({state, body.properties.locks});
        if (const Load* load = set.loads->size() != 0 ? set.loads->find(body.id()) : nullptr) {
            pushed_.push_back({state, load->force * (body.frame.inverse_mass * context.substep_s),
                               spin_from(body.frame, load->torque) * context.substep_s});
        }
        if (body.properties.role == BodyRole::character) {
            CharacterStep& character = *characters_.emplace_back(&set.actors->character(body));
            character.begin(*state, *state_of(character.ground()), context);
        } else if (body.properties.role == BodyRole::vehicle) {
            VehicleStep& vehicle = *vehicles_.emplace_back(&set.actors->vehicle(body));
            for (WheelStep& wheel : vehicle.wheels())
                wheel.footing.ground_state = state_of(wheel.footing.ground);
            vehicle.begin(*state, context);
        }
    }
}

/// Constraints give a locked body the velocity that they would give a free one, and this takes it away again.
void GroupExtras::project() const {
    for (const auto& [body, locks] : locked_) {
        body->velocity = unlocked_velocity(body->velocity, locks);
        body->angular_velocity = unlocked_spin(body->angular_velocity, locks);
    }
}

void GroupExtras::accelerate() {
    for (const Pushed& pushed : pushed_) {
        pushed.body->velocity += pushed.velocity;
        pushed.body->angular_velocity += pushed.angular_velocity;
    }
    for (VehicleStep* vehicle : vehicles_) vehicle->warm_start(*context_);
    for (CharacterStep* character : characters_) character->warm_start();
    project();
    for (VehicleStep* vehicle : vehicles_) vehicle->push(*context_);
    for (CharacterStep* character : characters_) character->push(*context_);
}

void GroupExtras::hold() {
    for (CharacterStep* character : characters_) character->follow_ground(*context_);
    project();
}

void GroupExtras::relax() {
    for (VehicleStep* vehicle : vehicles_) vehicle->relax(*context_);
    for (CharacterStep* character : characters_) character->bear_weight(*context_);
}

void GroupExtras::finish() {
    hold();
    for (VehicleStep* vehicle : vehicles_) vehicle->finish(*context_);
    for (CharacterStep* character : characters_) character->finish(*context_);
}

}  // namespace backstep::physics
