#version 450
// One piece of a mark on the ground, as client/render/ground_marks.cpp lays it out.
#include "lit_vertex.glsl"

layout(location = 1) out vec3 on_slab;  // x and z as shares of its half size; the distance from the mark's line
layout(location = 2) flat out vec3 band;  // the inner and outer radius, and the opacity
layout(location = 3) flat out vec3 paint;
layout(location = 4) flat out vec4 light;

vec3 to_world(vec2 at) {
    vec2 x = vec2(cos(axis_z.z), sin(axis_z.z));
    vec2 turned = at.x * x + at.y * vec2(-x.y, x.x);
    return origin + vec3(turned.x, 0.003, turned.y);
}

void main() {
    const vec3 up = vec3(0, 1, 0);
    vec2 centre = mix(axis_x.xy, axis_x.zw, vertex.y);
    float angle = mix(axis_y.x, axis_y.y, vertex.y);
    vec2 outwards = vec2(cos(angle), sin(angle));
    // Room for a soft edge: about what one pixel covers there.
    vec3 sight = to_world(centre + outwards * axis_y.w) - scene.eye.xyz;
    float margin = min(0.02 + dot(sight, sight) / (500 * abs(sight.y) + 1), 2);
    float radius = mix(max(axis_y.z - margin, 0), axis_y.w + margin, vertex.x);
    vec2 at = centre + outwards * radius;

    place(to_world(at), up);
    on_slab = vec3(at / axis_z.xy, radius);
    band = vec3(axis_y.zw, opacity);
    paint = to_linear(colour);
    light = vec4(ambient_light(up), sun_share(up));
}
