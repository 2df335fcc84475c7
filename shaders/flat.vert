#version 450
// Boxes and hulls. In low quality a face is lit here, and not for each pixel.
#include "lit_vertex.glsl"

layout(location = 1) out vec3 face_at;  // z: how much of the sky it is likely to see
layout(location = 2) flat out vec3 face;  // half its size, and the width of a crate's frame
layout(location = 3) flat out vec3 shaded;  // rich: the colour
layout(location = 4) flat out vec3 sunlit;
layout(location = 5) flat out mat3 frame;  // along the face's x and y, and out of it

void main() {
    vec3 position = world_position();
    vec3 normal = world_normal();
    place(position, normal);
    vec4 on_face = face_position();
    // Most things stand on something, which shades their foot.
    float half_height = abs(axis_x.y) + abs(axis_y.y) + abs(axis_z.y);
    face_at = vec3(on_face.xy, on_face.z < 1000 ? 0.86 + 0.14 * (position.y - origin.y) / half_height : 1);
    face = vec3(on_face.zw, instance_pattern() == kCrate ? 0.26 * on_face.z : -1000);
    shaded = to_linear(colour) * (kRich ? vec3(1) : ambient_light(normal));
    sunlit = to_linear(colour) * kSunLight * sun_share(normal);
    if (kRich) {
        frame = mat3(normalize(vertex_normal.x != 0 ? axis_z : axis_x.xyz),
                     normalize(vertex_normal.y != 0 ? axis_z : axis_y.xyz), normal);
    }
}
