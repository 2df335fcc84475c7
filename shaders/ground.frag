#version 450
// Mown squares and a fine grid, which show speed.
#include "lit.glsl"

layout(location = 1) in vec2 at;
layout(location = 2) flat in vec4 paint;
layout(location = 3) flat in vec4 light;

const float kSquareMetres = 4;

void main() {
    vec2 pixel = fwidth(at) + 1e-5;
    // Square waves between -1 and 1, which flatten out where a pixel spans a whole square.
    vec2 zigzag = (abs(fract(at / (2 * kSquareMetres) + 0.25) - 0.5) - 0.25) * (2 * kSquareMetres);
    vec2 mown = clamp(2 * zigzag / pixel, -1, 1) * clamp(1 - pixel / kSquareMetres, 0, 1);
    vec2 off_grid = abs(fract(at + 0.5) - 0.5);
    vec2 grid = clamp(1 - off_grid / (pixel + 0.015), 0, 1) * clamp(1 - 6 * pixel, 0, 1);
    vec3 surface = paint.rgb * (1 + paint.w * (0.11 * mown.x + 0.05 * mown.y - 0.1 * max(grid.x, grid.y)));
    if (!kRich) {
        finish(surface * (light.rgb + kSunLight * (light.w * sunshine())));
        return;
    }
    // Patches, tufts and blades, each for as long as it is larger than a pixel.
    float mottle = 0;
    for (float size = 5; size > 0.01; size /= 3.4)
        mottle += (noise(at / size) - 0.5) * saturate(1.3 - max(pixel.x, pixel.y) / size);
    surface *= 1 + mottle * vec3(0.26, 0.19, 0.12);
    finish(reflected_light(Surface(surface, light.xyz, 0.92, 0), sunshine()));
}
