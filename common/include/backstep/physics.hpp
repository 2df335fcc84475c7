// Rigid-body physics that can be rolled back: a World is a value, a Stepper advances it, and Queries look
// into it. It needs nothing of the netcode.
#pragma once

#include <backstep/bodies.hpp>
#include <backstep/physics/queries.hpp>
#include <backstep/region.hpp>
#include <backstep/table.hpp>

#include <functional>
#include <optional>
#include <string>

namespace backstep {
// From archive.hpp.
class Differ;
class Reader;
class Writer;

// From scene_view.hpp.
struct BodyView;
struct SceneView;
}  // namespace backstep

namespace backstep::physics {

struct Tables;
class WorldRunner;
class WorldViewer;

/// A body that another one touched in the last step. A compound, a mesh or a height field may touch in
/// several places.
struct Touch {
    BodyId other = kNoBody;
    Vec3 normal{};  ///< Unit, from the other body towards this one: up, for the ground.
    bool sensor = false;
    /// As Hit::part.
    std::uint32_t part = 0;
    std::uint32_t other_part = 0;
    Vec3 point_m{};     ///< For a sensor, the position of the body that is in it.
    float impulse = 0;  ///< Along the normal, over the last tick that moved them.
};

/// Two bodies that are inside each other, and will be pushed apart.
struct Overlap {
    BodyId a = 0;  ///< The lower id.
    BodyId b = 0;
    float depth_m = 0;
};

using BodyNamer = std::function<std::string(BodyId)>;

/// All that affects the next tick, as a plain value. Copying it is the save and the restore of a rollback,
/// and costs what differs. A world and its copies belong to one thread at a time.
///
/// A method throws std::invalid_argument, and changes nothing, if what it says must hold does not; or, unless
/// it says otherwise, if its body or joint does not exist. A reference or pointer into the world is valid
/// until the world is next changed.
class World {
public:
    /// Goes up with each release in which a step gives other bits, or a world is saved or hashed in another
    /// way. It stays below 1000: a game's revision should be 1000 times its own plus this, as `define_game`
    /// makes it.
    static constexpr std::uint32_t kRevision = 2;

    using Runner = WorldRunner;
    using Viewer = WorldViewer;

    explicit World(const Settings& settings);
    World();
    World(const World& other);
    World& operator=(const World& other);
    World& operator=(World&& other) noexcept;
    ~World();

    [[nodiscard]] const Settings& settings() const;
    /// The settings must have no problem. New gravity wakes nothing.
    void set_settings(const Settings& settings);
    /// How many steps have been taken.
    [[nodiscard]] std::int64_t tick() const;

    // Bodies.

    /// The id must be free and below kBodyIdLimit, and the definition must have no problem. A sensor wakes
    /// the sleepers in it; so does any other body that stands still, once the world has been stepped.
    void add_body(BodyId id, const BodyDef& def);
    /// The same with the lowest free id, which it returns. That follows from the state alone, so it is the
    /// same on every machine and after every rollback.
    BodyId add_body(const BodyDef& def) {
        const BodyId id = free_body_id();
        add_body(id, def);
        return id;
    }
    /// The first of the lowest `count` free ids in a row, from `from` on. There must be such a row.
    [[nodiscard]] BodyId free_body_id(std::uint32_t count = 1, BodyId from = 0) const;
    /// As the body is now. Its `hull` and `geometry` point into the world.
    [[nodiscard]] BodyDef definition(BodyId id) const;
    /// Lets `edit` change the body's definition, which must then have no problem. The body keeps its id and
    /// its joints, and wakes with all that it touches. With a new pose, type, kind of shape or geometry, its
    /// contacts go as in `teleport`. A vehicle stays dynamic. Of a character, only the position, velocity,
    /// mass, gravity scale, layers and user value may change.
    void change_body(BodyId id, const std::function<void(BodyDef&)>& edit);
    /// Drops the body's contacts and joints, and wakes what touched it. The next step has the end events, and
    /// the id is free at once. False if there was no such body.
    bool remove_body(BodyId id);

