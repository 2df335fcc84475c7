#version 450
#include "lit.glsl"

layout(location = 1) in vec3 on_slab;
layout(location = 2) flat in vec3 band;
layout(location = 3) flat in vec3 paint;
layout(location = 4) flat in vec4 light;

void main() {
    float pixel = fwidth(on_slab.z) + 1e-5;
    float cover = coverage(band.y - on_slab.z, pixel) - coverage(band.x - on_slab.z, pixel);
    finish(kRich ? reflected_light(Surface(paint, vec3(0, 1, 0), 0.92, 0), sunshine())
                 : paint * (light.rgb + kSunLight * (light.w * sunshine())));
    pixel_colour.a = max(abs(on_slab.x), abs(on_slab.y)) <= 1 ? cover * band.z : 0;
}
