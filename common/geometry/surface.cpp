#include "geometry/surface.hpp"

#include <backstep/error.hpp>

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
        tree_ = BoundsTree(block_columns() * ((grid_.rows() - 2) / kBlockCells + 1), bounds_of_block);
        return;
    }
    mesh_ = MeshData(asset);
    Neighbours neighbours(mesh_);
    const auto bounds_of_triangle = [&](std::uint32_t index) {
        return neighbours.used[index] ? bounds_of(mesh_.corners_m(index)) : Bounds{};
    };
    const auto make_leaf = [&](std::span<const std::uint32_t> indices) {
        std::array<Triangle, TriangleLeaves::kMaxTriangles> triangles;
        std::ranges::transform(indices, triangles.begin(), [&](std::uint32_t index) {
            return Triangle{mesh_.corners_m(index), index, neighbours.bends[index]};
        });
        return leaves_.add({triangles.data(), indices.size()});
    };
    leaves_.reserve(mesh_.triangles.size());
    tree_ = BoundsTree(static_cast<std::uint32_t>(mesh_.triangles.size()), bounds_of_triangle,
                       TriangleLeaves::kMaxTriangles, make_leaf);
    across_ = std::move(neighbours.across);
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
    const float sign = std::copysign(1.0F, direction.z);  // so that `right` is never short
    const Vec3 right(sign * direction.y * direction.y + direction.z * (1 + sign * direction.z),
                     -sign * direction.x * direction.y, -direction.x * (1 + sign * direction.z));
    const Vec3 up = glm::cross(direction, right);
    const auto project = [&](Vec3 corner_m) {
        return Vec2(glm::dot(corner_m - origin_m, right), glm::dot(corner_m - origin_m, up));
    };
    std::optional<Triangle> first;
    const auto meet = [&](Vec2 seen_a, Vec2 seen_b, Vec2 seen_c, const auto& get_triangle) {
        const auto side = [](Vec2 from, Vec2 to) { return from.x * to.y - from.y * to.x; };
        const Vec3 weights(side(seen_b, seen_c), side(seen_c, seen_a), side(seen_a, seen_b));
        const float least = glm::min(weights.x, glm::min(weights.y, weights.z));
        const float most = glm::max(weights.x, glm::max(weights.y, weights.z));
        if (glm::min(-least, most) > 0) return;
        const float total = weights.x + weights.y + weights.z;
        if (total == 0) return;
        const Triangle triangle = get_triangle();
        const auto& [a, b, c] = triangle.corners_m;
        const Vec3 point_m = a + (b - a) * (weights.y / total) + (c - a) * (weights.z / total);
        const float distance_m = glm::dot(point_m - origin_m, direction);
        if (distance_m < 0 || distance_m > length_m) return;
        if (first && distance_m == length_m && first->index < triangle.index) return;
        length_m = distance_m;
        first = triangle;
    };
    const auto meet_leaf = [&](std::uint32_t number) {
        const TriangleLeaves::Leaf leaf = leaves_[number];
        std::array<Vec2, TriangleLeaves::kMaxVertices> seen;
        std::ranges::transform(leaf.vertices_m, seen.begin(), project);
        for (const TriangleLeaves::Entry& entry : leaf.entries) {
            const auto [a, b, c] = entry.corners;
            meet(seen[a], seen[b], seen[c], [&] { return leaf.triangle(entry); });
        }
    };
    if (is_grid()) {
        search_along(origin_m, direction, 0, length_m, [&](const Triangle& triangle) {
            const auto& [a, b, c] = triangle.corners_m;
            meet(project(a), project(b), project(c), [&] { return triangle; });
        });
    } else {
        tree_.cast(origin_m, direction, 0, length_m, meet_leaf,
                   [&](std::uint32_t number) { leaves_.prefetch(number); });
    }
    if (!first) return {};
    const Vec3 normal = normal_of(first->corners_m);
    return RayHit{length_m, glm::dot(normal, direction) > 0 ? -normal : normal, first->index};
}

const Surface& surface_of(const Asset& asset) {
    if (!is_surface(asset)) throw DecodeError("an asset is neither a mesh nor a height field");
    return asset.decoded<Surface>();
}

}  // namespace backstep::geometry
