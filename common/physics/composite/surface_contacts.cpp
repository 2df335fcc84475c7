// The shape is advanced to where it first touches each triangle, or passes closest. A contact there with the
// triangle's face is always real. One with an edge or a corner is real only if nothing that meets it there
// rises in the direction of its normal; otherwise it is a ghost collision, and the face stands in for it.
#include "physics/composite/surface_contacts.hpp"

#include <variant>

#include "physics/collision/approach.hpp"
#include "physics/composite/roller.hpp"

namespace backstep::physics {
namespace {

using geometry::Triangle;

/// An edge this near to square with a normal touches with its length, and not with one end.
constexpr float kLevelSine = 0.002F;
constexpr float kRisingSine = 1e-4F;
/// An edge that bends by over 20 degrees may be the rim of a solid, with another one against it.
constexpr float kSharpCosine = 0.94F;
constexpr float kFaceCosine = 0.9999995F;

/// Works in the shape's frame, through which the triangles move. The clusters get what it finds along the
/// surface's axes, from the shape's centre.
class Collider {
public:
    Collider(const geometry::Surface& surface, const Part& part, const Horizon& horizon,
             const SeamTest& seams, Clusters& clusters)
        : surface_(surface),
          seams_(seams),
          shape_(part.shape),
          convex_(part.shape),
          origin_m_(part.pose.position_m),
          axes_(part.shape.kind == ShapeKind::sphere ? Mat3(1) : glm::mat3_cast(part.pose.orientation)),
          outer_horizon_(horizon),
          horizon_{horizon.slack_m, horizon.travel_m * axes_},
          inner_radius_m_(inner_radius_of(shape_)),
          outer_radius_m_(outer_radius_of(shape_)),
          graze_m_(graze_depth_m(inner_radius_m_)),
          advances_(glm::length(horizon.travel_m) < kSweptGrazes * graze_m_ ? 0 : kMaxAdvances),
          is_slow_(length_squared(horizon.travel_m) < inner_radius_m_ * inner_radius_m_),
          clusters_(clusters) {}

    /// Holds all that it may touch, and ends under its lowest side. The bounds of a wide shape on a slope
    /// hold many triangles that this does not.
    [[nodiscard]] geometry::HalfSpace over_underside() const {
        const Vec3 rises(axes_[0].y, axes_[1].y, axes_[2].y);
        const int axis = largest_axis(absolute(rises));
        const Vec3 up = unit_axis(axis, component(rises, axis));
        const float depth_m = round_radius_m(shape_) - glm::dot(core_support(shape_, -up), up);
        const float rounding_m = 1e-6F * glm::dot(absolute(origin_m_), Vec3(1));
        const Vec3 normal = axes_ * up;
        return {normal,
                glm::dot(origin_m_, normal) - depth_m - horizon_.slack_m - horizon_.whip_m(up) - rounding_m};
    }

    void meet(const Triangle& triangle) {
        const auto& [a, b, c] = triangle.corners_m;
        if (shape_.hull != nullptr && is_beyond_a_face({to_local(a), to_local(b), to_local(c)})) return;
        // The plane is measured before turning, so that a huge triangle stays precise.
        Vec3 up = geometry::normal_of(triangle.corners_m);
        const float signed_height_m = glm::dot(origin_m_ - a, up);
        up *= std::copysign(1.0F, signed_height_m);
        const float height_m = std::fabs(signed_height_m);
        if (outer_horizon_.excludes(up, height_m - outer_radius_m_)) return;
        up = up * axes_;
        const Vec3 lowest_m = core_support(shape_, -up) - up * round_radius_m(shape_);
        const float gap_m = height_m + glm::dot(lowest_m, up);
        if (horizon_.excludes(up, gap_m)) return;

        Near near{triangle, {to_local(a), to_local(b), to_local(c)}, up, height_m, horizon_};
        if (gap_m > -0.25F * inner_radius_m_) {
            const float fraction = fraction_at_plane(gap_m, horizon_.closing_m(up));
            if (near.is_under(lowest_m + horizon_.travel_m * fraction)) {
                near.advance(fraction);
                return add_face(near);
            }
            if (triangle.is_gentle() && is_slow_ && !may_rest_on_ridge(near, lowest_m))
                return add_own_corners(near);
        }
        const std::optional<Separation> separation = approach(near);
        if (!separation) return;
        if (glm::dot(separation->normal, near.up) > kFaceCosine) return add_face(near);
        if (!add_edge(near, *separation)) add_stand_in(near, *separation);
    }

