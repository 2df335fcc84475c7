#include "physics/collision/narrow_phase.hpp"

#include "physics/collision/approach.hpp"
#include "physics/collision/persistence.hpp"

namespace backstep::physics {

[[gnu::flatten]] bool NarrowPhase::find(const CachedBody& owner, const CachedBody& other,
                                        const Contact* previous, Contact& out) const {
    const Pose pose = other.pose().to_local(owner.pose());
    const Vec3 travel_m = (owner.motion.velocity - other.motion.velocity) * tick_s_;
    const float turn_m = owner.turn_m + other.turn_m;
    const float inner_radius_m = std::min(owner.properties.inner_radius_m, other.properties.inner_radius_m);
    if (previous != nullptr && previous->reusable &&
        reuse(*previous, owner, other, pose, glm::length(travel_m) + turn_m,
              reuse_distance_m(owner.shape, other.shape, inner_radius_m), out))
        return true;

    Approach approach{other.shape,
                      owner.shape,
                      {pose.position_m, pose.orientation},
                      glm::conjugate(other.pose().orientation) * travel_m,
                      slack_m(owner, other, turn_m),
                      graze_depth_m(inner_radius_m),
                      previous != nullptr};
    Manifold manifold;
    if (!approach.find(other.properties.sensor, manifold)) return false;
    set_contact(owner, other, manifold, approach.pose,
                keeps_points(owner.shape, manifold) && keeps_points(other.shape, manifold), out);
    if (previous != nullptr && !out.sensor) inherit_impulses(*previous, out);
    return true;
}

}  // namespace backstep::physics
