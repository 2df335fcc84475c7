#include "physics/step/culler.hpp"

#include "physics/solver/island_groups.hpp"
#include "physics/step/scratch.hpp"

namespace backstep::physics {
namespace {

/// A tick that leaves anything out must be run again, which pays only if it leaves out much.
constexpr std::size_t kLeastCulled = 32;
constexpr std::size_t kLeastCulledPercent = 25;
/// Bodies and contacts, counted together.
constexpr std::uint32_t kLargeIslandWeight = 500;
constexpr float kMaxHeldSpeed = 2;

bool is_fast(const CachedBody& body) {
    return length_squared(body.motion.velocity) > kMaxHeldSpeed * kMaxHeldSpeed;
}

}  // namespace

bool Culler::is_inside(const CachedBody& body) const {
    return std::ranges::any_of(regions_, [&](const Region& region) {
        return region.meets(body.reach_ball.centre_m, body.reach_ball.radius_m);
    });
}

bool Culler::begin(std::int64_t tick, std::span<const Region> regions, const Tables& tables) {
    const bool goes_on = std::exchange(last_tick_, {}) == tick - 1;
    regions_ = regions;
    if (regions.empty()) return false;
    in_use_ = true;
    make_room(parked_, cache_.slot_count());
    const bool only_dynamic_move = cache_.census().only_dynamic_move();
    cache_.for_each_awake([&](BodyId id) {
        if (goes_on && !left_out_.contains(id)) return;
        const CachedBody& body = cache_.by_id(id);
        if (!is_inside(body) && (only_dynamic_move || body.dynamic())) parked_.push_back(id);
    });
    if (parked_.size() < std::max(kLeastCulled, cache_.awake_count() * kLeastCulledPercent / 100))
        parked_.clear();
    if (parked_.empty()) return false;
    for (const BodyId id : parked_) cache_.set_awake(id, false);
    last_tick_ = tick;
    left_out_.reset(tables.motions.page_limit());
    struck_.reset(tables.motions.page_limit());
    return true;
}

void Culler::hold_around(std::span<CachedBody* const> bodies, const Tables& tables) {
    make_room(held_, cache_.slot_count());
    for (const CachedBody* body : bodies) {
        if (!is_fast(*body)) continue;
        for (const BroadPhase::Neighbour& neighbour : cache_.neighbours(*body)) {
            if (cache_[neighbour.slot].reach.overlaps(body->reach)) struck_.insert(neighbour.id);
        }
    }
    for (const CachedBody* body : bodies) {
        for (const BroadPhase::Neighbour& neighbour : cache_.neighbours(*body)) {
            if (!in_large_islands_.contains(neighbour.id) || cache_.is_awake(neighbour.id)) continue;
            CachedBody& other = cache_[neighbour.slot];
            if (!other.dynamic() || other.properties.role != BodyRole::plain || is_inside(other) ||
                is_fast(other) || struck_.contains(neighbour.id) ||
                !records_of(tables.joint_links, neighbour.id).empty())
                continue;
            other.properties.type = BodyType::kinematic;
            other.frame.inverse_mass = 0;
            other.frame.inverse_inertia_diagonal = other.frame.inverse_inertia_across = {};
            held_.push_back(&other);
        }
    }
}

bool Culler::release_held() {
    for (CachedBody* body : held_) {
        body->properties.type = BodyType::dynamic;
        body->frame.inverse_mass = body->properties.mass.inverse_mass;
    }
    const bool any = !held_.empty();
    held_.clear();
    return any;
}

std::uint32_t Culler::finish() {
    std::uint32_t culled = 0;
    for (const BodyId id : parked_) {
        if (cache_.is_awake(id) || cache_.by_id(id).motion.asleep) continue;
        ++culled;
        cache_.set_awake(id, true);
        left_out_.insert(id);
    }
    parked_.clear();
    return culled;
}

void Culler::note_large_islands(const ActiveSet& set, const IslandGroups& islands, const Tables& tables) {
    if (!in_use_) return;
    in_large_islands_.reset(tables.motions.page_limit());
    for (std::uint32_t body = 0; body < set.bodies.size(); ++body) {
        if (islands.weight_of(body) >= kLargeIslandWeight) in_large_islands_.insert(set.bodies[body]->id());
    }
}

}  // namespace backstep::physics
