#include "physics/composite/roller.hpp"

namespace backstep::physics {
namespace {

using geometry::Triangle;

/// Rounding must not let a point slip between two triangles.
constexpr float kOverlapM = 1e-4F;
constexpr float kImminentM = 0.003F;
/// A slighter ridge is left to the two faces.
constexpr float kRidgeSine = 1e-4F;

}  // namespace

/// A triangle about the shape's centre, and the contacts found with it.
struct Roller::Face {
    struct Found {
        Vec3 normal;
        ManifoldPoint point;
    };

    const geometry::Surface& surface;
    const Triangle& triangle;
    Corners corners;
    Vec3 up;
    Vec3 foot_m;    ///< From the axis.
    float reach_m;  ///< How far from the foot a contact may lie.
    std::array<Vec3, 3> alongs;
    std::array<Vec3, 3> outwards;
    Vec3 lengths_m;
    Found* found;  ///< With room for both ends, and for each corner and edge.
    std::size_t count;

    [[nodiscard]] Vec3 beyond_m(Vec3 point_m) const {
        return {glm::dot(point_m - corners[0], outwards[0]), glm::dot(point_m - corners[1], outwards[1]),
                glm::dot(point_m - corners[2], outwards[2])};
    }
    /// Along the neighbour, square to the edge.
    [[nodiscard]] Vec3 onwards(std::size_t edge) const {
        const Vec3 offset_m =
            surface.across(triangle, edge).value_or(triangle.corners_m[edge] + outwards[edge]) -
            triangle.corners_m[edge];
        return glm::normalize(offset_m - alongs[edge] * glm::dot(offset_m, alongs[edge]));
    }
    void add(Vec3 normal, Vec3 on_shape_m, float gap_m) {
        found[count++] = {normal, {on_shape_m - normal * (0.5F * gap_m), gap_m}};
    }
};

Roller::Roller(const geometry::Surface& surface, const Part& part, const Horizon& horizon, Clusters& clusters)
    : surface_(surface),
      horizon_(horizon),
      clusters_(clusters),
      centre_m_(part.pose.position_m),
      radius_m_(part.shape.size_m.x),
      half_length_m_(part.shape.kind == ShapeKind::sphere ? 0 : part.shape.size_m.y),
      cylinder_(part.shape.kind == ShapeKind::cylinder) {
    if (half_length_m_ > 0) axis_ = part.pose.orientation * Vec3(0, 1, 0);
    const Vec3 half_m = absolute(axis_) * half_length_m_ + horizon.slack_m;
    axis_box_ = {lowest(horizon.travel_m, Vec3(0)) - half_m, highest(horizon.travel_m, Vec3(0)) + half_m};
}

bool Roller::meet(const Triangle& triangle) {
    const Vec3 normal = geometry::normal_of(triangle.corners_m);
    const float signed_height_m = glm::dot(centre_m_ - triangle.corners_m[0], normal);
    const Vec3 up = normal * std::copysign(1.0F, signed_height_m);
    const float tilt = std::fabs(glm::dot(up, axis_));
    if (!triangle.is_gentle() || (cylinder_ && tilt > kStandingCosine)) return false;

    const Vec3 footing_here = footing(up);
    const Vec3 foot_m = footing_here * -radius_m_;
    const float level = glm::dot(footing_here, up);
    const float gap_m = std::fabs(signed_height_m) - radius_m_ * level - half_length_m_ * tilt;
    const float reach_m = 1.25F * triangle.bend() * radius_m_ / level + kOverlapM;
    const float grown_m = reach_m - lowest(gap_m, 0);
    const geometry::Bounds box = geometry::bounds_of(triangle.corners_m);
    const Vec3 at_m = centre_m_ + foot_m;
    const Vec3 apart_m = highest(box.low - at_m - axis_box_.high, at_m + axis_box_.low - box.high);
    if (highest(highest(highest(apart_m.x, apart_m.y), apart_m.z) - grown_m,
                gap_m - horizon_.closing_m(up) - horizon_.slack_m) > 0)
        return true;
    return gap_m > -0.25F * radius_m_ && meet_near(triangle, normal, up, foot_m, reach_m);
}

bool Roller::meet_near(const Triangle& triangle, Vec3 front, Vec3 up, Vec3 foot_m, float reach_m) {
    const auto& [a, b, c] = triangle.corners_m;
    const std::array edges{b - a, c - b, a - c};
    const Vec3 lengths_m =
        glm::sqrt(Vec3(length_squared(edges[0]), length_squared(edges[1]), length_squared(edges[2])));
    const std::array alongs{edges[0] * (1 / lengths_m.x), edges[1] * (1 / lengths_m.y),
                            edges[2] * (1 / lengths_m.z)};
    const auto outwards = [&](std::size_t edge) { return glm::cross(alongs[edge], front); };
    std::array<Face::Found, 8> found;
    Face face{surface_, triangle, {a - centre_m_, b - centre_m_, c - centre_m_}, up,        foot_m,
              reach_m,  alongs,   {outwards(0), outwards(1), outwards(2)},       lengths_m, found.data(),
              0};

    if (!meet_end(face, axis_ * half_length_m_)) return false;
    if (half_length_m_ > 0) {
        if (!meet_end(face, axis_ * -half_length_m_)) return false;
        if (triangle.bend() > kRidgeSine) meet_side(face);
    }
    for (const auto& [normal, point] : std::span(found.data(), face.count))
        clusters_.add(normal, {&point, 1}, triangle.index, surface_.material_of(triangle.index), false);
    return true;
}

/// Where the end will be when it reaches the triangle's plane decides what it meets.
bool Roller::meet_end(Face& face, Vec3 end_m) const {
    const Vec3 foot_m = end_m + face.foot_m;
    const float gap_m = glm::dot(foot_m - face.corners[0], face.up);
    const float closing_m = horizon_.closing_m(face.up);
    if (gap_m - horizon_.whip_m(face.up) > horizon_.slack_m) return true;
    const Vec3 gone_m = horizon_.travel_m * fraction_at_plane(gap_m, closing_m);
    Vec3 beyond_m = face.beyond_m(foot_m + gone_m);
    const int worst = largest_axis(beyond_m);
    if (gap_m > closing_m && gap_m <= horizon_.slack_m && beyond_m[worst] > kOverlapM) {
        // It hovers, and may come down before it has left.
        const Vec3 now_m = face.beyond_m(foot_m);
        if (now_m[largest_axis(now_m)] <= kOverlapM) beyond_m = now_m;
    }
    if (beyond_m[worst] <= kOverlapM) {
        face.add(face.up, foot_m, gap_m);
        return true;
    }
    if (beyond_m[worst] > face.reach_m + highest(gap_m - closing_m, 0) * face.triangle.bend()) return true;

    const auto edge = static_cast<std::size_t>(worst);
    const Vec3 from_m = face.corners[edge] - gone_m;
    const float along_m = glm::dot(foot_m - from_m, face.alongs[edge]);
    if (along_m < 0 || along_m > face.lengths_m[worst]) return false;
    const Vec3 onwards = face.onwards(edge);
    const float drop = -glm::dot(onwards, face.up);
    if (drop <= 0) return true;
    const Vec3 next_up = face.up * glm::dot(onwards, face.outwards[edge]) + face.outwards[edge] * drop;
    const float short_m = -glm::dot(end_m - footing(next_up) * radius_m_ - from_m, onwards);
    if (short_m < -kOverlapM) return true;
    // It is past this face and short of the next, so the ridge's normal lies between theirs.
    const Vec3 normal = glm::normalize(face.up * highest(short_m, 0) + next_up * beyond_m[worst]);
    const Vec3 on_shape_m = end_m - footing(normal) * radius_m_;
    face.add(normal, on_shape_m, glm::dot(on_shape_m - face.corners[edge], normal));
    return true;
}

/// Between its ends the shape can rest only across a ridge, or on a peak.
void Roller::meet_side(Face& face) const {
    const float least_cosine = 1 - 0.6F * face.triangle.bend() * face.triangle.bend();
    for (std::size_t edge = 0; edge < 3; ++edge) {
        const Vec3 from_m = face.corners[edge];
        const Vec3 along = face.alongs[edge];
        const float over_m = glm::dot(from_m, axis_);
        const Vec3 to_axis_m = axis_ * over_m - from_m;
        const std::size_t before = (edge + 2) % 3;
        if (std::fabs(over_m) < half_length_m_ && glm::dot(to_axis_m, along) <= 0 &&
            glm::dot(to_axis_m, face.alongs[before]) >= 0) {
            const Vec3 normal = glm::normalize(to_axis_m);
            const float gap_m = glm::dot(to_axis_m, normal) - radius_m_;
            if (glm::dot(normal, face.up) >= least_cosine && !horizon_.excludes(normal, gap_m) &&
                glm::dot(normal, face.onwards(edge)) <= 0 && glm::dot(normal, face.onwards(before)) <= 0)
                face.add(normal, from_m + normal * gap_m, gap_m);
        }

        const float cosine = glm::dot(along, axis_);
        const float sine_squared = 1 - cosine * cosine;
        const float ahead_m = glm::dot(from_m, along);
        const float on_axis = over_m - cosine * ahead_m;  // both are times the squared sine
        const float on_edge = cosine * over_m - ahead_m;
        if (std::fabs(on_axis) >= half_length_m_ * sine_squared || on_edge <= 0 ||
            on_edge >= face.lengths_m[static_cast<int>(edge)] * sine_squared || sine_squared < 1e-5F)
            continue;
        Vec3 normal = glm::normalize(glm::cross(along, axis_));
        normal *= std::copysign(1.0F, glm::dot(normal, face.up));
        // Where it slopes down over this face, the ridge is yet what a slight tilt would reach first.
        const bool on_ridge = glm::dot(normal, face.outwards[edge]) > 0;
        const Vec3 on_shape_m = axis_ * (on_axis / sine_squared) - normal * radius_m_;
        const float gap_m = glm::dot(on_shape_m - from_m, normal);
        if (glm::dot(normal, face.up) < least_cosine || (!on_ridge && gap_m > kImminentM) ||
            horizon_.excludes(normal, gap_m))
            continue;
        const Vec3 onwards = face.onwards(edge);
        if (on_ridge && glm::dot(normal, onwards) < 0) face.add(normal, on_shape_m, gap_m);
        if (on_ridge || glm::dot(onwards, face.up) > -kRidgeSine) continue;
        const Vec3 foot_m = axis_ * (on_axis / sine_squared) + face.foot_m;
        const float height_m = glm::dot(foot_m - from_m, face.up);
        if (height_m >= gap_m - kOverlapM) face.add(face.up, foot_m, height_m);
    }
}

}  // namespace backstep::physics
