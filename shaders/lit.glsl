// Shadow and haze, for the fragment shaders of opaque bodies.
#include "scene.glsl"

layout(constant_id = 0) const bool kSoftShadows = false;
layout(set = 0, binding = 1) uniform sampler2DShadow shadow_map;

layout(location = 0) in vec4 light_at;  // from light_position()
layout(location = 0) out vec4 pixel_colour;

// 1 in the sun, 0 in shadow. Shadows fade out towards the edge of the map.
float sunshine(vec3 at) {
    float lit = 0;
    if (kSoftShadows) {
        vec2 texel = 1.0 / textureSize(shadow_map, 0);
        for (int y = -1; y <= 1; ++y) {
            for (int x = -1; x <= 1; ++x) {
                lit += textureLod(shadow_map, vec3(at.xy + vec2(x, y) * texel, at.z), 0) / 9;
            }
        }
    } else {
        lit = textureLod(shadow_map, at, 0);
    }
    vec3 off_centre = abs(at - 0.5);
    return max(lit, saturate(max(max(off_centre.x, off_centre.y), off_centre.z) * 20 - 9));
}

float sunshine() {
    return sunshine(light_at.xyz);
}

// The haze is mixed in after encoding, as the backdrop's colours are, so that the two meet without a seam.
void finish(vec3 light) {
    float thickness = light_at.w * light_at.w;
    pixel_colour = vec4(mix(to_srgb(light), scene.haze.rgb, thickness / (1 + thickness)), 1);
}
