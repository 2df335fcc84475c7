// Meshes, height fields and compounds for the physics tests.
#pragma once

#include "physics/hulls.hpp"

namespace backstep::physics::testing {

template <class Def, class Build>
AssetRef built(const Def& def, const Build& build) {
    AssetRef asset;
    if (const auto problem = build(def, asset)) throw std::runtime_error(std::string(problem->reason));
    return asset;
}
inline AssetRef asset_of(const MeshDef& def) {
    return built(def, build_mesh);
}
inline AssetRef asset_of(const HeightFieldDef& def) {
    return built(def, build_height_field);
}
inline AssetRef asset_of(const std::vector<PartDef>& parts) {
    return built(parts, build_compound);
}

/// The definition points at the asset. A compound is dynamic, and the others are fixed.
inline BodyDef body_of(const AssetRef& asset, Vec3 position_m = {}) {
    if (asset->kind() == AssetKind::compound)
        return {.shape = ShapeKind::compound, .geometry = asset.get(), .position_m = position_m};
    const ShapeKind shape = asset->kind() == AssetKind::mesh ? ShapeKind::mesh : ShapeKind::height_field;
    return {.type = BodyType::fixed, .shape = shape, .geometry = asset.get(), .position_m = position_m};
}

inline BodyDef cylinder(Vec3 position_m, float radius_m = 0.5F, float half_height_m = 0.5F) {
    return {.shape = ShapeKind::cylinder,
            .radius_m = radius_m,
            .half_height_m = half_height_m,
            .position_m = position_m};
}

using HeightAt = std::function<float(Vec2)>;
inline float level(Vec2 /*at_m*/) {
    return 0;
}
inline float hills(Vec2 at_m) {
    return 0.8F * sin_cos(0.5F * at_m.x).sin * sin_cos(0.4F * at_m.y).cos + 0.01F * glm::dot(at_m, at_m);
}

inline HeightFieldDef field(std::uint32_t cells, float side_m, const HeightAt& height_m = level) {
    HeightFieldDef def{.columns = cells + 1, .size_m = Vec2(side_m)};
    for (std::uint32_t i = 0; i < def.columns * def.columns; ++i)
        def.heights_m.push_back(
            height_m((Vec2(i % def.columns, i / def.columns) / static_cast<float>(cells) - 0.5F) * side_m));
    return def;
}

/// The same triangles as `field` gives.
inline MeshDef sheet(std::uint32_t cells, float side_m, const HeightAt& height_m = level) {
    MeshDef def;
    const std::uint32_t columns = cells + 1;
    for (std::uint32_t i = 0; i < columns * columns; ++i) {
        const Vec2 at_m = (Vec2(i % columns, i / columns) / static_cast<float>(cells) - 0.5F) * side_m;
        def.positions_m.emplace_back(at_m.x, height_m(at_m), at_m.y);
        if (i % columns == cells || i / columns == cells) continue;
        def.triangles.push_back({i, i + columns, i + columns + 1});
        def.triangles.push_back({i, i + columns + 1, i + 1});
    }
    return def;
}

/// Each triangle gets vertices of its own, which are moved sideways by up to `error_m`.
inline MeshDef unwelded(const MeshDef& mesh, float error_m) {
    Random random(1);
    MeshDef soup;
    for (const auto& corners : mesh.triangles) {
        const auto first = static_cast<std::uint32_t>(soup.positions_m.size());
        for (const std::uint32_t corner : corners)
            soup.positions_m.push_back(mesh.positions_m[corner] +
                                       random_vector(random, error_m) * Vec3(1, 0, 1));
        soup.triangles.push_back({first, first + 1, first + 2});
    }
    return soup;
}

/// The closed surface of a hull.
inline MeshDef skin_of(const Points& points_m) {
    MeshDef mesh;
    list_triangles(hull_of(points_m), mesh.positions_m);
    for (std::uint32_t i = 0; i < mesh.positions_m.size(); i += 3)
        mesh.triangles.push_back({i, i + 1, i + 2});
    return mesh;
}

/// It stands on its origin. Part 0 is the top, which is 1 m up.
inline std::vector<PartDef> table_parts() {
    std::vector<PartDef> parts{{.half_extents_m = {0.8F, 0.05F, 0.5F}, .position_m = {0, 0.95F, 0}}};
    for (const Vec3 foot : box_corners({0.7F, 1, 0.4F})) {
        if (foot.y > 0)
            parts.push_back({.half_extents_m = {0.05F, 0.45F, 0.05F}, .position_m = {foot.x, 0.45F, foot.z}});
    }
    return parts;
}

}  // namespace backstep::physics::testing
