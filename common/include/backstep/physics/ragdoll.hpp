// A limp humanoid: ordinary bodies and joints, which one call adds.
#pragma once

#include <backstep/physics/body.hpp>

namespace backstep::physics {

/// In the order of their ids.
enum class Limb : std::uint8_t {
    pelvis,
    chest,
    head,
    left_upper_arm,
    left_forearm,
    right_upper_arm,
    right_forearm,
    left_thigh,
    left_shin,
    right_thigh,
    right_shin,
    count
};
inline constexpr auto kLimbs = static_cast<std::uint32_t>(Limb::count);

/// Such as "left-shin".
std::string_view name_of(Limb limb);

/// It starts upright in its own frame, and faces +x as a character does. See BodyDef for the meanings.
struct RagdollDef {
    Vec3 position_m{};  ///< Of its feet.
    Quat orientation = kNoRotation;
    Vec3 velocity{};
    float height_m = 1.8F;
    float mass_kg = 80;
    float friction = 0.6F;
    float stiffness = 1;  ///< Scales the friction in its joints. Up to 100.
    std::uint32_t layers = 1;
    std::uint32_t collides_with = 0xFFFFFFFF;
    std::uint64_t user = 0;  ///< Of each limb.
};

std::optional<Problem> find_problem(const RagdollDef& def);

/// Where a ragdoll's ids are. A game may keep it in its state.
struct Ragdoll {
    BodyId first_body = kNoBody;  ///< kLimbs ids, from this one on.
    JointId first_joint = 0;      ///< One fewer.

    [[nodiscard]] BodyId body(Limb limb) const { return first_body + static_cast<BodyId>(limb); }
    /// The one that holds the limb, which is not the pelvis.
    [[nodiscard]] JointId joint(Limb limb) const { return first_joint + static_cast<JointId>(limb) - 1; }
    [[nodiscard]] bool has(BodyId id) const { return first_body != kNoBody && id - first_body < kLimbs; }

    static constexpr void fields(auto&& visit, auto&... ragdoll) {
        visit("first_body", ragdoll.first_body...);
        visit("first_joint", ragdoll.first_joint...);
    }
};

}  // namespace backstep::physics
