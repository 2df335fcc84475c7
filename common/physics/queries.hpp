// Ray casts, sphere casts and overlap tests, for a game's rules to call between steps.
#pragma once

#include "physics/stepper.hpp"

namespace backstep::physics {

/// Which bodies a query sees.
struct QueryFilter {
    std::uint32_t layers = 0xFFFFFFFF;  ///< Those that are in any of these layers.
    BodyId ignored = kNoBody;           ///< Such as the body that asks.
    bool sensors = false;
};

/// A sphere that moves in a straight line; with no radius, a ray.
struct Cast {
    Vec3 origin_m{};
    Vec3 travel_m{};
    float radius_m = 0;
};

/// Where a cast first touches a body. If it starts inside the body, the distance is zero, and the point and
/// the normal show the shortest way out.
struct Hit {
    BodyId body = kNoBody;
    float distance_m = 0;  ///< From the origin to the sphere's centre when it touches.
    Vec3 point_m{};        ///< On the body's surface.
    Vec3 normal{};         ///< Unit, out of the body.

    bool operator==(const Hit&) const = default;
};

/// Each answer follows from the world as it is at the call, edits since the last step included, and has the
/// same bits on every platform. The stepper only lends its broad phase: what it did before changes no answer,
/// and a query changes no later step. A query costs the bodies near its path, plus catching up with the
/// edits.
///
/// A query finds nothing if one of its numbers is not finite, a position or a travel exceeds kMaxQueryM on an
/// axis, or a size is negative or above kMaxSizeM. It allocates only to grow `out`, whose contents it
/// replaces.
class Queries {
public:
    static constexpr float kMaxQueryM = 10 * kWorldExtentM;

    /// Both must outlive this object, which is cheap to make.
    Queries(const World& world, Stepper& stepper) : world_(world), stepper_(stepper) {}

    /// The first of `all_hits`.
    [[nodiscard]] std::optional<Hit> closest_hit(const Cast& cast, const QueryFilter& filter = {}) const;
    /// One for each body that the cast touches, by distance and then by id.
    void all_hits(const Cast& cast, std::vector<Hit>& out, const QueryFilter& filter = {}) const;
    /// The bodies that overlap or touch the shape, by rising id. A gap of under a millimetre between two
    /// boxes' edges may count as touching.
    void overlaps(const Shape& shape, const Pose& pose, std::vector<BodyId>& out,
                  const QueryFilter& filter = {}) const;

private:
    const World& world_;
    Stepper& stepper_;
};

}  // namespace backstep::physics
