#include "arena/view.hpp"

#include "arena/player.hpp"
#include "arena/state.hpp"
#include "physics/polyhedron.hpp"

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

void fill_hulls(const PagedTable<physics::Hull>& hulls, std::vector<HullView>& views) {
    views.resize(hulls.size());
    auto view = views.begin();
    hulls.for_each([&](const physics::Hull& hull) {
        view->id = hull.id;
        view->corners_m.clear();
        const physics::Polyhedron solid = polyhedron_of(hull);
        for (const physics::HullFace& face : solid.faces) {
            const std::span<const std::uint8_t> corners = solid.corners_of(face);
            for (std::size_t i = 2; i < corners.size(); ++i) {
                for (const std::uint8_t corner : {corners[0], corners[i - 1], corners[i]}) {
                    view->corners_m.push_back(hull.points_m[corner]);
                }
            }
        }
        ++view;
    });
}

std::uint32_t index_of(const std::vector<HullView>& hulls, physics::HullId id) {
    return static_cast<std::uint32_t>(std::ranges::lower_bound(hulls, id, {}, &HullView::id) - hulls.begin());
}

void fill_bodies(const ArenaState& state, ArenaView& view) {
    view.bodies.clear();
    fill_hulls(state.world.tables().hulls, view.hulls);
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
            if (body.shape == ViewShape::hull) body.hull = index_of(view.hulls, properties[i].hull);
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
