#version 450
#include "instance.glsl"

layout(location = 0) out vec4 light_at;
layout(location = 1) out vec3 surface_normal;
layout(location = 2) out vec3 to_eye;
layout(location = 3) out vec3 body_at;  // in radii, turning with the body
layout(location = 4) flat out vec4 paint;  // w: pattern

void main() {
    vec3 position = world_position();
    surface_normal = world_normal();
    gl_Position = scene.world_to_clip * vec4(position, 1);
    light_at = light_position(position, surface_normal, gl_Position.w);
    to_eye = scene.eye.xyz - position;
    body_at = mesh_position();
    paint = vec4(to_linear(colour), axis_y.w);
}
