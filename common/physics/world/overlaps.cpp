#include <backstep/physics.hpp>

#include <set>

namespace backstep::physics {

std::vector<Overlap> World::find_overlaps(std::size_t limit) const {
    constexpr float kHarmlessOverlapM = 0.01F;
    std::set<std::pair<BodyId, BodyId>> joined;
    joints().for_each([&](const Joint& joint) {
        if (!joint.collide) joined.emplace(std::minmax(joint.a, joint.b));
    });

    Stepper stepper;
    const Queries queries(*this, stepper);
    std::vector<BodyId> near;
    std::vector<Overlap> found;
    properties().for_each([&](const Properties& body) {
        if (!body.dynamic() || body.sensor || found.size() == limit) return;
        queries.overlaps(body.id, near, {.layers = body.collides_with, .ignored = body.id});
        for (const BodyId id : near) {
            const Properties& other = properties(id);
            const std::pair<BodyId, BodyId> pair = std::minmax(body.id, id);
            const bool seen = other.dynamic() && id < body.id;
            if (seen || (other.collides_with & body.layers) == 0 || joined.contains(pair)) continue;
            const float depth_m = overlap_m(body.id, id);
            if (depth_m > kHarmlessOverlapM && found.size() < limit)
                found.push_back({pair.first, pair.second, depth_m});
        }
    });
    return found;
}

}  // namespace backstep::physics
