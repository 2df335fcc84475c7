#version 450
// The boxes around a pitch. A row of a stand runs along its x, and has its people on the top of the side that faces z.
#include "instance.glsl"

layout(location = 0) out vec2 on_row;  // along it, and below its top
layout(location = 1) flat out vec4 lit;  // what white looks like here; w: the pattern
layout(location = 2) flat out vec4 paint;  // w: differs from row to row

void main() {
    vec3 position = world_position();
    vec3 normal = world_normal();
    gl_Position = scene.world_to_clip * vec4(position, 1);
    on_row = vec2(vertex.x * length(axis_x.xyz), (1 - vertex.y) * axis_y.y);
    bool front = vertex_normal.z > 0 && instance_pattern() != kPlain;
    // People are not as flat as the face that shows them, and so catch more of the sun.
    float sun = front ? 0.3 + 0.5 * sun_share(normal) : sun_share(normal);
    lit = vec4(develop(0.7 * (ambient_light(normal) + kSunLight * sun), 0), front ? axis_y.w : 0);
    paint = vec4(front || instance_pattern() == kPlain ? colour : vec3(0.5, 0.52, 0.56), floor(7 * origin.y + origin.x + origin.z));
}