    /// Takes any id.
    [[nodiscard]] bool has_body(BodyId id) const { return motions().find(id) != nullptr; }
    [[nodiscard]] std::size_t body_count() const { return motions().size(); }
    [[nodiscard]] const Motion& motion(BodyId id) const;
    [[nodiscard]] const Properties& properties(BodyId id) const;
    /// For `find`, `for_each` (by rising id) and `for_each_difference`. Both have the same ids in each page.
    [[nodiscard]] const Table<Motion>& motions() const;
    [[nodiscard]] const Table<Properties>& properties() const;
    [[nodiscard]] std::uint64_t user(BodyId id) const;
    /// Wakes nothing.
    void set_user(BodyId id, std::uint64_t value);
    /// The box around the body, in the world's frame.
    [[nodiscard]] Aabb bounds(BodyId id) const;
    /// How deep the two are inside each other; zero if they are not.
    [[nodiscard]] float overlap_m(BodyId a, BodyId b) const;
    [[nodiscard]] float overlap_m(BodyId id, const Shape& shape, const Pose& pose) const;
    /// The first `limit` pairs that overlap by more than 1 cm, which the solver cannot take up without a
    /// jolt.
    [[nodiscard]] std::vector<Overlap> find_overlaps(std::size_t limit) const;
    /// The bodies that would wait because of kMaxBodiesInOnePlace, by rising id.
    [[nodiscard]] std::vector<BodyId> find_crowded() const;
    /// Each distinct hull that a body has, by rising id.
    void for_each_hull(const std::function<void(HullId, const Hull&)>& visit) const;
    /// The same for compounds, meshes and height fields.
    void for_each_geometry(const std::function<void(HullId, const Asset&)>& visit) const;
    /// Null unless the body is one of those.
    [[nodiscard]] const Asset* geometry(BodyId id) const;
    /// That of a mesh's triangle. Null for other shapes, and if there is no such triangle.
    [[nodiscard]] const SurfaceMaterial* material(BodyId id, std::uint32_t triangle) const;

    // These wake the body, and change no other field of one that is awake. Velocities are cut to the speed
    // limits and the locks, and one that is not finite counts as zero. Impulses and forces move only dynamic
    // bodies, and velocities are not set on fixed ones.

    void set_velocity(BodyId id, Vec3 velocity);
    void set_angular_velocity(BodyId id, Vec3 angular_velocity);
    /// At the centre of mass.
    void apply_impulse(BodyId id, Vec3 impulse);
    void apply_impulse_at(BodyId id, Vec3 impulse, Vec3 point_m);
    void apply_angular_impulse(BodyId id, Vec3 angular_impulse);
    /// Forces and torques add up, and act throughout the next step only.
    void apply_force(BodyId id, Vec3 force);
    void apply_force_at(BodyId id, Vec3 force, Vec3 point_m);
    void apply_torque(BodyId id, Vec3 torque);
    /// Only for a kinematic body. It moves there at an even speed in so many ticks, pushing and carrying
    /// what is in its way, and then stops. Setting a velocity or teleporting it ends the move. Does nothing
    /// if the pose is not finite.
    void move_to(BodyId id, const Pose& target, std::uint32_t ticks = 1);
    /// Keeps the velocities and joints; contacts go as in remove_body. The position is cut to the world's
    /// extent. Does nothing if the pose is not finite.
    void teleport(BodyId id, Vec3 position_m, Quat orientation);
    /// The next step wakes the rest of the body's island.
    void wake(BodyId id);

