#version 450
// Meshes, height fields and compounds.
#include "instance.glsl"

layout(location = 0) out vec4 light_at;
layout(location = 1) out vec3 surface_normal;  // zero: that of the triangle
layout(location = 2) out vec3 to_eye;
layout(location = 3) out vec3 paint;
layout(location = 4) out vec2 uv;

void main() {
    vec3 position = world_position();
    gl_Position = scene.world_to_clip * vec4(position, 1);
    light_at = light_position(position, vec3(0), gl_Position.w);
    surface_normal = vertex_normal == vec3(0) ? vec3(0) : world_normal();
    to_eye = scene.eye.xyz - position;
    paint = to_linear(colour) * vertex_colour.rgb * vertex_colour.rgb;
    uv = vertex_uv;
}
