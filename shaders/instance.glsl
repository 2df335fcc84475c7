// The inputs of every vertex shader: Vertex in client/render/meshes.hpp, DrawInstance in draw_list.hpp.
#include "scene.glsl"

layout(location = 0) in vec4 vertex;  // w: which cap of a capsule
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec4 axis_x;  // w: stretch
layout(location = 3) in vec4 axis_y;  // w: pattern
layout(location = 4) in vec3 axis_z;
layout(location = 5) in vec3 origin;
layout(location = 6) in vec3 colour;
layout(location = 7) in float opacity;
layout(location = 8) in vec4 vertex_colour;
layout(location = 9) in vec2 vertex_uv;

int instance_pattern() {
    return int(axis_y.w);
}

vec3 mesh_position() {
    return vertex.xyz + vec3(0, vertex.w * axis_x.w, 0);
}

vec3 world_position() {
    return origin + mat3(axis_x.xyz, axis_y.xyz, axis_z) * mesh_position();
}

// No mesh has a normal that its scaling would bend, so the axes serve for normals too. A model may have none.
vec3 world_normal() {
    return normalize(mat3(axis_x.xyz, axis_y.xyz, axis_z) * (vertex_normal + vec3(0, 1e-6, 0)));
}

// Where the vertex is on its face of a box (xy), and half the size of that face (zw), in metres. Other shapes
// get the middle of a face whose edges are out of sight.
vec4 face_position() {
    if (instance_pattern() != kEdged && instance_pattern() != kCrate) return vec4(0, 0, 1000, 1000);
    vec3 size = vec3(length(axis_x.xyz), length(axis_y.xyz), length(axis_z));
    vec3 at = vertex.xyz * size;
    if (vertex_normal.x != 0) return vec4(at.zy, size.zy);
    return vertex_normal.y != 0 ? vec4(at.xz, size.xz) : vec4(at.xy, size.xy);
}