    void finish() {
        for (Doubt& doubt : std::span(doubts_.data(), doubt_count_)) {
            if (clusters_.pushes_along(axes_ * doubt.ghost_normal, graze_m_)) continue;
            add(doubt.face.normal, {doubt.face.points.data(), doubt.face.count}, doubt.triangle);
        }
    }

private:
    /// A triangle in the shape's frame, after some of the travel.
    struct Near {
        const Triangle& triangle;
        Corners corners;
        Vec3 up;         ///< Its normal on the side of the shape.
        float height_m;  ///< Of the shape's centre.
        Horizon left;
        Vec3 gone_m{};

        void advance(float share_of_left) {
            const Vec3 step_m = left.travel_m * share_of_left;
            for (Vec3& corner : corners) corner -= step_m;
            height_m += glm::dot(step_m, up);
            left.travel_m -= step_m;
            gone_m += step_m;
        }
        [[nodiscard]] bool is_under(Vec3 point_m) const {
            const auto side = [&](std::size_t from, std::size_t to) {
                return glm::dot(glm::cross(corners[to] - corners[from], point_m - corners[from]), up);
            };
            const Vec3 sides(side(0, 1), side(1, 2), side(2, 0));
            return lowest(sides.x, lowest(sides.y, sides.z)) >= 0 ||
                   highest(sides.x, highest(sides.y, sides.z)) <= 0;
        }
        /// Over the precise plane.
        [[nodiscard]] float height_of(Vec3 point_m) const { return height_m + glm::dot(point_m, up); }
    };
    /// A face that is far deeper in the shape than its ghost was. It is the back of a ledge's wall, unless
    /// nothing else holds the shape.
    struct Doubt {
        Vec3 ghost_normal;
        Manifold face;
        std::uint32_t triangle;
    };

    [[nodiscard]] Vec3 to_local(Vec3 point_m) const { return (point_m - origin_m_) * axes_; }
    /// The plane of a small triangle may well cut a long hull that the triangle itself is far from.
    [[nodiscard]] bool is_beyond_a_face(const Corners& corners) const {
        const HullColumns& columns = shape_.hull->columns;
        const float slack_m = horizon_.slack_m + 1e-6F * glm::dot(absolute(corners[0]), Vec3(1));
        for (std::size_t i = 0; i < shape_.hull->face_count; i += 4) {
            const Four least_m =
                lowest(lowest(columns.heights_m(i, corners[0]), columns.heights_m(i, corners[1])),
                       columns.heights_m(i, corners[2]));
            const Four whip_m = 2 * highest(columns.normals.dot(i, horizon_.travel_m), Four{});
            if (geometry::below(whip_m + slack_m, least_m) != 0) return true;
        }
        return false;
    }

    [[nodiscard]] float margin_m(const Near& near, Vec3 normal) const {
        return near.left.slack_m + near.left.whip_m(normal);
    }

    std::optional<Separation> approach(Near& near) const {
        for (int advance = 0;; ++advance) {
            const auto found =
                separate_from_triangle(near.corners, near.up, near.height_m, shape_, near.left);
            if (!found || advance == advances_ || found->gap_m < kArrivedM) return found;
            const float closing_m = near.left.closing_m(found->normal);
            if (closing_m <= found->gap_m) return found;
            near.advance(found->gap_m / closing_m);
        }
    }

    /// Makes the separations those of the start of the tick.
    void add(const Near& near, Vec3 normal, PointList& points) {
        const float gone_m = glm::dot(near.gone_m, normal);
        for (std::size_t i = 0; i < points.count; ++i) points.points[i].separation_m -= gone_m;
        add(normal, {points.points.data(), points.count}, near.triangle.index);
    }
    void add(Vec3 normal, std::span<ManifoldPoint> points, std::uint32_t triangle) {
        for (ManifoldPoint& point : points) point.position_m = axes_ * point.position_m;
        clusters_.add(axes_ * normal, points, triangle, surface_.material_of(triangle),
                      shape_.is_polyhedron() ||
                          (shape_.kind == ShapeKind::cylinder && std::fabs(normal.y) > kStandingCosine));
    }

    /// Adds the shape's own corners that will be over the triangle when they are nearest to it.
    void add_corners(const Near& near, std::span<const Vec3> corners, PointList& points) const {
        const float closing_m = near.left.closing_m(near.up);
        for (const Vec3 corner : corners) {
            const float gap_m = near.height_of(corner);
            if (gap_m > margin_m(near, near.up)) continue;
            if (near.is_under(corner + near.left.travel_m * fraction_at_plane(gap_m, closing_m)))
                points.add(corner - near.up * (0.5F * gap_m), gap_m);
        }
    }

    /// A hull would rock between two faces that are almost in one plane, so all its vertices count.
    [[nodiscard]] std::span<const Vec3> corners_of(const Patch& patch) const {
        return shape_.hull != nullptr ? polyhedron_of(*shape_.hull).vertices : patch.points();
    }

