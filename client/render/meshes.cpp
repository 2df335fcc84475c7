#include "render/meshes.hpp"

#include <cmath>

#include "render/backdrop.hpp"
#include "render/landscape.hpp"

namespace backstep::client {
namespace {

void add_cube(MeshSet& set) {
    for (int axis = 0; axis < 3; ++axis) {
        for (const float side : {-1.0F, 1.0F}) {
            const Vec3 normal = Mat3(1)[axis] * side;
            const Vec3 right = Mat3(1)[(axis + 1) % 3];
            const Vec3 up = glm::cross(normal, right);
            set.add_grid(2, 2, [&](std::uint32_t row, std::uint32_t column) {
                return Vertex{normal + (column == 0 ? -right : right) + (row == 0 ? -up : up), 0, normal};
            });
        }
    }
}

void add_round(MeshSet& set, std::uint32_t segments) {
    const std::uint32_t rings = segments / 4;  // in each half; the equator comes twice
    const float step_rad = 2 * kPi / static_cast<float>(segments);
    set.add_grid(2 * rings + 2, segments + 1, [&](std::uint32_t row, std::uint32_t column) {
        const bool upper = row > rings;
        const float latitude = static_cast<float>(upper ? row - 1 : row) * step_rad - kPi / 2;
        const float longitude = static_cast<float>(column % segments) * step_rad;
        const Vec3 normal(std::sin(longitude) * std::cos(latitude), std::sin(latitude),
                          std::cos(longitude) * std::cos(latitude));
        return Vertex{normal, upper ? 1.0F : -1.0F, normal};
    });
}

void add_cylinder(MeshSet& set) {
    constexpr std::uint32_t kSegments = 32;
    // The radius, the height and the normal's y, from the middle of the bottom to that of the top.
    const std::array<Vec3, 6> profile{
        {{0, -1, -1}, {1, -1, -1}, {1, -1, 0}, {1, 1, 0}, {1, 1, 1}, {0, 1, 1}}};
    set.add_grid(profile.size(), kSegments + 1, [&](std::uint32_t row, std::uint32_t column) {
        const float angle_rad = 2 * kPi * static_cast<float>(column % kSegments) / kSegments;
        const Vec3 outwards(std::sin(angle_rad), 0, std::cos(angle_rad));
        const Vec3 at = profile[row];
        return Vertex{outwards * at.x + Vec3(0, at.y, 0), 0, at.z == 0 ? outwards : Vec3(0, at.z, 0)};
    });
}

}  // namespace

void MeshSet::add_triangle(const Vertex& a, const Vertex& b, const Vertex& c) {
    for (const Vertex& corner : {a, b, c}) {
        indices.push_back(static_cast<std::uint32_t>(vertices.size()));
        vertices.push_back(corner);
    }
}

MeshSet build_meshes() {
    MeshSet set;
    const auto build = [&](Mesh mesh, const auto& add) {
        const auto first = static_cast<std::uint32_t>(set.indices.size());
        add();
        set.ranges[static_cast<std::size_t>(mesh)] = {first,
                                                      static_cast<std::uint32_t>(set.indices.size()) - first};
    };
    const Vec3 z(0, 0, 1);
    build(Mesh::cube, [&] { add_cube(set); });
    build(Mesh::fine_round, [&] { add_round(set, 36); });
    build(Mesh::coarse_round, [&] { add_round(set, 12); });
    build(Mesh::cylinder, [&] { add_cylinder(set); });
    build(Mesh::facet, [&] { set.add_triangle({{0, 0, 0}, 0, z}, {{1, 0, 0}, 0, z}, {{0, 1, 0}, 0, z}); });
    build(Mesh::square, [&] {
        set.add_grid(2, 2, [&](std::uint32_t row, std::uint32_t column) {
            return Vertex{Vec3(column, row, 0), 0, z};
        });
    });
    build(Mesh::backdrop, [&] { add_backdrop(set); });
    build(Mesh::land, [&] { add_land(set); });
    build(Mesh::tree, [&] { add_tree(set); });
    return set;
}

}  // namespace backstep::client
