// The shape of a ragdoll. The figures are for one of 1.8 m and 80 kg, with x ahead and z to its right.
#include "physics/world/edits.hpp"

namespace backstep::physics {
namespace {

struct Bone {
    std::string_view name;
    Vec3 from_m;  ///< The ends of the capsule's axis.
    Vec3 to_m;
    float radius_m;
    float mass_share;

    // The joint that holds it.
    Limb parent;
    Vec3 anchor_m;
    Vec3 cone_axis;  ///< Zero for a hinge, which turns about z.
    float cone_degrees;
    float lower_degrees;
    float upper_degrees;
    float friction_nm;
};

// It stands with bent knees and one foot ahead, so that it folds and topples, and never balances.
// clang-format off
constexpr std::array<Bone, kLimbs> kBones{{
    {"pelvis", {0, 0.98F, -0.06F}, {0, 0.98F, 0.06F}, 0.12F, 0.15F},
    {"chest", {0.005F, 1.23F, 0}, {0.015F, 1.39F, 0}, 0.15F, 0.33F,
     Limb::pelvis, {0, 1.1F, 0}, {0.25F, 1, 0}, 30, -25, 25, 8},
    {"head", {0.03F, 1.69F, 0}, {0.03F, 1.69F, 0}, 0.11F, 0.08F,
     Limb::chest, {0.015F, 1.56F, 0}, {0.15F, 1, 0}, 35, -50, 50, 2},
    {"left-upper-arm", {0.015F, 1.46F, -0.21F}, {-0.01F, 1.19F, -0.27F}, 0.05F, 0.03F,
     Limb::chest, {0.015F, 1.46F, -0.21F}, {0.35F, -0.3F, -1}, 85, -45, 45, 1},
    {"left-forearm", {-0.01F, 1.19F, -0.27F}, {0.1F, 0.91F, -0.29F}, 0.045F, 0.025F,
     Limb::left_upper_arm, {-0.01F, 1.19F, -0.27F}, {}, 0, -25, 110, 0.6F},
    {"right-upper-arm", {0.015F, 1.46F, 0.21F}, {-0.01F, 1.19F, 0.27F}, 0.05F, 0.03F,
     Limb::chest, {0.015F, 1.46F, 0.21F}, {0.35F, -0.3F, 1}, 85, -45, 45, 1},
    {"right-forearm", {-0.01F, 1.19F, 0.27F}, {0.1F, 0.91F, 0.29F}, 0.045F, 0.025F,
     Limb::right_upper_arm, {-0.01F, 1.19F, 0.27F}, {}, 0, -25, 110, 0.6F},
    {"left-thigh", {0, 0.92F, -0.095F}, {0.09F, 0.52F, -0.11F}, 0.075F, 0.105F,
     Limb::pelvis, {0, 0.92F, -0.095F}, {0.6F, -1, -0.25F}, 55, -20, 20, 5},
    {"left-shin", {0.09F, 0.52F, -0.11F}, {0.03F, 0.06F, -0.115F}, 0.06F, 0.06F,
     Limb::left_thigh, {0.09F, 0.52F, -0.11F}, {}, 0, -115, 18, 3},
    {"right-thigh", {0, 0.92F, 0.095F}, {0.04F, 0.51F, 0.11F}, 0.075F, 0.105F,
     Limb::pelvis, {0, 0.92F, 0.095F}, {0.6F, -1, 0.25F}, 55, -20, 20, 5},
    {"right-shin", {0.04F, 0.51F, 0.11F}, {-0.07F, 0.06F, 0.115F}, 0.06F, 0.06F,
     Limb::right_thigh, {0.04F, 0.51F, 0.11F}, {}, 0, -115, 18, 3},
}};
// clang-format on

Vec3 place(const RagdollDef& def, Vec3 point_m) {
    return def.position_m + def.orientation * (point_m * (def.height_m / 1.8F));
}

BodyDef body_of(const Bone& bone, const RagdollDef& def) {
    const float scale = def.height_m / 1.8F;
    const float length_m = glm::length(bone.to_m - bone.from_m);
    Vec3 along = length_m > 0 ? (bone.to_m - bone.from_m) / length_m : Vec3(0, 1, 0);
    if (along.y < 0) along = -along;
    return {.shape = length_m > 0 ? ShapeKind::capsule : ShapeKind::sphere,
            .radius_m = bone.radius_m * scale,
            .half_height_m = 0.5F * length_m * scale,
            .position_m = place(def, 0.5F * (bone.from_m + bone.to_m)),
            .orientation = glm::normalize(def.orientation * Quat(1 + along.y, along.z, 0, -along.x)),
            .velocity = def.velocity,
            .friction = def.friction,
            .angular_damping = 0.5F,
            .layers = def.layers,
            .collides_with = def.collides_with,
            .mass_kg = bone.mass_share * def.mass_kg,
            .soft = true,
            .user = def.user};
}

JointDef joint_of(const Bone& bone, const RagdollDef& def) {
    JointDef joint{
        .anchor_m = place(def, bone.anchor_m),
        .axis = def.orientation * Vec3(0, 0, 1),
        .limited = true,
        .lower_rad = radians(bone.lower_degrees),
        .upper_rad = radians(bone.upper_degrees),
        .max_motor_torque = bone.friction_nm * def.stiffness * (def.mass_kg / 80) * (def.height_m / 1.8F)};
    if (bone.cone_axis == Vec3(0)) return joint;
    joint.type = JointType::ball;
    joint.axis = def.orientation * (bone.to_m - bone.anchor_m);
    joint.cone_rad = radians(bone.cone_degrees);
    joint.cone_axis = def.orientation * bone.cone_axis;
    return joint;
}

}  // namespace

std::string_view name_of(Limb limb) {
    return kBones.at(static_cast<std::size_t>(limb)).name;
}

std::optional<Problem> find_problem(const RagdollDef& def) {
    const StandardFloatMode float_mode;
    if (!within(def.height_m, 0.1F, 100)) return Problem{"height", "must be from 0.1 to 100"};
    if (!within(def.mass_kg, 0.001F, 1e9F)) return Problem{"mass", "must be from 0.001 to 1e9 kg"};
    if (!within(def.stiffness, 0, 100)) return Problem{"stiffness", "must be from 0 to 100"};
    if (!is_unit(def.orientation)) return Problem{"rotation", "must be a unit quaternion"};
    if (!within(absolute(def.position_m) + 2 * def.height_m, 0, kWorldExtentM))
        return Problem{"position",
                       "must be within 100000 m of the origin on each axis, with all of its limbs"};
    return find_problem(body_of(kBones[0], def));
}

void World::add_ragdoll(const Ragdoll& ids, const RagdollDef& def) {
    const StandardFloatMode float_mode;
    refuse_any(physics::find_problem(def), "ragdoll", ids.first_body);
    for (std::uint32_t i = 0; i < kLimbs; ++i) {
        require_free(motions(), "body", ids.first_body + i);
        if (i > 0) require_free(joints(), "joint", ids.first_joint + i - 1);
    }
    for (std::uint32_t i = 0; i < kLimbs; ++i) {
        add_body(ids.first_body + i, body_of(kBones[i], def));
        if (i == 0) continue;
        JointDef joint = joint_of(kBones[i], def);
        joint.a = ids.body(kBones[i].parent);
        joint.b = ids.first_body + i;
        add_joint(ids.first_joint + i - 1, joint);
    }
}

void World::remove_ragdoll(const Ragdoll& ragdoll) {
    for (BodyId id = ragdoll.first_body; ragdoll.has(id); ++id) remove_body(id);
}

}  // namespace backstep::physics
