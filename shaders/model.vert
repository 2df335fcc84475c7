#version 450
// Meshes, height fields and compounds.
#include "lit_vertex.glsl"

layout(location = 1) out vec3 surface_normal;  // zero: that of the triangle
layout(location = 3) out vec3 paint;
layout(location = 4) out vec2 uv;
layout(location = 5) flat out float roughness;

void main() {
    vec3 position = world_position();
    place(position, vec3(0));
    surface_normal = vertex_normal == vec3(0) ? vec3(0) : world_normal();
    paint = to_linear(colour) * vertex_colour.rgb * vertex_colour.rgb;
    uv = vertex_uv;
    roughness = axis_x.w;
}
