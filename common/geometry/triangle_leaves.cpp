#include "geometry/triangle_leaves.hpp"

namespace backstep::geometry {

std::uint32_t TriangleLeaves::add(std::span<const Triangle> triangles) {
    std::array<Entry, kMaxTriangles> entries;
    std::array<Vec3, kMaxVertices> vertices_m;
    Head head{};
    for (const Triangle& triangle : triangles) {
        Entry& entry = entries[head.triangles++] = {{}, triangle.bend_steps, triangle.index};
        for (std::size_t i = 0; i < 3; ++i) {
            Vec3* const end = vertices_m.data() + head.vertices;
            Vec3* const found = std::find(vertices_m.data(), end, triangle.corners_m[i]);
            if (found == end) vertices_m[head.vertices++] = triangle.corners_m[i];
            entry.corners[i] = static_cast<std::uint8_t>(found - vertices_m.data());
        }
    }
    bytes_.resize(bytes_.size() - sizeof(Head));
    const auto number = static_cast<std::uint32_t>(bytes_.size() / sizeof(Head));
    for (const auto part : {std::as_bytes(std::span<const Head>(&head, 1)),
                            std::as_bytes(std::span(entries.data(), head.triangles)),
                            std::as_bytes(std::span(vertices_m.data(), head.vertices))})
        bytes_.insert(bytes_.end(), part.begin(), part.end());
    bytes_.resize(bytes_.size() + sizeof(Head));
    return number;
}

}  // namespace backstep::geometry
