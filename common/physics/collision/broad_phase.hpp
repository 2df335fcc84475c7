#pragma once

#include "base/page_pool.hpp"
#include "physics/collision/box_tree.hpp"
#include "physics/step/workers.hpp"
#include "physics/world/records.hpp"

#include <span>

namespace backstep::physics {

/// A body's place in the caches' arrays. It depends on history, so no result may depend on it.
using Slot = std::uint32_t;

/// Keeps, for each body, the others whose fat boxes overlap its own. A fat box holds the body's true box with
/// room to spare, so a body that hardly moves costs nothing here. The lists depend on history, but always
/// include every pair whose true boxes overlap and of which one is dynamic.
class BroadPhase {
public:
    struct Neighbour {
        BodyId id;
        Slot slot : 30;
        bool fixed : 1;
        bool owned : 1;  ///< Whether the body whose list this is would own their contact.
    };

    explicit BroadPhase(Workers& workers) : workers_(workers), found_(workers) {}

    /// The body has no box until it is first moved.
    void add(Slot slot, const Properties& body);
    void remove(Slot slot);
    /// Whether the fat box still suits a body that needs `box`, and would get `fat_box` if it were moved.
    [[nodiscard]] bool fits(Slot slot, const Aabb& box, const Aabb& fat_box) const {
        const Proxy& proxy = proxies_[slot];
        return proxy.leaf != kNoLeaf && proxy.fat_box.contains(box) &&
               proxy.fat_box.half_area() <= 2 * fat_box.half_area();
    }
    [[nodiscard]] const Aabb& fat_box(Slot slot) const { return proxies_[slot].fat_box; }
    void move(Slot slot, const Aabb& fat_box);
    /// Brings the lists up to date with the moves so far.
    void update_neighbours();

    /// By rising id.
    [[nodiscard]] std::span<const Neighbour> neighbours(Slot slot) const { return proxies_[slot].neighbours; }
    /// Its items are slots, and its leaves are fat boxes.
    [[nodiscard]] const BoxTree& tree() const { return tree_; }

private:
    static constexpr BoxTree::Leaf kNoLeaf = 0xFFFFFFFF;

    /// Lists grow and shrink as bodies move, which must not reach the heap.
    template <class T>
    struct Pooled {
        using value_type = T;
        Pooled() = default;
        template <class U>
        explicit Pooled(const Pooled<U>& /*other*/) {}
        T* allocate(std::size_t count) { return static_cast<T*>(page_pool::allocate(count * sizeof(T))); }
        void deallocate(T* block, std::size_t count) { page_pool::release(block, count * sizeof(T)); }
        bool operator==(const Pooled&) const = default;
    };
    using NeighbourList = std::vector<Neighbour, Pooled<Neighbour>>;

    struct Proxy {
        Aabb fat_box;
        BoxTree::Leaf leaf = kNoLeaf;
        BodyId id = kNoBody;
        BodyType type = BodyType::fixed;
        bool moved = false;
        std::uint64_t rank = 0;
        NeighbourList neighbours;
    };
    /// A change to the list of a body that did not move.
    struct Edit {
        Slot list;
        Neighbour neighbour;
        bool add;
    };
    struct Found {
        std::vector<Neighbour> neighbours;
        std::vector<Edit> edits;
        std::vector<std::uint32_t> queue;
    };

    /// The entry for `other` in the list of `slot`.
    [[nodiscard]] Neighbour entry(Slot slot, Slot other) const;
    void find_neighbours(Slot slot, Found& found);
    void apply(const Edit& edit);

    Workers& workers_;
    BoxTree tree_;
    std::vector<Proxy> proxies_;
    std::vector<Slot> moved_;
    PerThread<Found> found_;
};

}  // namespace backstep::physics
