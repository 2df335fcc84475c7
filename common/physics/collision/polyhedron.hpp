// Hulls and boxes in one form, for the geometry that treats them alike.
#pragma once

#include "physics/collision/collide.hpp"

namespace backstep::physics {

/// A view of a convex solid's surface. See Hull for the meanings.
struct Polyhedron {
    std::span<const Vec3> vertices;
    std::span<const HullFace> faces;
    std::span<const HullEdge> edges;
    const std::uint8_t* corners = nullptr;
    const HullColumns* columns = nullptr;
    const HullLinks* links = nullptr;
    Vec3 centre{};
    float inner_radius_m = 0;
    float outer_radius_m = 0;

    [[nodiscard]] std::span<const std::uint8_t> corners_of(const HullFace& face) const {
        return {corners + face.first_corner, face.corner_count};
    }
    /// The indices of its edges.
    [[nodiscard]] std::span<const std::uint8_t> sides_of(const HullFace& face) const {
        return {links->sides.data() + face.first_corner, face.corner_count};
    }
    /// The vertex that is farthest against the direction.
    [[nodiscard]] std::size_t lowest_vertex(Vec3 direction) const {
        return columns->lowest_vertex(vertices.size(), direction);
    }
    /// The face whose plane the point is farthest above, or least far below.
    [[nodiscard]] const HullFace& highest_face(Vec3 point) const;
    /// Of the faces around a vertex, the one that is turned most against the normal.
    [[nodiscard]] const HullFace& face_against(std::size_t vertex, Vec3 normal) const;
    /// Whether the point is inside the face when seen along its normal.
    [[nodiscard]] bool is_over(const HullFace& face, Vec3 point) const;

    /// Calls `visit(corner, outwards)` for each side of the face. `outwards` is in its plane, and not unit.
    template <class Visit>
    void for_each_side(const HullFace& face, const Visit& visit) const {
        Vec3 from = vertices[corners_of(face).back()];
        for (const std::uint8_t corner : corners_of(face)) {
            visit(from, glm::cross(vertices[corner] - from, face.normal));
            from = vertices[corner];
        }
    }
};

/// About its centroid.
inline Polyhedron polyhedron_of(const Hull& hull) {
    return {.vertices = {hull.vertices_m.data(), hull.vertex_count},
            .faces = {hull.faces.data(), hull.face_count},
            .edges = {hull.edges.data(), hull.edge_count},
            .corners = hull.corners.data(),
            .columns = &hull.columns,
            .links = &hull.links,
            .inner_radius_m = hull.inner_radius_m,
            .outer_radius_m = hull.outer_radius_m};
}

/// A box or a hull at a pose, with the memory that this takes.
class PlacedPolyhedron : public Polyhedron {
public:
    /// In the shape's own frame.
    explicit PlacedPolyhedron(const Shape& shape);
    PlacedPolyhedron(const Shape& shape, const Pose& pose);
    PlacedPolyhedron(const PlacedPolyhedron&) = delete;
    PlacedPolyhedron& operator=(const PlacedPolyhedron&) = delete;

private:
    void view(const Shape& shape);
    void move(const Mat3& axes, Vec3 position_m);

    std::array<Vec3, kMaxHullVertices> own_vertices_;
    std::array<HullFace, kMaxHullFaces> own_faces_;
    HullColumns own_columns_;
};

inline Segment segment_between(Vec3 from, Vec3 to) {
    const float length = glm::length(to - from);
    return {0.5F * (from + to), length > 0 ? (to - from) / length : Vec3(0, 1, 0), 0.5F * length};
}

/// Where a point is relative to a solid's surface.
struct SurfaceOffset {
    Vec3 normal;       ///< Unit, outwards.
    float distance_m;  ///< Negative inside.
};
SurfaceOffset offset_from(const Polyhedron& solid, Vec3 point);

bool collide_polyhedron_sphere(const Polyhedron& solid, Vec3 centre, float radius, float margin_m,
                               Manifold& out);
bool collide_polyhedron_capsule(const Polyhedron& solid, const Segment& segment, float radius, float margin_m,
                                Manifold& out);
/// Each is in a frame of its own.
bool collide_polyhedra(const Polyhedron& a, const Polyhedron& b, const Pose& b_in_a, float margin_m,
                       Manifold& out);

/// As `collide`, where `a` is a hull, or `a` is a box and `b` a hull.
bool collide_with_hull(const Shape& a, const Shape& b, const Pose& b_in_a, float margin_m, Manifold& out);

}  // namespace backstep::physics
