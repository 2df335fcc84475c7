#include "model/gltf_meshes.hpp"

#include "base/text.hpp"
#include "model/gltf_accessor.hpp"
#include "model/image.hpp"
#include "model/model.hpp"

namespace backstep::model {
namespace {

using tinygltf::Value;

std::optional<float> number_in(const Value* value) {
    if (value == nullptr || !value->IsNumber()) return {};
    return static_cast<float>(std::clamp(value->GetNumberAsDouble(), -1e30, 1e30));
}

float number_in(const Value* list, int place, float fallback) {
    const bool present = list != nullptr && static_cast<std::size_t>(place) < list->ArrayLen();
    return number_in(present ? &list->Get(place) : nullptr).value_or(fallback);
}

/// Of KHR_texture_transform.
glm::mat3x2 uv_transform_of(const Value* transform) {
    const Value* offset = member(transform, "offset");
    const Value* scale = member(transform, "scale");
    const SinCos turn = sin_cos(number_in(member(transform, "rotation")).value_or(0));
    return {Vec2(turn.cos, -turn.sin) * number_in(scale, 0, 1),
            Vec2(turn.sin, turn.cos) * number_in(scale, 1, 1),
            Vec2(number_in(offset, 0, 0), number_in(offset, 1, 0))};
}

/// The places in a primitive's list of indices.
std::array<std::size_t, 3> corners_of(int mode, std::size_t triangle) {
    if (mode == TINYGLTF_MODE_TRIANGLE_FAN) return {triangle + 1, triangle + 2, 0};
    if (mode == TINYGLTF_MODE_TRIANGLES) return {3 * triangle, 3 * triangle + 1, 3 * triangle + 2};
    return {triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2};
}

}  // namespace

const MeshDef& GltfMeshes::mesh(int index) {
    const auto [entry, is_new] = meshes_.try_emplace(index);
    if (!is_new) return entry->second;
    for (const tinygltf::Primitive& primitive : item_at(file_, model_.meshes, index, "mesh").primitives)
        add_primitive(primitive, entry->second);
    fill_attributes(entry->second);
    return entry->second;
}

void GltfMeshes::add_primitive(const tinygltf::Primitive& primitive, MeshDef& mesh) {
    const int mode = primitive.mode;
    if (mode < TINYGLTF_MODE_TRIANGLES || mode > TINYGLTF_MODE_TRIANGLE_FAN) return;
    const auto attribute = [&](const std::string& name, int components) -> std::optional<Accessor> {
        const auto found = primitive.attributes.find(name);
        if (found == primitive.attributes.end()) return {};
        return Accessor(file_, model_, found->second, components);
    };
    const auto positions = attribute("POSITION", 3);
    if (!positions) return;
    const Material& look = material(primitive.material);
    const auto normals = attribute("NORMAL", 3);
    const auto colours = attribute("COLOR_0", 3);
    const auto uvs = attribute(look.image >= 0 ? "TEXCOORD_" + std::to_string(look.uv_set) : "", 2);
    std::optional<Accessor> indices;
    if (primitive.indices >= 0) indices.emplace(file_, model_, primitive.indices, 1);

    const std::size_t listed = indices ? indices->size() : positions->size();
    if (mode == TINYGLTF_MODE_TRIANGLES && listed % 3 != 0)
        file_.refuse("a list of triangles has " + std::to_string(listed) +
                     " corners, which is no multiple of three");
    const std::size_t count =
        mode == TINYGLTF_MODE_TRIANGLES ? listed / 3 : std::max<std::size_t>(listed, 2) - 2;
    limit_size(file_, mesh.triangles.size() + count, 0);
    places_.resize(std::max(places_.size(), positions->size()));
    std::vector<std::size_t> used;
    const auto vertex_at = [&](std::size_t corner) {
        const double index = indices ? indices->at(corner).x : static_cast<double>(corner);
        if (std::isnan(index) || index < 0 || index >= static_cast<double>(positions->size()))
            file_.refuse("an index is out of range for " + std::to_string(positions->size()) + " vertices");
        const auto vertex = static_cast<std::size_t>(index);
        if (places_[vertex] != 0) return places_[vertex] - 1;
        mesh.positions_m.emplace_back(positions->at(vertex));
        if (normals) set_newest(mesh, mesh.normals, Vec3(normals->at(vertex)), Vec3(0));
        if (colours) set_newest(mesh, mesh.colours, unit_colour(colours->at(vertex)), Vec3(1));
        if (uvs) set_newest(mesh, mesh.uvs, look.uv_transform * Vec3(Vec2(uvs->at(vertex)), 1), Vec2(0));
        used.push_back(vertex);
        return (places_[vertex] = static_cast<std::uint32_t>(mesh.positions_m.size())) - 1;
    };
    for (std::size_t triangle = 0; triangle < count; ++triangle) {
        const auto [a, b, c] = corners_of(mode, triangle);
        mesh.triangles.push_back({vertex_at(a), vertex_at(b), vertex_at(c)});
    }
    mesh.triangle_materials.resize(mesh.triangles.size(), look.place);
    for (const std::size_t vertex : used) places_[vertex] = 0;
}

const GltfMeshes::Material& GltfMeshes::material(int index) {
    const auto [entry, is_new] =
        materials_.try_emplace(index, Material{static_cast<std::uint16_t>(materials_.size())});
    if (materials_.size() > kMaxMaterials) file_.refuse("a model may use at most 4,096 materials");
    if (is_new && index != -1)
        read_material(item_at(file_, model_.materials, index, "material"), entry->second);
    return entry->second;
}

void GltfMeshes::read_material(const tinygltf::Material& from, Material& to) const {
    to.surface.name = clean_text(from.name, kMaxMaterialNameBytes);
    to.surface.friction = number_in(member(&from.extras, "friction"));
    to.surface.restitution = number_in(member(&from.extras, "restitution"));
    to.surface.cut_out = from.alphaMode != "OPAQUE";

    const tinygltf::PbrMetallicRoughness& pbr = from.pbrMetallicRoughness;
    if (const auto& factor = pbr.baseColorFactor; factor.size() >= 3)
        to.surface.colour = unit_colour({factor[0], factor[1], factor[2]});
    int texture = pbr.baseColorTexture.index;
    to.uv_set = pbr.baseColorTexture.texCoord;
    if (const Value* older = member(from.extensions, "KHR_materials_pbrSpecularGlossiness")) {
        const Value* factor = member(older, "diffuseFactor");
        to.surface.colour =
            unit_colour({number_in(factor, 0, 1), number_in(factor, 1, 1), number_in(factor, 2, 1)});
        texture = index_in(member(member(older, "diffuseTexture"), "index"));
    }
    if (texture < 0) return;
    to.image = item_at(file_, model_.textures, texture, "texture").source;
    const Value* transform = member(pbr.baseColorTexture.extensions, "KHR_texture_transform");
    to.uv_transform = uv_transform_of(transform);
    if (const int uv_set = index_in(member(transform, "texCoord")); uv_set >= 0) to.uv_set = uv_set;
}

std::vector<SurfaceMaterial> GltfMeshes::take_materials() {
    std::map<int, AssetRef> textures;
    for (const auto& [index, material] : materials_) {
        if (material.image >= 0) textures[material.image];
    }
    TextureReader reader(file_, textures.size());
    for (auto& [index, texture] : textures) {
        const tinygltf::Image& image = item_at(file_, model_.images, index, "image");
        if (!image.uri.empty()) {
            if (const auto bytes = file_.find_neighbour(image.uri)) texture = reader.read(*bytes, image.uri);
            continue;
        }
        const auto bytes =
            image.bufferView >= 0 ? bytes_of_view(file_, model_, image.bufferView) : image.image;
        texture = reader.read({reinterpret_cast<const char*>(bytes.data()), bytes.size()},
                              image.name.empty() ? "image " + std::to_string(index) : image.name);
    }
    std::vector<SurfaceMaterial> surfaces(materials_.size());
    for (auto& [index, material] : materials_) {
        material.surface.texture = textures[material.image];
        surfaces[material.place] = std::move(material.surface);
    }
    return surfaces;
}

}  // namespace backstep::model
