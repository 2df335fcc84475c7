#include "arena/placement.hpp"

#include <backstep/math.hpp>

#include "arena/player.hpp"

namespace backstep::arena {
namespace {

using physics::Aabb;
using physics::Motion;
using physics::Properties;

/// A sphere that only rests on a body is not inside it. In its radii.
constexpr float kTouch = 0.03F;
/// Each pass climbs at least one body, and a whole stack if its ids rise with height, as they usually do.
constexpr int kMaxClimbingPasses = 8;
constexpr int kMaxClimbingSteps = 32;

/// Points that fill a disc evenly from its middle, an avatar's width apart: Vogel's model of a sunflower.
Vec3 spiral_offset_m(std::uint32_t index, float radius_m) {
    constexpr float kGoldenAngleRad = 2.3999632F;
    const SinCos turn = sin_cos(static_cast<float>(index) * kGoldenAngleRad);
    return Vec3(turn.cos, 0, turn.sin) * (2.2F * radius_m * std::sqrt(static_cast<float>(index)));
}

/// Calls `visit(id, bounds)` for each solid body above or below the sphere.
template <class Visit>
void for_each_in_column(const physics::World& world, BodyId self, Vec3 centre_m, float radius_m,
                        const Visit& visit) {
    Aabb column = Aabb{centre_m, centre_m}.grown(radius_m);
    column.low.y = -2 * physics::kWorldExtentM;
    column.high.y = 2 * physics::kWorldExtentM;
    for (std::uint32_t page = 0; page < world.motions().page_limit(); ++page) {
        const std::span<const Motion> motions = world.motions().page(page);
        const std::span<const Properties> bodies = world.properties().page(page);
        for (std::size_t i = 0; i < motions.size(); ++i) {
            const Vec3 at_m = motions[i].position_m;
            const float reach_m = bodies[i].outer_radius_m + glm::length(bodies[i].mass.centre_m);
            const bool near = Aabb{at_m, at_m}.grown(reach_m).overlaps(column);
            if (!near || bodies[i].sensor || bodies[i].id == self) continue;
            const Aabb bounds = world.bounds(bodies[i].id);
            if (bounds.overlaps(column)) visit(bodies[i].id, bounds);
        }
    }
}

bool is_inside(const physics::World& world, BodyId id, Vec3 centre_m, float radius_m) {
    return world.overlap_m(id, physics::Shape::sphere(radius_m), {centre_m}) > kTouch * radius_m;
}

/// Whether a shape reaches into a mesh or a height field.
bool meets_surface(const physics::World& world, const physics::Shape& shape, Vec3 centre_m) {
    bool meets = false;
    for_each_in_column(
        world, physics::kNoBody, centre_m, shape.size_m.x, [&](BodyId id, const Aabb& /*bounds*/) {
            meets = meets ||
                    (is_surface(world.properties(id).shape) && world.overlap_m(id, shape, {centre_m}) > 0);
        });
    return meets;
}

/// As far towards `centre_m + way_m` as a sphere gets over the ground. A surface has no inside, so a leap
/// could end under a hill, behind a wall or over a hole.
Vec3 walk(const physics::World& world, Vec3 centre_m, Vec3 way_m, float radius_m) {
    const Vec3 up_m{0, radius_m, 0};
    const auto has_ground = [&](Vec3 at_m) {
        return meets_surface(world, physics::Shape::capsule(radius_m / 4, 2 * radius_m), at_m - 2.0F * up_m);
    };
    if (way_m == Vec3(0) || !has_ground(centre_m)) return centre_m + way_m;
    const int steps = 1 + static_cast<int>(glm::length(way_m) / radius_m);
    for (int step = 0; step < steps; ++step) {
        const Vec3 ahead_m = centre_m + way_m / static_cast<float>(steps);
        const auto fits = [&](float rise) {
            return !meets_surface(world, physics::Shape::sphere(radius_m), ahead_m + rise * up_m);
        };
        constexpr std::array kRises{-0.5F, 0.1F, 0.5F, 1.0F};
        const auto* const rise = std::ranges::find_if(kRises, fits);
        if (rise == kRises.end() || !has_ground(ahead_m + *rise * up_m)) break;
        centre_m = ahead_m + *rise * up_m;
    }
    return centre_m;
}

Vec3 inside_world(Vec3 point_m) {
    return glm::clamp(point_m, -physics::kWorldExtentM, physics::kWorldExtentM);
}

Vec3 above_all(const physics::World& world, BodyId self, Vec3 centre_m, float radius_m) {
    std::optional<float> top_m;
    for_each_in_column(world, self, centre_m, radius_m, [&](BodyId, const Aabb& bounds) {
        top_m = std::max(top_m.value_or(bounds.high.y), bounds.high.y);
    });
    if (top_m) centre_m.y = *top_m + radius_m;
    return inside_world(centre_m);
}

}  // namespace

Vec3 raised_clear(const physics::World& world, BodyId self, Vec3 centre_m, float radius_m) {
    for (int pass = 0; pass < kMaxClimbingPasses; ++pass) {
        const float before_m = centre_m.y;
        const auto climb = [&](BodyId id, const Aabb& bounds) {
            if (!is_composite(world.properties(id).shape)) {
                if (is_inside(world, id, centre_m, radius_m)) centre_m.y = bounds.high.y + radius_m;
                return;
            }
            // The top of a whole level is no place to start.
            for (int step = 0; step < kMaxClimbingSteps && is_inside(world, id, centre_m, radius_m); ++step)
                centre_m.y += radius_m / 4;
        };
        for_each_in_column(world, self, centre_m, radius_m, climb);
        if (centre_m.y == before_m) return inside_world(centre_m);
    }
    return above_all(world, self, centre_m, radius_m);
}

Vec3 entry_point_m(const ArenaState& state, PlayerSlot slot) {
    const std::vector<Spawn>& spawns = state.scene().spawns;
    const std::uint8_t team = state.players.find(slot)->team;
    const auto serves = [team](const Spawn& spawn) { return spawn.team == team || spawn.team == kNoTeam; };
    const auto choices = static_cast<std::uint32_t>(std::ranges::count_if(spawns, serves));
    const bool shared =
        choices == 0 || std::ranges::any_of(spawns, [](const Spawn& spawn) { return spawn.team == kNoTeam; });

    // Those who use the same points take them in the order of their slots, and then stand around them.
    std::uint32_t rank = 0;
    state.players.for_each([&](const Player& other) {
        if (other.present && other.slot < slot && (shared || other.team == team)) ++rank;
    });
    const BodyId self = state.scene().avatar_id(slot);
    const float radius_m = kAvatarRadiusM * state.scene().player_scale;
    const Vec3 lift_m{0, radius_m, 0};
    if (choices == 0) return above_all(state.world, self, spiral_offset_m(rank, radius_m) + lift_m, radius_m);

    auto spawn = std::ranges::find_if(spawns, serves);
    for (std::uint32_t skip = rank % choices; skip > 0; --skip)
        spawn = std::find_if(spawn + 1, spawns.end(), serves);
    const Vec3 centre_m =
        walk(state.world, spawn->position_m + lift_m, spiral_offset_m(rank / choices, radius_m), radius_m);
    return raised_clear(state.world, self, centre_m, radius_m);
}

void put_at_rest(physics::World& world, BodyId id, const physics::Pose& pose) {
    world.teleport(id, pose.position_m, pose.orientation);
    world.set_velocity(id, {});
    world.set_angular_velocity(id, {});
}

}  // namespace backstep::arena
