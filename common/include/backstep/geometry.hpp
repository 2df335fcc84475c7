// Triangle meshes and height fields, as assets that the physics collides with and the client draws.
#pragma once

#include <backstep/asset.hpp>
#include <backstep/math.hpp>

#include <optional>
#include <string_view>

namespace backstep {

/// Why a definition cannot be used, such as {"radius", "must be from 0.001 to 10000"}.
struct Problem {
    std::string_view key;  ///< The field at fault, without its unit, as a scene file spells it.
    std::string_view reason;
};

// A definition past one of these is refused.
inline constexpr std::size_t kMaxTriangles = 4'000'000;
inline constexpr std::size_t kMaxMaterials = 4096;
inline constexpr std::size_t kMaxMaterialNameBytes = 100;
inline constexpr std::uint32_t kMaxTextureSide = 4096;
inline constexpr std::uint32_t kMaxHeightFieldSide = 4097;
inline constexpr float kMaxCoordinateM = 100'000;

struct Texture {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    /// From the top row down: red, green and blue in sRGB, and alpha.
    std::vector<std::array<std::uint8_t, 4>> pixels{};
};

struct SurfaceMaterial {
    std::string name{};
    std::optional<float> friction{};  ///< Without these two, the body's hold.
    std::optional<float> restitution{};
    Vec3 colour{1};      ///< Linear. It multiplies those of the body, the vertices and the texture.
    AssetRef texture{};  ///< From build_texture. It repeats.
    /// Nothing is drawn where the texture is under half opaque. The triangle still collides there.
    bool cut_out = false;
};

/// Triangles collide and are drawn from both sides. They need not share vertices, and may repeat or have no
/// area.
struct MeshDef {
    std::vector<Vec3> positions_m{};
    std::vector<std::array<std::uint32_t, 3>> triangles{};
    std::vector<SurfaceMaterial> materials{};
    std::vector<std::uint16_t> triangle_materials{};  ///< One for each triangle. Without any, the first.

    // For drawing only. Each is empty, or has an entry for each position.

    std::vector<Vec3> normals{};  ///< Zero: that of the triangle.
    std::vector<Vec3> colours{};  ///< Linear.
    std::vector<Vec2> uvs{};
};

/// A grid of heights, centred on its body in x and z. Each cell is two triangles, split from its corner of
/// least x and z; those of cell (column, row) have the numbers 2 * (row * (columns - 1) + column) and the
/// next.
struct HeightFieldDef {
    std::uint32_t columns = 0;
    /// Rows along z of values along x. NaN makes a hole of the triangles around that point.
    std::vector<float> heights_m{};
    Vec2 size_m{1, 1};  ///< From the first column to the last, and from the first row to the last.
};

// Each sets `out`, or says why it cannot. Equal definitions give the same asset, on every platform.

[[nodiscard]] std::optional<Problem> build_texture(const Texture& texture, AssetRef& out);
[[nodiscard]] std::optional<Problem> build_mesh(const MeshDef& def, AssetRef& out);
[[nodiscard]] std::optional<Problem> build_height_field(const HeightFieldDef& def, AssetRef& out);

}  // namespace backstep
