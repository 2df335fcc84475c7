// Reads the files that modelling programs export. See docs/levels.md for what is taken from them.
#pragma once

#include <backstep/geometry.hpp>

#include <glm/mat4x4.hpp>

#include <algorithm>
#include <cstring>

#include "model/file.hpp"

namespace backstep::model {

struct Model {
    MeshDef mesh;  ///< It has a triangle, and finite positions, but build_mesh may yet refuse it.
    std::vector<Vec3> spawn_points_m;
};

/// Whether it ends in .glb, .gltf or .obj, in any letter case.
bool is_model_path(std::string_view path);
/// By the end of the file's name.
Model read_model(File& file);

Model read_gltf(File& file);
Model read_obj(File& file);

/// Refuses counts past what one mesh can hold.
void limit_size(const File& file, std::size_t triangles, std::size_t vertices);

/// Adds the vertices and triangles of `part`, but not its materials. A transform that mirrors leaves each
/// triangle's front where it was.
void append(MeshDef& mesh, const MeshDef& part, const glm::dmat4& transform);

/// Cut to the range from 0 to 1.
inline Vec3 unit_colour(glm::dvec3 colour) {
    return glm::min(glm::max(glm::dvec3(0), colour), 1.0);
}

/// Sets the entry of the newest vertex, and gives `absent` to the earlier ones that have none.
template <class Value>
void set_newest(const MeshDef& mesh, std::vector<Value>& values, Value value, Value absent) {
    values.resize(mesh.positions_m.size() - 1, absent);
    values.push_back(value);
}
/// The same for the vertices that came after the last such call.
void fill_attributes(MeshDef& mesh);

}  // namespace backstep::model
