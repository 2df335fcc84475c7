// The capacities of a world, and what happens at each. docs/physics.md has the same list for users.
#pragma once

#include <cstdint>

namespace backstep::physics {

/// The caller chooses ids. Memory and time depend on how many are used, hardly on how they are spread.
using BodyId = std::uint32_t;
using JointId = std::uint32_t;

/// Ids are below these, and all of them may be in use at once.
inline constexpr BodyId kBodyIdLimit = 1U << 18;
inline constexpr JointId kJointIdLimit = 1U << 16;
inline constexpr BodyId kNoBody = 0xFFFFFFFF;

/// A body owns its contacts with larger, static and kinematic bodies. Past this many it keeps those with
/// static and kinematic bodies first, then the deepest, and the step reports the rest as dropped.
inline constexpr std::uint32_t kMaxOwnedContacts = 64;
inline constexpr std::uint32_t kMaxContactPoints = 4;
inline constexpr std::uint32_t kMaxHullVertices = 64;

/// A faster body is slowed to these, in metres and radians a second, and the step reports it.
inline constexpr float kMaxSpeed = 500;
inline constexpr float kMaxAngularSpeed = 240;
/// A body that gets this far from the origin along an axis is stopped there, and the step reports it.
inline constexpr float kWorldExtentM = 100'000;

// A definition outside these ranges is refused.
inline constexpr float kMinSizeM = 0.001F;
inline constexpr float kMaxSizeM = 10'000;
inline constexpr float kMinMassKg = 1e-6F;
inline constexpr float kMaxMassKg = 1e12F;
inline constexpr float kMaxFriction = 100;
inline constexpr float kMaxDamping = 1000;
inline constexpr float kMaxGravity = 1000;
inline constexpr std::uint32_t kMinTickRateHz = 15;
inline constexpr std::uint32_t kMaxTickRateHz = 240;
inline constexpr std::uint32_t kMaxSubsteps = 64;

}  // namespace backstep::physics
