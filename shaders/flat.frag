#version 450
#include "lit.glsl"

layout(location = 1) in vec2 face_at;
layout(location = 2) flat in vec3 face;
layout(location = 3) flat in vec3 shaded;
layout(location = 4) flat in vec3 sunlit;

void main() {
    vec2 pixel = fwidth(face_at) + 1e-6;
    vec2 from_edge = face.xy - abs(face_at);
    // Dark seams keep the boxes of a stack apart.
    float seam = max(line_coverage(from_edge.x, 0.02, pixel.x), line_coverage(from_edge.y, 0.02, pixel.y));

    // A crate has a frame and a brace, around a panel that lies deeper.
    float inset = min(from_edge.x, from_edge.y) - face.z;
    float off_brace = 0.707 * abs(face_at.x - face_at.y) - 0.5 * face.z;
    float depth = face.z > 0 ? min(inset, off_brace) : -1000;
    float panel = coverage(depth, max(pixel.x, pixel.y)) * (0.42 - 0.2 * saturate(depth / face.z));

    finish((shaded + sunlit * sunshine()) * (1 - 0.55 * seam) * (1 - panel));
}
