#include "geometry/mesh_data.hpp"

#include "geometry/contents.hpp"
#include "geometry/surface.hpp"
#include "geometry/texture.hpp"

namespace backstep {
namespace {

using geometry::is_coordinate;
using geometry::MeshData;

constexpr float kAbsent = -1;
constexpr std::uint32_t kNoTexture = 0xFFFFFFFF;
constexpr float kMaxUv = 1e9F;
constexpr Problem kTooLarge{"triangles", "must fit 120 MiB together with their vertices"};

std::optional<Problem> find_problem(const SurfaceMaterial& material) {
    const auto within = [](float value, float high) { return value >= 0 && value <= high; };
    if (material.name.size() > kMaxMaterialNameBytes) return Problem{"name", "must have at most 100 bytes"};
    if (!within(material.friction.value_or(0), 100)) return Problem{"friction", "must be from 0 to 100"};
    if (!within(material.restitution.value_or(0), 1)) return Problem{"restitution", "must be from 0 to 1"};
    if (!within(material.colour.x, 1) || !within(material.colour.y, 1) || !within(material.colour.z, 1))
        return Problem{"colour", "must be from 0 to 1"};
    if (material.texture != nullptr && material.texture->kind() != AssetKind::texture)
        return Problem{"texture", "must come from build_texture"};
    return {};
}

/// Of a MeshDef or a MeshData.
template <class Mesh>
std::optional<Problem> find_problem(const Mesh& mesh) {
    const std::size_t vertices = mesh.positions_m.size();
    if (mesh.triangles.size() > kMaxTriangles) return Problem{"triangles", "must be at most 4,000,000"};
    if (mesh.materials.size() > kMaxMaterials) return Problem{"materials", "must be at most 4,096"};
    for (const Vec3 at_m : mesh.positions_m) {
        if (!is_coordinate(at_m.x, kMaxCoordinateM) || !is_coordinate(at_m.y, kMaxCoordinateM) ||
            !is_coordinate(at_m.z, kMaxCoordinateM))
            return Problem{"positions", "must be finite, and within 100000 m of the origin on each axis"};
    }
    for (const MeshData::Corners& corners : mesh.triangles) {
        if (std::ranges::max(corners) >= vertices)
            return Problem{"triangles", "must name only vertices that exist"};
    }
    for (const std::size_t count : {mesh.normals.size(), mesh.colours.size(), mesh.uvs.size()}) {
        if (count != 0 && count != vertices)
            return Problem{"positions", "must each have a normal, a colour or a uv if any has"};
    }
    for (const Vec2 uv : mesh.uvs) {
        if (!is_coordinate(uv.x, kMaxUv) || !is_coordinate(uv.y, kMaxUv))
            return Problem{"texture coordinates", "must be finite"};
    }
    if (!mesh.triangle_materials.empty() &&
        (mesh.triangle_materials.size() != mesh.triangles.size() ||
         std::ranges::max(mesh.triangle_materials) >= mesh.materials.size()))
        return Problem{"triangles", "must each name a material that exists, if any does"};
    for (const SurfaceMaterial& material : mesh.materials) {
        if (const auto problem = find_problem(material)) return problem;
    }
    return {};
}

MeshData::Normal packed_normal(Vec3 normal) {
    const float length = glm::length(normal);
    if (!is_coordinate(length, 1e12F) || length < 1e-12F) return {};
    const Vec3 steps = glm::round(normal * (127 / length));
    return {static_cast<std::int8_t>(steps.x), static_cast<std::int8_t>(steps.y),
            static_cast<std::int8_t>(steps.z), 0};
}

MeshData::Colour packed_colour(Vec3 colour) {
    const auto pack = [](float linear) {
        return static_cast<std::uint8_t>(linear > 0 ? std::round(255 * std::sqrt(std::min(linear, 1.0F)))
                                                    : 0);
    };
    return {pack(colour.x), pack(colour.y), pack(colour.z), 255};
}

template <class Packed>
void write_packed(Writer& writer, const std::vector<Vec3>& values, Packed (*pack)(Vec3)) {
    std::vector<Packed> packed(values.size());
    std::ranges::transform(values, packed.begin(), pack);
    geometry::write_array<Packed>(writer, packed);
}

/// Returns their textures.
std::vector<AssetRef> write_materials(Writer& writer, std::span<const SurfaceMaterial> materials) {
    std::vector<AssetRef> textures;
    writer(static_cast<std::uint32_t>(materials.size()));
    for (const SurfaceMaterial& material : materials) {
        std::uint32_t texture = kNoTexture;
        if (material.texture != nullptr) {
            texture =
                static_cast<std::uint32_t>(std::ranges::find(textures, material.texture) - textures.begin());
            if (texture == textures.size()) textures.push_back(material.texture);
        }
        writer(material.name, material.friction.value_or(kAbsent), material.restitution.value_or(kAbsent),
               material.colour.x, material.colour.y, material.colour.z, texture, material.cut_out);
    }
    return textures;
}

SurfaceMaterial read_material(Reader& reader, std::span<const AssetRef> textures) {
    SurfaceMaterial material;
    float friction = 0;
    float restitution = 0;
    std::uint32_t texture = 0;
    reader(material.name, friction, restitution, material.colour.x, material.colour.y, material.colour.z,
           texture, material.cut_out);
    if (friction != kAbsent) material.friction = friction;
    if (restitution != kAbsent) material.restitution = restitution;
    if (texture == kNoTexture) return material;
    Reader::require(texture < textures.size(), "a material names a missing texture");
    material.texture = textures[texture];
    geometry::check_texture(*material.texture);
    return material;
}

}  // namespace

MeshData::MeshData(const Asset& asset) {
    std::span<const std::byte> bytes = asset.contents();
    positions_m = take_array<Vec3>(bytes);
    triangles = take_array<Corners>(bytes);
    triangle_materials = take_array<std::uint16_t>(bytes);
    normals = take_array<Normal>(bytes);
    colours = take_array<Colour>(bytes);
    uvs = take_array<Vec2>(bytes);
    Reader reader(bytes);
    const std::size_t count = reader.read_count(1);
    Reader::require(count <= kMaxMaterials, "a mesh has too many materials");
    while (materials.size() < count) materials.push_back(read_material(reader, asset.needs()));
    reader.expect_end();
    Reader::require(!find_problem(*this), "a mesh is malformed");
    if (materials.empty()) materials.emplace_back();
}

bool MeshData::is_painted() const {
    return !colours.empty() || std::ranges::any_of(materials, [](const SurfaceMaterial& material) {
        return material.texture != nullptr || material.colour != Vec3(1);
    });
}

std::optional<Problem> build_mesh(const MeshDef& def, AssetRef& out) {
    const StandardFloatMode float_mode;
    if (const auto problem = find_problem(def)) return problem;
    std::vector<std::byte> contents;
    contents.reserve(28 * def.positions_m.size() + 14 * def.triangles.size() + 200 * def.materials.size() +
                     64);
    Writer writer(contents);
    geometry::write_array<Vec3>(writer, def.positions_m);
    geometry::write_array<MeshData::Corners>(writer, def.triangles);
    geometry::write_array<std::uint16_t>(writer, def.triangle_materials);
    write_packed(writer, def.normals, packed_normal);
    write_packed(writer, def.colours, packed_colour);
    geometry::write_array<Vec2>(writer, def.uvs);
    const std::vector<AssetRef> textures = write_materials(writer, def.materials);
    AssetRef asset;
    try {
        asset = Asset::make(AssetKind::mesh, contents, textures);
    } catch (const std::length_error&) {
        return kTooLarge;
    }
    contents = std::vector<std::byte>();
    if (geometry::surface_of(*asset).bounds().empty())
        return Problem{"triangles", "must include one that has an area"};
    out = std::move(asset);
    return {};
}

}  // namespace backstep