    /// Calls `visit(touch)` for each body that this one touches, in an order that depends on the state only.
    /// It costs the body's own contacts; but for a fixed body that is not a sensor, all of the world's.
    void for_each_touch(BodyId id, const std::function<void(const Touch&)>& visit) const;
    /// Whether it touches something solid whose normal is within acos(min_cosine) of the unit vector `up`.
    [[nodiscard]] bool is_supported(BodyId id, Vec3 up = {0, 1, 0}, float min_cosine = 0.5F) const;
    /// Overwrites `islands` with, for each id up to the highest in use, the lowest id of the dynamic bodies
    /// that contacts and joints connect it with. It costs all of the world's contacts.
    void find_islands(std::vector<BodyId>& islands) const;

    // Joints.

    [[nodiscard]] std::optional<Problem> find_problem(const JointDef& def) const;
    /// The id must be free and below kJointIdLimit, and the definition must have no problem. Wakes nothing,
    /// so that a scene can start asleep.
    void add_joint(JointId id, const JointDef& def);
    /// The same with the lowest free id.
    JointId add_joint(const JointDef& def) {
        const JointId id = free_joint_id();
        add_joint(id, def);
        return id;
    }
    [[nodiscard]] JointId free_joint_id(std::uint32_t count = 1, JointId from = 0) const;
    /// Wakes its bodies. False if there was no such joint.
    bool remove_joint(JointId id);
    [[nodiscard]] const Table<Joint>& joints() const;
    [[nodiscard]] const Joint& joint(JointId id) const;
    /// Only for a hinge or a wheel. From -pi to pi.
    [[nodiscard]] float hinge_angle_rad(JointId id) const;
    /// Only for a slider or a wheel.
    [[nodiscard]] float travel_m(JointId id) const;

    // These wake the bodies. The joint's type must have a use for the values, which must be such as a
    // JointDef may have.

    /// For a slider, `max_torque` is its force.
    void set_motor(JointId id, float speed, float max_torque);
    void set_spring(JointId id, float hz, float damping_ratio);
    void set_target(JointId id, float target);
    void set_target_rotation(JointId id, Quat target);
    void set_steering(JointId id, float angle_rad);

    // Characters and vehicles. Each is one body, which is added as by add_body and goes by remove_body.

    void add_character(BodyId id, const CharacterDef& def);
    BodyId add_character(const CharacterDef& def) {
        const BodyId id = free_body_id();
        add_character(id, def);
        return id;
    }
    [[nodiscard]] const Table<Character>& characters() const;
    [[nodiscard]] const Character& character(BodyId id) const;
    /// The velocity that it keeps trying for, over its ground. Only x and z count.
    void walk(BodyId id, Vec3 velocity);
    /// Leaves the ground with this upward speed over it. False, and does nothing, unless it is on the ground.
    bool jump(BodyId id, float speed);
    /// It stands up as soon as there is room.
    void crouch(BodyId id, bool crouched);
    /// Turns it at once. Only x and z count, and it does nothing if both are zero.
    void face(BodyId id, Vec3 direction);
    void tune_character(BodyId id, const CharacterTuning& tuning);

    void add_vehicle(BodyId id, const VehicleDef& def);
    BodyId add_vehicle(const VehicleDef& def) {
        const BodyId id = free_body_id();
        add_vehicle(id, def);
        return id;
    }
    [[nodiscard]] const Table<Vehicle>& vehicles() const;
    [[nodiscard]] const Vehicle& vehicle(BodyId id) const;
    [[nodiscard]] std::span<const Wheel> wheels(BodyId id) const;
    /// Each value is cut to its range, and one that is not a number counts as zero.
    void drive(BodyId id, const VehicleControls& controls);
    void tune_vehicle(BodyId id, const VehicleTuning& tuning);
    void tune_wheel(BodyId id, std::uint32_t index, const WheelDef& def);

    // Ragdolls.

    /// All the ids of `ids` must be free, and the definition must have no problem.
    void add_ragdoll(const Ragdoll& ids, const RagdollDef& def);
    Ragdoll add_ragdoll(const RagdollDef& def) {
        const Ragdoll ids{free_body_id(kLimbs), free_joint_id(kLimbs - 1)};
        add_ragdoll(ids, def);
        return ids;
    }
    /// Removes the bodies that have its ids.
    void remove_ragdoll(const Ragdoll& ragdoll);

