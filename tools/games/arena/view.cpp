#include "arena/view.hpp"

#include "arena/player.hpp"
#include "arena/state.hpp"

namespace backstep::arena {
namespace {

void dress(const ArenaState& state, BodyView& body) {
    const Scene& scene = state.scene();
    if (body.id < scene.body_count()) {
        if (scene.is_ball(body.id)) body.style = BodyStyle::ball;
        scene.looks[body.id].apply_to(body);
        return;
    }
    body.player = scene.owner_of(body.id);
    body.style = body.id == scene.avatar_id(body.player) ? BodyStyle::avatar : BodyStyle::projectile;
    body.tag = state.players.find(body.player)->team;
    body.colour = kTeamColours[body.tag];
}

MatchView match_view(const ArenaState& state) {
    const Match& match = state.match;
    MatchView view{
        .score = {static_cast<std::int32_t>(match.score[0]), static_cast<std::int32_t>(match.score[1])},
        .phase = static_cast<std::int32_t>(match.phase),
        .last_scoring_team = match.last_scoring_team,
        .round_ticks_left = static_cast<std::int32_t>(match.round_ticks_left),
        .tick_rate = static_cast<std::int32_t>(state.tick_rate())};
    const int longest = state.ticks_in(kDashWaitS);
    state.players.for_each([&](const Player& player) {
        view.goals[player.slot] = player.goals;
        view.dash_wait[player.slot] =
            static_cast<std::uint8_t>(std::min((255 * player.dash_wait_ticks + longest - 1) / longest, 255));
    });
    return view;
}

class ArenaViewer final : public SceneViewer {
public:
    void update(const GameState& state, SceneView& view) override {
        const ArenaState& arena = ArenaState::of(state);
        if (std::exchange(scene_hash_, arena.scene().hash()) != arena.scene().hash()) {
            world_ = {};
            view = {};
            for (const Goal& goal : arena.scene().goals)
                view.zones.push_back({goal.position_m, goal.half_extents_m, kTeamColours[goal.team],
                                      static_cast<std::uint8_t>(goal.team)});
            view.bodies.reserve(arena.scene().avatar_id(kMaxPlayers));
        }
        world_.update(arena.world, view, [&](BodyView& body) { dress(arena, body); });
        view.set_data(match_view(arena));
        // The goals of empty seats would cost a recording more than all the rest.
        std::size_t seats = 0;
        arena.players.for_each(
            [&](const Player& player) { seats = std::max<std::size_t>(seats, player.slot + 1U); });
        view.data.resize(offsetof(MatchView, goals) + seats * sizeof(std::uint16_t));
    }
    void append_name(const GameState& state, std::uint32_t id, std::string& out) const override {
        ArenaState::of(state).scene().append_name(id, out);
    }

private:
    std::optional<std::uint64_t> scene_hash_;
    physics::WorldViewer world_;
};

}  // namespace

std::unique_ptr<SceneViewer> make_viewer() {
    return std::make_unique<ArenaViewer>();
}

}  // namespace backstep::arena
