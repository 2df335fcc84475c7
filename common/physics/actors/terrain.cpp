#include "physics/actors/terrain.hpp"

#include "physics/collision/ray.hpp"
#include "physics/composite/nearest.hpp"
#include "physics/composite/pieces.hpp"

namespace backstep::physics {
namespace {

/// An edge must be nearer than a face by this, or every seam of a floor would be one.
constexpr float kTieM = 2e-5F;

/// A probe in the frame of one shape.
class Caster {
public:
    Caster(const Probe& probe, const Pose& frame)
        : probe_(probe), widening_(probe.radius_m / probe.half_width_m) {
        const Quat back = glm::conjugate(frame.orientation);
        probe_.origin_m = frame.to_local(probe.origin_m);
        probe_.direction = back * probe.direction;
        probe_.axle = back * probe.axle;
    }

    [[nodiscard]] const std::optional<Foothold>& hit() const { return hit_; }

    void meet(const Shape& shape) {
        const float narrowing = probe_.half_width_m * probe_.half_width_m - probe_.radius_m * probe_.radius_m;
        const Vec3 half_m =
            glm::sqrt(probe_.radius_m * probe_.radius_m + narrowing * probe_.axle * probe_.axle);
        const Aabb box = Aabb{probe_.origin_m - half_m, probe_.origin_m + half_m}.swept(probe_.direction *
                                                                                        probe_.length_m);
        if (!is_surface(shape.kind))
            return for_each_part(shape, box,
                                 [&](const Part& part, std::uint32_t index) { meet_part(part, index); });
        // The face that it lands on rules out most edges, so those wait.
        surface_of(shape).search({box.low, box.high},
                                 [&](const geometry::Triangle& triangle) { meet_face(triangle); });
        meet_waiting_edges();
    }

private:
    struct Waiting {
        Corners corners;
        std::uint32_t index;
        float plane_m;
    };
    static constexpr float kNever = 1e30F;

    /// From its centre to its farthest point along a unit direction.
    [[nodiscard]] Vec3 reach_m(Vec3 direction) const {
        const float squared = probe_.radius_m * probe_.radius_m;
        const Vec3 scaled =
            direction * squared + probe_.axle * (glm::dot(probe_.axle, direction) *
                                                 (probe_.half_width_m * probe_.half_width_m - squared));
        return scaled / std::sqrt(glm::dot(scaled, direction));
    }
    [[nodiscard]] Vec3 scaled(Vec3 v, float factor) const {
        return v + probe_.axle * (glm::dot(v, probe_.axle) * (factor - 1));
    }

    void keep(float distance_m, Vec3 point_m, Vec3 normal, std::uint32_t part, bool on_edge) {
        if (distance_m > probe_.length_m || !(-glm::dot(normal, probe_.direction) >= probe_.least_facing))
            return;
        probe_.length_m = distance_m;
        hit_ = {nullptr, distance_m, point_m, normal, part, on_edge};
    }

    /// Returns how far it goes to the plane: zero if it starts on it, and kNever if the face is settled.
    template <class IsOver>
    float meet_plane(Vec3 normal, float height_m, std::uint32_t part, const IsOver& is_over) {
        const Vec3 lowest_m = reach_m(-normal);
        const float gap_m = height_m + glm::dot(lowest_m, normal);
        if (gap_m < 0) return 0;
        const float rate = -glm::dot(probe_.direction, normal);
        if (gap_m >= rate * probe_.length_m) return kNever;
        const Vec3 point_m = probe_.origin_m + probe_.direction * (gap_m / rate) + lowest_m;
        if (!is_over(point_m)) return gap_m / rate;
        keep(gap_m / rate, point_m, normal, part, false);
        return kNever;
    }

    /// Into the space in which the probe is a sphere that starts at the origin.
    [[nodiscard]] Vec3 widened(Vec3 point_m) const { return scaled(point_m - probe_.origin_m, widening_); }

    /// Whether it stops short of a widened edge, as it does of most.
    [[nodiscard]] bool stops_short(Vec3 from_m, Vec3 to_m) const {
        const Vec3 along = to_m - from_m;
        const Vec3 start_m = from_m - probe_.direction * (probe_.length_m - kTieM);
        const float ahead_m = glm::dot(start_m, probe_.direction);
        if (lowest(ahead_m, ahead_m + glm::dot(along, probe_.direction)) < 0) return false;
        const float share = lowest(highest(-glm::dot(start_m, along) / length_squared(along), 0), 1);
        return length_squared(start_m + along * share) > probe_.radius_m * probe_.radius_m;
    }

    /// The ends are widened.
    void meet_edge(Vec3 from_m, Vec3 to_m, std::uint32_t part) {
        if (stops_short(from_m, to_m)) return;
        Ray ray({}, probe_.direction, probe_.length_m - kTieM);
        ray.meet_capsule(segment_between(from_m, to_m), probe_.radius_m);
        const std::optional<ShapeHit> hit = ray.hit(probe_.radius_m);
        if (!hit || hit->distance_m == 0) return;
        keep(hit->distance_m, probe_.origin_m + scaled(hit->point_m, 1 / widening_),
             glm::normalize(scaled(hit->normal, widening_)), part, true);
    }

    [[nodiscard]] bool is_beside_wheel(const Corners& corners) const {
        const auto out_m = [&](std::size_t i) { return glm::dot(corners[i] - probe_.origin_m, probe_.axle); };
        const Vec3 all_m(out_m(0), out_m(1), out_m(2));
        return highest(lowest(all_m.x, lowest(all_m.y, all_m.z)),
                       -highest(all_m.x, highest(all_m.y, all_m.z))) > probe_.half_width_m;
    }

