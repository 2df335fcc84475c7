// A sphere, a capsule or a lying cylinder on gently bending triangles. It can touch one only near its foot,
// which is the line along its underside; so most triangles are dismissed at once, and the rest have a closed
// form. Each contact is found from the feature that makes it, so none is a ghost.
#pragma once

#include "physics/composite/clusters.hpp"
#include "physics/composite/pieces.hpp"

namespace backstep::physics {

/// A cylinder whose axis is nearer to the normal than 25 degrees stands on its cap.
inline constexpr float kStandingCosine = 0.9F;

/// How much of its travel a point has made when it reaches a plane; all of it, if it does not.
inline float fraction_at_plane(float gap_m, float closing_m) {
    return gap_m <= 0 ? 0 : gap_m < closing_m ? gap_m / closing_m : 1;
}

/// All is in the surface's frame, but that the clusters get their points from the shape's centre.
class Roller {
public:
    /// False for what is not round, or moves too far in a tick.
    static bool suits(const Shape& shape, const Horizon& horizon) {
        const float radius_m = shape.size_m.x;
        return !shape.is_polyhedron() && length_squared(horizon.travel_m) < radius_m * radius_m;
    }

    Roller(const geometry::Surface& surface, const Part& part, const Horizon& horizon, Clusters& clusters);

    /// False, with nothing added, if the triangle needs the general method.
    bool meet(const geometry::Triangle& triangle);

private:
    struct Face;

    /// From the axis to the foot, against a unit normal, for each metre of radius.
    [[nodiscard]] Vec3 footing(Vec3 normal) const {
        return cylinder_ ? glm::normalize(normal - axis_ * glm::dot(normal, axis_)) : normal;
    }
    [[nodiscard]] bool meet_near(const geometry::Triangle& triangle, Vec3 front, Vec3 up, Vec3 foot_m,
                                 float reach_m);
    [[nodiscard]] bool meet_end(Face& face, Vec3 end_m) const;
    void meet_side(Face& face) const;

    const geometry::Surface& surface_;
    const Horizon& horizon_;
    Clusters& clusters_;
    Vec3 centre_m_;
    Vec3 axis_{};
    float radius_m_;
    float half_length_m_;
    bool cylinder_;
    geometry::Bounds axis_box_;  ///< About the centre, grown by the horizon.
};

}  // namespace backstep::physics
