// What the shaders draw.
#pragma once

#include "render/daylight.hpp"

namespace backstep::client {

/// Each has a pipeline of its own, since a software renderer runs both sides of every branch. They are drawn
/// in this order: what hides most comes first, and what is blended comes last.
enum class Material : std::uint8_t {
    occluder,  ///< No batch has it: those from `round` to `model` are drawn again with it.
    occlusion,
    shadow,
    model_shadow,
    cut_out_shadow,
    round,
    flat,
    ground,
    model,
    cut_out,
    fading_model,
    stand,
    land,
    water,
    backdrop,
    mark,
    zone,
    streak,
    ghost,
    glass,
    fading_round,
    fading_flat,
    count
};

constexpr bool is_shadow(Material material) {
    return material >= Material::shadow && material < Material::round;
}

/// As in shaders/scene.glsl.
enum class Pattern : std::uint8_t {
    plain,
    edged,
    crate,
    quarters,
    band,
    football,
    avatar,
    glow,
    crowd,
    board
};

/// One mesh, placed and painted. The layout is that of shaders/instance.glsl.
struct DrawInstance {
    Vec3 axis_x{};
    float stretch = 0;  ///< Half a capsule's straight part, in radii; or a model's roughness.
    Vec3 axis_y{};
    float pattern = 0;
    Vec3 axis_z{};
    Vec3 origin_m{};
    Vec3 colour{};  ///< sRGB.
    float opacity = 1;
};

inline DrawInstance place(const Mat3& axes, Vec3 origin_m, std::uint32_t colour,
                          Pattern pattern = Pattern::plain) {
    return {.axis_x = axes[0],
            .axis_y = axes[1],
            .pattern = static_cast<float>(pattern),
            .axis_z = axes[2],
            .origin_m = origin_m,
            .colour = unpack_colour(colour)};
}

inline Mat3 scaled(const Mat3& axes, Vec3 scale) {
    return {axes[0] * scale.x, axes[1] * scale.y, axes[2] * scale.z};
}

}  // namespace backstep::client
