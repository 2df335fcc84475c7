#include "arena/overlaps.hpp"

#include <set>

#include "physics/collide.hpp"
#include "physics/queries.hpp"

namespace backstep::arena {

std::vector<Overlap> find_overlaps(const physics::World& world, std::size_t limit) {
    using physics::BodyId;
    std::set<std::pair<BodyId, BodyId>> joined;
    world.joints().for_each(
        [&](const physics::Joint& joint) { joined.emplace(std::minmax(joint.a, joint.b)); });
    const auto pose_of = [&](BodyId id) {
        return physics::centred_pose(world.motion(id), world.properties(id));
    };

    physics::Stepper stepper;
    const physics::Queries queries(world, stepper);
    std::vector<BodyId> near;
    std::vector<Overlap> found;
    world.properties().for_each([&](const physics::Properties& body) {
        if (!body.dynamic() || body.sensor || found.size() == limit) return;
        const physics::Pose pose = pose_of(body.id);
        queries.overlaps(world.shape(body.id), pose, near,
                         {.layers = body.collides_with, .ignored = body.id});
        for (const BodyId id : near) {
            const physics::Properties& other = world.properties(id);
            const std::pair<BodyId, BodyId> pair = std::minmax(body.id, id);
            const bool seen = other.dynamic() && id < body.id;
            if (seen || (other.collides_with & body.layers) == 0 || joined.contains(pair)) continue;
            physics::Manifold manifold{};
            if (physics::collide(world.shape(body.id), world.shape(id), pose.to_local(pose_of(id)), 0,
                                 manifold) &&
                manifold.separation_m < -kHarmlessOverlapM && found.size() < limit) {
                found.push_back({pair.first, pair.second, -manifold.separation_m});
            }
        }
    });
    return found;
}

}  // namespace backstep::arena
