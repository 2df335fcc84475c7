// A rigid body: its definition, its records, and the limits of a world.
#pragma once

#include <backstep/geometry.hpp>
#include <backstep/math.hpp>
#include <backstep/shape_kind.hpp>

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#if defined(__SSE2__)
#include <xmmintrin.h>
#endif

namespace backstep::physics {

/// The caller or the world chooses ids. Memory and time depend on how many are used, hardly on how they are
/// spread.
using BodyId = std::uint32_t;
using JointId = std::uint32_t;
/// A world gives one to each distinct hull, compound, mesh and height field.
using HullId = std::uint32_t;

/// Ids are below these, and all of them may be in use at once.
inline constexpr BodyId kBodyIdLimit = 1U << 20;
inline constexpr JointId kJointIdLimit = 1U << 16;
inline constexpr BodyId kNoBody = 0xFFFFFFFF;
/// Ids 0 to 7 share a page of the state, and so on. Bodies that move together are cheapest side by side.
inline constexpr std::uint32_t kBodiesPerPage = 8;

/// A body owns its contacts with larger, static and kinematic bodies. Past this many it keeps those with
/// static and kinematic bodies first, then the deepest, and the step reports the rest as dropped.
inline constexpr std::uint32_t kMaxOwnedContacts = 1024;
/// The same for contacts with dynamic bodies that it is deep inside of.
inline constexpr std::uint32_t kMaxDeepContacts = 16;
/// Of more dynamic bodies of one size than this with their centres inside each other, those with the highest
/// ids wait where they are, and collide with nothing, until the others have made room. The step reports them.
inline constexpr std::uint32_t kMaxBodiesInOnePlace = 64;
inline constexpr std::uint32_t kMaxContactPoints = 4;
inline constexpr std::uint32_t kMaxHullVertices = 64;
inline constexpr std::uint32_t kMaxCompoundParts = 1024;
/// A pair with a compound has a contact for each direction that it touches in, and keeps so many deepest.
inline constexpr std::uint32_t kMaxPairContacts = 64;

/// A faster body is slowed to these, in metres and radians a second, and the step reports it.
inline constexpr float kMaxSpeed = 500;
inline constexpr float kMaxAngularSpeed = 240;
/// A small dynamic body may spin faster, until its rim has this speed.
inline constexpr float kMaxRimSpeed = 30;
/// A body that gets this far from the origin along an axis is stopped there, and the step reports it.
inline constexpr float kWorldExtentM = 100'000;

// A definition outside these ranges is refused.
inline constexpr float kMinSizeM = 0.001F;
inline constexpr float kMaxSizeM = 10'000;
inline constexpr float kMinMassKg = 1e-6F;
inline constexpr float kMaxMassKg = 1e12F;
inline constexpr float kMaxFriction = 100;
inline constexpr float kMaxDamping = 1000;
inline constexpr float kMaxGravity = 1000;
inline constexpr std::uint32_t kMinTickRateHz = 15;
inline constexpr std::uint32_t kMaxTickRateHz = 240;
inline constexpr std::uint32_t kMaxSubsteps = 64;

}  // namespace backstep::physics

namespace backstep::detail {

/// As std::min and std::max, whose references tempt compilers into branches.
inline float lowest(float a, float b) {
    return b < a ? b : a;
}
inline float highest(float a, float b) {
    return a < b ? b : a;
}
inline Vec3 lowest(Vec3 a, Vec3 b) {
    return {lowest(a.x, b.x), lowest(a.y, b.y), lowest(a.z, b.z)};
}
inline Vec3 highest(Vec3 a, Vec3 b) {
    return {highest(a.x, b.x), highest(a.y, b.y), highest(a.z, b.z)};
}

/// A record with one instance for a body, keyed by its id.
struct PerBody {
    static constexpr std::uint32_t kPageLimit = physics::kBodyIdLimit / physics::kBodiesPerPage;
    static std::uint32_t page_of(physics::BodyId id) { return id / physics::kBodiesPerPage; }
};

/// A record with several instances for a body, which lie side by side in that body's page.
struct ManyPerBody {
    static constexpr std::uint32_t kPageLimit = PerBody::kPageLimit;
    static std::uint64_t key_of(physics::BodyId body, std::uint32_t item) {
        return std::uint64_t{body} << 32 | item;
    }
    static std::uint32_t page_of(std::uint64_t key) {
        return static_cast<std::uint32_t>(key >> 32) / physics::kBodiesPerPage;
    }
};

}  // namespace backstep::detail

namespace backstep::physics {

/// Takes points from a body's frame to its parent's, which is usually the world.
struct Pose {
    Vec3 position_m{};
    Quat orientation = kNoRotation;

