#pragma once

#include "physics/collision/broad_phase.hpp"
#include "physics/collision/crowds.hpp"
#include "physics/shapes/shape.hpp"
#include "physics/solver/solver_data.hpp"
#include "physics/world/tables.hpp"

namespace backstep::physics {

/// Two bodies have a contact, even at rest, within the sum of their margins, so that the solver stops them at
/// the surface. `fall_m` is how far gravity moves a body in a tick.
inline float speculative_margin_m(const Properties& body, float fall_m) {
    return lowest(0.0075F, 0.5F * body.inner_radius_m) + 0.5F * fall_m * std::fabs(body.gravity_scale);
}
inline float fall_in_a_tick_m(const Settings& settings) {
    return glm::length(settings.gravity) * settings.tick_s() * settings.tick_s();
}

/// A body's records, and what the step derives from them.
struct alignas(64) CachedBody {
    // What rejects a pair comes first, on one cache line.

    /// All that the body may touch in the coming tick, at its present velocities.
    Aabb reach;
    Ball reach_ball;  ///< The same, without the corners of a box.
    /// Whether it takes part in this step: true of a sleeper from the moment that the step wakes it.
    bool awake = false;
    bool needs_fat_box = false;
    bool crowded = false;           ///< It is out of the broad phase, and nothing wakes it.
    bool swept = false;             ///< After the solve: whether its path was tested against moving bodies.
    std::uint32_t awake_index = 0;  ///< While awake: its place among the awake bodies, by rising id.
    float turn_m = 0;               ///< How far turning may advance its surface in the coming tick.
    Slot slot = 0;
    Properties properties;
    Motion motion;
    Shape shape;
    BodyFrame frame;     ///< Its inertia is set only while the body takes part in a step.
    float impact_m = 0;  ///< Scratch: the most that anything closes on it in this tick.
    CrowdCounter::Bucket bucket = 0;
    CrowdCounter::Bucket counted_bucket = 0;
    bool slender = false;  ///< See `is_slender`.

    [[nodiscard]] BodyId id() const { return properties.id; }
    [[nodiscard]] bool dynamic() const { return properties.dynamic(); }
    [[nodiscard]] const Pose& pose() const { return frame.pose; }
    [[nodiscard]] Vec3 velocity_at(Vec3 point_m) const {
        return motion.velocity + glm::cross(motion.angular_velocity, point_m - frame.pose.position_m);
    }
};
static_assert(sizeof(CachedBody) == std::size_t{6} * 64);

/// How many bodies there are of the kinds that most worlds do without, so that those pay nothing for them.
struct Census {
    int sensors = 0;
    int kinematic = 0;
    int locked = 0;
    int actors = 0;

    /// Then no awake body needs a look at its type.
    [[nodiscard]] bool only_dynamic_move() const { return kinematic + sensors == 0; }

    void count(const Properties& body, int change) {
        sensors += body.sensor ? change : 0;
        kinematic += body.type == BodyType::kinematic && !body.sensor ? change : 0;
        locked += body.locks != 0 ? change : 0;
        actors += body.role != BodyRole::plain ? change : 0;
    }
};

/// The bodies of the world that was last synced, in a form that is quick to reach, with their broad phase.
class BodyCache {
public:
    explicit BodyCache(Workers& workers) : workers_(workers), broad_phase_(workers) {}

    /// Catches up with any world, at the cost of what differs. It moves bodies in memory.
    void sync(const Tables& tables);
    /// After a step has changed the `motion` of these bodies and no others: writes them to the tables.
    void write_motions(std::span<CachedBody* const> bodies, Tables& tables);
    /// After that, and without the workers: tells the broad phase.
    void publish(std::span<CachedBody* const> bodies);

    [[nodiscard]] CachedBody& operator[](Slot slot) { return bodies_[slot]; }
    [[nodiscard]] const CachedBody& operator[](Slot slot) const { return bodies_[slot]; }
    [[nodiscard]] CachedBody& by_id(BodyId id) { return bodies_[slots_[id]]; }
    [[nodiscard]] const CachedBody& by_id(BodyId id) const { return bodies_[slots_[id]]; }
    [[nodiscard]] std::size_t slot_count() const { return bodies_.size(); }
    [[nodiscard]] const Census& census() const { return census_; }

    /// By rising id.
    [[nodiscard]] std::span<const BodyId> crowded() const { return crowded_; }

