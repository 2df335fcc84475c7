// Speculative contacts at the time of impact, by conservative advancement.
#pragma once

#include "physics/convex/convex.hpp"

namespace backstep::physics {

/// A pair that moves less than so many graze depths, which is 1 cm at most, is not followed along its path.
inline constexpr float kSweptGrazes = 3.33F;
inline constexpr float kArrivedM = 0.0005F;
inline constexpr int kMaxAdvances = 8;

/// The owner on its way through the other's frame.
struct Approach {
    const Shape& other;
    const Shape& owner;
    Pose pose;
    Vec3 travel_m;
    float slack_m;  ///< What turning and new forces may add to the travel.
    float graze_m;
    bool was_near = false;  ///< The pair had a contact in the last tick.

    /// Whether a few support points show that two hulls stay apart (Gilbert's descent on their difference).
    /// That costs a fraction of a manifold, and most neighbours in a heap are such.
    [[nodiscard]] bool hulls_stay_apart() const {
        constexpr int kDescents = 3;
        const Mat3 axes = glm::mat3_cast(pose.orientation);
        const Vec3 centre_m = pose.position_m + axes * owner.centroid_m - other.centroid_m;
        Vec3 nearest_m = centre_m;
        for (int descent = 0; descent < kDescents; ++descent) {
            const Vec3 corner_m = centre_m + axes * core_support(owner, -(nearest_m * axes)) -
                                  core_support(other, nearest_m) +
                                  (glm::dot(travel_m, nearest_m) < 0 ? travel_m : Vec3(0));
            const float gap = glm::dot(corner_m, nearest_m);  // times the length
            if (gap > 0 && gap * gap > slack_m * slack_m * length_squared(nearest_m)) return true;
            const Vec3 along = corner_m - nearest_m;
            nearest_m += along * lowest(-glm::dot(nearest_m, along) / (length_squared(along) + 1e-30F), 1);
        }
        return false;
    }

    /// Advances the pose to where the shapes first touch or pass closest, and gives the manifold there.
    /// A contact at the nearest points of the present pose would deflect a fast body that only passes by.
    bool meet(Manifold& manifold) {
        if (!was_near && other.hull != nullptr && owner.hull != nullptr && hulls_stay_apart()) return false;
        const float distance_m = glm::length(travel_m);
        const float margin_m = slack_m + distance_m;
        if (!collide(other, owner, pose, margin_m, manifold)) return false;
        if (distance_m < kSweptGrazes * graze_m) return true;
        float left = 1;
        for (int advance = 0; advance < kMaxAdvances; ++advance) {
            // Without points, go on until it shows whether the shapes brush past or meet corner to corner.
            const float gap_m = manifold.separation_m + (manifold.count == 0 ? 2 * graze_m : 0);
            if (gap_m < kArrivedM) break;
            const float closing_m = std::max(-glm::dot(travel_m, manifold.normal), 0.0F);
            if (closing_m * left <= gap_m) return gap_m - closing_m * left <= slack_m;
            const float fraction = gap_m / closing_m;
            left -= fraction;
            pose.position_m += travel_m * fraction;
            if (!collide(other, owner, pose, margin_m, manifold)) return false;
        }
        return true;
    }

    /// The same, but false unless the manifold makes a contact.
    bool find(bool sensor, Manifold& manifold) {
        return meet(manifold) && is_unit(manifold.normal) &&
               (sensor ? manifold.separation_m < kArrivedM : manifold.count != 0);
    }
};

}  // namespace backstep::physics
