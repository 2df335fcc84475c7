// The records that a world's state is made of. Their field names are what users read in desync reports.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "physics/geometry.hpp"
#include "physics/limits.hpp"

namespace backstep::physics {

inline constexpr std::uint32_t kBodiesPerPage = 8;
inline constexpr std::uint32_t kBodyPageLimit = kBodyIdLimit / kBodiesPerPage;

/// A record with one instance for a body, keyed by its id.
struct PerBody {
    static constexpr std::uint32_t kPageLimit = kBodyPageLimit;
    static std::uint32_t page_of(BodyId id) { return id / kBodiesPerPage; }
};

/// A record with several instances for a body, which lie side by side in that body's page.
struct ManyPerBody {
    static constexpr std::uint32_t kPageLimit = kBodyPageLimit;
    static std::uint64_t key_of(BodyId body, std::uint32_t item) { return std::uint64_t{body} << 32 | item; }
    static std::uint32_t page_of(std::uint64_t key) {
        return static_cast<std::uint32_t>(key >> 32) / kBodiesPerPage;
    }
};

using HullId = std::uint32_t;

/// A record with one instance for each distinct hull. Ids are hashes, which spread evenly over the pages.
struct PerHull {
    static constexpr std::uint32_t kPageLimit = 1U << 10;
    static std::uint32_t page_of(HullId id) { return id >> 22; }
};

struct Settings {
    Vec3 gravity{0, -10, 0};
    std::uint16_t tick_rate_hz = 60;
    std::uint8_t substeps = 0;  ///< Zero: as many as make at least 240 a second.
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
struct Motion : PerBody {
    BodyId id = 0;
    Vec3 position_m{};  ///< Of the shape's origin.
    Quat orientation = kNoRotation;
    Vec3 velocity{};          ///< Of the centre of mass.
    Vec3 angular_velocity{};  ///< In the world's frame.
    std::uint16_t rest_ticks = 0;
    /// A sleeper has no velocity. Static bodies, and kinematic ones that stand still, count as asleep.
    bool asleep = false;
    /// False for a body that was added asleep and has not been stepped: it has no record of what it touches.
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
        visit("asleep", motion.asleep...);
        visit("contacts_known", motion.contacts_known...);
    }
};

/// A fixed body is what scene files call static. A kinematic one moves at the velocity that it is given,
/// whatever is in its way.
enum class BodyType : std::uint8_t { dynamic, fixed, kinematic, count };
enum class ShapeKind : std::uint8_t { box, sphere, capsule, hull, count };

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

/// What a body keeps for life. See BodyDef for the meanings.
struct Properties : PerBody {
    BodyId id = 0;
    BodyType type = BodyType::dynamic;
    ShapeKind shape = ShapeKind::box;
    bool sensor = false;
    std::uint8_t unused = 0;
    HullId hull = 0;  ///< Zero for other shapes.
    /// A box's half extents; a sphere's radius three times; a capsule's (radius, half height, radius);
    /// half the size of a hull's bounds.
    Vec3 size_m{};
    float density = 0;
    float friction = 0;
    float restitution = 0;
    float linear_damping = 0;
    float angular_damping = 0;
    std::uint32_t layers = 0;
    std::uint32_t collides_with = 0;
    float outer_radius_m = 0;  ///< Of a sphere about the centre of mass that holds the shape.
    float inner_radius_m = 0;  ///< Of a sphere about the centre of mass that the shape holds.
    MassData mass;

    [[nodiscard]] BodyId key() const { return id; }
    [[nodiscard]] bool dynamic() const { return type == BodyType::dynamic; }
    /// Zero unless the body is dynamic.
    [[nodiscard]] float mass_kg() const { return dynamic() ? 1 / mass.inverse_mass : 0; }

    static constexpr void fields(auto&& visit, auto&... body) {
        visit("id", body.id...);
        visit("type", body.type...);
        visit("shape", body.shape...);
        visit("sensor", body.sensor...);
        visit("unused", body.unused...);
        visit("hull", body.hull...);
        visit("size", body.size_m...);
        visit("density", body.density...);
        visit("friction", body.friction...);
        visit("restitution", body.restitution...);
        visit("linear_damping", body.linear_damping...);
        visit("angular_damping", body.angular_damping...);
        visit("layers", body.layers...);
        visit("collides_with", body.collides_with...);
        visit("outer_radius", body.outer_radius_m...);
        visit("inner_radius", body.inner_radius_m...);
        visit("mass", body.mass...);
    }
};

/// The body's frame, moved to its centre of mass. Collision detection and the solver work in this frame.
inline Pose centred_pose(const Motion& motion, const Properties& body) {
    if (body.mass.centre_m == Vec3(0)) return motion.pose();
    return {motion.pose().to_parent(body.mass.centre_m), motion.orientation};
}

/// Of two bodies, the one with the lower rank keeps their contact: the dynamic one, else the smaller, else
/// the lower id. So the ground, or a raft under a thousand crates, owns none of its contacts.
inline std::uint64_t owner_rank(const Properties& body) {
    if (!body.dynamic()) return ~std::uint64_t{0};
    return std::uint64_t{std::bit_cast<std::uint32_t>(body.outer_radius_m)} << 32 | body.id;
}

/// All that the state holds of a hull, once for all the bodies that have it.
struct HullPoints : PerHull {
    HullId id = 0;
    std::uint32_t users = 0;
    std::uint32_t count = 0;
    std::array<Vec3, kMaxHullVertices> points_m{};  ///< In a body's frame. Those past `count` are zero.