    [[nodiscard]] Vec3 to_parent(Vec3 local) const { return position_m + orientation * local; }
    [[nodiscard]] Vec3 to_local(Vec3 point) const {
        return glm::conjugate(orientation) * (point - position_m);
    }
    [[nodiscard]] Pose to_local(const Pose& pose) const {
        return {to_local(pose.position_m), glm::conjugate(orientation) * pose.orientation};
    }

    static constexpr void fields(auto&& visit, auto&... pose) {
        visit("position", pose.position_m...);
        visit("orientation", pose.orientation...);
    }
};

/// An axis-aligned box.
struct Aabb {
    Vec3 low{};
    Vec3 high{};

    [[nodiscard]] bool overlaps(const Aabb& other) const {
        // Which of the six tests fails is unpredictable, so one branch beats six.
#if defined(__SSE2__)
        const auto starts_in_time = [](const Aabb& a, const Aabb& b) {
            const __m128 last_four = _mm_loadu_ps(&b.low.z);
            return _mm_cmple_ps(_mm_loadu_ps(&a.low.x),
                                _mm_shuffle_ps(last_four, last_four, _MM_SHUFFLE(3, 3, 2, 1)));
        };
        return (_mm_movemask_ps(_mm_and_ps(starts_in_time(*this, other), starts_in_time(other, *this))) &
                7) == 7;
#else
        const auto holds = [](float a, float b) { return static_cast<int>(a <= b); };
        return (holds(low.x, other.high.x) & holds(low.y, other.high.y) & holds(low.z, other.high.z) &
                holds(other.low.x, high.x) & holds(other.low.y, high.y) & holds(other.low.z, high.z)) != 0;
#endif
    }
    [[nodiscard]] bool contains(const Aabb& other) const {
        return low.x <= other.low.x && low.y <= other.low.y && low.z <= other.low.z &&
               other.high.x <= high.x && other.high.y <= high.y && other.high.z <= high.z;
    }
    [[nodiscard]] Aabb merged(const Aabb& other) const {
        return {detail::lowest(low, other.low), detail::highest(high, other.high)};
    }
    [[nodiscard]] Aabb grown(float margin_m) const {
        return {low - margin_m, high + margin_m};
    }
    /// All that the box passes through as it moves by `travel_m`.
    [[nodiscard]] Aabb swept(Vec3 travel_m) const {
        return merged({low + travel_m, high + travel_m});
    }
    /// Internal.
    [[nodiscard]] float half_area() const {
        const Vec3 size = high - low;
        return size.x * size.y + size.y * size.z + size.z * size.x;
    }
    bool operator==(const Aabb&) const = default;

    static constexpr void fields(auto&& visit, auto&... box) {
        visit("low", box.low...);
        visit("high", box.high...);
    }
};

struct Settings {
    Vec3 gravity{0, -10, 0};
    std::uint16_t tick_rate_hz = 60;
    std::uint8_t substeps = 0;  ///< The fewest. Zero: as many as make 240 a second.
    bool sleep = true;

    [[nodiscard]] float tick_s() const { return 1.0F / static_cast<float>(tick_rate_hz); }
    [[nodiscard]] std::uint32_t substep_count() const {
        return substeps != 0 ? substeps : (239U + tick_rate_hz) / tick_rate_hz;
    }

    static constexpr void fields(auto&& visit, auto&... settings) {
        visit("gravity", settings.gravity...);
        visit("tick_rate", settings.tick_rate_hz...);
        visit("substeps", settings.substeps...);
        visit("sleep", settings.sleep...);
    }
};

/// What changes on every tick of an awake body.
struct Motion : detail::PerBody {
    BodyId id = 0;
    Vec3 position_m{};  ///< Of the body's origin.
    Quat orientation = kNoRotation;
    Vec3 velocity{};              ///< Of the centre of mass.
    Vec3 angular_velocity{};      ///< In the world's frame.
    std::uint8_t rest_ticks = 0;  ///< Internal.
    std::uint8_t effort = 0;      ///< Internal. How its island was last solved.
    /// A sleeper has no velocity. Static bodies, and kinematic ones that stand still, count as asleep.
    bool asleep = false;
    /// Internal. False for a body that was added asleep and has no record yet of what it touches.
    bool contacts_known = true;

    [[nodiscard]] BodyId key() const { return id; }
    [[nodiscard]] Pose pose() const { return {position_m, orientation}; }

