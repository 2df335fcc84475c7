#include "geometry/surface.hpp"

#include <backstep/error.hpp>

#include "geometry/weld.hpp"

namespace backstep::geometry {

Surface::Surface(const Asset& asset) {
    const StandardFloatMode float_mode;
    if (asset.kind() == AssetKind::height_field) {
        grid_ = HeightGrid(asset);
        const auto bounds_of_block = [&](std::uint32_t block) {
            Bounds box;
            grid_.for_each_triangle(
                cells_of(block), -kMaxCoordinateM, kMaxCoordinateM,
                [&](const Triangle& triangle) { box.add(bounds_of(triangle.corners_m)); });
            return box;
        };
        tree_ =
            BoundsTree(block_columns() * ((grid_.rows() - 2) / kBlockCells + 1), bounds_of_block, 1, blocks_);
        return;
    }
    mesh_ = MeshData(asset);
    const Neighbours neighbours(mesh_);
    const auto bounds_of_triangle = [&](std::uint32_t index) {
        return neighbours.used[index] ? bounds_of(mesh_.corners_m(index)) : Bounds{};
    };
    std::vector<std::uint32_t> order;
    tree_ = BoundsTree(static_cast<std::uint32_t>(mesh_.triangles.size()), bounds_of_triangle,
                       BoundsTree::kMaxLeafItems, order);
    triangles_.reserve(order.size());
    for (const std::uint32_t index : order)
        triangles_.push_back({mesh_.corners_m(index), index, neighbours.across[index]});
}

HeightGrid::Cells Surface::cells_of(std::uint32_t block) const {
    const std::uint32_t column = block % block_columns() * kBlockCells;
    const std::uint32_t row = block / block_columns() * kBlockCells;
    return {column, row, std::min(column + kBlockCells, grid_.columns() - 1),
            std::min(row + kBlockCells, grid_.rows() - 1)};
}

// Each corner is projected along the ray by itself, so two triangles agree exactly on which side of their
// edge the ray passes (Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection").
std::optional<RayHit> Surface::cast_ray(Vec3 origin_m, Vec3 direction, float length_m) const {
    const Vec3 right = std::fabs(direction.x) > 0.6F ? Vec3(direction.y, -direction.x, 0)
                                                     : Vec3(0, direction.z, -direction.y);
    const Vec3 up = glm::cross(direction, right);
    std::optional<Triangle> first;
    search_along(origin_m, direction, 0, length_m, [&](const Triangle& triangle) {
        const auto& [a, b, c] = triangle.corners_m;
        const auto project = [&](Vec3 corner_m) {
            return Vec2(glm::dot(corner_m - origin_m, right), glm::dot(corner_m - origin_m, up));
        };
        const auto side = [](Vec2 from, Vec2 to) { return from.x * to.y - from.y * to.x; };
        const Vec2 seen_a = project(a);
        const Vec2 seen_b = project(b);
        const Vec2 seen_c = project(c);
        const Vec3 weights(side(seen_b, seen_c), side(seen_c, seen_a), side(seen_a, seen_b));
        if (std::min({weights.x, weights.y, weights.z}) < 0 &&
            std::max({weights.x, weights.y, weights.z}) > 0)
            return;
        const float total = weights.x + weights.y + weights.z;
        if (total == 0) return;
        const Vec3 point_m = a + (b - a) * (weights.y / total) + (c - a) * (weights.z / total);
        const float distance_m = glm::dot(point_m - origin_m, direction);
        if (distance_m < 0 || distance_m > length_m) return;
        if (first && distance_m == length_m && first->index < triangle.index) return;
        length_m = distance_m;
        first = triangle;
    });
    if (!first) return {};
    const auto& [a, b, c] = first->corners_m;
    const Vec3 normal = glm::normalize(glm::cross(b - a, c - a));
    return RayHit{length_m, glm::dot(normal, direction) > 0 ? -normal : normal, first->index};
}

const Surface& surface_of(const Asset& asset) {
    if (!is_surface(asset)) throw DecodeError("an asset is neither a mesh nor a height field");
    return asset.decoded<Surface>();
}

}  // namespace backstep::geometry
