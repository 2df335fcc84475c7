#version 450
// Hills and trees. They are far, so they are lit here, and get no shadows.
#include "instance.glsl"

layout(location = 0) out vec3 paint;

void main() {
    gl_Position = scene.world_to_clip * vec4(world_position(), 1);
    vec3 normal = world_normal();
    vec3 surface = to_linear(colour) * vertex_colour.rgb * vertex_colour.rgb;
    paint = develop(surface * (ambient_light(normal) + kSunLight * sun_share(normal)), distance(world_position(), scene.eye.xyz));
}