    /// False if the shape only grazes the triangle.
    bool clip(const Near& near, const Patch& patch, float most_m, PointList& points) const {
        const Patch face(near.corners, near.up);
        if (face.is_grazed_by(convex_, graze_m_)) return false;
        const std::size_t first = points.count;
        add_clipped_points(face, patch, most_m, points);
        for (ManifoldPoint& point : std::span(points.points).subspan(first, points.count - first))
            point.separation_m = near.height_of(point.position_m + face.normal * (0.5F * point.separation_m));
        return true;
    }

    void add_face(const Near& near) {
        const Patch patch(convex_, -near.up);
        PointList points;
        if (patch.count == 1) {
            const float gap_m = near.height_of(patch.corners[0]);
            points.add(patch.corners[0] - near.up * (0.5F * gap_m), gap_m);
        } else {
            if (!clip(near, patch, margin_m(near, near.up), points)) return;
            if (shape_.hull != nullptr || points.count == 0) add_corners(near, corners_of(patch), points);
        }
        add(near, near.up, points);
    }

    /// It can only if its point that is lowest over this face lies past an edge, and the one that is lowest
    /// over the next face lies short of it.
    [[nodiscard]] bool may_rest_on_ridge(const Near& near, Vec3 lowest_m) const {
        const Vec3 front = glm::cross(near.corners[1] - near.corners[0], near.corners[2] - near.corners[0]);
        for (std::size_t edge = 0; edge < 3; ++edge) {
            const Vec3 from_m = near.corners[edge];
            const Vec3 along = near.corners[(edge + 1) % 3] - from_m;
            const Vec3 outwards = glm::cross(along, front);
            if (glm::dot(lowest_m - from_m, outwards) + highest(glm::dot(horizon_.travel_m, outwards), 0) <=
                0)
                continue;
            const Vec3 across_m =
                (surface_.across(near.triangle, edge).value_or(origin_m_) - near.triangle.corners_m[edge]) *
                axes_;
            if (glm::dot(across_m, near.up) >= 0) continue;
            Vec3 next_up = glm::normalize(glm::cross(along, across_m));
            next_up *= std::copysign(1.0F, glm::dot(next_up, near.up));
            const Vec3 next_lowest_m = core_support(shape_, -next_up) - next_up * round_radius_m(shape_);
            if (horizon_.excludes(next_up, glm::dot(next_lowest_m - from_m, next_up))) continue;
            const Vec3 onwards = across_m - along * (glm::dot(across_m, along) / length_squared(along));
            if (glm::dot(next_lowest_m - from_m, onwards) + lowest(glm::dot(horizon_.travel_m, onwards), 0) <=
                0)
                return true;
        }
        return false;
    }

    void add_own_corners(const Near& near) {
        PointList points;
        if (shape_.hull != nullptr) {
            add_corners(near, polyhedron_of(*shape_.hull).vertices, points);
        } else {
            add_corners(near, Patch(convex_, -near.up).points(), points);
        }
        add(near, near.up, points);
    }

    /// False if the triangle across the edge rises. Otherwise it may set `exposed`.
    bool is_ridge(const Near& near, std::size_t edge, Vec3 normal, bool& exposed) const {
        const std::optional<Vec3> across_m = surface_.across(near.triangle, edge);
        exposed = exposed || !across_m;
        if (!across_m) return true;
        const Vec3 along = near.corners[(edge + 1) % 3] - near.corners[edge];
        const auto sideways = [&](Vec3 offset) {
            return glm::normalize(offset - along * (glm::dot(offset, along) / length_squared(along)));
        };
        const Vec3 beyond = sideways((*across_m - near.triangle.corners_m[edge]) * axes_);
        if (glm::dot(beyond, normal) > kRisingSine) return false;
        exposed = exposed || -glm::dot(beyond, sideways(near.corners[(edge + 2) % 3] - near.corners[edge])) <
                                 kSharpCosine;
        return true;
    }

    /// False for a ghost.
    bool add_edge(const Near& near, const Separation& separation) {
        const Vec3 normal = separation.normal;
        const Vec3 heights_m(glm::dot(near.corners[0], normal), glm::dot(near.corners[1], normal),
                             glm::dot(near.corners[2], normal));
        const auto top = static_cast<std::size_t>(largest_axis(heights_m));
        const std::size_t before = (top + 2) % 3;
        const auto is_level = [&](std::size_t other) {
            const Vec3 along = near.corners[top] - near.corners[other];
            return glm::dot(along, normal) <= kLevelSine * glm::length(along);
        };
        const bool next_level = is_level((top + 1) % 3);
        const bool before_level = is_level(before);
        bool exposed = false;
        if ((next_level || !before_level) && !is_ridge(near, top, normal, exposed)) return false;
        if ((before_level || !next_level) && !is_ridge(near, before, normal, exposed)) return false;

        PointList points;
        if (shape_.kind == ShapeKind::sphere) {
            points.add(-normal * (shape_.size_m.x + 0.5F * separation.gap_m), separation.gap_m);
        } else {
            add_contact_points(Patch(near.corners, normal), Patch(convex_, -normal), separation,
                               margin_m(near, normal), points);
        }
        if (exposed && is_seam(near, normal, points, glm::dot(near.corners[top], normal))) return false;
        add(near, normal, points);
        return true;
    }

