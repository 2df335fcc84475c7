// Our characters, vehicles and joints, as Jolt's nearest equivalents.
#pragma once

#include <Jolt/Jolt.h>
// The rest of Jolt needs that one first.
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <backstep/physics.hpp>

namespace backstep::peers {

inline constexpr JPH::ObjectLayer kStatic = 0;
inline constexpr JPH::ObjectLayer kMoving = 1;

inline JPH::Vec3 to_jolt(Vec3 v) {
    return {v.x, v.y, v.z};
}
inline JPH::Quat to_jolt(Quat q) {
    return {q.x, q.y, q.z, q.w};
}

/// A CharacterVirtual that climbs stairs and sticks to the floor. It has no inner body, and meets no other
/// character, which saves Jolt work that we do.
class JoltCharacter {
public:
    JoltCharacter(const physics::World& world, physics::BodyId id, JPH::PhysicsSystem& system);

    void step(float tick_s, JPH::Vec3 gravity, JPH::TempAllocator& scratch);
    [[nodiscard]] JPH::CharacterVirtual& get() const { return *character_; }

private:
    JPH::Ref<JPH::CharacterVirtual> character_;
    JPH::Vec3 walk_;
    JPH::CharacterVirtual::ExtendedUpdateSettings update_;
};

/// A VehicleConstraint with Jolt's default engine and tyres, whose wheels are sphere casts.
void add_vehicle(const physics::World& world, physics::BodyId id, JPH::Body& chassis,
                 JPH::PhysicsSystem& system);
/// A hinge or a ball joint, with its limits, and its motor as friction.
void add_joint(const physics::World& world, const physics::Joint& joint, JPH::Body& a, JPH::Body& b,
               JPH::PhysicsSystem& system);

}  // namespace backstep::peers
