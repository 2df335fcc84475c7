// How much work an island needs. A soft constraint gives way by its load over the square of the substep rate,
// whatever the bodies' size; so small things, heavy loads and strong gravity need more substeps. All of it
// follows from the island's own state, which keeps islands independent.
#pragma once

#include "physics/step/active_set.hpp"

namespace backstep::physics {

class IslandGroups;

struct Effort {
    std::uint8_t level = 0;     ///< Each one has about 1.4 times the substeps of the one before.
    bool exact_joints = false;  ///< Whether a JointTree solves its joints.
    std::uint8_t slices = 1;    ///< How often in a tick its contacts' points are found.
    std::uint8_t hold = 0;      ///< The ticks for which the level stays, although less would do.
    std::uint8_t jolt = 0;      ///< How many of the levels are for a blow in this tick alone.

    static constexpr std::uint8_t kTopLevel = 14;
    static constexpr std::uint8_t kHoldTicks = 7;

    /// In each slice.
    [[nodiscard]] std::uint32_t substeps(const Settings& settings) const;
    /// As Motion::effort. The next tick starts from it, or a load near a threshold would make an island
    /// flicker.
    [[nodiscard]] std::uint8_t record() const {
        return static_cast<std::uint8_t>((level - jolt) << 4 | hold << 1 | (exact_joints ? 1 : 0));
    }
    [[nodiscard]] bool steps_like(const Effort& other) const {
        return level == other.level && slices == other.slices;
    }
};

class EffortPlanner {
public:
    explicit EffortPlanner(const BodyCache& cache) : cache_(cache) {}

    /// The islands must have been found. `weights` are theirs, by their first bodies.
    void plan(const Settings& settings, const ActiveSet& set, const IslandGroups& islands,
              std::span<const std::uint32_t> weights);

    [[nodiscard]] const Effort& of_island(std::uint32_t island) const { return efforts_[island]; }
    /// Whether the set's joint with this index belongs to a JointTree. One that closes a loop never does.
    [[nodiscard]] bool is_in_tree(std::size_t joint) const { return in_tree_[joint] != 0; }

private:
    /// What is known of an island's dynamic bodies. Rates are in multiples of the settings' substep rate,
    /// squared.
    struct Survey {
        Aabb centres;
        float mass;
        float mass_squared;
        float mass_by_size;
        float heaviest;
        float lightest;
        float smallest_m;
        std::uint32_t joints;
        std::uint8_t last_record;  ///< The highest.
        bool had_exact_joints;
        bool look_at_contacts;
        float stack_weight;  ///< The most that its bodies' piling up could load a contact with.
        float slenderness;   ///< Its height over its width, squared.
        float trouble;       ///< Above 1, its contacts are too soft at the settings' rate.
        float rate;          ///< That they need, if so.
        float joint_trouble;
        float tree_rate;
        float loop_rate;
        float spin_rate;
        float spin_slices;
        float impact_slices;
        float jolt_speed;  ///< Of the hardest blow on a soft body.
        Aabb soft_velocities;
        bool has_soft;
        bool grounded;   ///< It has a contact with a body that is not dynamic.
        bool has_actor;  ///< Legs and wheels find their ground once a tick, so it cannot be sliced.
        bool lively;     ///< Its bodies move too fast for a few millimetres to show.

        [[nodiscard]] std::uint32_t last_level() const { return last_record >> 4U; }
    };

    void survey_bodies(const ActiveSet& set, const IslandGroups& islands);
    void screen(Survey& survey) const;
    void weigh_contact(const CachedBody& owner, const ActiveContact& active, Survey& survey) const;
    void time_impact(const CachedBody& owner, const ActiveContact& active, Survey& survey) const;
    void weigh_jolt(const CachedBody& owner, const ActiveContact& active, Survey& survey) const;
    void weigh_joints(const ActiveSet& set, const IslandGroups& islands,
                      std::span<const std::uint32_t> weights);
    void weigh_joint(const Joint& joint, bool closes_loop, Survey& survey) const;
    /// In multiples of the settings' substep rate.
    [[nodiscard]] float affordable_rate(const Survey& survey, std::uint32_t weight) const;
    [[nodiscard]] Effort decide(const Survey& survey, std::uint32_t weight) const;
    [[nodiscard]] float trouble_of(const Survey& survey, float load, float give_m_per_n, float size_m) const;

    const BodyCache& cache_;
    Settings settings_;
    float substep_hz_ = 0;
    float gravity_ = 0;
    std::vector<Survey> surveys_;  ///< By an island's first body, as is the next.
    std::vector<Effort> efforts_;
    std::vector<std::uint32_t> joined_;  ///< A union-find forest, whose last node is all that is not dynamic.
    std::vector<std::uint32_t> joint_counts_;
    std::vector<std::uint8_t> in_tree_;
};

}  // namespace backstep::physics
