#pragma once

#include <backstep/geometry.hpp>

namespace backstep::geometry {

/// The contents of a mesh asset, which it points into. See MeshDef for the meanings.
struct MeshData {
    using Corners = std::array<std::uint32_t, 3>;
    using Normal = std::array<std::int8_t, 4>;   ///< In 127ths.
    using Colour = std::array<std::uint8_t, 4>;  ///< The square root of the linear value, in 255ths.

    MeshData() = default;
    /// Checks every value. Throws DecodeError.
    explicit MeshData(const Asset& asset);

    [[nodiscard]] std::array<Vec3, 3> corners_m(std::size_t triangle) const {
        const Corners& corners = triangles[triangle];
        return {positions_m[corners[0]], positions_m[corners[1]], positions_m[corners[2]]};
    }
    [[nodiscard]] std::size_t material_of(std::size_t triangle) const {
        return triangle_materials.empty() ? 0 : triangle_materials[triangle];
    }
    /// Whether it has colours of its own.
    [[nodiscard]] bool is_painted() const;

    std::span<const Vec3> positions_m;
    std::span<const Corners> triangles;
    std::span<const std::uint16_t> triangle_materials;
    std::span<const Normal> normals;
    std::span<const Colour> colours;
    std::span<const Vec2> uvs;
    std::vector<SurfaceMaterial> materials;  ///< At least one.
};

}  // namespace backstep::geometry