    static constexpr void fields(auto&& visit, auto&... motion) {
        visit("id", motion.id...);
        visit("position", motion.position_m...);
        visit("orientation", motion.orientation...);
        visit("velocity", motion.velocity...);
        visit("angular_velocity", motion.angular_velocity...);
        visit("rest_ticks", motion.rest_ticks...);
        visit("effort", motion.effort...);
        visit("asleep", motion.asleep...);
        visit("contacts_known", motion.contacts_known...);
    }
};

/// A fixed body is what scene files call static. A kinematic one moves at the velocity that it is given,
/// whatever is in its way.
enum class BodyType : std::uint8_t { dynamic, fixed, kinematic, count };
using backstep::Problem;
using backstep::ShapeKind;

/// Follows from a body's shape and density. The inverses are zero unless the body is dynamic.
struct MassData {
    float inverse_mass = 0;
    Vec3 inverse_inertia{};             ///< About the principal axes.
    Vec3 centre_m{};                    ///< The centre of mass, in the body's frame.
    Quat principal_axes = kNoRotation;  ///< From their frame to the body's.

    static constexpr void fields(auto&& visit, auto&... mass) {
        visit("inverse_mass", mass.inverse_mass...);
        visit("inverse_inertia", mass.inverse_inertia...);
        visit("centre", mass.centre_m...);
        visit("principal_axes", mass.principal_axes...);
    }
};

/// Motions that a dynamic body cannot make: along and about the world's axes. Join them with `|`.
using Locks = std::uint8_t;
inline constexpr Locks kLockX = 1;
inline constexpr Locks kLockY = 2;
inline constexpr Locks kLockZ = 4;
inline constexpr Locks kLockTurnX = 8;
inline constexpr Locks kLockTurnY = 16;
inline constexpr Locks kLockTurnZ = 32;
inline constexpr Locks kLockPosition = kLockX | kLockY | kLockZ;
inline constexpr Locks kLockRotation = kLockTurnX | kLockTurnY | kLockTurnZ;

/// The call that added a body: add_body, add_character or add_vehicle.
enum class BodyRole : std::uint8_t { plain, character, vehicle, count };

/// What no step changes of a body. See BodyDef for the meanings.
struct Properties : detail::PerBody {
    BodyId id = 0;
    BodyType type = BodyType::dynamic;
    ShapeKind shape = ShapeKind::box;
    bool sensor = false;
    Locks locks = 0;
    HullId hull = 0;  ///< Also of a compound, a mesh or a height field. Zero for other shapes.
    /// A box's half extents; a sphere's radius three times; a capsule's or a cylinder's (radius, half height,
    /// radius); half the size of any other shape's bounds.
    Vec3 size_m{};
    float density = 0;
    float friction = 0;
    float restitution = 0;
    float rolling_resistance = 0;
    float linear_damping = 0;
    float angular_damping = 0;
    std::uint32_t layers = 0;
    std::uint32_t collides_with = 0;
    float outer_radius_m = 0;  ///< Of a sphere about the centre of mass that holds the shape.
    /// Of a sphere about the centre of mass that the shape holds. For a compound, its thickest part's; for a
    /// mesh or a height field, kMinSizeM.
    float inner_radius_m = 0;
    MassData mass;

    // Most bodies leave the rest as it is, and a snapshot then leaves it out.

    Vec3 shape_offset_m{};
    Vec3 given_centre_m{};    ///< If `has_given_centre`.
    float given_mass_kg = 0;  ///< Zero: by density.
    float gravity_scale = 1;
    float probe_m = 0;  ///< Internal. How far past its shape its legs or wheels feel for the ground.
    bool has_given_centre = false;
    bool off_centre =
        false;  ///< Internal. It has one convex shape, whose middle is not where it turns about.
    bool soft = false;
    BodyRole role = BodyRole::plain;

    [[nodiscard]] BodyId key() const { return id; }
    [[nodiscard]] bool dynamic() const { return type == BodyType::dynamic; }
    /// Zero unless the body is dynamic.
    [[nodiscard]] float mass_kg() const { return dynamic() ? 1 / mass.inverse_mass : 0; }
    [[nodiscard]] float max_angular_speed() const {
        return dynamic() && outer_radius_m * kMaxAngularSpeed < kMaxRimSpeed ? kMaxRimSpeed / outer_radius_m
                                                                             : kMaxAngularSpeed;
    }

