#version 450
#include "instance.glsl"

void main() {
    gl_Position = scene.world_to_shadow * vec4(world_position(), 1);
}
