#version 450
// What is blended over the rest: glass and goals.
#include "instance.glsl"

layout(location = 0) out vec4 face_at;  // xy: on the face; z: the depth; w: height in the body, from -1 to 1
layout(location = 1) flat out vec2 face;
layout(location = 2) flat out vec3 paint;

void main() {
    gl_Position = scene.world_to_clip * vec4(world_position(), 1);
    vec4 on_face = face_position();
    face_at = vec4(on_face.xy, gl_Position.w, clamp(vertex.y, -1, 1));
    face = on_face.zw;
    paint = colour;
}
