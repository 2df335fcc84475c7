#version 450
// Boxes and hulls. A face is lit evenly, so that is done here and not for each pixel.
#include "instance.glsl"

layout(location = 0) out vec4 light_at;
layout(location = 1) out vec2 face_at;
layout(location = 2) flat out vec3 face;  // half its size, and the width of a crate's frame
layout(location = 3) flat out vec3 shaded;
layout(location = 4) flat out vec3 sunlit;

void main() {
    vec3 position = world_position();
    vec3 normal = world_normal();
    gl_Position = scene.world_to_clip * vec4(position, 1);
    light_at = light_position(position, normal, gl_Position.w);
    vec4 on_face = face_position();
    face_at = on_face.xy;
    face = vec3(on_face.zw, instance_pattern() == kCrate ? 0.26 * on_face.z : -1000);
    shaded = to_linear(colour) * ambient_light(normal);
    sunlit = to_linear(colour) * kSunLight * sun_share(normal);
}
