#version 450
#include "lit.glsl"

layout(location = 1) in vec3 face_at;
layout(location = 2) flat in vec3 face;
layout(location = 3) flat in vec3 shaded;
layout(location = 4) flat in vec3 sunlit;
layout(location = 5) flat in mat3 frame;

void main() {
    vec2 pixel = fwidth(face_at.xy) + 1e-6;
    vec2 from_edge = face.xy - abs(face_at.xy);
    // Dark seams keep the boxes of a stack apart.
    float seam = max(line_coverage(from_edge.x, 0.02, pixel.x), line_coverage(from_edge.y, 0.02, pixel.y));

    // A crate has a frame and a brace, around a panel that lies deeper.
    float inset = min(from_edge.x, from_edge.y) - face.z;
    float off_brace = 0.707 * abs(face_at.x - face_at.y) - 0.5 * face.z;
    float depth = face.z > 0 ? min(inset, off_brace) : -1000;
    float panel = coverage(depth, max(pixel.x, pixel.y)) * (0.42 - 0.2 * saturate(depth / face.z));

    if (!kRich) {
        finish((shaded + sunlit * sunshine()) * (face_at.z * (1 - 0.55 * seam) * (1 - panel)));
        return;
    }
    // Edges are rounded, and so catch the light. Detail that is smaller than a pixel fades out.
    float sharp = saturate(1 - 25 * max(pixel.x, pixel.y));
    vec2 bevel = sign(face_at.xy) * clamp(1 - from_edge / 0.05, 0, 1) * sharp;
    bool wood = face.z > 0;
    bool upright = from_edge.x < face.z;
    float grain = wood ? noise((upright ? face_at.yx : face_at.xy) * vec2(3, 45))
                       : 0.25 + 0.25 * (noise(face_at.xy * 4 + 40) + noise(face_at.xy * 23));
    vec3 colour = shaded * (1 + (0.5 * grain - 0.25) * sharp) * (1 - 0.4 * seam) * (1 - panel);
    finish(reflected_light(Surface(colour, normalize(frame * vec3(bevel, 1)), wood ? 0.62 : 0.5, 0), sunshine()));
}
