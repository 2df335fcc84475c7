#include "physics/box_tree.hpp"

#include <utility>

// The cost of a tree is the summed area of its inner boxes. Insertion descends greedily by that cost, and
// rotations on the way back up repair what the order of insertion spoiled (Kensler, "Tree Rotations for
// Improving Bounding Volume Hierarchies").

namespace backstep::physics {

std::uint32_t BoxTree::allocate() {
    if (first_free_ != kNone) return std::exchange(first_free_, ancestry_[first_free_].parent);
    nodes_.emplace_back();
    ancestry_.emplace_back();
    return static_cast<std::uint32_t>(nodes_.size() - 1);
}

void BoxTree::release(std::uint32_t index) {
    ancestry_[index].parent = std::exchange(first_free_, index);
}

std::uint32_t BoxTree::choose_sibling(const Aabb& box) const {
    const float own_area = box.half_area();
    std::uint32_t index = root_;
    float merged_area = nodes_[index].box.merged(box).half_area();
    std::uint32_t best = index;
    float best_cost = merged_area;
    float growth_above = 0;
    while (!nodes_[index].is_leaf()) {
        growth_above += merged_area - nodes_[index].box.half_area();
        const std::array<std::uint32_t, 2> children = nodes_[index].children;
        std::array<float, 2> merged{};
        std::array<float, 2> least_cost{};
        for (std::size_t i = 0; i < 2; ++i) {
            const Node& child = nodes_[children[i]];
            merged[i] = child.box.merged(box).half_area();
            if (growth_above + merged[i] <= best_cost) {
                best = children[i];
                best_cost = growth_above + merged[i];
            }
            least_cost[i] =
                child.is_leaf() ? merged[i] : merged[i] - std::max(child.box.half_area() - own_area, 0.0F);
        }
        std::size_t next = least_cost[1] < least_cost[0] ? 1 : 0;
        if (least_cost[0] == least_cost[1]) {
            // Equal boxes would otherwise form one long chain.
            const bool same_size = merged[0] == merged[1];
            const bool fewer = ancestry_[children[1]].leaves < ancestry_[children[0]].leaves;
            next = (same_size ? fewer : merged[1] < merged[0]) ? 1 : 0;
        }
        if (growth_above + least_cost[next] > best_cost) break;
        index = children[next];
        merged_area = merged[next];
        if (growth_above + merged_area <= best_cost) best = index;
    }
    return best;
}

void BoxTree::replace_child(std::uint32_t parent, std::uint32_t old_child, std::uint32_t new_child) {
    ancestry_[new_child].parent = parent;
    if (parent == kNone) {
        root_ = new_child;
        return;
    }
    std::array<std::uint32_t, 2>& children = nodes_[parent].children;
    children[children[0] == old_child ? 0 : 1] = new_child;
}

void BoxTree::refit(std::uint32_t index) {
    auto& [first, second] = nodes_[index].children;
    // A search recurses only into the first child, so this bounds its stack however lopsided the tree is.
    if (ancestry_[first].leaves > ancestry_[second].leaves) std::swap(first, second);
    nodes_[index].box = nodes_[first].box.merged(nodes_[second].box);
    ancestry_[index].leaves = ancestry_[first].leaves + ancestry_[second].leaves;
}

/// Swaps a child with one of its nephews, if that shrinks the nephew's parent.
void BoxTree::rotate(std::uint32_t index) {
    float best_gain = 0;
    std::uint32_t sinking = kNone;
    std::uint32_t rising = kNone;
    for (std::size_t side = 0; side < 2; ++side) {
        const std::uint32_t child = nodes_[index].children[side];
        const Node& brother = nodes_[nodes_[index].children[1 - side]];
        if (brother.is_leaf()) continue;
        const float area = brother.box.half_area();
        for (std::size_t kept = 0; kept < 2; ++kept) {
            const float gain =
                area - nodes_[child].box.merged(nodes_[brother.children[kept]].box).half_area();
            if (gain > best_gain) {
                best_gain = gain;
                sinking = child;
                rising = brother.children[1 - kept];
            }
        }
    }
    if (sinking == kNone) return;
    const std::uint32_t brother = ancestry_[rising].parent;
    replace_child(index, sinking, rising);
    replace_child(brother, rising, sinking);
    refit(brother);
    refit(index);
}

BoxTree::Leaf BoxTree::insert(const Aabb& box, std::uint32_t item) {
    const Leaf leaf = allocate();
    nodes_[leaf] = {box, {item, kNone}};
    ancestry_[leaf] = {kNone, 1};
    if (root_ == kNone) return root_ = leaf;

    const std::uint32_t sibling = choose_sibling(box);
    const std::uint32_t parent = allocate();
    replace_child(ancestry_[sibling].parent, sibling, parent);
    nodes_[parent].children = {sibling, leaf};
    ancestry_[sibling].parent = ancestry_[leaf].parent = parent;
    for (std::uint32_t index = parent; index != kNone; index = ancestry_[index].parent) {
        refit(index);
        rotate(index);
    }
    return leaf;
}

void BoxTree::erase(Leaf leaf) {
    const std::uint32_t parent = ancestry_[leaf].parent;
    release(leaf);
    if (parent == kNone) {
        root_ = kNone;
        return;
    }
    const auto [first, second] = nodes_[parent].children;
    const std::uint32_t above = ancestry_[parent].parent;
    replace_child(above, parent, first == leaf ? second : first);
    release(parent);
    for (std::uint32_t index = above; index != kNone; index = ancestry_[index].parent) refit(index);
}

}  // namespace backstep::physics
