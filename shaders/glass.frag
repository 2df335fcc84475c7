#version 450
#include "scene.glsl"

layout(location = 0) in vec4 face_at;
layout(location = 1) flat in vec2 face;
layout(location = 2) flat in vec3 paint;
layout(location = 0) out vec4 pixel_colour;

const float kPaneMetres = 4;

void main() {
    vec2 pixel = fwidth(face_at.xy) + 1e-6;
    vec2 from_edge = face - abs(face_at.xy);
    // A long wall is cut into equal panes.
    float pane = 2 * face.x / max(1, round(2 * face.x / kPaneMetres));
    float from_post = abs(fract((face_at.x + face.x) / pane + 0.5) - 0.5) * pane;
    float frame = face.x < 1000 ? max(line_coverage(from_post, 0.03, pixel.x), line_coverage(from_edge.y, 0.06, pixel.y))
                                : 0;
    // It clears as the camera comes close, which it often does from behind.
    float presence = saturate(face_at.z / 8 - 0.35);
    pixel_colour = vec4(mix(paint, vec3(1), frame), (0.17 - 0.07 * face_at.w + 0.45 * frame) * presence);
}
