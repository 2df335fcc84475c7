#version 450
#include "instance.glsl"

layout(location = 0) out vec4 to_eye;  // w: the depth

void main() {
    gl_Position = scene.world_to_clip * vec4(world_position(), 1);
    to_eye = vec4(scene.eye.xyz - world_position(), gl_Position.w);
}
