#include "physics/collision/polyhedron.hpp"

namespace backstep::physics {
namespace {

// A box's vertex is on the high side of x, y and z if bit 0, 1 and 2 of its index is set.
// Its faces are -x, +x, -y, +y, -z, +z.
constexpr std::array<std::uint8_t, 24> kBoxCorners{0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4,
                                                   2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6};
constexpr std::array<HullEdge, 12> kBoxEdges{{{0, 4, 0, 2},
                                              {4, 6, 0, 5},
                                              {6, 2, 0, 3},
                                              {2, 0, 0, 4},
                                              {1, 3, 1, 4},
                                              {3, 7, 1, 3},
                                              {7, 5, 1, 5},
                                              {5, 1, 1, 2},
                                              {0, 1, 2, 4},
                                              {5, 4, 2, 5},
                                              {6, 7, 3, 5},
                                              {3, 2, 3, 4}}};

std::array<HullFace, 6> box_faces(Vec3 half) {
    return {{{{-1, 0, 0}, half.x, 0, 4},
             {{1, 0, 0}, half.x, 4, 4},
             {{0, -1, 0}, half.y, 8, 4},
             {{0, 1, 0}, half.y, 12, 4},
             {{0, 0, -1}, half.z, 16, 4},
             {{0, 0, 1}, half.z, 20, 4}}};
}

const HullLinks& box_links() {
    static const HullLinks links = [] {
        HullLinks made;
        made.assign(box_faces(Vec3(1)), kBoxEdges, kBoxCorners.data());
        return made;
    }();
    return links;
}

}  // namespace

const HullFace& Polyhedron::highest_face(Vec3 point) const {
    FaceValues heights_m;
    heights_m[0] = columns->heights_m(0, point);
    for (std::size_t i = 4; i < faces.size(); i += 4) heights_m[i / 4] = columns->heights_m(i, point);
    return faces[place_of_highest(heights_m, faces.size())];
}

const HullFace& Polyhedron::face_against(std::size_t vertex, Vec3 normal) const {
    const HullFace* found = faces.data();
    float least = 2;
    for (std::size_t i = links->first_fan[vertex]; i < links->first_fan[vertex + 1]; ++i) {
        const HullFace& face = faces[links->fans[i]];
        const float cosine = glm::dot(face.normal, normal);
        found = cosine < least ? &face : found;
        least = std::min(least, cosine);
    }
    return *found;
}

bool Polyhedron::is_over(const HullFace& face, Vec3 point) const {
    bool over = true;
    for_each_side(
        face, [&](Vec3 corner, Vec3 outwards) { over = over && glm::dot(point - corner, outwards) <= 0; });
    return over;
}

PlacedPolyhedron::PlacedPolyhedron(const Shape& shape) {
    view(shape);
    if (shape.centroid_m != Vec3(0)) move(Mat3(1), shape.centroid_m);
}

PlacedPolyhedron::PlacedPolyhedron(const Shape& shape, const Pose& pose) {
    view(shape);
    move(glm::mat3_cast(pose.orientation), pose.to_parent(shape.centroid_m));
}

void PlacedPolyhedron::view(const Shape& shape) {
    if (shape.kind == ShapeKind::hull) {
        static_cast<Polyhedron&>(*this) = polyhedron_of(*shape.hull);
        return;
    }
    const Vec3 half = shape.size_m;
    for (std::size_t i = 0; i < 8; ++i) {
        own_vertices_[i] = {(i & 1) != 0 ? half.x : -half.x, (i & 2) != 0 ? half.y : -half.y,
                            (i & 4) != 0 ? half.z : -half.z};
    }
    std::ranges::copy(box_faces(half), own_faces_.begin());
    vertices = {own_vertices_.data(), 8};
    faces = {own_faces_.data(), 6};
    edges = kBoxEdges;
    corners = kBoxCorners.data();
    own_columns_.assign(vertices, faces);
    columns = &own_columns_;
    links = &box_links();
    inner_radius_m = std::min({half.x, half.y, half.z});
    outer_radius_m = glm::length(half);
}

void PlacedPolyhedron::move(const Mat3& axes, Vec3 position_m) {
    for (std::size_t i = 0; i < vertices.size(); ++i) own_vertices_[i] = position_m + axes * vertices[i];
    for (std::size_t i = 0; i < faces.size(); ++i) {
        HullFace face = faces[i];
        face.normal = axes * face.normal;
        face.offset_m += glm::dot(face.normal, position_m);
        own_faces_[i] = face;
    }
    vertices = {own_vertices_.data(), vertices.size()};
    faces = {own_faces_.data(), faces.size()};
    own_columns_.assign(vertices, faces);
    columns = &own_columns_;
    centre = position_m;
}

bool collide_with_hull(const Shape& a, const Shape& b, const Pose& b_in_a, float margin_m, Manifold& out) {
    const PlacedPolyhedron solid(a);
    if (b.is_polyhedron()) return collide_polyhedra(solid, PlacedPolyhedron(b), b_in_a, margin_m, out);
    if (b.kind == ShapeKind::sphere) {
        return collide_polyhedron_sphere(solid, b_in_a.position_m, b.size_m.x, margin_m, out);
    }
    const Segment segment{b_in_a.position_m, b_in_a.orientation * Vec3(0, 1, 0), b.size_m.y};
    return collide_polyhedron_capsule(solid, segment, b.size_m.x, margin_m, out);
}

}  // namespace backstep::physics
