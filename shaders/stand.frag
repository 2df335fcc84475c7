#version 450
#include "scene.glsl"

layout(location = 0) in vec2 on_row;
layout(location = 1) flat in vec4 lit;
layout(location = 2) flat in vec4 paint;
layout(location = 0) out vec4 pixel_colour;

const float kSeatMetres = 0.62;

vec3 crowd(float pixel) {
    float seat = floor(on_row.x / kSeatMetres);
    float lot = scatter(vec2(seat, paint.w));
    vec2 at = vec2(abs(on_row.x - (seat + 0.5) * kSeatMetres), on_row.y - 0.12 * fract(17 * lot));
    // Most wear the colour of their end.
    vec3 shirt = lot < 0.55 ? paint.rgb * (0.6 + lot) : 0.25 + 0.7 * fract(lot * vec3(37, 53, 71)) * fract(lot * 91);
    vec3 skin = mix(vec3(0.42, 0.28, 0.2), vec3(0.95, 0.78, 0.64), fract(29 * lot));
    float taken = lot < 0.9 && mod(seat + 8, 16) > 0.5 ? 1 : 0;
    vec3 colour = mix(vec3(0.17, 0.19, 0.24), shirt, taken * coverage(min(0.24 - at.x, at.y - 0.28), pixel));
    colour = mix(colour, skin, taken * coverage(0.12 - max(1.1 * at.x, abs(at.y - 0.16)), pixel));
    // From far away the seats would glitter.
    return mix(colour, 0.18 + 0.35 * paint.rgb, saturate(3 * pixel - 0.6));
}

void main() {
    float pixel = fwidth(on_row.x) + 1e-4;
    float chevron = abs(fract((on_row.x + abs(on_row.y - 0.55)) / 6) - 0.5) * 6;
    vec3 board = mix(paint.rgb, vec3(1.1), coverage(0.3 - chevron, pixel));
    pixel_colour = vec4(lit.rgb * (lit.w == kCrowd ? crowd(pixel) : lit.w == kBoard ? board : paint.rgb), 1);
}
