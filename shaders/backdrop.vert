#version 450
#include "instance.glsl"

layout(location = 0) out vec3 paint;

void main() {
    // A direction is a point at infinity, where depth is zero.
    gl_Position = scene.world_to_clip * vec4(vertex.xyz, 0);
    paint = vertex_normal;
}
