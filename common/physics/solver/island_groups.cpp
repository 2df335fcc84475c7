#include "physics/solver/island_groups.hpp"

#include <utility>

#include "physics/step/scratch.hpp"
#include "physics/world/union_find.hpp"

namespace backstep::physics {
namespace {

/// Islands are gathered up to this weight. The rows of such a group fit 512 KB of cache, where they stay for
/// all the passes; a lighter one would leave more lanes of its batches empty.
constexpr std::uint32_t kGroupWeight = 800;

}  // namespace

void IslandGroups::summarize_contacts(const ActiveSet& set) {
    const auto still = static_cast<std::uint32_t>(set.bodies.size());
    grow_to(first_contacts_, still + 1, cache_.slot_count() + 1);
    std::uint32_t count = 0;
    for (std::uint32_t body = 0; body < still; ++body) {
        first_contacts_[body] = count;
        count += static_cast<std::uint32_t>(set.contacts[body].size());
    }
    first_contacts_[still] = count;
    make_room(contacts_, kUsualContactsPerBody * cache_.slot_count());
    grow_to(contacts_, count);
    workers_.for_each(still, 128, [&](std::size_t body, std::uint32_t /*thread*/) {
        ContactSummary* summary = contacts_.data() + first_contacts_[body];
        for (ActiveContact& active : set.contacts[body]) {
            const CachedBody& other = cache_[active.other_slot];
            *summary++ = {.contact = &active,
                          .other = other.awake ? other.awake_index : still,
                          .point_count = active.idle ? std::uint8_t{0} : active.contact.point_count,
                          .dynamic_other = active.against_fixed == 0,
                          .bouncy = active.restitution > 0,
                          .elastic = active.elastic > 0,
                          .rolling = active.rolling_radius_m > 0};
        }
    });
}

void IslandGroups::find_islands(const ActiveSet& set) {
    const auto still = static_cast<std::uint32_t>(set.bodies.size());
    for (std::uint32_t body = 0; body < still; ++body) parents_[body] = body;
    for (std::uint32_t body = 0; body < still; ++body) {
        std::uint32_t root = find_root(parents_, body);
        for (const ContactSummary& contact : contacts_of(body)) {
            root = unite(parents_, root, contact.other == still ? body : contact.other);
        }
    }
    for (const JointEnds& ends : set.joint_ends)
        unite(parents_, find_root(parents_, ends.dynamic), ends.other);
    std::fill_n(weights_.begin(), still, 0);
    for (std::uint32_t body = 0; body < still; ++body) {
        parents_[body] = parents_[parents_[body]];  // the root, as parents come first
        weights_[parents_[body]] += 1 + first_contacts_[body + 1] - first_contacts_[body];
    }
}

std::uint32_t IslandGroups::heaviest_island(const ActiveSet& set) const {
    const std::span weights(weights_.data(), set.bodies.size());
    return static_cast<std::uint32_t>(std::ranges::max_element(weights) - weights.begin());
}

void IslandGroups::choose_groups(std::uint32_t body_count) {
    sizes_.clear();
    open_.clear();
    for (std::uint32_t body = 0; body < body_count; ++body) {
        if (parents_[body] == body) {
            const Effort& effort = planner_.of_island(body);
            const auto alike = std::ranges::find_if(
                open_, [&](std::uint32_t group) { return sizes_[group].effort.steps_like(effort); });
            std::uint32_t& number = alike != open_.end() ? *alike : open_.emplace_back(kStill);
            // Crumbs stay with a heavy island, whose batches have lanes to spare.
            const bool joins = number != kStill &&
                               (sizes_[number].weight + weights_[body] <= kGroupWeight ||
                                (sizes_[number].weight > 2 * kGroupWeight && weights_[body] < kBatchLanes));
            if (!joins) {
                number = static_cast<std::uint32_t>(sizes_.size());
                sizes_.push_back({.effort = effort});
            }
            sizes_[number].weight += weights_[body];
            group_numbers_[body] = number;
        }
        group_numbers_[body] = group_numbers_[parents_[body]];
        places_[body] = sizes_[group_numbers_[body]].bodies++;
    }
    places_[body_count] = kStill;
}

void IslandGroups::list_members(ActiveSet& set) {
    for (const JointEnds& ends : set.joint_ends) ++sizes_[group_numbers_[ends.dynamic]].joints;

    // From here on, the counts in `sizes_` are where each group's next member goes.
    groups_.clear();
    Size next{};
    for (Size& size : sizes_) {
        groups_.push_back({{members_.data() + next.bodies, size.bodies},
                           {joints_.data() + next.joints, size.joints},
                           size.weight,
                           size.effort});
        next.bodies += std::exchange(size.bodies, next.bodies);
        next.joints += std::exchange(size.joints, next.joints);
    }
    for (std::uint32_t body = 0; body < set.bodies.size(); ++body) {
        members_[sizes_[group_numbers_[body]].bodies + places_[body]] = body;
    }
    for (std::uint32_t i = 0; i < set.joints.size(); ++i)
        joints_[sizes_[group_numbers_[set.joint_ends[i].dynamic]].joints++] = i;
}

void IslandGroups::divide(const Settings& settings, ActiveSet& set) {
    for (auto* by_body : {&members_, &parents_, &weights_, &group_numbers_, &places_}) {
        grow_to(*by_body, set.bodies.size() + 1, cache_.slot_count() + 1);
    }
    grow_to(joints_, set.joints.size());
    make_room(sizes_, cache_.slot_count());
    make_room(open_, 64);
    make_room(groups_, cache_.slot_count());
    find_islands(set);
    planner_.plan(settings, set, *this, weights_);
    choose_groups(static_cast<std::uint32_t>(set.bodies.size()));
    list_members(set);
}

}  // namespace backstep::physics
