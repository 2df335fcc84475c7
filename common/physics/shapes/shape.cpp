#include "physics/shapes/shape.hpp"

#include <backstep/error.hpp>

#include "base/assert.hpp"
#include "geometry/surface.hpp"
#include "physics/shapes/compound.hpp"

namespace backstep::physics {
namespace {

constexpr std::string_view kSizeRange = "must be from 0.001 to 10000";

void set_mass(float mass_kg, Vec3 inertia, Properties& body) {
    body.mass.inverse_mass = 1 / mass_kg;
    body.mass.inverse_inertia = 1.0F / inertia;
}

void measure_box(Vec3 half, Properties& body) {
    body.size_m = half;
    body.outer_radius_m = glm::length(half);
    body.inner_radius_m = std::min({half.x, half.y, half.z});
    const float mass = 8 * half.x * half.y * half.z * body.density;
    const Vec3 square = half * half;
    set_mass(mass, Vec3(square.y + square.z, square.z + square.x, square.x + square.y) * (mass / 3), body);
}

float sphere_volume(float radius) {
    return 4 * kPi / 3 * radius * radius * radius;
}

void measure_sphere(float radius, Properties& body) {
    body.size_m = Vec3(radius);
    body.outer_radius_m = body.inner_radius_m = radius;
    const float mass = sphere_volume(radius) * body.density;
    set_mass(mass, Vec3(0.4F * mass * radius * radius), body);
}

void measure_capsule(float radius, float half_height, Properties& body) {
    body.size_m = {radius, half_height, radius};
    body.outer_radius_m = radius + half_height;
    body.inner_radius_m = radius;
    const float r2 = radius * radius;
    const float h2 = half_height * half_height;
    const float cylinder = 2 * kPi * r2 * half_height * body.density;
    const float caps = sphere_volume(radius) * body.density;
    const float along = (0.5F * cylinder + 0.4F * caps) * r2;
    const float across =
        cylinder * (r2 / 4 + h2 / 3) + caps * (0.4F * r2 + h2 + 0.75F * half_height * radius);
    set_mass(cylinder + caps, {across, along, across}, body);
}

void measure_cylinder(float radius, float half_height, Properties& body) {
    body.size_m = {radius, half_height, radius};
    body.outer_radius_m = glm::length(Vec2(radius, half_height));
    body.inner_radius_m = std::min(radius, half_height);
    const float mass = 2 * kPi * radius * radius * half_height * body.density;
    const float across = mass * (radius * radius / 4 + half_height * half_height / 3);
    set_mass(mass, {across, 0.5F * mass * radius * radius, across}, body);
}

/// A Hull or a Compound.
template <class Solid>
void measure_as(const Solid& solid, Properties& body) {
    body.size_m = 0.5F * (solid.bounds.high - solid.bounds.low);
    body.outer_radius_m = solid.outer_radius_m;
    body.inner_radius_m = solid.inner_radius_m;
    const float mass = solid.volume_m3 * body.density;
    set_mass(mass, solid.inertia_per_kg * mass, body);
    body.mass.centre_m = solid.centroid_m;
    body.mass.principal_axes = solid.principal_axes;
}

void measure_surface(const geometry::Bounds& bounds, Properties& body) {
    body.size_m = bounds.half_size();
    body.outer_radius_m = glm::length(highest(absolute(bounds.low), absolute(bounds.high)));
    body.inner_radius_m = kMinSizeM;
}

/// The body has been measured about its shape's own centroid.
void place_mass(const BodyDef& def, Properties& body) {
    if (def.mass_kg && !is_surface(def.shape)) {
        body.mass.inverse_inertia *= 1 / (body.mass.inverse_mass * *def.mass_kg);
        body.mass.inverse_mass = 1 / *def.mass_kg;
    }
    const Vec3 centroid_m = body.mass.centre_m + def.shape_offset_m;
    body.mass.centre_m = def.centre_of_mass_m.value_or(centroid_m);
    if (!body.dynamic()) body.mass = {};
    body.outer_radius_m += glm::length(centroid_m - body.mass.centre_m);
    // Pairs with a hull allow for a centroid that is off, but sweeps of a dynamic body do not.
    body.off_centre = centroid_m != body.mass.centre_m && !is_composite(def.shape) &&
                      (def.shape != ShapeKind::hull || body.dynamic());
}

std::optional<Problem> find_geometry_problem(const BodyDef& def) {
    if (def.geometry == nullptr || Shape::of(*def.geometry).kind != def.shape)
        return Problem{"geometry", "must be an asset of the body's shape"};
    if (is_surface(def.shape) && def.type == BodyType::dynamic)
        return Problem{"type", "of a mesh or a height field must be static or kinematic"};
    return {};
}

Aabb bounds_of_box(Vec3 half_m, Vec3 centre_m, Quat orientation) {
    return bounds_about(centre_m, half_extents_m(Shape::box(half_m), orientation));
}

Aabb bounds_of_pieces(const Shape& shape, const Pose& pose) {
    const geometry::Bounds& own =
        is_surface(shape.kind) ? surface_of(shape).bounds() : compound_of(shape).tree.bounds();
    return bounds_of_box(own.half_size(), pose.to_parent(own.centre() + shape.centroid_m), pose.orientation);
}

Aabb bounds_of(const Hull& hull, const Pose& pose) {
    const Mat3 axes = glm::mat3_cast(pose.orientation);
    const auto span_along = [&](Vec3 direction) {
        Four least{};
        Four most{};
        for (std::size_t i = 0; i < hull.vertex_count; i += 4) {
            const Four along = hull.columns.vertices_m.dot(i, direction);
            least = lowest(least, along);
            most = highest(most, along);
        }
        return Vec2(lowest_of(least)[0], highest_of(most)[0]);
    };
    const Vec2 x = span_along({axes[0].x, axes[1].x, axes[2].x});
    const Vec2 y = span_along({axes[0].y, axes[1].y, axes[2].y});
    const Vec2 z = span_along({axes[0].z, axes[1].z, axes[2].z});
    return {pose.position_m + Vec3(x.x, y.x, z.x), pose.position_m + Vec3(x.y, y.y, z.y)};
}

}  // namespace

Shape Shape::of(const Asset& geometry) {
    if (geometry.kind() == AssetKind::compound) {
        const auto& compound = geometry.decoded<Compound>();
        return {.kind = ShapeKind::compound, .centroid_m = compound.centroid_m, .pieces = &compound};
    }
    const geometry::Surface& surface = geometry::surface_of(geometry);
    if (surface.bounds().empty()) throw DecodeError("a mesh has no triangles");
    return {.kind = surface.is_grid() ? ShapeKind::height_field : ShapeKind::mesh, .pieces = &surface};
}

Shape shape_of(const Properties& body, const Hull* hull, const Asset* geometry) {
    Shape shape{body.shape};
    if (body.shape == ShapeKind::hull || is_composite(body.shape)) {
        BACKSTEP_ASSERT(is_composite(body.shape) ? geometry != nullptr : hull != nullptr);
        shape = is_composite(body.shape) ? Shape::of(*geometry) : Shape::of(*hull);
    }
    shape.size_m = body.size_m;
    shape.centroid_m = (shape.centroid_m + body.shape_offset_m) - body.mass.centre_m;
    shape.off_centre = body.off_centre;
    return shape;
}

std::optional<Problem> find_shape_problem(const BodyDef& def) {
    switch (def.shape) {
        case ShapeKind::box:
            if (!within(def.half_extents_m, kMinSizeM, kMaxSizeM)) return Problem{"half_extents", kSizeRange};
            return {};
        case ShapeKind::capsule:
            if (!within(def.half_height_m, 0, kMaxSizeM))
                return Problem{"half_height", "must be from 0 to 10000"};
            [[fallthrough]];
        case ShapeKind::sphere:
            if (!within(def.radius_m, kMinSizeM, kMaxSizeM)) return Problem{"radius", kSizeRange};
            return {};
        case ShapeKind::hull:
            if (def.hull == nullptr || def.hull->face_count == 0) return Problem{"points", "are missing"};
            return {};
        case ShapeKind::cylinder:
            if (!within(def.half_height_m, kMinSizeM, kMaxSizeM)) return Problem{"half_height", kSizeRange};
            if (!within(def.radius_m, kMinSizeM, kMaxSizeM)) return Problem{"radius", kSizeRange};
            return {};
        case ShapeKind::compound:
        case ShapeKind::mesh:
        case ShapeKind::height_field:
            if (def.geometry != nullptr && def.geometry->kind() != AssetKind::compound &&
                !geometry::is_surface(*def.geometry))
                return Problem{"geometry", "must be a compound, a mesh or a height field"};
            return find_geometry_problem(def);
        default: return Problem{"shape", "is not a kind of shape"};
    }
}

void measure_shape(const BodyDef& def, Properties& body) {
    switch (def.shape) {
        case ShapeKind::box: measure_box(def.half_extents_m, body); break;
        case ShapeKind::sphere: measure_sphere(def.radius_m, body); break;
        case ShapeKind::capsule: measure_capsule(def.radius_m, def.half_height_m, body); break;
        case ShapeKind::cylinder: measure_cylinder(def.radius_m, def.half_height_m, body); break;
        case ShapeKind::hull: measure_as(*def.hull, body); break;
        case ShapeKind::compound: measure_as(def.geometry->decoded<Compound>(), body); break;
        default: measure_surface(geometry::surface_of(*def.geometry).bounds(), body);
    }
    place_mass(def, body);
    if (def.shape == ShapeKind::hull) body.hull = def.hull->id;
    if (is_composite(def.shape)) body.hull = def.geometry->id().words[0];
}

Aabb bounds_of(const Shape& shape, const Pose& pose) {
    if (shape.kind == ShapeKind::hull) {
        return bounds_of(*shape.hull, {pose.to_parent(shape.centroid_m), pose.orientation});
    }
    if (is_composite(shape.kind)) return bounds_of_pieces(shape, pose);
    return bounds_about(shape.off_centre ? pose.to_parent(shape.centroid_m) : pose.position_m,
                        half_extents_m(shape, pose.orientation));
}

Aabb bounds_of(const BodyDef& def) {
    const StandardFloatMode float_mode;
    const Vec3 offset_m = def.shape_offset_m;
    if (def.shape == ShapeKind::hull)
        return {def.hull->bounds.low + offset_m, def.hull->bounds.high + offset_m};
    return bounds_of(
        is_composite(def.shape) ? Shape::of(*def.geometry) : Shape{def.shape, make_properties(0, def).size_m},
        {offset_m});
}

float turning_reach_m(const Properties& body) {
    if (body.off_centre) return body.outer_radius_m;
    switch (body.shape) {
        case ShapeKind::sphere: return 0;
        case ShapeKind::capsule: return body.size_m.y;
        default: return body.outer_radius_m;
    }
}

}  // namespace backstep::physics
