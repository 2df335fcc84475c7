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
    BodyFrame frame;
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
    void set_awake(CachedBody& body, bool awake);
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
