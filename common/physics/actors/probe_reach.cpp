#include "physics/actors/probe_reach.hpp"
#include "physics/composite/pieces.hpp"

namespace backstep::physics {
namespace {

bool meets(const Aabb& box, const CachedBody& other) {
    if (!box.overlaps(other.reach)) return false;
    // The bounds of a long body that lies askew are mostly empty.
    const Vec3 middle_m = 0.5F * (box.low + box.high);
    const Aabb local = bounds_of(Shape::box(box.high - middle_m), other.pose().to_local(Pose{middle_m}));
    const float slack_m = other.reach_ball.radius_m - other.properties.outer_radius_m;
    return local.overlaps(bounds_of(other.shape, {}).grown(2 * slack_m));
}

bool feels(const Tables& tables, const CachedBody& actor, const CachedBody& other) {
    if (actor.properties.role == BodyRole::plain || other.properties.role == BodyRole::character)
        return false;
    if (actor.properties.role == BodyRole::character) {
        const Character& character = *tables.characters.find(actor.id());
        const CharacterTuning& tuning = character.tuning;
        const float side_m = 1.05F * tuning.radius_m;
        const float top_m = character.crouched ? tuning.height_m : tuning.step_height_m;
        const Vec3 feet_m = actor.motion.position_m;
        return meets(
            Aabb{feet_m - Vec3(side_m, leg_reach_m(tuning), side_m), feet_m + Vec3(side_m, top_m, side_m)}
                .swept(actor.motion.velocity * tables.settings.tick_s()),
            other);
    }
    const Vec3 up = actor.motion.orientation * Vec3(0, 1, 0);
    return std::ranges::any_of(records_of(tables.wheels, actor.id()), [&](const Wheel& wheel) {
        const WheelDef& def = wheel.def;
        const Vec3 low_m = actor.motion.pose().to_parent(def.position_m) - up * def.travel_m;
        return meets(
            Aabb{low_m, low_m}.swept(up * (2 * def.travel_m)).grown(highest(def.radius_m, def.width_m / 2)),
            other);
    });
}

}  // namespace

bool feel_each_other(const Tables& tables, const CachedBody& owner, const CachedBody& other) {
    if (other.properties.type == BodyType::fixed || other.properties.sensor) return false;
    return feels(tables, owner, other) || feels(tables, other, owner);
}

}  // namespace backstep::physics
