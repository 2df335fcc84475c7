// Any convex shape, as the general methods see it: by its farthest point in a direction.
#pragma once

#include "physics/collision/polyhedron.hpp"

namespace backstep::physics {

using Corners = std::array<Vec3, 3>;

/// A sphere or a capsule is its core, grown by this.
inline float round_radius_m(const Shape& shape) {
    return shape.kind == ShapeKind::sphere || shape.kind == ShapeKind::capsule ? shape.size_m.x : 0;
}

inline Vec3 cylinder_support(Vec3 size, Vec3 direction) {
    const float across = std::sqrt(direction.x * direction.x + direction.z * direction.z);
    const float scale = across > 1e-15F ? size.x / across : 0;
    return {direction.x * scale, std::copysign(size.y, direction.y), direction.z * scale};
}

/// The point of the shape's core that is farthest along a direction, from its centroid.
inline Vec3 core_support(const Shape& shape, Vec3 direction) {
    const Vec3 size = shape.size_m;
    switch (shape.kind) {
        case ShapeKind::box:
            return {std::copysign(size.x, direction.x), std::copysign(size.y, direction.y),
                    std::copysign(size.z, direction.z)};
        case ShapeKind::capsule: return {0, std::copysign(size.y, direction.y), 0};
        case ShapeKind::cylinder: return cylinder_support(size, direction);
        case ShapeKind::hull:
            return shape.hull
                ->vertices_m[shape.hull->columns.lowest_vertex(shape.hull->vertex_count, -direction)];
        default: return {};
    }
}

/// How far the shape reaches along a unit direction, from its centroid.
inline float reach_along(const Shape& shape, Vec3 direction) {
    return glm::dot(core_support(shape, direction), direction) + round_radius_m(shape);
}

/// A convex shape at a pose, or a triangle. It points at them.
class Convex {
public:
    explicit Convex(const Corners& triangle) : triangle_(&triangle), centre_m_(triangle[0]) {}
    /// In the shape's own frame.
    explicit Convex(const Shape& shape) : shape_(&shape), centre_m_(shape.centroid_m) {}
    Convex(const Shape& shape, const Pose& pose)
        : shape_(&shape),
          centre_m_(pose.to_parent(shape.centroid_m)),
          axes_(glm::mat3_cast(pose.orientation)),
          turned_(true) {}

    [[nodiscard]] const Shape& shape() const { return *shape_; }
    [[nodiscard]] Vec3 centre_m() const { return centre_m_; }
    [[nodiscard]] float radius_m() const { return shape_ != nullptr ? round_radius_m(*shape_) : 0; }
    /// For directions.
    [[nodiscard]] Vec3 to_local(Vec3 v) const { return turned_ ? v * axes_ : v; }
    [[nodiscard]] Vec3 to_parent(Vec3 v) const { return turned_ ? axes_ * v : v; }

    /// Of the core without its skin.
    [[nodiscard]] Vec3 inner_support(Vec3 direction, float skin_m) const {
        if (skin_m == 0) return support(direction);
        return centre_m_ + to_parent(cylinder_support(shape_->size_m - skin_m, to_local(direction)));
    }
    /// Shapes that overlap by less than their skins need no EPA, which is slow on a curved one.
    [[nodiscard]] float skin_m() const {
        return shape_ != nullptr && shape_->kind == ShapeKind::cylinder
                   ? graze_depth_m(inner_radius_of(*shape_))
                   : 0;
    }
    /// Of the core.
    [[nodiscard]] Vec3 support(Vec3 direction) const {
        if (shape_ != nullptr) return centre_m_ + to_parent(core_support(*shape_, to_local(direction)));
        const auto& [a, b, c] = *triangle_;
        const Vec3 best = glm::dot(b - a, direction) > 0 ? b : a;
        return glm::dot(c - best, direction) > 0 ? c : best;
    }

private:
    const Shape* shape_ = nullptr;
    const Corners* triangle_ = nullptr;
    Vec3 centre_m_;
    Mat3 axes_{1};
    bool turned_ = false;
};

/// How two convex shapes lie to each other.
struct Separation {
    Vec3 normal;                 ///< Unit, from a to b.
    float gap_m;                 ///< Along the normal. Negative: overlap.
    std::optional<Vec3> on_a_m;  ///< The point of a that is nearest to b, or deepest in it.
};

/// Says which gaps are too wide to matter, as b moves by `travel_m`.
struct Horizon {
    float slack_m = 0;
    Vec3 travel_m{};

    [[nodiscard]] float closing_m(Vec3 normal) const { return highest(-glm::dot(travel_m, normal), 0); }
    /// How far a corner may come if an impact stops another one first, and so sets the shape turning.
    [[nodiscard]] float whip_m(Vec3 normal) const { return 2 * closing_m(normal); }
    [[nodiscard]] bool excludes(Vec3 normal, float gap_m) const {
        return gap_m - closing_m(normal) > slack_m;
    }
};

/// The widest gap or the least overlap, by GJK and EPA. Empty if the horizon excludes it. `guess` is roughly
/// the normal.
std::optional<Separation> separate(const Convex& a, const Convex& b, Vec3 guess, const Horizon& horizon);

/// As `collide`, for any two convex shapes.
bool collide_convex(const Shape& a, const Shape& b, const Pose& b_in_a, float margin_m, Manifold& out);

SurfaceOffset offset_from_cylinder(const Shape& cylinder, Vec3 point_m);

}  // namespace backstep::physics
