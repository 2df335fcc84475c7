// Top down, by halving the longest side of the box around the items' centres. The standard library's
// partitions leave an order that differs between its makers, so none is used.
#include "geometry/bounds_tree.hpp"

#include <algorithm>
#include <cmath>

namespace backstep::geometry {
namespace {

/// An item this many times the mean size would widen every box above it, so such items get a branch apart.
constexpr float kLargeFactor = 8;

struct Item {
    std::array<float, 3> centre;
    std::uint32_t index;
};

float longest_side(const Bounds& box) {
    const Vec3 size = box.high - box.low;
    return std::max({size.x, size.y, size.z});
}

/// Moves those that pass the test to the front, and counts them. It has no branch to mispredict.
template <class Test>
std::size_t move_to_front(std::span<Item> items, const Test& passes) {
    std::size_t count = 0;
    for (Item& item : items) {
        const Item next = item;
        item = items[count];
        items[count] = next;
        count += passes(next) ? 1U : 0U;
    }
    return count;
}

struct Group {
    std::span<Item> items;
    Bounds centres;  ///< It may be too large.
};

Group group_of(std::span<Item> items) {
    Group group{items, {}};
    for (const Item& item : items) group.centres.add(Vec3(item.centre[0], item.centre[1], item.centre[2]));
    return group;
}

/// Leaves the lower half in `group`, and returns the upper one.
Group split(Group& group, bool by_space) {
    const Vec3 size = group.centres.high - group.centres.low;
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.z >= size.y ? 2 : 1;
    const float middle = group.centres.centre()[axis];
    const auto is_low = [&](const Item& item) {
        return item.centre[static_cast<std::size_t>(axis)] < middle;
    };
    std::size_t count = by_space ? move_to_front(group.items, is_low) : 0;
    Group upper = group;
    if (count == 0 || count == group.items.size()) {
        count = group.items.size() / 2;
    } else {
        group.centres.high[axis] = upper.centres.low[axis] = middle;
    }
    upper.items = group.items.subspan(count);
    group.items = group.items.first(count);
    return upper;
}

}  // namespace

class BoundsTree::Builder {
public:
    const BoundsOf& bounds_of;
    std::uint32_t leaf_items;
    const MakeLeaf& make_leaf;
    std::vector<Node>& nodes;
    std::vector<std::uint32_t> leaf{};

    /// Of the first `count` groups, which it splits further.
    Bounds add_node(std::array<Group, 4> groups, std::size_t count, int depth) {
        for (; count < groups.size(); ++count) {
            Group& largest = *std::max_element(
                groups.begin(), groups.begin() + count,
                [](const Group& a, const Group& b) { return a.items.size() < b.items.size(); });
            if (largest.items.size() <= leaf_items) break;
            groups[count] = split(largest, depth < kMaxSpatialDepth);
        }
        const std::size_t index = nodes.size();
        nodes.emplace_back();
        Node node{};
        Bounds all;
        for (std::size_t i = 0; i < groups.size(); ++i) {
            const Bounds box = i < count ? add_child(groups[i].items, depth + 1, node.children[i]) : Bounds{};
            for (int axis = 0; axis < 3; ++axis) {
                node.sides[axis][i] = box.low[axis];
                node.sides[axis + 3][i] = box.high[axis];
            }
            all.add(box);
        }
        nodes[index] = node;
        return all;
    }

private:
    Bounds add_child(std::span<Item> items, int depth, std::uint32_t& child) {
        if (items.size() > leaf_items) {
            child = static_cast<std::uint32_t>(nodes.size());
            return add_node({group_of(items)}, 1, depth);
        }
        leaf.clear();
        Bounds box;
        for (const Item& item : items) box.add(bounds_of(leaf.emplace_back(item.index)));
        child = kLeaf + make_leaf(leaf);
        return box;
    }
};

BoundsTree::BoundsTree(std::uint32_t count, const BoundsOf& bounds_of, std::uint32_t leaf_items,
                       const MakeLeaf& make_leaf) {
    std::vector<Item> items;
    items.reserve(count);
    std::vector<float> sizes(count);
    double total_size = 0;
    for (std::uint32_t index = 0; index < count; ++index) {
        const Bounds box = bounds_of(index);
        if (box.empty()) continue;
        const Vec3 centre = box.centre();
        items.push_back({{centre.x, centre.y, centre.z}, index});
        total_size += sizes[index] = longest_side(box);
    }
    if (items.empty()) return;

    const auto large = static_cast<float>(kLargeFactor * total_size / static_cast<double>(items.size()));
    const std::size_t small =
        move_to_front(items, [&](const Item& item) { return sizes[item.index] <= large; });
    nodes_.reserve(items.size() / leaf_items + 1);
    bounds_ = Builder{bounds_of, leaf_items, make_leaf, nodes_}.add_node(
        {group_of(std::span(items).first(small)), group_of(std::span(items).subspan(small))},
        small < items.size() ? 2 : 1, 0);
}

}  // namespace backstep::geometry
