#version 450
#include "lit_vertex.glsl"

layout(location = 1) out vec3 surface_normal;
layout(location = 3) out vec3 body_at;  // in radii, turning with the body
layout(location = 4) flat out vec4 paint;  // w: pattern

void main() {
    vec3 position = world_position();
    surface_normal = world_normal();
    place(position, surface_normal);
    body_at = mesh_position();
    paint = vec4(to_linear(colour), axis_y.w);
}