    /// Asks at the middle of the deepest points, since an edge's end may well stand on a floor.
    [[nodiscard]] bool is_seam(const Near& near, Vec3 normal, const PointList& points, float top_m) const {
        const float deepest_m = std::ranges::min(points.all(), {}, &ManifoldPoint::separation_m).separation_m;
        Vec3 sum(0);
        float count = 0;
        for (const ManifoldPoint& point : points.all()) {
            if (point.separation_m > deepest_m + graze_m_) continue;
            sum += point.position_m;
            ++count;
        }
        const Vec3 at_m = nearest_on_triangle(near.corners, sum / count - normal * (0.5F * deepest_m));
        return seams_.anything_rises_at(origin_m_ + axes_ * (at_m + near.gone_m), axes_ * normal,
                                        top_m - glm::dot(at_m, normal));
    }

    /// Only what would really meet the face is kept: its plane goes on where the triangle does not.
    void add_stand_in(Near& near, const Separation& ghost) {
        if (shape_.kind == ShapeKind::sphere) return;
        if (glm::dot(ghost.normal, near.up) < -0.3F) {
            near.up = -near.up;
            near.height_m = -near.height_m;
        }
        const Patch patch(convex_, -near.up);
        PointList points;
        if (ghost.gap_m < graze_m_) {
            const bool stays_clear = near.left.closing_m(near.up) < kArrivedM;
            if (!clip(near, patch, stays_clear ? graze_m_ : kArrivedM, points)) return;
        }
        add_corners(near, corners_of(patch), points);
        if (points.count == 0) return;
        const float deepest_m = std::ranges::min(points.all(), {}, &ManifoldPoint::separation_m).separation_m;
        if (deepest_m >= 2 * lowest(ghost.gap_m, 0) - graze_m_) return add(near, near.up, points);
        if (ghost.gap_m >= 0 || doubt_count_ == doubts_.size()) return;
        Doubt& doubt = doubts_[doubt_count_++];
        doubt.ghost_normal = ghost.normal;
        doubt.triangle = near.triangle.index;
        doubt.face.normal = near.up;
        keep_supporting(points.all(), 0, 0.05F * inner_radius_m_, kFlatHalfWeightM, doubt.face);
    }

    const geometry::Surface& surface_;
    const SeamTest& seams_;
    const Shape& shape_;
    Convex convex_;
    Vec3 origin_m_;
    Mat3 axes_;
    Horizon outer_horizon_;  ///< In the surface's frame.
    Horizon horizon_;
    float inner_radius_m_;
    float outer_radius_m_;
    float graze_m_;
    int advances_;
    bool is_slow_;
    Clusters& clusters_;
    std::array<Doubt, 4> doubts_;
    std::size_t doubt_count_ = 0;
};

}  // namespace

std::size_t collide_surface(const geometry::Surface& surface, const Part& part, const Horizon& horizon,
                            const SeamTest& seams, std::span<SurfaceManifold, kMaxSurfaceManifolds> out) {
    Clusters clusters(horizon, 0.05F * inner_radius_of(part.shape));
    const Aabb box = bounds_of(part.shape, part.pose).grown(horizon.slack_m).swept(horizon.travel_m);
    if (Roller::suits(part.shape, horizon)) {
        Roller roller(surface, part, horizon, clusters);
        // An empty std::optional of this size is cleared, byte by byte.
        std::variant<std::monostate, Collider> fallback;
        surface.search({box.low, box.high}, [&](const Triangle& triangle) {
            if (roller.meet(triangle)) return;
            if (fallback.index() == 0) fallback.emplace<Collider>(surface, part, horizon, seams, clusters);
            std::get<Collider>(fallback).meet(triangle);
        });
        if (fallback.index() != 0) std::get<Collider>(fallback).finish();
    } else {
        Collider collider(surface, part, horizon, seams, clusters);
        surface.search(
            {box.low, box.high}, [&](const Triangle& triangle) { collider.meet(triangle); },
            collider.over_underside());
        collider.finish();
    }
    const std::size_t count = clusters.finish(out);
    for (SurfaceManifold& found : out.first(count)) {
        for (ManifoldPoint& point : std::span(found.manifold.points.data(), found.manifold.count))
            point.position_m += part.pose.position_m;
    }
    return count;
}

}  // namespace backstep::physics
