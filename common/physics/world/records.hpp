// The records of a world's state that callers never see. Their field names are what users read in desync
// reports.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "physics/world/geometry.hpp"

namespace backstep::physics {

using detail::ManyPerBody;
using detail::PerBody;

inline constexpr std::uint32_t kBodyPageLimit = PerBody::kPageLimit;

/// A record with one instance for each distinct hull. Ids are hashes, which spread evenly over the pages.
struct PerHull {
    static constexpr std::uint32_t kPageLimit = 1U << 10;
    static std::uint32_t page_of(HullId id) { return id >> 22; }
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

/// All that the state holds of a compound, a mesh or a height field, once for all the bodies that have it.
struct GeometryUse : PerHull {
    HullId id = 0;
    std::uint32_t users = 0;
    AssetId asset;

    [[nodiscard]] HullId key() const { return id; }

    static constexpr void fields(auto&& visit, auto&... use) {
        visit("id", use.id...);
        visit("users", use.users...);
        visit("asset", use.asset...);
    }
};

/// Bodies touch if they pushed each other in the tick, or ended it this close.
inline constexpr float kTouchM = 0.002F;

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
/// Points past `point_count` are zero. A pair with a composite shape may have several.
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
    float tick_impulse = 0;  ///< Along the normal, over the whole tick.
    std::array<ContactPoint, kMaxContactPoints> points{};
    Pose found_at;  ///< If reusable: the owner's centred pose when the points were found.
    /// If reusable: the other's orientation when it was last seen to turn. The contact pushes as if it still
    /// had this one, because the slight lean that soft contacts give a stack would make a tall one buckle.
    Quat steady_orientation = kNoRotation;
    std::uint16_t number = 0;  ///< Among the pair's.
    /// As Hit::part.
    std::uint16_t owner_part = 0;
    std::uint32_t other_part = 0;
    Vec3 rolling_impulse{};  ///< The angular one on the other, in the world's frame.

    static std::uint64_t key_of(BodyId owner_id, BodyId other_id, std::uint32_t number_in_pair) {
        return ManyPerBody::key_of(owner_id,
                                   std::rotl(other_id, std::countr_zero(kMaxPairContacts)) ^ number_in_pair);
    }
    [[nodiscard]] std::uint64_t key() const { return key_of(owner, other, number); }
    [[nodiscard]] float least_separation_m() const {
        float least_m = points[0].separation_m;
        for (std::size_t i = 1; i < point_count; ++i) least_m = lowest(least_m, points[i].separation_m);
        return least_m;
    }

    /// The middle of the points that are about as deep as the deepest. Not for a sensor's.
    [[nodiscard]] Vec3 middle_m() const {
        const float deepest_m = least_separation_m();
        Vec3 sum(0);
        float count = 0;
        for (std::size_t i = 0; i < point_count; ++i) {
            if (points[i].separation_m > deepest_m + kTouchM) continue;
            sum += points[i].anchor_m;
            ++count;
        }
        return sum / count;
    }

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
        visit("tick_impulse", contact.tick_impulse...);
        visit("points", contact.points...);
        visit("found_at", contact.found_at...);
        visit("steady_orientation", contact.steady_orientation...);
        visit("number", contact.number...);
        visit("owner_part", contact.owner_part...);
        visit("other_part", contact.other_part...);
        visit("rolling_impulse", contact.rolling_impulse...);
    }
};

/// A space whose sleepers the next step wakes: one that a body has left, when sleepers that it has no
/// contacts with may have rested on it; or one that a body which stands still has entered. The step drops the
/// record.
struct Vacancy : PerBody {
    enum class Kind : std::uint32_t {
        wakes_all,
        /// The body was added asleep. Only it is concerned, and only if a sensor is there.
        seeks_sensor,
        count
    };
    BodyId id = 0;
    Aabb bounds;
    Kind kind = Kind::wakes_all;

    [[nodiscard]] BodyId key() const { return id; }

    static constexpr void fields(auto&& visit, auto&... vacancy) {
        visit("id", vacancy.id...);
        visit("bounds", vacancy.bounds...);
        visit("kind", vacancy.kind...);
    }
};

/// A touch that an edit has ended. The next step turns it into an event.
struct EndedTouch : ManyPerBody {
    BodyId a = 0;  ///< As in ContactEvent.
    BodyId b = 0;
    std::uint32_t sensor = 0;
    Vec3 point_m{};
    Vec3 normal{};
    std::uint32_t part_a = 0;
    std::uint32_t part_b = 0;

    [[nodiscard]] std::uint64_t key() const { return key_of(a, b); }

    static constexpr void fields(auto&& visit, auto&... touch) {
        visit("a", touch.a...);
        visit("b", touch.b...);
        visit("sensor", touch.sensor...);
        visit("point", touch.point_m...);
        visit("normal", touch.normal...);
        visit("part_a", touch.part_a...);
        visit("part_b", touch.part_b...);
    }
};

/// What acts on a body throughout the next step, which drops the record.
struct Load : PerBody {
    BodyId id = 0;
    Vec3 force{};
    Vec3 torque{};

    [[nodiscard]] BodyId key() const { return id; }

    static constexpr void fields(auto&& visit, auto&... load) {
        visit("id", load.id...);
        visit("applied_force", load.force...);
        visit("applied_torque", load.torque...);
    }
};

/// Where a kinematic body is on its way to.
struct Destination : PerBody {
    BodyId id = 0;
    Pose pose;
    std::uint32_t ticks_left = 0;  ///< Zero: it has arrived, and the next step stops it.

    [[nodiscard]] BodyId key() const { return id; }

    static constexpr void fields(auto&& visit, auto&... destination) {
        visit("id", destination.id...);
        visit("target", destination.pose...);
        visit("ticks_left", destination.ticks_left...);
    }
};

/// Only a body whose value is not zero has one.
struct UserValue : PerBody {
    BodyId id = 0;
    std::uint32_t unused = 0;
    std::uint64_t user = 0;

    [[nodiscard]] BodyId key() const { return id; }

    static constexpr void fields(auto&& visit, auto&... value) {
        visit("id", value.id...);
        visit("unused", value.unused...);
        visit("user", value.user...);
    }
};

/// An entry of an index from a body to the contacts that are stored elsewhere.
struct Link : ManyPerBody {
    BodyId body = 0;
    std::uint32_t target = 0;

    [[nodiscard]] std::uint64_t key() const { return key_of(body, target); }

    static constexpr void fields(auto&& visit, auto&... link) {
        visit("body", link.body...);
        visit("target", link.target...);
    }
};

/// The same for its joints, with what a search for contacts needs of each.
struct JointLink : ManyPerBody {
    BodyId body = 0;
    JointId joint = 0;
    BodyId other = 0;
    std::uint16_t is_a = 0;
    std::uint16_t collide = 0;

    [[nodiscard]] std::uint64_t key() const { return key_of(body, joint); }

    static constexpr void fields(auto&& visit, auto&... link) {
        visit("body", link.body...);
        visit("joint", link.joint...);
        visit("other", link.other...);
        visit("is_a", link.is_a...);
        visit("collide", link.collide...);
    }
};

}  // namespace backstep::physics
