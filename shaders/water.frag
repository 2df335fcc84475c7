#version 450
#include "scene.glsl"

layout(location = 0) in vec4 to_eye;
layout(location = 0) out vec4 pixel_colour;

const vec3 kDepths = vec3(0.015, 0.085, 0.13);

void main() {
    vec3 view = normalize(to_eye.xyz);
    if (!kRich) {
        float grazing = (1 - view.y) * (1 - view.y);
        pixel_colour = vec4(mix(sqrt(kDepths), vec3(0.5, 0.66, 0.82), grazing * grazing), 1);
        return;
    }
    vec2 at = (scene.eye.xz - to_eye.xz) * vec2(0.5, 0.9);
    float calm = saturate(1 - length(fwidth(at)) / 2);
    vec2 ripples = vec2(noise(at) + noise(2.7 * at.yx), noise(at + 31) + noise(2.3 * at.yx + 17)) - 1;
    vec3 normal = normalize(vec3(0.12 * calm * ripples, 1).xzy);
    vec3 mirrored = reflect(-view, normal);
    mirrored.y = abs(mirrored.y) + 0.1;
    float fresnel = 0.05 + 0.75 * pow(1 - saturate(dot(view, normal)), 4);
    vec3 glint = kSunLight * 3 * pow(saturate(dot(normalize(mirrored), scene.sun.xyz)), 300);
    pixel_colour = vec4(develop(mix(kDepths, sky_radiance(mirrored), fresnel) + glint, to_eye.w), 1);
}
