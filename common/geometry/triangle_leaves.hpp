#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include "geometry/bounds.hpp"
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
        /// A bit for each triangle that does not have all its corners beyond one side of the box, or outside
        /// `part`.
        template <class Part>
        [[nodiscard]] unsigned within(const Bounds& box, const Part& part) const {
            const Four low{box.low.x, box.low.y, box.low.z, 0};
            const Four high{box.high.x, box.high.y, box.high.z, 0};
            std::array<unsigned, kMaxVertices> beyond;
            for (std::size_t i = 0; i < vertices_m.size(); ++i) {
                Four point;  // with a number from what follows, which the masks leave out
                std::memcpy(&point, &vertices_m[i], sizeof point);
                beyond[i] = (below(point, low) & 7) | (below(high, point) & 7) << 3;
                if constexpr (std::is_same_v<Part, HalfSpace>)
                    beyond[i] |= static_cast<unsigned>(glm::dot(vertices_m[i], part.normal) < part.level_m)
                                 << 6;
            }
            unsigned inside = 0;
            for (std::size_t i = 0; i < entries.size(); ++i) {
                const auto [a, b, c] = entries[i].corners;
                inside |= static_cast<unsigned>((beyond[a] & beyond[b] & beyond[c]) == 0) << i;
            }
            return inside;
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
    [[gnu::always_inline]] void prefetch(std::uint32_t number) const {
        for (const std::size_t offset : {0U, 64U, 128U})
            __builtin_prefetch(bytes_.data() + std::min(number * sizeof(Head) + offset, bytes_.size()));
    }

private:
    struct Head {
        std::uint16_t triangles;
        std::uint16_t vertices;
    };

    /// It ends with room for one more Head, so that any vertex can be read as four numbers.
    std::vector<std::byte> bytes_ = std::vector<std::byte>(sizeof(Head));
};

}  // namespace backstep::geometry
