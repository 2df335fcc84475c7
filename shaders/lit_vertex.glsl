// What lit.glsl needs from a vertex shader.
#include "instance.glsl"

layout(location = 0) out vec4 light_at;
layout(location = 8) out vec3 to_eye;
layout(location = 9) flat out float presence;

void place(vec3 position, vec3 normal) {
    gl_Position = scene.world_to_clip * vec4(position, 1);
    // A little off the surface, so that it does not shade itself.
    vec3 clip = (scene.world_to_shadow * vec4(position + normal * ((kRich ? 3 : 2) * scene.sun.w), 1)).xyz;
    light_at = vec4(clip.xy * 0.5 + 0.5, clip.z, gl_Position.w);
    to_eye = scene.eye.xyz - position;
    presence = opacity;
}
