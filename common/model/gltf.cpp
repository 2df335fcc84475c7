// Flattens the nodes of a glTF file into one mesh.
#include <glm/mat4x4.hpp>

#include "model/gltf_accessor.hpp"
#include "model/gltf_meshes.hpp"
#include "model/model.hpp"
#include "toml/wording.hpp"

namespace backstep::model {
namespace {

using Matrix = glm::dmat4;

Matrix matrix_of(glm::dvec3 translation, glm::dvec4 rotation, glm::dvec3 scale) {
    const glm::dmat3 axes =
        glm::mat3_cast(glm::normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z)));
    return {{axes[0] * scale.x, 0}, {axes[1] * scale.y, 0}, {axes[2] * scale.z, 0}, {translation, 1}};
}

Matrix matrix_of(const File& file, const tinygltf::Node& node) {
    const auto read = [&](const std::vector<double>& numbers, auto fallback) {
        if (numbers.empty()) return fallback;
        if (numbers.size() * sizeof(double) != sizeof fallback)
            file.refuse("the transform of the node " + in_quotes(node.name) + " has the wrong length");
        std::memcpy(static_cast<void*>(&fallback), numbers.data(), sizeof fallback);
        return fallback;
    };
    if (!node.matrix.empty()) return read(node.matrix, Matrix(1));
    return matrix_of(read(node.translation, glm::dvec3(0)), read(node.rotation, glm::dvec4(0, 0, 0, 1)),
                     read(node.scale, glm::dvec3(1)));
}

struct Placed {
    const tinygltf::Node* node;
    Matrix to_world;
    bool shown;
};

/// Every node, parents first. Those are shown that the default scene holds; in a file without scenes, all.
std::vector<Placed> place_nodes(const File& file, const tinygltf::Model& model) {
    const auto place_of = [&](int index) {
        return static_cast<std::size_t>(&item_at(file, model.nodes, index, "node") - model.nodes.data());
    };
    std::vector<bool> is_child(model.nodes.size());
    for (const tinygltf::Node& node : model.nodes) {
        for (const int child : node.children) {
            if (is_child[place_of(child)])
                file.refuse("node " + std::to_string(child) + " has two parents, or lies in a cycle");
            is_child[place_of(child)] = true;
        }
    }
    std::vector<bool> listed(model.nodes.size(), model.scenes.empty());
    if (!model.scenes.empty()) {
        for (const int root : item_at(file, model.scenes, std::max(model.defaultScene, 0), "scene").nodes)
            listed[place_of(root)] = true;
    }
    std::vector<Placed> placed;
    for (std::size_t root = 0; root < model.nodes.size(); ++root) {
        if (!is_child[root])
            placed.push_back({&model.nodes[root], matrix_of(file, model.nodes[root]), listed[root]});
    }
    for (std::size_t next = 0; next < placed.size(); ++next) {
        const Placed parent = placed[next];
        for (const int child : parent.node->children) {
            const tinygltf::Node& node = model.nodes[place_of(child)];
            placed.push_back(
                {&node, parent.to_world * matrix_of(file, node), parent.shown || listed[place_of(child)]});
        }
    }
    if (placed.size() != model.nodes.size()) file.refuse("its nodes form a cycle");
    return placed;
}

/// Those of EXT_mesh_gpu_instancing; without it, one where the node is.
class Instances {
public:
    Instances(const File& file, const tinygltf::Model& model, const tinygltf::Node& node) {
        const tinygltf::Value* attributes =
            member(member(node.extensions, "EXT_mesh_gpu_instancing"), "attributes");
        const auto read = [&](const char* name, int components, std::optional<Accessor>& out) {
            if (const tinygltf::Value* index = member(attributes, name))
                count_ = out.emplace(file, model, index_in(index), components).size();
        };
        read("TRANSLATION", 3, translations_);
        read("ROTATION", 4, rotations_);
        read("SCALE", 3, scales_);
    }

    [[nodiscard]] std::size_t size() const { return count_; }
    [[nodiscard]] Matrix at(std::size_t place) const {
        return matrix_of(translations_ ? translations_->at(place) : glm::dvec4(0),
                         rotations_ ? rotations_->at(place) : glm::dvec4(0, 0, 0, 1),
                         scales_ ? scales_->at(place) : glm::dvec4(1));
    }

private:
    std::size_t count_ = 1;
    std::optional<Accessor> translations_;
    std::optional<Accessor> rotations_;
    std::optional<Accessor> scales_;
};

bool is_spawn_point(const tinygltf::Node& node) {
    return node.mesh < 0 && node.camera < 0 && member(node.extensions, "KHR_lights_punctual") == nullptr &&
           lower_case(node.name).starts_with("spawn");
}

/// By name. An empty that only groups others, such as "Spawns", is none itself.
std::vector<Vec3> spawn_points(const tinygltf::Model& model, std::vector<Placed> placed) {
    std::erase_if(placed, [&](const Placed& entry) {
        const auto is_point = [&](int child) {
            return is_spawn_point(model.nodes[static_cast<std::size_t>(child)]);
        };
        return !entry.shown || !is_spawn_point(*entry.node) ||
               std::ranges::any_of(entry.node->children, is_point);
    });
    std::ranges::stable_sort(placed, {},
                             [](const Placed& entry) { return std::string_view(entry.node->name); });
    std::vector<Vec3> points_m;
    points_m.reserve(placed.size());
    for (const Placed& entry : placed) points_m.emplace_back(entry.to_world[3]);
    return points_m;
}

}  // namespace

Model read_gltf(File& file) {
    const tinygltf::Model source = parse_gltf(file);
    const std::vector<Placed> placed = place_nodes(file, source);
    GltfMeshes meshes(file, source);
    Model model;
    const auto for_each_mesh = [&](const auto& visit) {
        for (const Placed& entry : placed) {
            if (!entry.shown || entry.node->mesh < 0) continue;
            const MeshDef& mesh = meshes.mesh(entry.node->mesh);
            if (!mesh.triangles.empty()) visit(entry.to_world, mesh, Instances(file, source, *entry.node));
        }
    };
    std::size_t triangles = 0;
    std::size_t vertices = 0;
    for_each_mesh([&](const Matrix& /*to_world*/, const MeshDef& mesh, const Instances& instances) {
        // A mesh without instances has been read all the same.
        const std::size_t count = std::max<std::size_t>(instances.size(), 1);
        limit_size(file, triangles += count * mesh.triangles.size(),
                   vertices += count * mesh.positions_m.size());
    });
    model.mesh.triangles.reserve(triangles);
    model.mesh.positions_m.reserve(vertices);
    for_each_mesh([&](const Matrix& to_world, const MeshDef& mesh, const Instances& instances) {
        for (std::size_t i = 0; i < instances.size(); ++i)
            append(model.mesh, mesh, to_world * instances.at(i));
    });
    model.mesh.materials = meshes.take_materials();
    model.spawn_points_m = spawn_points(source, placed);
    return model;
}

}  // namespace backstep::model
