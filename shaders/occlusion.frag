#version 450
// Ambient occlusion from the depth alone: how much of what is near a point rises above its surface.
#include "scene.glsl"

layout(set = 0, binding = 2) uniform sampler2D depth_map;
layout(location = 0) out vec2 result;  // the share of the sky that it sees, and its depth in metres

const int kSamples = 16;
const float kReachMetres = 1.6;

vec2 focal_lengths() {
    mat4 rows = transpose(scene.world_to_clip);
    return vec2(length(rows[0].xyz), length(rows[1].xyz));
}

// As the eye sees it.
vec3 position_at(ivec2 texel) {
    ivec2 size = textureSize(depth_map, 0);
    float depth = texelFetch(depth_map, clamp(texel, ivec2(0), size - 1), 0).r;
    return vec3(((texel + 0.5) / size * 2 - 1) / focal_lengths(), 1) * scene.world_to_clip[3][2] / max(depth, 1e-5);
}

// Towards the neighbour that is more likely on the same surface.
vec3 slope(ivec2 texel, vec3 here, ivec2 way) {
    vec3 on = position_at(texel + way) - here, back = here - position_at(texel - way);
    return abs(on.z) < abs(back.z) ? on : back;
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    vec3 here = position_at(texel);
    vec3 normal = normalize(cross(slope(texel, here, ivec2(0, 1)), slope(texel, here, ivec2(1, 0))));
    vec2 reach = min(kReachMetres / here.z, 0.22) * focal_lengths() * textureSize(depth_map, 0) / 2;
    float turn = dither(gl_FragCoord.xy);
    float hidden = 0;
    for (int i = 0; i < kSamples; ++i) {
        float angle = 2.4 * i + 6.283 * turn;
        vec2 offset = vec2(cos(angle), sin(angle)) * reach * (i + fract(5 * turn) + 0.3) / kSamples;
        vec3 other = position_at(texel + ivec2(round(offset))) - here;
        float squared = dot(other, other) + 1e-5;
        hidden += saturate(dot(other, normal) * inversesqrt(squared) - 0.12) *
                  saturate(1.4 - squared / (kReachMetres * kReachMetres));
    }
    float open = saturate(1 - 2.6 * hidden / kSamples);
    result = vec2(0.12 + 0.88 * open * open, here.z);
}
