#version 450
#include "instance.glsl"

void main() {
    gl_Position = scene.world_to_clip * vec4(world_position(), 1);
}
