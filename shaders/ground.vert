#version 450
#include "lit_vertex.glsl"

layout(location = 1) out vec2 at;
layout(location = 2) flat out vec4 paint;  // w: 1 on the top face
layout(location = 3) flat out vec4 light;  // ambient, or if rich the normal; and the sun's share

void main() {
    vec3 position = world_position();
    vec3 normal = world_normal();
    place(position, normal);
    at = position.xz;
    paint = normal.y > 0.5 ? vec4(to_linear(colour), 1) : vec4(0.2, 0.19, 0.18, 0);
    light = vec4(kRich ? normal : ambient_light(normal), sun_share(normal));
}