    [[nodiscard]] HullId key() const { return id; }

    static constexpr void fields(auto&& visit, auto&... hull) {
        visit("id", hull.id...);
        visit("users", hull.users...);
        visit("count", hull.count...);
        visit("points", hull.points_m...);
    }
};

struct ContactPoint {
    Vec3 anchor_m{};         ///< Midway between the surfaces when it was found.
    float separation_m = 0;  ///< When it was found. Negative: overlap.
    float impulse = 0;       ///< Along the normal, in the last substep.

    static constexpr void fields(auto&& visit, auto&... point) {
        visit("anchor", point.anchor_m...);
        visit("separation", point.separation_m...);
        visit("impulse", point.impulse...);
    }
};

/// Two bodies that touch, or may within a tick. The geometry is in the other body's centred frame.
/// Points past `point_count` are zero.
struct Contact : ManyPerBody {
    BodyId owner = 0;
    BodyId other = 0;
    std::uint8_t point_count = 0;
    bool touching = false;
    bool sensor = false;      ///< `other` is a sensor: the contact has no points and pushes nothing.
    bool reusable = false;    ///< The points stay valid while the bodies remain close to `found_at`.
    Vec3 normal{};            ///< From the other to the owner.
    Vec3 friction_impulse{};  ///< On the owner, in the world's frame.
    float twist_impulse = 0;
    std::array<ContactPoint, kMaxContactPoints> points{};
    Pose found_at;  ///< If reusable: the owner's centred pose when the points were found.
    /// If reusable: the other's orientation when it was last seen to turn. The contact pushes as if it still
    /// had this one, because the slight lean that soft contacts give a stack would make a tall one buckle.
    Quat steady_orientation = kNoRotation;

    [[nodiscard]] std::uint64_t key() const { return key_of(owner, other); }

    static constexpr void fields(auto&& visit, auto&... contact) {
        visit("owner", contact.owner...);
        visit("other", contact.other...);
        visit("point_count", contact.point_count...);
        visit("touching", contact.touching...);
        visit("sensor", contact.sensor...);
        visit("reusable", contact.reusable...);
        visit("normal", contact.normal...);
        visit("friction_impulse", contact.friction_impulse...);
        visit("twist_impulse", contact.twist_impulse...);
        visit("points", contact.points...);
        visit("found_at", contact.found_at...);
        visit("steady_orientation", contact.steady_orientation...);
    }
};

enum class JointType : std::uint8_t { hinge, ball, distance, weld, count };

/// See JointDef for the meanings.
struct Joint {
    JointId id = 0;
    BodyId a = 0;
    BodyId b = 0;
    JointType type = JointType::hinge;
    bool limited = false;
    std::uint16_t unused = 0;
    /// The joint's frame in each body's frame. A hinge turns about its z.
    Pose frame_a;
    Pose frame_b;
    float lower_rad = 0;
    float upper_rad = 0;
    float motor_speed = 0;
    float max_motor_torque = 0;
    float length_m = 0;
    float spring_hz = 0;
    float spring_damping_ratio = 0;
    /// On b in the last substep, in the world's frame.
    Vec3 linear_impulse{};
    Vec3 angular_impulse{};
    float motor_impulse = 0;
    float limit_impulse = 0;

    static constexpr std::uint32_t kPageLimit = kJointIdLimit / 4;
    static std::uint32_t page_of(JointId joint) { return joint / 4; }
    [[nodiscard]] JointId key() const { return id; }

    static constexpr void fields(auto&& visit, auto&... joint) {
        visit("id", joint.id...);
        visit("a", joint.a...);
        visit("b", joint.b...);
        visit("type", joint.type...);
        visit("limited", joint.limited...);
        visit("unused", joint.unused...);
        visit("frame_a", joint.frame_a...);
        visit("frame_b", joint.frame_b...);
        visit("lower_limit", joint.lower_rad...);
        visit("upper_limit", joint.upper_rad...);
        visit("motor_speed", joint.motor_speed...);
        visit("max_motor_torque", joint.max_motor_torque...);
        visit("length", joint.length_m...);
        visit("spring_hz", joint.spring_hz...);
        visit("spring_damping_ratio", joint.spring_damping_ratio...);
        visit("linear_impulse", joint.linear_impulse...);
        visit("angular_impulse", joint.angular_impulse...);
        visit("motor_impulse", joint.motor_impulse...);
        visit("limit_impulse", joint.limit_impulse...);
    }
};

/// The space that a body has left, when sleepers that it has no contacts with may have rested on it.
/// The next step wakes the bodies there and drops the record.
struct Vacancy : PerBody {
    BodyId id = 0;
    Aabb bounds;

    [[nodiscard]] BodyId key() const { return id; }

    static constexpr void fields(auto&& visit, auto&... vacancy) {
        visit("id", vacancy.id...);
        visit("bounds", vacancy.bounds...);
    }
};

/// An entry of an index from a body to the contacts or joints that are stored elsewhere.
struct Link : ManyPerBody {
    BodyId body = 0;
    std::uint32_t target = 0;

    [[nodiscard]] std::uint64_t key() const { return key_of(body, target); }

    static constexpr void fields(auto&& visit, auto&... link) {
        visit("body", link.body...);
        visit("target", link.target...);
    }
};

}  // namespace backstep::physics
