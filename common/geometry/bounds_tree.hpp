#pragma once

#include <cmath>
#include <functional>
#include <span>
#include <type_traits>
#include <vector>

#include "geometry/bounds.hpp"

namespace backstep::geometry {

/// A bounding volume hierarchy that never changes, with four children to a node. Its shape, and the order of
/// a search, are the same on every platform.
class BoundsTree {
    struct Ignore {
        void operator()(std::uint32_t /*leaf*/) const {}
    };

public:
    using BoundsOf = std::function<Bounds(std::uint32_t item)>;
    /// Gives the number, below 2^31, by which searches name the leaf that has these items.
    using MakeLeaf = std::function<std::uint32_t(std::span<const std::uint32_t> items)>;

    BoundsTree() = default;
    /// Over the items below `count`, of which `bounds_of` may leave some out by giving an empty box. By
    /// default each item is a leaf, with its own number.
    BoundsTree(
        std::uint32_t count, const BoundsOf& bounds_of, std::uint32_t leaf_items = 1,
        const MakeLeaf& make_leaf = [](std::span<const std::uint32_t> items) { return items[0]; });

    [[nodiscard]] const Bounds& bounds() const { return bounds_; }

    /// Calls `visit(leaf)` for each one that overlaps the box, and reaches into `part`.
    template <class Visit, class Part = Everywhere>
    void search(const Bounds& box, const Visit& visit, const Part& part = {}) const {
        std::array<std::uint32_t, kMaxPending> pending;
        pending[0] = 0;
        for (std::size_t count = nodes_.empty() ? 0 : 1; count > 0;) {
            const std::uint32_t child = pending[--count];
            if (is_leaf(child)) {
                visit(child - kLeaf);
                continue;
            }
            const Node& node = nodes_[child];
            auto hit = (node.sides[0] <= box.high.x) & (node.sides[1] <= box.high.y) &
                       (node.sides[2] <= box.high.z) & (node.sides[3] >= box.low.x) &
                       (node.sides[4] >= box.low.y) & (node.sides[5] >= box.low.z);
            if constexpr (std::is_same_v<Part, HalfSpace>) {
                const auto farthest = [&](std::size_t axis, float along) {
                    return node.sides[along > 0 ? axis + 3 : axis] * along;
                };
                hit &= farthest(0, part.normal.x) + farthest(1, part.normal.y) + farthest(2, part.normal.z) >=
                       part.level_m;
            }
            const std::size_t first = count;
            for (std::size_t i = 0; i < 4; ++i) {
                pending[count] = node.children[i];
                count += static_cast<std::size_t>(hit[i] & 1);
            }
            // The first of several waits longest. In place of a leaf or of none, the root is fetched.
            prefetch_node(count > first && !is_leaf(pending[first]) ? pending[first] : 0);
        }
    }

    /// The same for the leaves within `radius_m` of a ray, roughly the nearest first. `visit` may lower
    /// `limit_m`. `prefetch` gets a leaf that may be visited soon.
    template <class Visit, class Prefetch = Ignore>
    void cast(Vec3 origin_m, Vec3 direction, float radius_m, const float& limit_m, const Visit& visit,
              const Prefetch& prefetch = {}) const {
        const Slabs slabs(origin_m, direction, radius_m, bounds_);
        struct Pending {
            std::uint32_t child;
            float entry_m;
        };
        std::array<Pending, kMaxPending> pending;
        pending[0] = {0, 0};
        for (std::size_t count = nodes_.empty() ? 0 : 1; count > 0;) {
            const Pending next = pending[--count];
            if (next.entry_m > limit_m) continue;
            if (is_leaf(next.child)) {
                visit(next.child - kLeaf);
                continue;
            }
            const Node& node = nodes_[next.child];
            Four enter{};
            Four leave = Four{} + limit_m;
            for (std::size_t axis = 0; axis < 3; ++axis) {
                const Slabs::Axis& slab = slabs.axes[axis];
                const Four in = (node.sides[slab.near_side] - slab.near_origin_m) * slab.per_m;
                const Four out = (node.sides[slab.far_side] - slab.far_origin_m) * slab.per_m;
                enter = in > enter ? in : enter;
                leave = out < leave ? out : leave;
            }
            const auto hit = enter <= leave;
            const std::size_t first = count;
            for (std::size_t i = 0; i < 4; ++i) {
                pending[count] = {node.children[i], enter[i]};
                count += static_cast<std::size_t>(hit[i] & 1);
            }
            for (std::size_t i = first; i < count; ++i) {
                if (const std::uint32_t child = pending[i].child; is_leaf(child)) {
                    prefetch(child - kLeaf);
                } else {
                    prefetch_node(child);
                }
            }
            for (std::size_t i = first + 1; i < count; ++i) {
                if (pending[i].entry_m > pending[i - 1].entry_m) std::swap(pending[i], pending[i - 1]);
            }
        }
    }

private:
    /// From this depth on a node is split by count, so that none lies 16 deeper.
    static constexpr int kMaxSpatialDepth = 24;
    static constexpr std::size_t kMaxPending = 3 * (kMaxSpatialDepth + 16) + 4;
    static constexpr std::uint32_t kLeaf = 1U << 31;

    struct alignas(64) Node {
        Four sides[6];  ///< The low x, y and z of each child, then the high ones. An unused one is empty.
        /// A node's index; or kLeaf plus a leaf's number.
        std::array<std::uint32_t, 4> children;
    };
    struct Slabs {
        struct Axis {
            std::size_t near_side;
            std::size_t far_side;
            float near_origin_m;
            float far_origin_m;
            float per_m;
        };
        Slabs(Vec3 origin_m, Vec3 direction, float radius_m, const Bounds& bounds) {
            // Rounding must not let a ray slip between two boxes that share a side.
            const Vec3 far_m = glm::max(origin_m, -origin_m) + glm::max(-bounds.low, bounds.high);
            const float padding_m = radius_m + 1e-6F * (far_m.x + far_m.y + far_m.z);
            for (int i = 0; i < 3; ++i) {
                const auto axis = static_cast<std::size_t>(i);
                const std::size_t flip = 3 * static_cast<std::size_t>(std::signbit(direction[i]));
                const float ahead_m = std::copysign(padding_m, direction[i]);
                axes[axis] = {axis + flip, axis + 3 - flip, origin_m[i] + ahead_m, origin_m[i] - ahead_m,
                              1 / (direction[i] + std::copysign(1e-20F, direction[i]))};
            }
        }
        std::array<Axis, 3> axes;
    };
    class Builder;

    static bool is_leaf(std::uint32_t child) { return child >= kLeaf; }
    [[gnu::always_inline]] void prefetch_node(std::uint32_t index) const {
        __builtin_prefetch(&nodes_[index]);
        __builtin_prefetch(&nodes_[index].children);
    }

    std::vector<Node> nodes_;
    Bounds bounds_;
};

}  // namespace backstep::geometry
