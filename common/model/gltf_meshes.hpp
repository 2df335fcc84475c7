#pragma once

#include <backstep/geometry.hpp>

#include <glm/mat3x2.hpp>

#include <map>

#include "model/gltf_library.hpp"

namespace backstep::model {

/// The meshes and materials of a glTF file, each read when it is first used.
class GltfMeshes {
public:
    GltfMeshes(File& file, const tinygltf::Model& model) : file_(file), model_(model) {}

    /// In its own frame, with only the vertices that its triangles use. Its triangles name `take_materials`.
    const MeshDef& mesh(int index);
    std::vector<SurfaceMaterial> take_materials();

private:
    struct Material {
        std::uint16_t place = 0;
        SurfaceMaterial surface{};
        int image = -1;
        int uv_set = 0;
        glm::mat3x2 uv_transform{1};
    };

    const Material& material(int index);
    void read_material(const tinygltf::Material& from, Material& to) const;
    void add_primitive(const tinygltf::Primitive& primitive, MeshDef& mesh);

    File& file_;
    const tinygltf::Model& model_;
    std::map<int, MeshDef> meshes_;
    std::map<int, Material> materials_;
    /// For each vertex of the primitive at hand, its place in the mesh plus one. All zero between primitives.
    std::vector<std::uint32_t> places_;
};

}  // namespace backstep::model
