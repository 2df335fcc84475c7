#include "physics/collision/broad_phase.hpp"

#include "physics/step/scratch.hpp"

namespace backstep::physics {

void BroadPhase::add(Slot slot, const Properties& body) {
    if (slot >= proxies_.size()) {
        proxies_.resize(slot + 1);
        moved_.reserve(proxies_.capacity());
    }
    proxies_[slot].id = body.id;
    proxies_[slot].type = body.type;
    proxies_[slot].rank = owner_rank(body);
}

BroadPhase::Neighbour BroadPhase::entry(Slot slot, Slot other) const {
    // There are no more slots than ids; the remainder shows the compiler that it fits.
    return {proxies_[other].id, other % kBodyIdLimit, proxies_[other].type == BodyType::fixed,
            proxies_[slot].rank < proxies_[other].rank};
}

void BroadPhase::remove(Slot slot) {
    Proxy& proxy = proxies_[slot];
    for (const Neighbour& neighbour : proxy.neighbours)
        apply({neighbour.slot, entry(neighbour.slot, slot), false});
    proxy.neighbours.clear();
    if (proxy.leaf != kNoLeaf) tree_.erase(proxy.leaf);
    proxy.leaf = kNoLeaf;
}

void BroadPhase::move(Slot slot, const Aabb& fat_box) {
    Proxy& proxy = proxies_[slot];
    if (proxy.leaf == kNoLeaf) {
        proxy.leaf = tree_.insert(fat_box, slot);
    } else {
        tree_.move(proxy.leaf, fat_box);
    }
    proxy.fat_box = fat_box;
    if (!proxy.moved) moved_.push_back(slot);
    proxy.moved = true;
}

void BroadPhase::apply(const Edit& edit) {
    NeighbourList& list = proxies_[edit.list].neighbours;
    // Most lists are short, and counting mispredicts no branch.
    const auto comes_before = [&](const Neighbour& entry) { return entry.id < edit.neighbour.id; };
    const auto at = list.size() <= 64 ? list.begin() + std::ranges::count_if(list, comes_before)
                                      : std::ranges::partition_point(list, comes_before);
    if (edit.add) {
        list.insert(at, edit.neighbour);
    } else {
        list.erase(at);
    }
}

/// Replaces the list of a body that moved, and notes what that means for the lists of those that did not.
void BroadPhase::find_neighbours(Slot slot, Found& found) {
    Proxy& proxy = proxies_[slot];
    std::vector<Neighbour>& fresh = found.neighbours;
    fresh.clear();
    if (proxy.leaf == kNoLeaf) return;
    for (const Slot other : tree_.collect(proxy.fat_box, found.queue)) {
        if (other != slot && (proxy.type == BodyType::dynamic || proxies_[other].type == BodyType::dynamic))
            fresh.push_back(entry(slot, other));
    }
    std::sort(fresh.begin(), fresh.end(), [](const Neighbour& a, const Neighbour& b) { return a.id < b.id; });

    const auto note = [&](const Neighbour& other, bool add) {
        if (!proxies_[other.slot].moved) found.edits.push_back({other.slot, entry(other.slot, slot), add});
    };
    auto old = proxy.neighbours.cbegin();
    for (const Neighbour& neighbour : fresh) {
        while (old != proxy.neighbours.cend() && old->id < neighbour.id) note(*old++, false);
        if (old != proxy.neighbours.cend() && old->id == neighbour.id) {
            ++old;
        } else {
            note(neighbour, true);
        }
    }
    while (old != proxy.neighbours.cend()) note(*old++, false);
    make_room(proxy.neighbours, fresh.size(), 8);
    proxy.neighbours.assign(fresh.begin(), fresh.end());
}

void BroadPhase::update_neighbours() {
    found_.for_each([&](Found& found) {
        make_room(found.neighbours, 0);
        grow_to(found.queue, tree_.scratch_size());
        make_room(found.edits, proxies_.size());
    });
    workers_.for_each(moved_.size(), 16, [&](std::size_t i, std::uint32_t thread) {
        find_neighbours(moved_[i], found_[thread]);
    });
    found_.for_each([&](Found& found) {
        const std::span<const Edit> edits = found.edits;
        for (std::size_t i = 0; i < edits.size(); ++i) {
            // The lists lie all over memory.
            if (i + 8 < edits.size()) {
                __builtin_prefetch(&proxies_[edits[i + 8].list].neighbours);
                const NeighbourList& soon = proxies_[edits[i + 4].list].neighbours;
                for (std::size_t at = 0; at < soon.size(); at += 8) __builtin_prefetch(&soon[at]);
            }
            apply(edits[i]);
        }
        found.edits.clear();
    });
    for (const Slot slot : moved_) proxies_[slot].moved = false;
    moved_.clear();
}

}  // namespace backstep::physics
