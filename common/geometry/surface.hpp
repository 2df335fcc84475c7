#pragma once

#include <utility>

#include "geometry/bounds_tree.hpp"
#include "geometry/height_grid.hpp"
#include "geometry/triangle_leaves.hpp"
#include "geometry/weld.hpp"

namespace backstep::geometry {

struct RayHit {
    float distance_m;
    Vec3 normal;  ///< Unit, against the ray.
    std::uint32_t triangle;
};

/// A mesh or a height field, ready to be searched. Every platform builds the same bits from the asset.
class Surface {
public:
    /// Throws DecodeError.
    explicit Surface(const Asset& asset);

    /// Empty if no triangle has an area.
    [[nodiscard]] const Bounds& bounds() const { return tree_.bounds(); }
    [[nodiscard]] bool is_grid() const { return grid_.columns() != 0; }
    /// The one of the two that it is not is empty.
    [[nodiscard]] const MeshData& mesh() const { return mesh_; }
    [[nodiscard]] const HeightGrid& grid() const { return grid_; }
    /// Null for a height field, and if there is no such triangle.
    [[nodiscard]] const SurfaceMaterial* material_of(std::uint32_t triangle) const {
        return triangle < mesh_.triangles.size() ? &mesh_.materials[mesh_.material_of(triangle)] : nullptr;
    }
    /// The far corner of the triangle across an edge, if exactly one shares both its ends.
    [[nodiscard]] std::optional<Vec3> across(const Triangle& triangle, std::size_t edge) const {
        if (is_grid()) return grid_.across(triangle.index, edge);
        const std::uint32_t vertex = across_[triangle.index][edge];
        return vertex == Neighbours::kOpen ? std::nullopt : std::optional(mesh_.positions_m[vertex]);
    }

    /// Calls `visit(triangle)` for each one whose bounds overlap the box and that reaches into `part`, and
    /// perhaps a few more.
    template <class Visit, class Part = Everywhere>
    void search(const Bounds& box, const Visit& visit, const Part& part = {}) const {
        if (is_grid()) return grid_.for_each_triangle(grid_.cells_under(box), box.low.y, box.high.y, visit);
        // Leaves wait a little, while their memory is fetched.
        std::array<std::uint32_t, 8> waiting;
        std::size_t count = 0;
        const auto visit_waiting = [&] {
            for (const std::uint32_t number : std::span(waiting.data(), std::exchange(count, 0))) {
                const TriangleLeaves::Leaf leaf = leaves_[number];
                for (unsigned inside = leaf.within(box, part); inside != 0; inside &= inside - 1)
                    visit(leaf.triangle(leaf.entries[static_cast<std::size_t>(std::countr_zero(inside))]));
            }
        };
        tree_.search(
            box,
            [&](std::uint32_t number) {
                leaves_.prefetch(number);
                waiting[count++] = number;
                if (count == waiting.size()) visit_waiting();
            },
            part);
        visit_waiting();
    }
    /// The same for those within `radius_m` of a ray. `visit` may lower `limit_m`.
    template <class Visit>
    void search_along(Vec3 origin_m, Vec3 direction, float radius_m, const float& limit_m,
                      const Visit& visit) const {
        tree_.cast(origin_m, direction, radius_m, limit_m, [&](std::uint32_t number) {
            if (is_grid())
                return grid_.for_each_triangle(cells_of(number), bounds().low.y, bounds().high.y, visit);
            const TriangleLeaves::Leaf leaf = leaves_[number];
            for (const TriangleLeaves::Entry& entry : leaf.entries) visit(leaf.triangle(entry));
        });
    }
    /// The first triangle on a ray, from either side. None slips through an edge that two of them share.
    [[nodiscard]] std::optional<RayHit> cast_ray(Vec3 origin_m, Vec3 direction, float length_m) const;

private:
    /// A height field's tree holds squares of this many cells a side.
    static constexpr std::uint32_t kBlockCells = 4;

    [[nodiscard]] std::uint32_t block_columns() const { return (grid_.columns() - 2) / kBlockCells + 1; }
    [[nodiscard]] HeightGrid::Cells cells_of(std::uint32_t block) const;

    MeshData mesh_;
    HeightGrid grid_;
    BoundsTree tree_;
    TriangleLeaves leaves_;
    std::vector<std::array<std::uint32_t, 3>> across_;  ///< As Neighbours::across.
};

inline bool is_surface(const Asset& asset) {
    return asset.kind() == AssetKind::mesh || asset.kind() == AssetKind::height_field;
}

/// Built at the first call. Throws DecodeError for an asset of another kind, or a malformed one.
const Surface& surface_of(const Asset& asset);

}  // namespace backstep::geometry