    /// The body's `awake`, from a table small enough to stay in the nearest cache.
    [[nodiscard]] bool is_awake(BodyId id) const { return (awake_bits_[id / 64] >> id % 64 & 1) != 0; }
    void set_awake(BodyId id, bool awake) {
        by_id(id).awake = awake;
        const std::uint64_t bit = std::uint64_t{1} << id % 64;
        std::uint64_t& word = awake_bits_[id / 64];
        const std::uint32_t change = (awake ? 1U : 0U) - ((word & bit) != 0 ? 1U : 0U);
        awake_count_ += change;
        word = awake ? word | bit : word & ~bit;
        awake_blocks_[id / kBlockIds] += change;
    }
    [[nodiscard]] std::size_t awake_count() const { return awake_count_; }
    /// Calls `visit(id)` by rising id. It may put that body to sleep.
    template <class Visit>
    void for_each_awake(const Visit& visit) const {
        for (std::size_t word = 0, left = awake_count_; left > 0; ++word) {
            while (word % (kBlockIds / 64) == 0 && awake_blocks_[word / (kBlockIds / 64)] == 0)
                word += kBlockIds / 64;
            for (std::uint64_t bits = awake_bits_[word]; bits != 0; bits &= bits - 1, --left)
                visit(static_cast<BodyId>(word * 64) + static_cast<BodyId>(std::countr_zero(bits)));
        }
    }
    /// Replaces `out` with the awake bodies by rising id, and numbers them.
    void list_awake(std::vector<CachedBody*>& out);

    /// Includes every body whose reach overlaps this one's, unless neither is dynamic. By rising id.
    [[nodiscard]] std::span<const BroadPhase::Neighbour> neighbours(const CachedBody& body) const {
        return broad_phase_.neighbours(body.slot);
    }
    /// Calls `visit(body)` for each body whose reach overlaps the box, in an order that depends on history.
    template <class Visit>
    void query(const Aabb& box, const Visit& visit) const {
        tree().query(box, [&](Slot slot) {
            if (bodies_[slot].reach.overlaps(box)) visit(bodies_[slot]);
        });
    }
    /// The same for the fixed bodies, or the others, but for the dynamic `body` itself. It is quick for a box
    /// close around that.
    template <class Visit>
    void query_near(const CachedBody& body, const Aabb& box, bool fixed, const Visit& visit) const {
        if (!broad_phase_.fat_box(body.slot).contains(box)) {
            return query(box, [&](const CachedBody& other) {
                if (&other != &body && (other.properties.type == BodyType::fixed) == fixed) visit(other);
            });
        }
        for (const BroadPhase::Neighbour& neighbour : neighbours(body)) {
            if (neighbour.fixed == fixed && bodies_[neighbour.slot].reach.overlaps(box))
                visit(bodies_[neighbour.slot]);
        }
    }
    /// For other searches. Each leaf holds the reach of the body in its slot.
    [[nodiscard]] const BoxTree& tree() const { return broad_phase_.tree(); }

private:
    static constexpr Slot kNoSlot = 0xFFFFFFFF;

    void add(const Properties& properties, const Tables& tables);
    void sync_hulls(const Tables& tables);
    void sync_crowds(const Tables& tables);
    void remove(BodyId id);
    void set_motion(const Motion& motion);
    /// Touches only this body, so threads may do it side by side.
    void derive(CachedBody& body) const;
    void publish(CachedBody& body);
    [[nodiscard]] Aabb fat_box_of(const CachedBody& body) const;

    Workers& workers_;
    BroadPhase broad_phase_;
    std::vector<CachedBody> bodies_;
    std::vector<Slot> free_slots_;
    std::vector<Slot> slots_;                ///< By id.
    std::vector<std::uint64_t> awake_bits_;  ///< By id.
    static constexpr std::uint32_t kBlockIds = 4096;
    std::array<std::uint32_t, kBodyIdLimit / kBlockIds> awake_blocks_{};  ///< How many are awake in each.
    std::uint32_t awake_count_ = 0;
    Census census_;
    std::vector<Motion*> destinations_;

    Settings settings_;
    float tick_s_ = settings_.tick_s();
    float fall_m_ = fall_in_a_tick_m(settings_);
    CrowdCounter crowd_counter_;
    std::vector<BodyId> crowded_;
    std::vector<BodyId> were_crowded_;
    std::vector<std::pair<std::uint64_t, BodyId>> places_;
    PagedTable<Properties> seen_properties_;
    PagedTable<Motion> seen_motions_;
    PagedTable<Hull> seen_hulls_;
    std::shared_ptr<const GeometryList> seen_geometries_;
};

}  // namespace backstep::physics