    // The whole state: what a GameState asks of it.

    /// Equal for equal states, on every platform. It costs what changed since the last call.
    [[nodiscard]] std::uint64_t hash() const;
    /// It names the assets of `list_assets`, and does not hold them.
    void save(Writer& writer) const;
    /// Appends its compounds, meshes and height fields.
    void list_assets(std::vector<AssetRef>& out) const;
    /// Reads untrusted bytes: it either gives a world that is safe to step, or throws DecodeError and changes
    /// nothing. The process must hold the assets.
    void load(Reader& reader);
    /// Reports bodies first, under the names that `name_of` gives them; then "wheel 2 of A", "joint 3",
    /// "contact of A and B", and "physics" for the settings. `name_of` may get ids that only one of the
    /// worlds has.
    void diff(const World& theirs, Differ& differ, const BodyNamer& name_of) const;
    /// How far the most displaced body is from its place in `other`. With regions, only those in one count.
    [[nodiscard]] float distance_m(const World& other, std::span<const Region> regions = {}) const;
    /// Flips the lowest bit of the fastest body's velocity. Empty if no body is dynamic.
    std::optional<FieldName> inject_desync(const BodyNamer& name_of);

private:
    friend struct Internals;
    std::unique_ptr<Tables> tables_;
};

/// In a SceneView.
constexpr std::uint32_t wheel_view_id(BodyId vehicle, std::uint32_t index) {
    return kBodyIdLimit * (1 + index) + vehicle;
}

/// Keeps the bodies and meshes of one SceneView equal to a world's, at the cost of what has changed. It
/// shares pages with that world, and so belongs to the same thread.
class WorldViewer {
public:
    /// `view` must be as the last call left it. `dress`, if set, chooses the look of each body that is new or
    /// has new Properties; by default a static body is grey scenery, a sensor is glass, and the rest are
    /// props. A vehicle's wheels are cylinders, with the ids of `wheel_view_id`.
    void update(const World& world, SceneView& view, const std::function<void(BodyView&)>& dress = {});

private:
    void update_wheels(const World& world, SceneView& view);

    World shown_;
    std::vector<BodyId> gone_;
};

/// The instructions that the solver uses. All paths give the same bits.
enum class VectorPath : std::uint8_t {
    best,    ///< The fastest that this processor has.
    scalar,  ///< One lane.
    simd4,   ///< SSE2 or NEON.
    avx2,
};
bool is_available(VectorPath path);

inline constexpr std::uint32_t kMaxThreads = 64;

struct StepOptions {
    VectorPath vector_path = VectorPath::best;  ///< Must be available.
    std::uint32_t threads = 1;                  ///< Counting the caller's; from 1 to kMaxThreads.
};

/// Two bodies began or ceased to touch. Each begin has its end, which may name a body that has been removed.
struct ContactEvent {
    /// A hit comes between the two, and only with a composite shape: the bodies have met in a further place,
    /// as a ball does that rolls from a level's floor against its wall.
    /// `broke` is about no contact: the step has removed a joint between the two, at `point_m`.
    enum class Kind : std::uint8_t { begin, end, hit, broke };
    Kind kind = Kind::begin;
    bool sensor = false;  ///< One of the two is a sensor.
    BodyId a = kNoBody;   ///< The lower id.
    BodyId b = kNoBody;
    Vec3 point_m{};
    Vec3 normal{};             ///< Unit, from a to b.
    float approach_speed = 0;  ///< Along the normal, before the impact. Zero for an end and for a sensor.
    /// As Hit::part.
    std::uint32_t part_a = 0;
    std::uint32_t part_b = 0;
    JointId joint = 0;  ///< That broke.
};

/// How often a step met one of the limits in bodies.hpp.
struct LimitCount {
    std::uint32_t count = 0;
    BodyId first_body = kNoBody;  ///< The lowest id concerned.
};

/// What a step did. Like its events, it depends on the world alone.
struct StepReport {
    std::uint32_t stepped_bodies = 0;  ///< Dynamic bodies that were awake during the step.
    std::uint32_t awake_bodies = 0;    ///< Those still awake after it. Zero: the whole world sleeps.
    std::uint32_t contacts = 0;        ///< Of the stepped bodies, as are the joints.
    std::uint32_t joints = 0;
    LimitCount dropped_contacts;
    LimitCount too_fast;    ///< Bodies held at a speed limit.
    LimitCount at_edge;     ///< Bodies stopped at the world's extent.
    LimitCount overflowed;  ///< Bodies stopped where they were, because their result was not finite.
    LimitCount crowded;     ///< Bodies that waited, since too many are in one place.
};

/// Steps worlds. It holds only caches and scratch memory: the result is the same for any world that it is
/// given, whatever it stepped before. Catching up with a world costs what differs from the last one.
/// It shares pages with that world, and so belongs to the same thread.
class Stepper {
public:
    /// Throws std::invalid_argument for options that cannot be had.
    explicit Stepper(const StepOptions& options = {});
    Stepper(Stepper&& other) noexcept;
    Stepper& operator=(Stepper&& other) noexcept;
    ~Stepper();

