// From one direction of separation to several contact points.
#pragma once

#include "physics/collision/polygon.hpp"
#include "physics/convex/convex.hpp"

namespace backstep::physics {

/// The part of a convex surface that faces one way: a point, a segment, or a polygon that runs anticlockwise
/// about its normal.
struct Patch : Polygon {
    Vec3 normal;
    float disc_radius_m;  ///< Zero, unless the polygon stands for a disc.

    Patch(const Convex& convex, Vec3 direction);
    Patch(const Corners& triangle, Vec3 direction);

    [[nodiscard]] std::span<const Vec3> points() const { return {corners.data(), count}; }
    /// Of a polygon. Calls `visit(corner, outwards)` for each side; `outwards` is not unit.
    template <class Visit>
    void for_each_side(const Visit& visit) const {
        Vec3 from = corners[count - 1];
        for (const Vec3 to : points()) {
            visit(from, glm::cross(to - from, normal));
            from = to;
        }
    }
    /// Of a polygon: whether the point is inside it when seen along its normal.
    [[nodiscard]] bool is_under(Vec3 point_m) const;
    /// Of a polygon: whether the other shape only reaches over its rim. See graze_depth_m.
    [[nodiscard]] bool is_grazed_by(const Convex& other, float graze_m) const;
};

struct PointList {
    std::array<ManifoldPoint, 48> points;
    std::size_t count = 0;

    /// When it is full, it keeps the deeper of the new point and the last.
    void add(Vec3 position_m, float separation_m) {
        if (count == points.size() && points.back().separation_m <= separation_m) return;
        count = std::min(count + 1, points.size());
        points[count - 1] = {position_m, separation_m};
    }
    [[nodiscard]] std::span<const ManifoldPoint> all() const { return {points.data(), count}; }
};

/// Adds the part of `incident` that is over the polygon `reference`, and at most `margin_m` above it.
void add_clipped_points(const Patch& reference, const Polygon& incident, float margin_m, PointList& out);
/// Adds at least one point. The patches face each other along the separation's normal.
void add_contact_points(const Patch& a, const Patch& b, const Separation& separation, float margin_m,
                        PointList& out);

/// For `keep_supporting`. Between flat faces the widest points are best. On a curved surface those are that a
/// slight tilt reaches first: any that is left out sinks in, is pushed out, and so keeps the body rocking.
inline constexpr float kFlatHalfWeightM = 0.003F;
inline constexpr float kCurvedHalfWeightM = 0.0002F;

/// Fills `out`, whose normal is set, with up to four points: a deepest one, and those that spread the support
/// most. A point counts half if it is `half_weight_m` from touching once the gap has closed by `closing_m`.
/// Points nearer than `spacing_m` count as one.
void keep_supporting(std::span<const ManifoldPoint> points, float closing_m, float spacing_m,
                     float half_weight_m, Manifold& out);

Vec3 nearest_on_segment(Vec3 from, Vec3 to, Vec3 point);
/// The triangle may have no area.
Vec3 nearest_on_triangle(const Corners& triangle, Vec3 point);

}  // namespace backstep::physics
