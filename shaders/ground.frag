#version 450
// Mown squares and a fine grid, which show speed; and the lines of the pitch, where there are two goals.
#include "lit.glsl"

layout(location = 1) in vec2 at;
layout(location = 2) flat in vec4 paint;
layout(location = 3) flat in vec4 light;
layout(location = 4) flat in vec3 near_tint;
layout(location = 5) flat in vec3 far_tint;
layout(location = 6) flat in vec2 ball_at;

const float kSquareMetres = 4;
const float kLineHalfWidth = 0.09;

// The distance from a centre, and how much that changes across a pixel.
vec2 radius_and_pixel(vec2 offset) {
    float radius = length(offset);
    return vec2(radius, fwidth(radius) + 1e-5);
}

void main() {
    vec2 pixel = fwidth(at) + 1e-5;
    // Square waves between -1 and 1, which flatten out where a pixel spans a whole square.
    vec2 zigzag = (abs(fract(at / (2 * kSquareMetres) + 0.25) - 0.5) - 0.25) * (2 * kSquareMetres);
    vec2 mown = clamp(2 * zigzag / pixel, -1, 1) * clamp(1 - pixel / kSquareMetres, 0, 1);
    vec2 off_grid = abs(fract(at + 0.5) - 0.5);
    vec2 grid = clamp(1 - off_grid / (pixel + 0.015), 0, 1) * clamp(1 - 6 * pixel, 0, 1);
    vec3 surface = paint.rgb * (1 + paint.w * (0.11 * mown.x + 0.05 * mown.y - 0.1 * max(grid.x, grid.y)));

    float marked = scene.pitch.x > 0 ? paint.w : 0;
    vec2 centre = radius_and_pixel(at);
    vec2 goal = radius_and_pixel(vec2(abs(at.x) - scene.pitch.x, at.y));
    float area = coverage(scene.pitch.y - goal.x, goal.y);
    surface = mix(surface, (at.x < 0 ? near_tint : far_tint) * (0.62 + 0.05 * mown.x), 0.8 * area * marked);
    float lines = max(line_coverage(min(abs(at.x), abs(abs(at.x) - scene.pitch.x)), kLineHalfWidth, pixel.x),
                      max(line_coverage(centre.x - 0.6 * scene.pitch.y, kLineHalfWidth, centre.y),
                          line_coverage(goal.x - scene.pitch.y, kLineHalfWidth, goal.y)));

    // A ring straight below the ball says where it will land, which its slanting shadow does not.
    vec2 ball = radius_and_pixel(at - ball_at);
    float ring = scene.ball.z > 0 ? line_coverage(ball.x - 1.15 * scene.ball.z, 0.04, ball.y) * paint.w : 0;
    surface = mix(surface, vec3(0.8), max(0.9 * lines * marked, 0.6 * ring));

    finish(surface * (light.rgb + kSunLight * (light.w * sunshine())));
}
