#include "handles.hpp"

using namespace backstep;
using namespace backstep::capi;
using namespace backstep::physics;

namespace {

void refuse(const std::optional<Problem>& problem) {
    if (problem) throw std::invalid_argument(std::string(problem->key) + ' ' + std::string(problem->reason));
}

/// `build` fills the shape.
backstep_status create(ShapeKind kind, backstep_shape** out,
                       const std::function<void(backstep_shape&)>& build) {
    return guarded([&] {
        given(out, "shape") = nullptr;
        auto shape =
            std::make_unique<backstep_shape>(backstep_shape{{.type = BodyType::fixed, .shape = kind}});
        build(*shape);
        shape->def.hull = shape->hull.get();
        shape->def.geometry = shape->geometry.get();
        refuse(find_problem(shape->def));
        *out = shape.release();
    });
}

backstep_status create_round(ShapeKind kind, float radius, float half_height, backstep_shape** out) {
    return create(kind, out, [&](backstep_shape& shape) {
        shape.def.radius_m = radius;
        shape.def.half_height_m = half_height;
    });
}

std::vector<Vec3> points_from(const backstep_vec3* points, std::size_t count, const char* name) {
    require(count <= 3 * kMaxTriangles, "there are too many points");
    std::vector<Vec3> all;
    all.reserve(count);
    for (const backstep_vec3& point : given(points, count, name)) all.push_back(from_c(point));
    return all;
}

}  // namespace

Shape backstep_shape::for_queries() const {
    switch (def.shape) {
        case ShapeKind::box: return Shape::box(def.half_extents_m);
        case ShapeKind::sphere: return Shape::sphere(def.radius_m);
        case ShapeKind::capsule: return Shape::capsule(def.radius_m, def.half_height_m);
        case ShapeKind::cylinder: return Shape::cylinder(def.radius_m, def.half_height_m);
        case ShapeKind::hull: return Shape::of(*hull);
        default: return Shape::of(*geometry);
    }
}

backstep_status backstep_shape_create_box(backstep_vec3 half_extents, backstep_shape** shape) {
    return create(ShapeKind::box, shape,
                  [&](backstep_shape& box) { box.def.half_extents_m = from_c(half_extents); });
}

backstep_status backstep_shape_create_sphere(float radius, backstep_shape** shape) {
    return create(ShapeKind::sphere, shape, [&](backstep_shape& sphere) { sphere.def.radius_m = radius; });
}

backstep_status backstep_shape_create_capsule(float radius, float half_height, backstep_shape** shape) {
    return create_round(ShapeKind::capsule, radius, half_height, shape);
}

backstep_status backstep_shape_create_cylinder(float radius, float half_height, backstep_shape** shape) {
    return create_round(ShapeKind::cylinder, radius, half_height, shape);
}

backstep_status backstep_shape_create_hull(const backstep_vec3* points, size_t count,
                                           backstep_shape** shape) {
    return create(ShapeKind::hull, shape, [&](backstep_shape& made) {
        refuse(build_hull(points_from(points, count, "points"), made.hull));
    });
}

backstep_status backstep_shape_create_compound(const backstep_part* parts, size_t count,
                                               backstep_shape** shape) {
    return create(ShapeKind::compound, shape, [&](backstep_shape& made) {
        require(count <= kMaxCompoundParts,
                "a compound may have " + std::to_string(kMaxCompoundParts) + " parts");
        std::vector<PartDef> defs;
        for (const backstep_part& part : read_all(parts, count, {0, 1, nullptr, to_c(Pose())}, "parts")) {
            defs.push_back({.position_m = from_c(part.pose.position),
                            .orientation = from_c(part.pose.orientation),
                            .relative_density = part.relative_density});
            given(part.shape, "a part's shape").give_to(defs.back());
        }
        refuse(build_compound(defs, made.geometry));
    });
}

backstep_status backstep_shape_create_mesh(const backstep_vec3* positions, size_t position_count,
                                           const uint32_t* indices, size_t triangle_count,
                                           backstep_shape** shape) {
    return create(ShapeKind::mesh, shape, [&](backstep_shape& made) {
        require(triangle_count <= kMaxTriangles,
                "a mesh may have " + std::to_string(kMaxTriangles) + " triangles");
        MeshDef def{points_from(positions, position_count, "positions")};
        const std::span corners = given(indices, 3 * triangle_count, "indices");
        for (std::size_t i = 0; i < corners.size(); i += 3)
            def.triangles.push_back({corners[i], corners[i + 1], corners[i + 2]});
        refuse(build_mesh(def, made.geometry));
    });
}

backstep_status backstep_shape_create_height_field(const float* heights, uint32_t columns, uint32_t rows,
                                                   float size_x, float size_z, backstep_shape** shape) {
    return create(ShapeKind::height_field, shape, [&](backstep_shape& made) {
        require(std::max(columns, rows) <= kMaxHeightFieldSide,
                "a height field may have " + std::to_string(kMaxHeightFieldSide) + " points a side");
        const std::span all = given(heights, std::size_t{columns} * rows, "heights");
        refuse(build_height_field({columns, {all.begin(), all.end()}, {size_x, size_z}}, made.geometry));
    });
}

void backstep_shape_destroy(backstep_shape* shape) {
    delete shape;
}
