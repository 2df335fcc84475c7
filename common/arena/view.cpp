#include "arena/view.hpp"

#include "arena/player.hpp"
#include "arena/state.hpp"

namespace backstep::arena {
namespace {

constexpr std::array<std::uint32_t, 2> kTeamColours{0x2F7DF6, 0xF6762F};

static_assert(static_cast<int>(ViewShape::hull) == static_cast<int>(physics::ShapeKind::hull));

/// False if the body is not to be drawn.
bool dress(const ArenaState& state, const physics::Properties& properties, BodyView& body) {
    const Scene& scene = state.scene();
    if (body.id >= scene.body_count()) {
        body.player = scene.owner_of(body.id);
        body.role = body.id == scene.avatar_id(body.player) ? Role::avatar : Role::projectile;
        body.team = state.players.find(body.player)->team;
        body.colour = kTeamColours[body.team];
        return true;
    }
    const Look& look = scene.looks[body.id];
    if (properties.type == physics::BodyType::fixed) body.role = Role::scenery;
    if (scene.is_ball(body.id)) body.role = Role::ball;
    for (const std::uint8_t channel : look.colour) body.colour = body.colour << 8 | channel;
    body.transparent = look.finish == Finish::transparent;
    return look.finish != Finish::invisible;
}

void fill_bodies(const ArenaState& state, ArenaView& view) {
    view.bodies.clear();
    view.hulls.clear();
    for (std::uint32_t page = 0; page < state.world.motions().page_limit(); ++page) {
        const std::span<const physics::Motion> motions = state.world.motions().page(page);
        const std::span<const physics::Properties> properties = state.world.properties().page(page);
        for (std::size_t i = 0; i < motions.size(); ++i) {
            BodyView body{.id = motions[i].id,
                          .shape = static_cast<ViewShape>(properties[i].shape),
                          .asleep = motions[i].asleep,
                          .size_m = properties[i].size_m,
                          .position_m = motions[i].position_m,
                          .orientation = motions[i].orientation,
                          .velocity = motions[i].velocity,
                          .angular_velocity = motions[i].angular_velocity};
            if (dress(state, properties[i], body)) view.bodies.push_back(body);
        }
    }
}

}  // namespace

void fill_view(const GameState& state, PlayerSlot viewer, ArenaView& view) {
    const ArenaState& arena = ArenaState::of(state);
    fill_bodies(arena, view);
    view.goals.clear();
    for (const Goal& goal : arena.scene().goals) {
        view.goals.push_back({goal.position_m, goal.half_extents_m, static_cast<std::uint8_t>(goal.team)});
    }
    view.score = arena.match.score;
    view.phase = arena.match.phase;
    view.last_scoring_team = arena.match.last_scoring_team;
    view.round_seconds_left =
        static_cast<float>(arena.match.round_ticks_left) / static_cast<float>(arena.tick_rate());
    const Player* player = arena.find_player(viewer);
    const float wait_ticks = player != nullptr ? static_cast<float>(player->dash_wait_ticks) : 0;
    view.dash_readiness = std::max(1 - wait_ticks / static_cast<float>(arena.ticks_in(kDashWaitS)), 0.0F);
}

}  // namespace backstep::arena
