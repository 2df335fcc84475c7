#include "physics/step/body_cache.hpp"

#include <bit>
#include <utility>

#include "physics/actors/probe_reach.hpp"
#include "physics/solver/inertia.hpp"
#include "physics/step/scratch.hpp"

namespace backstep::physics {
namespace {

constexpr float kFatMarginM = 0.05F;
/// A fat box also holds this many more ticks of travel, up to a distance that is greater for a large body.
constexpr float kFatTicks = 6;
constexpr float kFatTravelM = 1;

}  // namespace

void BodyCache::add(const Properties& properties, const Tables& tables) {
    if (free_slots_.empty()) {
        make_room(bodies_, bodies_.size() + 1);
        free_slots_.reserve(bodies_.capacity());
        free_slots_.push_back(static_cast<Slot>(bodies_.size()));
        bodies_.emplace_back();
    }
    const Slot slot = free_slots_.back();
    free_slots_.pop_back();
    if (properties.id >= slots_.size()) {
        slots_.resize(std::bit_ceil(std::max(properties.id + 1, 64U)), kNoSlot);
        awake_bits_.resize(slots_.size() / 64);
    }
    slots_[properties.id] = slot;
    CachedBody& body = bodies_[slot];
    body.slot = slot;
    body.properties = properties;
    body.shape = shape_of(tables, properties);
    body.slender = is_slender(properties.mass);
    body.crowded = false;
    body.frame.inverse_inertia_diagonal = body.frame.inverse_inertia_across = {};
    body.counted_bucket = 0;
    if (properties.dynamic()) crowd_counter_.add(body.counted_bucket);
    broad_phase_.add(slot, properties);
    census_.count(properties, 1);
}

void BodyCache::remove(BodyId id) {
    set_awake(id, false);
    census_.count(by_id(id).properties, -1);
    if (by_id(id).dynamic()) crowd_counter_.remove(by_id(id).counted_bucket);
    broad_phase_.remove(slots_[id]);
    free_slots_.push_back(slots_[id]);
    slots_[id] = kNoSlot;
}

void BodyCache::list_awake(std::vector<CachedBody*>& out) {
    out.clear();
    make_room(out, bodies_.size());
    for_each_awake([&](BodyId id) {
        by_id(id).awake_index = static_cast<std::uint32_t>(out.size());
        out.push_back(&by_id(id));
    });
}

Aabb BodyCache::fat_box_of(const CachedBody& body) const {
    if (body.properties.type == BodyType::fixed) return body.reach;
    const Vec3 ahead_m = body.motion.velocity * (kFatTicks * tick_s_);
    const Vec3 most_m(std::clamp(2 * body.properties.outer_radius_m, kFatTravelM, 4 * kFatTravelM));
    return body.reach.grown(kFatMarginM).swept(lowest(highest(ahead_m, -most_m), most_m));
}

[[gnu::flatten]] void BodyCache::derive(CachedBody& body) const {
    BodyFrame& frame = body.frame;
    // Member by member: a Pose that is assembled on the stack and then copied stalls the processor.
    frame.pose.orientation = body.motion.orientation;
    frame.pose.position_m = body.properties.mass.centre_m == Vec3(0)
                                ? body.motion.position_m
                                : centred_pose(body.motion, body.properties).position_m;
    frame.inverse_mass = body.properties.mass.inverse_mass;

    const float turn_rad = std::min(turning_speed(body.properties, body.motion) * tick_s_, 1.0F);
    body.turn_m = turn_rad * turning_reach_m(body.properties);
    const float margin_m = speculative_margin_m(body.properties, fall_m_) + body.turn_m;
    const Vec3 travel_m = body.motion.velocity * tick_s_;
    const Aabb bounds =
        is_centred(body.shape)
            ? bounds_about(frame.pose.position_m, half_extents_m(body.shape, frame.pose.orientation))
            : bounds_of(body.shape, frame.pose);
    body.reach = bounds.grown(margin_m).swept(travel_m);
    body.reach_ball.centre_m = frame.pose.position_m + 0.5F * travel_m;
    body.reach_ball.radius_m = body.properties.outer_radius_m + margin_m + 0.5F * glm::length(travel_m);
    if (body.properties.role != BodyRole::plain) add_probes(body);
    body.bucket = CrowdCounter::bucket_of(place_of(frame.pose.position_m, body.properties.inner_radius_m));
    body.needs_fat_box = !broad_phase_.fits(body.slot, body.reach, fat_box_of(body));
}

void BodyCache::publish(CachedBody& body) {
    if (body.bucket != body.counted_bucket && body.dynamic()) {
        crowd_counter_.remove(body.counted_bucket);
        crowd_counter_.add(body.counted_bucket = body.bucket);
    }
    if (body.crowded) return;
    if (body.awake == body.motion.asleep) set_awake(body.id(), !body.motion.asleep);
    if (body.needs_fat_box) broad_phase_.move(body.slot, fat_box_of(body));
}

void BodyCache::set_motion(const Motion& motion) {
    CachedBody& body = by_id(motion.id);
    body.motion = motion;
    derive(body);
    publish(body);
}

/// Shapes point into `seen_geometries_` and the pages of `seen_hulls_`. A page moves when it gains or loses a
/// hull, and in another world an id may stand for another asset.
void BodyCache::sync_hulls(const Tables& tables) {
    bool moved = seen_geometries_ != tables.geometries;
    tables.hulls.for_each_unshared_page(seen_hulls_, [&](std::uint32_t page) {
        moved = moved || (!seen_hulls_.page(page).empty() && !tables.hulls.page(page).empty());
    });
    for (std::size_t slot = 0; moved && slot < bodies_.size(); ++slot) {
        CachedBody& body = bodies_[slot];
        if ((body.shape.hull == nullptr && body.shape.pieces == nullptr) || slots_[body.id()] != slot)
            continue;
        const Shape shape = shape_of(tables, body.properties);
        if (shape.hull == body.shape.hull && shape.pieces == body.shape.pieces) continue;
        body.shape = shape;
        derive(body);
        publish(body);
    }
    seen_hulls_ = tables.hulls;
    seen_geometries_ = tables.geometries;
}

void BodyCache::sync_crowds(const Tables& tables) {
    if (crowded_.empty() && !crowd_counter_.may_have_crowd()) return;
    crowded_.swap(were_crowded_);
    find_crowded(tables, places_, crowded_);
    for (const BodyId id : were_crowded_) {
        if (slots_[id] == kNoSlot || std::ranges::binary_search(crowded_, id)) continue;
        CachedBody& body = by_id(id);
        body.crowded = false;
        derive(body);
        publish(body);
    }
    for (const BodyId id : crowded_) {
        CachedBody& body = by_id(id);
        if (std::exchange(body.crowded, true)) continue;
        set_awake(id, false);
        broad_phase_.remove(body.slot);
    }
}

void BodyCache::sync(const Tables& tables) {
    if (!same_bytes<Settings>({&settings_, 1}, {&tables.settings, 1})) {
        settings_ = tables.settings;
        tick_s_ = settings_.tick_s();
        fall_m_ = fall_in_a_tick_m(settings_);
        seen_motions_.clear();
    }
    if (bodies_.empty()) {
        std::size_t count = 0;
        tables.properties.for_each([&](const Properties& /*body*/) { ++count; });
        make_room(bodies_, count);
    }
    tables.properties.for_each_difference(seen_properties_,
                                          [&](const Properties* now, const Properties* seen) {
                                              if (seen != nullptr) remove(seen->id);
                                              if (now == nullptr) return;
                                              add(*now, tables);
                                              set_motion(*tables.motions.find(now->id));
                                          });
    tables.motions.for_each_difference(seen_motions_, [&](const Motion* now, const Motion* /*seen*/) {
        if (now != nullptr) set_motion(*now);
    });
    sync_hulls(tables);
    seen_properties_ = tables.properties;
    seen_motions_ = tables.motions;
    sync_crowds(tables);
    broad_phase_.update_neighbours();
}

void BodyCache::write_motions(std::span<CachedBody* const> bodies, Tables& tables) {
    grow_to(destinations_, bodies.size());
    std::uint32_t page = kBodyPageLimit;
    Motion* record = nullptr;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        const BodyId id = bodies[i]->id();
        if (Motion::page_of(id) != page) {
            page = Motion::page_of(id);
            record = tables.motions.edit_page(page).data();
        }
        while (record->id != id) ++record;
        destinations_[i] = record;
    }
    workers_.for_each(bodies.size(), 64, [&](std::size_t i, std::uint32_t /*thread*/) {
        *destinations_[i] = bodies[i]->motion;
        derive(*bodies[i]);
    });
    seen_motions_ = tables.motions;
}

void BodyCache::publish(std::span<CachedBody* const> bodies) {
    for (CachedBody* body : bodies) publish(*body);
}

}  // namespace backstep::physics
