#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "geometry/triangle.hpp"

namespace backstep::geometry {

/// A mesh's triangles in small groups, each with its own vertices beside it. A search is bound by memory, and
/// this way reads one short run of it for a leaf of the tree.
class TriangleLeaves {
public:
    static constexpr std::uint32_t kMaxTriangles = 8;
    static constexpr std::size_t kMaxVertices = std::size_t{3} * kMaxTriangles;

    struct Entry {
        std::array<std::uint8_t, 3> corners;  ///< Among the leaf's vertices.
        std::uint8_t bend;
        std::uint32_t index;
    };
    struct Leaf {
        std::span<const Entry> entries;
        std::span<const Vec3> vertices_m;

        [[nodiscard]] Triangle triangle(const Entry& entry) const {
            const auto [a, b, c] = entry.corners;
            return {{vertices_m[a], vertices_m[b], vertices_m[c]}, entry.index, entry.bend};
        }
    };

    void reserve(std::size_t triangles) { bytes_.reserve(32 * triangles); }
    /// Returns the leaf's number.
    std::uint32_t add(std::span<const Triangle> triangles);

    [[nodiscard]] Leaf operator[](std::uint32_t number) const {
        const std::byte* const first = bytes_.data() + number * sizeof(Head);
        const Head& head = *reinterpret_cast<const Head*>(first);
        const auto* const entries = reinterpret_cast<const Entry*>(first + sizeof(Head));
        return {{entries, head.triangles},
                {reinterpret_cast<const Vec3*>(entries + head.triangles), head.vertices}};
    }
    void prefetch(std::uint32_t number) const {
        for (const std::size_t offset : {0U, 64U, 128U})
            __builtin_prefetch(bytes_.data() + std::min(number * sizeof(Head) + offset, bytes_.size()));
    }

private:
    struct Head {
        std::uint16_t triangles;
        std::uint16_t vertices;
    };

    std::vector<std::byte> bytes_;
};

}  // namespace backstep::geometry
