#include "physics/shapes/hull_index.hpp"

#include <numeric>

#include "physics/shapes/hull.hpp"

namespace backstep::physics {

void HullColumns::assign(std::span<const Vec3> vertices, std::span<const HullFace> faces) {
    for (std::size_t i = 0; i < (vertices.size() + 3) / 4 * 4; ++i)
        vertices_m.set(i, vertices[std::min(i, vertices.size() - 1)]);
    for (std::size_t i = 0; i < (faces.size() + 3) / 4 * 4; ++i) {
        const HullFace& face = faces[std::min(i, faces.size() - 1)];
        normals.set(i, face.normal);
        offsets_m[i] = face.offset_m;
    }
}

void HullLinks::assign(std::span<const HullFace> faces, std::span<const HullEdge> edges,
                       const std::uint8_t* corners) {
    *this = {};
    for (const HullEdge& edge : edges) {
        ++first_fan[edge.from + 2U];
        ++first_fan[edge.to + 2U];
    }
    std::partial_sum(first_fan.begin(), first_fan.end(), first_fan.begin());
    for (std::size_t index = 0; index < edges.size(); ++index) {
        const HullEdge& edge = edges[index];
        fans[first_fan[edge.from + 1U]++] = edge.left;
        fans[first_fan[edge.to + 1U]++] = edge.right;
        for (const auto& [face, end] : {std::pair(edge.left, edge.to), std::pair(edge.right, edge.from)}) {
            const std::uint8_t* const first = corners + faces[face].first_corner;
            const std::uint8_t* const at = std::find(first, first + faces[face].corner_count - 1, end);
            sides[static_cast<std::size_t>(at - corners)] = static_cast<std::uint8_t>(index);
        }
        sharpest_cosine =
            lowest(sharpest_cosine, 0.5F * glm::length(faces[edge.left].normal + faces[edge.right].normal));
    }
}

}  // namespace backstep::physics
