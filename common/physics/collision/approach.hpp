// Speculative contacts at the time of impact, by conservative advancement.
#pragma once

#include "physics/collision/collide.hpp"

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

    /// Advances the pose to where the shapes first touch or pass closest, and gives the manifold there.
    /// A contact at the nearest points of the present pose would deflect a fast body that only passes by.
    bool meet(Manifold& manifold) {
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
