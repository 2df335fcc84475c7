#version 450
#include "instance.glsl"

layout(location = 0) out vec2 uv;

void main() {
    gl_Position = scene.world_to_shadow * vec4(world_position(), 1);
    uv = vertex_uv;
}