    /// Advances the world by one tick. Replaces the contents of `events` with this tick's, ordered by (a, b).
    StepReport step(World& world, std::vector<ContactEvent>& events);
    /// The same bits, for a caller that rolls back and passes the match's tick. When a tick comes again, only
    /// the islands that differ from its last run are simulated. From the first rollback on, the stepper keeps
    /// a few more ticks for that than recent rollbacks went back, and 64 at most.
    StepReport step(World& world, std::vector<ContactEvent>& events, std::int64_t tick);
    /// Prediction culling: the same, but that awake islands with no body in any region stand still, keeping
    /// their velocities. Of a large island only the part in the regions moves, and whatever is fast beside
    /// that. Such a result is only for showing, and for further predictions: it may not load once saved. If
    /// that would save little, or there is no region, it leaves nothing out.
    StepReport predict(World& world, std::vector<ContactEvent>& events, std::int64_t tick,
                       std::span<const Region> regions);

    // Unlike a result, these depend on what was stepped before.

    /// How many awake bodies the latest step left out. If none, its result is that of `step`.
    [[nodiscard]] std::uint32_t culled_bodies() const;
    /// How many of the latest step's `stepped_bodies` took their results from an earlier run.
    [[nodiscard]] std::uint32_t reused_bodies() const;
    /// Appends the dynamic bodies that the latest step worked out. Ask before the next query.
    void list_simulated(std::vector<BodyId>& ids) const;

private:
    friend struct Internals;
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

/// Names the first body to meet each limit, once.
class LimitWatch {
public:
    /// For example "ball is held at the speed limit". Empty if there is nothing new.
    std::string news(const StepReport& report, const BodyNamer& name_of);

private:
    std::array<bool, 5> told_{};
};

/// Internal: what stands behind Step::advance.
class WorldRunner {
public:
    explicit WorldRunner(int threads) : stepper_({.threads = static_cast<std::uint32_t>(threads)}) {}

    std::span<const ContactEvent> step(World& world, std::optional<std::int64_t> tick,
                                       std::span<const Region> regions) {
        report_ = tick ? stepper_.predict(world, events_, *tick, regions) : stepper_.step(world, events_);
        return events_;
    }
    [[nodiscard]] Queries queries(const World& world) { return {world, stepper_}; }
    [[nodiscard]] const Stepper& stepper() const { return stepper_; }
    [[nodiscard]] const StepReport& report() const { return report_; }
    std::string limit_news(const BodyNamer& name_of) { return limits_.news(report_, name_of); }

private:
    Stepper stepper_;
    std::vector<ContactEvent> events_;
    StepReport report_;
    LimitWatch limits_;
};

}  // namespace backstep::physics
