#include "physics/shapes/compound.hpp"

#include <backstep/archive.hpp>

#include "physics/shapes/spread.hpp"

namespace backstep::physics {
namespace {

/// A part as the asset holds it. The points of a hull follow.
struct StoredPart {
    ShapeKind shape = ShapeKind::box;
    std::uint8_t unused = 0;
    std::uint16_t points = 0;
    Vec3 size_m{};  ///< As in Properties.
    Pose pose;
    float relative_density = 1;

    static constexpr void fields(auto&& visit, auto&... part) {
        visit("shape", part.shape...);
        visit("unused", part.unused...);
        visit("points", part.points...);
        visit("size", part.size_m...);
        visit("pose", part.pose...);
        visit("relative_density", part.relative_density...);
    }
};

BodyDef body_of(const PartDef& part) {
    return {.shape = part.shape,
            .half_extents_m = part.half_extents_m,
            .radius_m = part.radius_m,
            .half_height_m = part.half_height_m,
            .hull = part.hull,
            .density = part.relative_density};
}

PartDef read_part(Reader& reader, std::deque<Hull>& hulls) {
    StoredPart stored;
    reader(stored);
    Reader::require(stored.points <= kMaxHullVertices, "a compound is malformed");
    std::array<Vec3, kMaxHullVertices> points_m{};
    reader.read(points_m.data(), stored.points * sizeof(Vec3));
    const bool has_hull = stored.shape == ShapeKind::hull &&
                          !build_hull({points_m.data(), stored.points}, hulls.emplace_back());
    const PartDef part{stored.shape,
                       stored.size_m,
                       stored.size_m.x,
                       stored.size_m.y,
                       has_hull ? &hulls.back() : nullptr,
                       stored.pose.position_m,
                       stored.pose.orientation,
                       stored.relative_density};
    Reader::require(!find_problem(part), "a compound is malformed");
    return part;
}

/// The mean of x x' over a part, about its own centroid, along the compound's axes.
glm::dmat3 spread_of(const Properties& part, Quat orientation) {
    const glm::dvec3 inertia = double{part.mass.inverse_mass} / glm::dvec3(part.mass.inverse_inertia);
    const glm::dmat3 axes(glm::mat3_cast(orientation * part.mass.principal_axes));
    glm::dmat3 spread(0);
    for (int i = 0; i < 3; ++i)
        spread += outer_square(axes[i]) * (0.5 * (inertia.x + inertia.y + inertia.z) - inertia[i]);
    return spread;
}

}  // namespace

std::optional<Problem> find_problem(const PartDef& def) {
    if (is_composite(def.shape))
        return Problem{"shape", "of a part must be a box, a sphere, a capsule, a cylinder or a hull"};
    if (!within(def.position_m, -kMaxSizeM, kMaxSizeM))
        return Problem{"position", "must be from -10000 to 10000 on each axis"};
    if (!is_unit(def.orientation)) return Problem{"rotation", "must be a unit quaternion"};
    if (!within(def.relative_density, 1e-4F, 1e4F))
        return Problem{"relative_density", "must be from 0.0001 to 10000"};
    return find_shape_problem(body_of(def));
}

std::optional<Problem> build_compound(std::span<const PartDef> parts, AssetRef& out) {
    const StandardFloatMode float_mode;
    if (parts.empty() || parts.size() > kMaxCompoundParts) return Problem{"parts", "must be from 1 to 1024"};
    std::vector<std::byte> contents;
    Writer writer(contents);
    for (const PartDef& part : parts) {
        if (const auto problem = find_problem(part)) return problem;
        const std::span<const Vec3> points_m =
            part.shape == ShapeKind::hull ? part.hull->points() : std::span<const Vec3>();
        writer(StoredPart{.shape = part.shape,
                          .points = static_cast<std::uint16_t>(points_m.size()),
                          .size_m = make_properties(0, body_of(part)).size_m,
                          .pose = {part.position_m, glm::normalize(part.orientation)},
                          .relative_density = part.relative_density});
        writer.write(points_m.data(), points_m.size_bytes());
    }
    out = Asset::make(AssetKind::compound, contents);
    return {};
}

Compound::Compound(const Asset& asset) {
    const StandardFloatMode float_mode;
    double mass = 0;
    glm::dvec3 first_moment(0);
    glm::dmat3 second_moment(0);
    Reader reader(asset.contents());
    do {
        Reader::require(parts.size() < kMaxCompoundParts, "a compound has too many parts");
        const PartDef def = read_part(reader, hulls);
        const Properties measured = make_properties(0, body_of(def));
        const Pose given{def.position_m, def.orientation};
        parts.push_back(
            {shape_of(measured, def.hull), {given.to_parent(measured.mass.centre_m), def.orientation}});
        const double own = 1 / double{measured.mass.inverse_mass};
        const glm::dvec3 at(parts.back().pose.position_m);
        mass += own;
        first_moment += at * own;
        second_moment += (spread_of(measured, def.orientation) + outer_square(at)) * own;
    } while (reader.remaining() > 0);

    const glm::dvec3 centroid = first_moment / mass;
    volume_m3 = static_cast<float>(mass);
    centroid_m = Vec3(centroid);
    set_inertia(second_moment / mass - outer_square(centroid), *this);
    for (Part& part : parts) {
        part.pose.position_m -= centroid_m;
        outer_radius_m =
            std::max(outer_radius_m, glm::length(part.pose.position_m) + outer_radius_of(part.shape));
        inner_radius_m = std::max(inner_radius_m, inner_radius_of(part.shape));
    }
    // Rounding can leave a needle far from the origin without a moment about its axis.
    inertia_per_kg = highest(inertia_per_kg, Vec3(1e-9F * outer_radius_m * outer_radius_m));
    const auto bounds_of_part = [&](std::uint32_t index) {
        const Aabb box = bounds_of(parts[index].shape, parts[index].pose);
        return geometry::Bounds{box.low, box.high};
    };
    tree = geometry::BoundsTree(static_cast<std::uint32_t>(parts.size()), bounds_of_part);
    bounds = {tree.bounds().low + centroid_m, tree.bounds().high + centroid_m};
}

}  // namespace backstep::physics
