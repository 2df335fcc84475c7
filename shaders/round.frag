#version 450
// Spheres and capsules: glossy, with patterns that show how they roll.
#include "lit.glsl"

layout(location = 1) in vec3 surface_normal;
layout(location = 3) in vec3 body_at;
layout(location = 4) flat in vec4 paint;

const vec3 kWhite = vec3(0.82);
const vec3 kBlack = vec3(0.015, 0.02, 0.035);

float largest(vec3 v) {
    return max(max(v.x, v.y), v.z);
}

// How dark a truncated icosahedron is in this direction: its pentagons, and the seams between its hexagons.
// The solid mirrors in all three planes, so the faces of one octant are enough.
float football(vec3 direction, float pixel) {
    vec3 p = abs(direction);
    float pentagon = 0.974 * largest(0.5257 * p + 0.8507 * p.yzx);
    vec3 sides = 0.9342 * p + 0.3568 * p.yzx;
    float middle = 0.5774 * (p.x + p.y + p.z);
    float side = largest(sides);
    float mirrored_side = largest(0.9342 * p - 0.3568 * p.yzx);
    float seam = side > middle ? side - max(middle, mirrored_side) : middle - side;
    return max(coverage(pentagon - max(side, middle), 0.65 * pixel), 0.6 * line_coverage(seam, 0.008, 0.7 * pixel));
}

vec3 painted(int pattern) {
    float pixel = 0.6 * length(fwidth(body_at)) + 1e-5;
    vec3 p = body_at;
    vec3 surface = paint.rgb;
    vec3 lighter = mix(surface, kWhite, min(0.85, 1.1 * largest(surface) + 0.03));  // dark iron stays dark
    if (pattern == kFootball) {
        surface = mix(surface, kBlack, football(normalize(p), pixel));
    } else if (pattern == kAvatar) {
        // Two hoops that cross, so that no way of rolling looks like standing still.
        float off_hoop = min(abs(p.x), abs(p.y));
        surface = mix(surface, kBlack, coverage(0.14 - off_hoop, pixel));
        surface = mix(surface, kWhite, coverage(0.09 - off_hoop, pixel));
    } else if (pattern == kQuarters) {
        surface = mix(surface, lighter, coverage(sign(p.x * p.z) * min(abs(p.x), abs(p.z)), pixel));
    } else if (pattern == kBand) {
        vec3 contrast = surface.g > 0.5 ? vec3(0.6, 0.05, 0.08) : lighter;
        surface = mix(surface, contrast, coverage(0.18 - abs(abs(p.y) - 0.9), pixel));
    }
    return surface;
}

// Avatars are lacquered metal, and a dark, grey prop is iron.
Surface surface_of(int pattern, vec3 normal) {
    Surface surface = Surface(painted(pattern), normal, pattern == kFootball ? 0.42 : 0.3, 0);
    if (pattern == kAvatar) return Surface(surface.colour, normal, 0.24, 0.3);
    if (largest(paint.rgb) < 0.08) return Surface(surface.colour + 0.08, normal, 0.38, 0.8);
    return surface;
}

void main() {
    int pattern = int(paint.w);
    vec3 normal = normalize(surface_normal);
    vec3 view = normalize(to_eye);
    float facing = saturate(dot(normal, view));
    vec3 light;
    if (kRich) {
        light = reflected_light(surface_of(pattern, normal), sunshine());
    } else {
        float sun = sun_share(normal) * sunshine();
        float rim = (1 - facing) * (1 - facing) * (1 - facing);
        float gleam = saturate(16 * dot(normal, normalize(view + scene.sun.xyz)) - 15);
        light = painted(pattern) * (rough_ambient_light(normal) + kSunLight * sun) +
                kSunLight * (0.5 * gleam * gleam * gleam * gleam * sun) + scene.sky_light[1].rgb * (0.7 * rim);
    }
    finish(pattern == kGlow ? paint.rgb * 1.8 + 1.2 * facing * facing * facing : light);
}
