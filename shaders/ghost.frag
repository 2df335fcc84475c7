#version 450
// A body that is not there: clear in the middle, with a bright outline.
#include "scene.glsl"

layout(location = 0) in vec4 on_face;
layout(location = 1) in vec3 surface_normal;
layout(location = 2) in vec3 to_eye;
layout(location = 3) flat in vec3 paint;
layout(location = 0) out vec4 pixel_colour;

void main() {
    vec2 pixel = fwidth(on_face.xy) + 1e-6;
    vec2 from_edge = (on_face.zw - abs(on_face.xy)) / pixel;
    float edge = saturate(2 - min(from_edge.x, from_edge.y));
    float grazing = 1 - saturate(dot(normalize(surface_normal), normalize(to_eye)));
    // It clears as the camera comes close, since the player's own ghost trails towards it.
    float presence = saturate(length(to_eye) / 3 - 0.3);
    pixel_colour = vec4(paint, max(0.2 + 1.3 * grazing * grazing * (on_face.z < 500 ? 0.2 : 1), 0.85 * edge) * presence);
}