    static constexpr void fields(auto&& visit, auto&... body) {
        visit("id", body.id...);
        visit("type", body.type...);
        visit("shape", body.shape...);
        visit("sensor", body.sensor...);
        visit("locks", body.locks...);
        visit("geometry", body.hull...);
        visit("size", body.size_m...);
        visit("density", body.density...);
        visit("friction", body.friction...);
        visit("restitution", body.restitution...);
        visit("rolling_resistance", body.rolling_resistance...);
        visit("linear_damping", body.linear_damping...);
        visit("angular_damping", body.angular_damping...);
        visit("layers", body.layers...);
        visit("collides_with", body.collides_with...);
        visit("outer_radius", body.outer_radius_m...);
        visit("inner_radius", body.inner_radius_m...);
        visit("mass", body.mass...);
        visit("shape_offset", body.shape_offset_m...);
        visit("given_centre", body.given_centre_m...);
        visit("given_mass", body.given_mass_kg...);
        visit("gravity_scale", body.gravity_scale...);
        visit("probe", body.probe_m...);
        visit("has_given_centre", body.has_given_centre...);
        visit("off_centre", body.off_centre...);
        visit("soft", body.soft...);
        visit("role", body.role...);
    }
};

/// A convex hull. It is built once, and given to any number of bodies.
struct Hull;

/// Wraps any number of points, or says why they have no usable hull and leaves `out` alone. Points that
/// repeat, or lie inside or on a face or an edge, are dropped. Of more than kMaxHullVertices corners, those
/// that add least go too. The result is the same for any order of the points.
[[nodiscard]] std::optional<Problem> build_hull(std::span<const Vec3> points_m,
                                                std::shared_ptr<const Hull>& out);
/// In the frame of its points.
Aabb bounds_of(const Hull& hull);
/// Overwrites `corners_m` with three corners for each triangle of the surface, anticlockwise from outside.
void list_triangles(const Hull& hull, std::vector<Vec3>& corners_m);

/// A convex part of a compound, in its body's frame. See BodyDef for the meanings.
struct PartDef {
    ShapeKind shape = ShapeKind::box;
    Vec3 half_extents_m{0.5F, 0.5F, 0.5F};
    float radius_m = 0.5F;
    float half_height_m = 0.5F;
    const Hull* hull = nullptr;
    Vec3 position_m{};
    Quat orientation = kNoRotation;
    float relative_density = 1;  ///< Times the body's.
};

/// Joins parts into one shape, or says why it cannot. Where parts overlap, the mass of each counts.
[[nodiscard]] std::optional<Problem> build_compound(std::span<const PartDef> parts, AssetRef& out);

struct BodyDef {
    BodyType type = BodyType::dynamic;
    ShapeKind shape = ShapeKind::box;
    Vec3 half_extents_m{0.5F, 0.5F, 0.5F};  ///< Of a box.
    float radius_m = 0.5F;                  ///< Of a sphere, a capsule or a cylinder.
    float half_height_m = 0.5F;             ///< From the middle to the centre of a cap, along y.
    const Hull* hull = nullptr;             ///< From build_hull. add_body copies it.
    /// From build_compound, build_mesh or build_height_field, to go with `shape`. add_body keeps it alive. A
    /// mesh or a height field is fixed or kinematic.
    const Asset* geometry = nullptr;

    Vec3 position_m{};
    Quat orientation = kNoRotation;
    Vec3 velocity{};  ///< Both velocities are ignored for a fixed body and for a sleeper.
    Vec3 angular_velocity{};

    float density = 1000;
    float friction = 0.6F;     ///< A pair uses the geometric mean.
    float restitution = 0;     ///< A pair uses the larger.
    float linear_damping = 0;  ///< Speed decays as exp(-damping * t).
    float angular_damping = 0;

    /// Two bodies collide if each is in a layer that the other collides with.
    std::uint32_t layers = 1;
    std::uint32_t collides_with = 0xFFFFFFFF;
    /// A sensor is fixed or kinematic. It pushes nothing, and touches the dynamic and kinematic bodies that
    /// overlap it.
    bool sensor = false;
    /// A dynamic body sleeps from the start, until something disturbs it.
    bool asleep = false;
    /// The torque against rolling, as a share of load times radius: about 0.01 for a billiard ball, and 0.1
    /// for a football on grass. A pair uses the larger.
    float rolling_resistance = 0;

    std::optional<float> mass_kg{};  ///< In place of the density.
    /// In the body's frame. The inertia about it is the shape's about its own centre.
    std::optional<Vec3> centre_of_mass_m{};
    Vec3 shape_offset_m{};  ///< Moves the shape within the body's frame. Not for a mesh or a height field.
    float gravity_scale = 1;
    Locks locks = 0;
    /// Under a heavy load its contacts, and its joints with other soft bodies, may give by some millimetres,
    /// where the step would otherwise spend more substeps on them. A ragdoll's limbs are soft.
    bool soft = false;
    std::uint64_t user = 0;  ///< The game's own. It is part of the state.
};

std::optional<Problem> find_problem(const Settings& settings);
std::optional<Problem> find_problem(const PartDef& def);
std::optional<Problem> find_problem(const BodyDef& def);

/// The record that World::add_body makes of a definition without a problem.
Properties make_properties(BodyId id, const BodyDef& def);
/// The box around the shape of such a definition, in the body's frame.
Aabb bounds_of(const BodyDef& def);

}  // namespace backstep::physics
