#pragma once

#include <functional>
#include <vector>

#include "geometry/bounds.hpp"

namespace backstep::geometry {

/// A bounding volume hierarchy that never changes, with four children to a node. Its shape, and the order of
/// a search, are the same on every platform.
class BoundsTree {
public:
    static constexpr std::uint32_t kMaxLeafItems = 4;

    BoundsTree() = default;
    /// Over the items below `count`, of which `bounds_of` may leave some out by giving an empty box. `order`
    /// gets the rest; the searches give places in that list.
    BoundsTree(std::uint32_t count, const std::function<Bounds(std::uint32_t)>& bounds_of,
               std::uint32_t leaf_items, std::vector<std::uint32_t>& order);

    [[nodiscard]] const Bounds& bounds() const { return bounds_; }

    /// Calls `visit(place)` for each item of each leaf that overlaps the box.
    template <class Visit>
    void search(const Bounds& box, const Visit& visit) const {
        std::array<std::uint32_t, kMaxPending> pending;
        pending[0] = 0;
        for (std::size_t count = nodes_.empty() ? 0 : 1; count > 0;) {
            const std::uint32_t child = pending[--count];
            if (is_leaf(child)) {
                visit_leaf(child, visit);
                continue;
            }
            const Node& node = nodes_[child];
            const auto hit = (node.sides[0] <= box.high.x) & (node.sides[1] <= box.high.y) &
                             (node.sides[2] <= box.high.z) & (node.sides[3] >= box.low.x) &
                             (node.sides[4] >= box.low.y) & (node.sides[5] >= box.low.z);
            for (std::size_t i = 0; i < 4; ++i) {
                pending[count] = node.children[i];
                count += static_cast<std::size_t>(hit[i] & 1);
            }
        }
    }

    /// The same for the leaves within `radius_m` of a ray, roughly the nearest first. `visit` may lower
    /// `limit_m`.
    template <class Visit>
    void cast(Vec3 origin_m, Vec3 direction, float radius_m, const float& limit_m, const Visit& visit) const {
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
                visit_leaf(next.child, visit);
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
            for (std::size_t i = first + 1; i < count; ++i) {
                if (pending[i].entry_m > pending[i - 1].entry_m) std::swap(pending[i], pending[i - 1]);
            }
        }
    }

private:
    using Four = float __attribute__((vector_size(16)));

    /// From this depth on a node is split by count, so that none lies 16 deeper.
    static constexpr int kMaxSpatialDepth = 24;
    static constexpr std::size_t kMaxPending = 3 * (kMaxSpatialDepth + 16) + 4;
    static constexpr std::uint32_t kLeaf = 1U << 31;

    struct Node {
        Four sides[6];  ///< The low x, y and z of each child, then the high ones. An unused one is empty.
        /// A node's index; or kLeaf, four times the first place, and the number of further items.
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
        Slabs(Vec3 origin_m, Vec3 direction, float radius_m, const Bounds& bounds);
        std::array<Axis, 3> axes;
    };
    class Builder;

    static bool is_leaf(std::uint32_t child) { return child >= kLeaf; }
    template <class Visit>
    static void visit_leaf(std::uint32_t leaf, const Visit& visit) {
        const std::uint32_t first = (leaf - kLeaf) / kMaxLeafItems;
        for (std::uint32_t place = first; place <= first + leaf % kMaxLeafItems; ++place) visit(place);
    }

    std::vector<Node> nodes_;
    Bounds bounds_;
};

}  // namespace backstep::geometry
