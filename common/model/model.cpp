#include "model/model.hpp"

#include "toml/wording.hpp"

namespace backstep::model {

bool is_model_path(std::string_view path) {
    const std::string name = lower_case(path);
    return name.ends_with(".glb") || name.ends_with(".gltf") || name.ends_with(".obj");
}

Model read_model(File& file) {
    const StandardFloatMode float_mode;
    if (!is_model_path(file.path())) file.refuse("a model's name must end in .glb, .gltf or .obj");
    if (file.bytes().starts_with("version https://git-lfs"))
        file.refuse("this is a Git LFS pointer, not the model; run git lfs pull");
    Model model = lower_case(file.path()).ends_with(".obj") ? read_obj(file) : read_gltf(file);
    if (model.mesh.triangles.empty()) file.refuse("the model has no triangles");
    for (const std::vector<Vec3>* points_m : {&model.mesh.positions_m, &model.spawn_points_m}) {
        for (const Vec3 at_m : *points_m) {
            if (!std::isfinite(at_m.x + at_m.y + at_m.z)) file.refuse("a position is not finite");
        }
    }
    return model;
}

void limit_size(const File& file, std::size_t triangles, std::size_t vertices) {
    if (triangles > kMaxTriangles)
        file.refuse("a model may have at most 4,000,000 triangles, instances counted");
    if (vertices > kMaxAssetBytes / sizeof(Vec3)) file.refuse("a model's vertices must fit 120 MiB");
}

void append(MeshDef& mesh, const MeshDef& part, const glm::dmat4& transform) {
    const glm::dmat3 axes(transform);
    const bool mirrors = glm::determinant(axes) < 0;
    const glm::dmat3 cofactors(glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]),
                               glm::cross(axes[0], axes[1]));
    const auto first = static_cast<std::uint32_t>(mesh.positions_m.size());
    for (std::size_t i = 0; i < part.positions_m.size(); ++i) {
        mesh.positions_m.emplace_back(transform * glm::dvec4(part.positions_m[i], 1));
        if (!part.normals.empty()) {
            const glm::dvec3 normal = cofactors * glm::dvec3(mirrors ? -part.normals[i] : part.normals[i]);
            const double length = glm::length(normal);
            set_newest(mesh, mesh.normals, length > 0 ? Vec3(normal / length) : Vec3(0), Vec3(0));
        }
        if (!part.colours.empty()) set_newest(mesh, mesh.colours, part.colours[i], Vec3(1));
        if (!part.uvs.empty()) set_newest(mesh, mesh.uvs, part.uvs[i], Vec2(0));
    }
    fill_attributes(mesh);
    for (const auto [a, b, c] : part.triangles)
        mesh.triangles.push_back({first + a, first + (mirrors ? c : b), first + (mirrors ? b : c)});
    mesh.triangle_materials.insert(mesh.triangle_materials.end(), part.triangle_materials.begin(),
                                   part.triangle_materials.end());
}

void fill_attributes(MeshDef& mesh) {
    if (!mesh.normals.empty()) mesh.normals.resize(mesh.positions_m.size(), Vec3(0));
    if (!mesh.colours.empty()) mesh.colours.resize(mesh.positions_m.size(), Vec3(1));
    if (!mesh.uvs.empty()) mesh.uvs.resize(mesh.positions_m.size(), Vec2(0));
}

}  // namespace backstep::model
