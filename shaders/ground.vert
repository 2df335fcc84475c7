#version 450
#include "instance.glsl"

layout(location = 0) out vec4 light_at;
layout(location = 1) out vec2 at;  // metres from the centre spot: towards the second goal, and across
layout(location = 2) flat out vec4 paint;  // w: 1 on the top face
layout(location = 3) flat out vec4 light;  // ambient, and the sun's share
layout(location = 4) flat out vec3 near_tint;
layout(location = 5) flat out vec3 far_tint;
layout(location = 6) flat out vec2 ball_at;

vec2 on_pitch(vec2 level) {
    if (scene.pitch.x == 0) return level;
    vec2 offset = level - scene.halfway.xy;
    return vec2(dot(offset, scene.halfway.zw), dot(offset, vec2(-scene.halfway.w, scene.halfway.z)));
}

void main() {
    vec3 position = world_position();
    vec3 normal = world_normal();
    gl_Position = scene.world_to_clip * vec4(position, 1);
    light_at = light_position(position, normal, gl_Position.w);
    at = on_pitch(position.xz);
    ball_at = on_pitch(scene.ball.xy);
    paint = normal.y > 0.5 ? vec4(to_linear(colour), 1) : vec4(0.09, 0.1, 0.13, 0);
    light = vec4(ambient_light(normal), sun_share(normal));
    near_tint = to_linear(scene.team_colours[0].rgb);
    far_tint = to_linear(scene.team_colours[1].rgb);
}
