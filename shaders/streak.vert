#version 450
// The three axes and the origin of an instance are its four corners, and the two w the opacity of its ends.
#include "instance.glsl"

layout(location = 0) out vec3 on_strip;  // across, from -1 to 1; the opacity; the depth
layout(location = 1) flat out vec3 paint;

void main() {
    vec3 position = mix(mix(axis_x.xyz, axis_y.xyz, vertex.x), mix(axis_z, origin, vertex.x), vertex.y);
    gl_Position = scene.world_to_clip * vec4(position, 1);
    on_strip = vec3(2 * vertex.x - 1, mix(axis_x.w, axis_y.w, vertex.y), gl_Position.w);
    paint = colour;
}
