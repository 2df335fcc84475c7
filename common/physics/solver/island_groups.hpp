#pragma once

#include "physics/solver/effort.hpp"

namespace backstep::physics {

/// What the solver must know of a contact to place it. Bodies are indices into the active set.
struct ContactSummary {
    ActiveContact* contact;
    std::uint32_t other;       ///< The number of bodies in the set, if the other body stands still.
    std::uint8_t point_count;  ///< Zero for a contact that is not solved: a sensor's, or an idle one.
    bool dynamic_other;
    bool bouncy;
    bool elastic;
    bool rolling;
};

/// Some whole islands, with the kinematic bodies that they touch.
struct IslandGroup {
    std::span<const std::uint32_t> bodies;  ///< Rising indices into the active set.
    std::span<const std::uint32_t> joints;  ///< Likewise.
    std::uint32_t weight;                   ///< Its bodies and contacts, counted together.
    Effort effort;                          ///< Its islands have the same level and slices.
};

/// Divides an active set into groups that can be solved apart, each small enough for a core's own cache if
/// its islands are. Islands are independent, so how they are grouped changes no result.
class IslandGroups {
public:
    IslandGroups(const BodyCache& cache, Workers& workers) : cache_(cache), workers_(workers) {}

    void summarize_contacts(const ActiveSet& set);
    /// After that, and without the workers. What follows is valid until the next call.
    void divide(const Settings& settings, ActiveSet& set);

    [[nodiscard]] std::span<const IslandGroup> groups() const { return groups_; }
    /// An island goes by its first body.
    [[nodiscard]] std::uint32_t island_of(std::uint32_t body) const { return parents_[body]; }
    /// The bodies and contacts of its island, counted together.
    [[nodiscard]] std::uint32_t weight_of(std::uint32_t body) const { return weights_[parents_[body]]; }
    [[nodiscard]] const Effort& effort_of(std::uint32_t body) const {
        return planner_.of_island(parents_[body]);
    }
    [[nodiscard]] const EffortPlanner& planner() const { return planner_; }
    /// Searches the islands.
    [[nodiscard]] std::uint32_t heaviest_island(const ActiveSet& set) const;
    /// Those that the body owns.
    [[nodiscard]] std::span<const ContactSummary> contacts_of(std::uint32_t body) const {
        return {contacts_.data() + first_contacts_[body], contacts_.data() + first_contacts_[body + 1]};
    }
    [[nodiscard]] std::span<ContactSummary> contacts_of(std::uint32_t body) {
        return {contacts_.data() + first_contacts_[body], contacts_.data() + first_contacts_[body + 1]};
    }
    /// Where a body is in its group's list. kStill for the index that follows the set's last.
    [[nodiscard]] std::uint32_t place_of(std::uint32_t body) const { return places_[body]; }
    static constexpr std::uint32_t kStill = 0xFFFFFFFF;

private:
    struct Size {
        std::uint32_t bodies;
        std::uint32_t joints;
        std::uint32_t weight;
        Effort effort;
    };

    void find_islands(const ActiveSet& set);
    void choose_groups(std::uint32_t body_count);
    void list_members(ActiveSet& set);

    const BodyCache& cache_;
    Workers& workers_;
    EffortPlanner planner_{cache_};
    std::vector<ContactSummary> contacts_;
    std::vector<Size> sizes_;          ///< By group.
    std::vector<std::uint32_t> open_;  ///< The groups that islands may still join: one for each effort.
    std::vector<IslandGroup> groups_;
    std::vector<std::uint32_t> members_;
    std::vector<std::uint32_t> joints_;

    // By body.
    std::vector<std::uint32_t> first_contacts_;
    std::vector<std::uint32_t> parents_;  ///< A forest, in which an island's root is its first body.
    std::vector<std::uint32_t> weights_;  ///< Of the island, at its root.
    std::vector<std::uint32_t> group_numbers_;
    std::vector<std::uint32_t> places_;
};

}  // namespace backstep::physics