    void meet_face(const geometry::Triangle& triangle) {
        const Corners& corners = triangle.corners_m;
        if (is_beside_wheel(corners)) return;
        const Vec3 front = geometry::normal_of(corners);
        const float height_m = glm::dot(probe_.origin_m - corners[0], front);
        const float plane_m =
            meet_plane(height_m < 0 ? -front : front, std::fabs(height_m), triangle.index, [&](Vec3 point_m) {
                const auto inside = [&](std::size_t from, std::size_t to) {
                    return glm::dot(glm::cross(corners[to] - corners[from], point_m - corners[from]),
                                    front) >= 0;
                };
                return inside(0, 1) && inside(1, 2) && inside(2, 0);
            });
        if (plane_m == kNever) return;
        if (waiting_count_ == waiting_.size()) meet_waiting_edges();
        waiting_[waiting_count_++] = {corners, triangle.index, plane_m};
    }

    void meet_waiting_edges() {
        for (const auto& [corners, index, plane_m] : std::span(waiting_.data(), waiting_count_)) {
            if (plane_m >= probe_.length_m - kTieM) continue;
            const Corners wide{widened(corners[0]), widened(corners[1]), widened(corners[2])};
            for (std::size_t i = 0; i < 3; ++i) meet_edge(wide[i], wide[(i + 1) % 3], index);
        }
        waiting_count_ = 0;
    }

    void meet_part(const Part& part, std::uint32_t index) {
        if (!part.shape.is_polyhedron()) return meet_round(part, index);
        const PlacedPolyhedron solid(part.shape, part.pose);
        for (const HullFace& face : solid.faces) {
            const auto is_over = [&](Vec3 point_m) { return solid.is_over(face, point_m); };
            if (meet_plane(face.normal, face.height_m(probe_.origin_m), index, is_over) == kNever) return;
        }
        for (const HullEdge& edge : solid.edges)
            meet_edge(widened(solid.vertices[edge.from]), widened(solid.vertices[edge.to]), index);
    }

    void meet_round(const Part& part, std::uint32_t index) {
        const Quat back = glm::conjugate(part.pose.orientation);
        const Vec3 origin_m = part.pose.to_local(probe_.origin_m);
        std::optional<ShapeHit> hit =
            cast_at_shape(part.shape, origin_m, back * probe_.direction, probe_.length_m, probe_.radius_m);
        // A wheel is that sphere only near its own plane.
        if (hit && std::fabs(glm::dot(hit->point_m - origin_m, back * probe_.axle)) > probe_.half_width_m) {
            const Quat turn = glm::quat_cast(
                Mat3(probe_.direction, probe_.axle, glm::cross(probe_.direction, probe_.axle)));
            hit = cast_convex(
                part.shape, {Shape::cylinder(probe_.radius_m, probe_.half_width_m), {origin_m, back * turn}},
                back * probe_.direction, probe_.length_m);
        }
        if (!hit || hit->distance_m == 0) return;
        const bool on_cap = part.shape.kind == ShapeKind::cylinder && std::fabs(hit->normal.y) > 0.9999F;
        keep(hit->distance_m, part.pose.to_parent(hit->point_m), part.pose.orientation * hit->normal, index,
             !on_cap);
    }

    Probe probe_;
    float widening_;
    std::optional<Foothold> hit_;
    std::array<Waiting, 24> waiting_;
    std::size_t waiting_count_ = 0;
};

}  // namespace

std::optional<Foothold> Terrain::cast(const Probe& probe) const {
    std::optional<Foothold> first;
    for (const CachedBody* body : bodies_) {
        Probe moved = probe;
        if (body->properties.type != BodyType::fixed)
            moved.origin_m -= cut_to(body->velocity_at(probe.origin_m), kMaxSpeed) * probe.ahead_s;
        if (first) moved.length_m = first->distance_m + kTieM;
        const Aabb box = Aabb{moved.origin_m, moved.origin_m}.swept(probe.direction * moved.length_m);
        if (!box.grown(highest(probe.radius_m, probe.half_width_m)).overlaps(body->reach)) continue;
        Caster caster(moved, body->pose());
        caster.meet(body->shape);
        const std::optional<Foothold>& hit = caster.hit();
        if (!hit ||
            (first && hit->distance_m > first->distance_m - kTieM && (hit->on_edge || !first->on_edge)))
            continue;
        first = {body,
                 hit->distance_m,
                 body->pose().to_parent(hit->point_m),
                 body->pose().orientation * hit->normal,
                 hit->part,
                 hit->on_edge};
    }
    return first;
}

std::optional<Foothold> Terrain::ray(Vec3 origin_m, Vec3 direction, float length_m) const {
    std::optional<Foothold> first;
    for (const CachedBody* body : bodies_) {
        if (!Aabb{origin_m, origin_m}.swept(direction * length_m).overlaps(body->reach)) continue;
        const Pose& pose = body->pose();
        const auto hit = cast_at_shape(body->shape, pose.to_local(origin_m),
                                       glm::conjugate(pose.orientation) * direction, length_m, 0);
        if (!hit) continue;
        length_m = hit->distance_m;
        first = {body,      length_m, pose.to_parent(hit->point_m), pose.orientation * hit->normal,
                 hit->part, false};
    }
    return first;
}

const CachedBody* Terrain::find(BodyId id) const {
    const auto found = std::ranges::find(bodies_, id, &CachedBody::id);
    return found != bodies_.end() ? *found : nullptr;
}

}  // namespace backstep::physics
