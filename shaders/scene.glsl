// What every shader shares. Light is computed in linear units and encoded as sRGB at the very end.

// SceneUniforms in client/render/draw_list.hpp.
layout(set = 0, binding = 0) uniform Scene {
    mat4 world_to_clip;
    mat4 world_to_shadow;
    vec4 eye;
    vec4 sun;
    vec4 haze;
    vec4 avatar;
    vec4 zenith;
    vec4 sky_light[6];
} scene;

// Quality::rich. A software renderer runs both sides of a branch, but not of one on a constant.
layout(constant_id = 0) const bool kRich = false;

// Pattern in client/render/draw_list.hpp.
const int kPlain = 0;
const int kEdged = 1;
const int kCrate = 2;
const int kQuarters = 3;
const int kBand = 4;
const int kFootball = 5;
const int kAvatar = 6;
const int kGlow = 7;
const int kCrowd = 8;
const int kBoard = 9;

const vec3 kSunLight = vec3(1.42, 1.27, 1.02);

vec3 to_linear(vec3 srgb) {
    return mix(srgb / 12.92, pow((srgb + 0.055) / 1.055, vec3(2.4)), greaterThan(srgb, vec3(0.04045)));
}

// From light to the screen: a soft shoulder, so that highlights keep their colour, and a gamma of 2, which is far
// cheaper than sRGB's. The haze is mixed in after that, as the backdrop's colours are, so the two meet without a seam.
vec3 develop(vec3 light, float depth_m) {
    float thickness = depth_m * depth_m / (420 * 420);
    light = min(light, 1.7);
    return mix(sqrt(light) - 0.115 * light * light, scene.haze.rgb, thickness / (1 + thickness));
}

// What the sky and the ground shed on a surface that faces this way.
vec3 ambient_light(vec3 normal) {
    vec3 more = max(normal, 0), less = min(normal, 0);
    more *= more;
    less *= less;
    return more.x * scene.sky_light[0].rgb + more.y * scene.sky_light[1].rgb + more.z * scene.sky_light[2].rgb +
           less.x * scene.sky_light[3].rgb + less.y * scene.sky_light[4].rgb + less.z * scene.sky_light[5].rgb;
}

// The same from above and below alone, for a cheap fragment shader.
vec3 rough_ambient_light(vec3 normal) {
    return mix(scene.sky_light[4].rgb, scene.sky_light[1].rgb, 0.5 + 0.5 * normal.y);
}

// What a mirror shows in this direction.
vec3 sky_radiance(vec3 way) {
    vec3 horizon = scene.haze.rgb * scene.haze.rgb;
    return way.y > 0 ? mix(scene.zenith.rgb, horizon, exp(-5 * way.y))
                     : mix(scene.sky_light[4].rgb, 0.6 * horizon, exp(14 * way.y));
}

float sun_share(vec3 normal) {
    return max(dot(normal, scene.sun.xyz), 0);
}

float saturate(float value) {
    return clamp(value, 0, 1);
}

// How much of a pixel lies where `inside` is above zero, if `inside` changes by `pixel` across it.
float coverage(float inside, float pixel) {
    return saturate(inside / pixel + 0.5);
}

// The same for a line along `offset` = 0. Far away it fades instead of breaking up.
float line_coverage(float offset, float half_width, float pixel) {
    return min(coverage(half_width - abs(offset), pixel), 2 * half_width / pixel);
}

// From 0 to 1, and unrelated from one cell to the next.
float scatter(vec2 cell) {
    vec2 mixed = fract(cell * vec2(0.1379, 0.2713));
    mixed += dot(mixed, mixed.yx + 23.57);
    return fract(mixed.x * mixed.y);
}

// The same, blended smoothly between cells.
float noise(vec2 at) {
    vec2 cell = floor(at), part = smoothstep(0, 1, at - cell);
    return mix(mix(scatter(cell), scatter(cell + vec2(1, 0)), part.x),
               mix(scatter(cell + vec2(0, 1)), scatter(cell + 1), part.x), part.y);
}

// Each sixteenth from 0 to 1 once in any four by four pixels, with neighbours far apart.
float dither(vec2 pixel) {
    ivec2 at = ivec2(pixel);
    int diagonal = at.x ^ at.y;
    return (((diagonal & 1) << 3 | (at.y & 1) << 2 | diagonal & 2 | (at.y & 2) >> 1) + 0.5) / 16;
}
