#include "physics/collision/seams.hpp"

#include "physics/composite/pieces.hpp"

namespace backstep::physics {
namespace {

/// Surfaces this near to one plane are level with each other.
constexpr float kFlushM = 0.0005F;
constexpr float kSameCosine = 0.999999F;

/// The normal is in the frame that the part is placed in.
bool is_on_a_face(const Part& part, Vec3 normal) {
    const Vec3 local = glm::conjugate(part.pose.orientation) * normal;
    if (part.shape.kind == ShapeKind::box)
        return component(absolute(local), largest_axis(absolute(local))) > kSameCosine;
    if (part.shape.kind == ShapeKind::cylinder) return std::fabs(local.y) > kSameCosine;
    const Hull* hull = part.shape.hull;
    return hull != nullptr &&
           std::any_of(hull->faces.begin(), hull->faces.begin() + hull->face_count,
                       [&](const auto& plane) { return glm::dot(plane.normal, local) > kSameCosine; });
}

/// How far the part reaches along a unit direction.
float level_of(const Part& part, Vec3 direction) {
    return glm::dot(part.pose.position_m, direction) +
           reach_along(part.shape, glm::conjugate(part.pose.orientation) * direction);
}

/// The height of the face that a contact is on, along its normal, in the other's frame. Empty if it is on
/// none.
std::optional<float> floor_level_m(const CachedBody& floor, const Contact& contact) {
    if (is_surface(floor.shape.kind))
        return glm::dot(contact.points[0].anchor_m, contact.normal) - 0.5F * contact.points[0].separation_m;
    const Part part = part_of(floor.shape, contact.other_part);
    return is_on_a_face(part, contact.normal) ? std::optional(level_of(part, contact.normal)) : std::nullopt;
}

/// How far the contact's points are from what they roll about. Empty if the part has flat faces only.
std::optional<float> rolling_radius_m(const CachedBody& owner, const Contact& contact) {
    const Part part = part_of(owner.shape, contact.owner_part);
    if (part.shape.is_polyhedron()) return {};
    const Vec3 axis = contact.found_at.orientation * part.pose.orientation * Vec3(0, 1, 0);
    const bool on_cap =
        part.shape.kind == ShapeKind::cylinder && std::fabs(glm::dot(axis, contact.normal)) > 0.1F;
    return on_cap ? 0 : part.shape.size_m.x;
}

/// `normal` and `level_m` are the plane in the other body's frame.
void lay_on_plane(Vec3 normal, float level_m, float radius_m, Contact& contact) {
    for (ContactPoint& point : std::span(contact.points).first(contact.point_count)) {
        const Vec3 core_m = point.anchor_m + contact.normal * (radius_m + 0.5F * point.separation_m);
        point.separation_m = glm::dot(core_m, normal) - level_m - radius_m;
        point.anchor_m = core_m - normal * (radius_m + 0.5F * point.separation_m);
    }
    contact.normal = normal;
}

}  // namespace

void smooth_seams(const BodyCache& cache, const CachedBody& owner, std::span<ActiveContact> contacts) {
    if (owner.shape.is_polyhedron()) return;
    const auto is_ground = [](const ActiveContact& active) {
        return active.against_fixed != 0 && !active.contact.sensor && !active.idle;
    };
    for (ActiveContact& edge : contacts) {
        const CachedBody& tile = cache[edge.other_slot];
        if (!is_ground(edge) || is_surface(tile.shape.kind)) continue;
        const Part part = part_of(tile.shape, edge.contact.other_part);
        if (round_radius_m(part.shape) > 0 || is_on_a_face(part, edge.contact.normal)) continue;
        const std::optional<float> radius_m = rolling_radius_m(owner, edge.contact);
        if (!radius_m) continue;
        for (const ActiveContact& face : contacts) {
            const CachedBody& floor = cache[face.other_slot];
            const std::optional<float> floor_m =
                is_ground(face) ? floor_level_m(floor, face.contact) : std::nullopt;
            if (!floor_m) continue;
            const Vec3 up = floor.pose().orientation * face.contact.normal;
            const Vec3 local_up = glm::conjugate(tile.pose().orientation) * up;
            if (glm::dot(local_up, edge.contact.normal) <= 0) continue;
            const float level_m = level_of(part, local_up);
            const float apart_m = glm::dot(floor.pose().position_m - tile.pose().position_m, up);
            if (std::fabs(level_m - *floor_m - apart_m) > kFlushM) continue;
            lay_on_plane(local_up, level_m, *radius_m, edge.contact);
            break;
        }
    }
}

}  // namespace backstep::physics
