// A sphere touches a shape when its centre reaches the shape grown by its radius. A grown polyhedron is made
// of its faces, moved outwards, and a capsule around each edge.
#pragma once

#include "physics/collision/cast.hpp"
#include "physics/convex/patch.hpp"

namespace backstep::physics {

/// Keeps the first place where a ray that starts outside enters any of the solids that it is shown.
class Ray {
public:
    Ray(Vec3 origin_m, Vec3 direction, float length_m)
        : origin_m_(origin_m), direction_(direction), length_m_(length_m) {}

    void meet_sphere(Vec3 centre_m, float radius_m) {
        if (const auto entry = enter_round(origin_m_ - centre_m, direction_, radius_m)) keep(*entry);
    }

    void meet_capsule(const Segment& segment, float radius_m) {
        const auto across = [&](Vec3 v) { return v - segment.axis * glm::dot(v, segment.axis); };
        const Vec3 offset_m = origin_m_ - segment.centre_m;
        if (const auto entry = enter_round(across(offset_m), across(direction_), radius_m)) {
            const float along_m = glm::dot(offset_m + direction_ * entry->distance_m, segment.axis);
            if (std::fabs(along_m) <= segment.half_length_m) keep(*entry);
        }
        meet_sphere(segment.at(-segment.half_length_m), radius_m);
        meet_sphere(segment.at(segment.half_length_m), radius_m);
    }

    void meet_polyhedron(const Polyhedron& solid, float radius_m) {
        const HullFace* entered = nullptr;
        float enter_m = 0;
        float leave_m = length_m_;
        for (const HullFace& face : solid.faces) {
            const float height_m = face.height_m(origin_m_) - radius_m;
            const float rate = glm::dot(face.normal, direction_);
            if (rate > 0) leave_m = std::min(leave_m, -height_m / rate);
            if (rate == 0 && height_m > 0) return;
            if (rate < 0 && -height_m / rate >= enter_m) {
                enter_m = -height_m / rate;
                entered = &face;
            }
        }
        if (enter_m > leave_m) return;
        if (entered != nullptr && (radius_m == 0 || solid.is_over(*entered, at(enter_m)))) {
            keep({enter_m, entered->normal});
            return;
        }
        if (radius_m == 0) return;
        for (const HullEdge& edge : solid.edges) {
            meet_capsule(segment_between(solid.vertices[edge.from], solid.vertices[edge.to]), radius_m);
        }
        // The plane of a merged face is a little above some of its corners, and may hide its neighbour's.
        for (const HullFace& face : solid.faces) {
            const float rate = glm::dot(face.normal, direction_);
            if (rate >= 0) continue;
            const float distance_m = (radius_m - face.height_m(origin_m_)) / rate;
            if (distance_m >= 0 && distance_m < length_m_ && solid.is_over(face, at(distance_m))) {
                keep({distance_m, face.normal});
            }
        }
    }

    /// Newton's method on the distance, which is convex along the ray, and so is never overshot.
    void meet_cylinder(const Shape& cylinder, float radius_m) {
        constexpr int kMaxSteps = 64;
        const float near_m = 1e-5F * outer_radius_of(cylinder);
        const float start_m =
            std::max(-glm::dot(origin_m_, direction_) - outer_radius_of(cylinder) - radius_m, 0.0F);
        const Vec3 from_m = at(start_m);
        float distance_m = 0;
        for (int step = 0; step < kMaxSteps && start_m + distance_m <= length_m_; ++step) {
            const SurfaceOffset offset = offset_from_cylinder(cylinder, from_m + direction_ * distance_m);
            const float rate = -glm::dot(direction_, offset.normal);
            if (rate <= 0) return;
            if (offset.distance_m - radius_m <= near_m + 1e-6F * radius_m)
                return keep({start_m + distance_m, offset.normal});
            distance_m += (offset.distance_m - radius_m) / rate;
        }
    }

    void meet_triangle(const Corners& corners, float radius_m) {
        const Patch face(corners, origin_m_ - corners[0]);
        const float above_m = glm::dot(origin_m_ - corners[0], face.normal) - radius_m;
        const float rate = -glm::dot(direction_, face.normal);
        if (above_m > std::max(rate, 0.0F) * length_m_) return;
        if (above_m >= 0 && rate > 0 && face.is_under(at(above_m / rate)))
            return keep({above_m / rate, face.normal});
        for (std::size_t i = 0; i < 3; ++i)
            meet_capsule(segment_between(corners[i], corners[(i + 1) % 3]), radius_m);
    }

    [[nodiscard]] std::optional<ShapeHit> hit(float radius_m) const {
        if (normal_ == Vec3(0)) return {};
        return ShapeHit{length_m_, at(length_m_) - normal_ * radius_m, normal_};
    }

private:
    struct Entry {
        float distance_m;
        Vec3 normal;
    };

    /// Where `offset + rate * distance` shrinks to the radius. Working from the nearest approach, rather than
    /// from the quadratic's coefficients, keeps the precision for a small target far away.
    static std::optional<Entry> enter_round(Vec3 offset_m, Vec3 rate, float radius_m) {
        const float rate_squared = length_squared(rate);
        if (rate_squared < 1e-12F) return {};
        const float nearest_m = -glm::dot(offset_m, rate) / rate_squared;
        const Vec3 miss_m = offset_m + rate * nearest_m;
        const float inside = radius_m * radius_m - length_squared(miss_m);
        if (nearest_m <= 0 || inside <= 0) return {};
        const float back_m = std::sqrt(inside / rate_squared);
        return Entry{std::max(nearest_m - back_m, 0.0F), glm::normalize(miss_m - rate * back_m)};
    }

    [[nodiscard]] Vec3 at(float distance_m) const { return origin_m_ + direction_ * distance_m; }

    void keep(const Entry& entry) {
        if (entry.distance_m > length_m_) return;
        length_m_ = entry.distance_m;
        normal_ = entry.normal;
    }

    Vec3 origin_m_;
    Vec3 direction_;
    float length_m_;
    Vec3 normal_{};  ///< Zero until it has hit.
};

}  // namespace backstep::physics
