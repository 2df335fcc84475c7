#version 450
// Trails and sparks: bright along the middle, and soft at the sides.
#include "scene.glsl"

layout(location = 0) in vec3 on_strip;
layout(location = 1) flat in vec3 paint;
layout(location = 0) out vec4 pixel_colour;

void main() {
    float core = saturate(1 - on_strip.x * on_strip.x);
    // It clears as the camera comes close, where it would fill the picture.
    float presence = saturate(on_strip.z / 3 - 0.5);
    pixel_colour = vec4(mix(paint, vec3(1), 0.35 * core * core), on_strip.y * core * presence);
}
