#version 450
#include "instance.glsl"

layout(location = 0) out vec4 on_face;
layout(location = 1) out vec3 surface_normal;
layout(location = 2) out vec3 to_eye;
layout(location = 3) flat out vec3 paint;

void main() {
    vec3 position = world_position();
    gl_Position = scene.world_to_clip * vec4(position, 1);
    on_face = face_position();
    surface_normal = world_normal();
    to_eye = scene.eye.xyz - position;
    paint = colour;
}
