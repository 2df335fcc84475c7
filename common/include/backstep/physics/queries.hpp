// Questions about what is where in a world.
#pragma once

#include <backstep/physics/body.hpp>

namespace backstep::physics {

class Stepper;
class World;

/// What a query tests. Make one with the functions.
struct Shape {
    ShapeKind kind = ShapeKind::sphere;
    Vec3 size_m{};  ///< As in Properties.
    const Hull* hull = nullptr;
    /// Internal. Where its centroid is in the shape's frame.
    Vec3 centroid_m{};
    bool off_centre = false;       ///< Internal. As in Properties.
    const void* pieces = nullptr;  ///< Internal. Those of a composite shape.

    static Shape sphere(float radius_m) { return {ShapeKind::sphere, Vec3(radius_m)}; }
    static Shape box(Vec3 half_extents_m) { return {ShapeKind::box, half_extents_m}; }
    static Shape capsule(float radius_m, float half_height_m) {
        return {ShapeKind::capsule, {radius_m, half_height_m, radius_m}};
    }
    static Shape cylinder(float radius_m, float half_height_m) {
        return {ShapeKind::cylinder, {radius_m, half_height_m, radius_m}};
    }
    /// A compound, a mesh or a height field. It points into the asset. Throws DecodeError for any other.
    static Shape of(const Asset& geometry);
    /// In the frame of the hull's points. It points at the hull.
    static Shape of(const Hull& hull);
    /// Internal. With only flat faces, its contact points stay put when it turns a little.
    [[nodiscard]] bool is_polyhedron() const { return kind == ShapeKind::box || kind == ShapeKind::hull; }
};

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

/// A convex shape or a compound that moves in a straight line, without turning.
struct ShapeCast {
    Shape shape;
    Pose pose;
    Vec3 travel_m{};
};

/// Where a cast first touches a body. If it starts inside the body, the distance is zero, and the point and
/// the normal show the shortest way out.
struct Hit {
    BodyId body = kNoBody;
    float distance_m = 0;  ///< That it has gone when it touches.
    Vec3 point_m{};        ///< On the body's surface.
    Vec3 normal{};         ///< Unit, out of the body.
    /// The index of a compound's part or a mesh's triangle, or a height field's number for one; else zero.
    std::uint32_t part = 0;

    bool operator==(const Hit&) const = default;
};

/// Where a shape and a body are nearest to each other, or deepest inside each other.
struct Proximity {
    BodyId body = kNoBody;
    float distance_m = 0;    ///< Below zero: minus the depth of their overlap.
    Vec3 point_m{};          ///< On the body's surface.
    Vec3 normal{};           ///< Unit, out of the body.
    std::uint32_t part = 0;  ///< As Hit::part.

    [[nodiscard]] Vec3 point_on_shape_m() const { return point_m + normal * distance_m; }
    bool operator==(const Proximity&) const = default;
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
    /// The same for a body's own shape, where it is. The body itself is found too, unless it is ignored.
    void overlaps(BodyId id, std::vector<BodyId>& out, const QueryFilter& filter = {}) const;

    // A mesh or a height field finds nothing as the shape of these. Moving a shape by an overlap's depth
    // along its normal frees it from one part or triangle.

    /// As `closest_hit` and `all_hits`, to within 0.1 mm.
    [[nodiscard]] std::optional<Hit> cast_shape(const ShapeCast& cast, const QueryFilter& filter = {}) const;
    void cast_shape_all(const ShapeCast& cast, std::vector<Hit>& out, const QueryFilter& filter = {}) const;
    /// One for each body that is no farther from the shape than `within_m`, by distance and then by id. A
    /// sphere without a radius is a point.
    void closest_points(const Shape& shape, const Pose& pose, float within_m, std::vector<Proximity>& out,
                        const QueryFilter& filter = {}) const;
    /// The overlaps with their depths and normals, the deepest first.
    void overlaps(const Shape& shape, const Pose& pose, std::vector<Proximity>& out,
                  const QueryFilter& filter = {}) const {
        closest_points(shape, pose, 0, out, filter);
    }

private:
    const World& world_;
    Stepper& stepper_;
};

/// Pushes the dynamic bodies around a point away from it, each by the area that it shows.
struct Explosion {
    Vec3 centre_m{};
    float radius_m = 5;  ///< The push falls evenly to nothing at this distance from a body's surface.
    /// At the centre. The default throws a character at 10 m/s.
    float impulse_per_m2 = 1000;
    float max_speed = 30;  ///< It adds no more to any body, however light.
    bool shielded = true;  ///< Whether static and kinematic bodies shelter what is behind them.
    QueryFilter filter{};
};
/// `queries` must be of `world`. Returns the bodies that it pushed, by distance and then by id; a game can
/// deal its damage by them. It does nothing if a number is negative or not finite.
std::vector<Proximity> explode(World& world, const Queries& queries, const Explosion& explosion);

}  // namespace backstep::physics
