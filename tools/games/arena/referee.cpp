#include "arena/referee.hpp"

#include "arena/effects.hpp"
#include "arena/placement.hpp"
#include "arena/player.hpp"

namespace backstep::arena {
namespace {

void return_ball(ArenaState& state, BodyId ball) {
    physics::Pose pose = state.scene().start.motion(ball).pose();
    pose.position_m =
        raised_clear(state.world, ball, pose.position_m, state.world.properties(ball).inner_radius_m);
    put_at_rest(state.world, ball, pose);
}

void pause(ArenaState& state, Phase phase, float seconds) {
    state.match.phase = phase;
    state.match.pause_ticks_left = state.ticks_in(seconds);
}

void credit_goal(ArenaState& state, std::uint32_t team) {
    const Player* scorer = state.find_player(static_cast<PlayerSlot>(state.match.last_touch[team]));
    if (scorer != nullptr && scorer->team == team) set_goals(state, scorer->slot, scorer->goals + 1);
}

bool look_for_goal(ArenaState& state, std::vector<Effect>& effects) {
    for (const BodyId ball : state.scene().balls) {
        const Vec3 at = state.world.motion(ball).position_m;
        for (const Goal& goal : state.scene().goals) {
            if (!physics::Aabb{-goal.half_extents_m, goal.half_extents_m}.contains(
                    {at - goal.position_m, at - goal.position_m})) {
                continue;
            }
            const std::uint32_t team = 1 - goal.team;
            ++state.match.score[team];
            credit_goal(state, team);
            state.match.last_scoring_team = static_cast<std::uint8_t>(team);
            effects.push_back(
                {static_cast<std::uint32_t>(EffectKind::goal), team, ball, {at.x, at.y, at.z}, 1});
            return true;
        }
    }
    return false;
}

/// What has been knocked over stays where it lies.
void kick_off(ArenaState& state) {
    state.match.phase = Phase::playing;
    state.match.last_touch = Match().last_touch;
    respawn_all(state);
    for (const BodyId ball : state.scene().balls) return_ball(state, ball);
}

void start_round(ArenaState& state) {
    const Scene& scene = state.scene();
    state.world = scene.start;
    state.match = {.tick = state.match.tick,
                   .seed = state.match.seed,
                   .round_ticks_left = scene.round_seconds * state.tick_rate(),
                   .goal_limit = state.match.goal_limit,
                   .rounds_left = state.match.rounds_left - (state.match.rounds_left > 1 ? 1 : 0)};
    for (PlayerSlot slot = 0; slot < kMaxPlayers; ++slot) set_goals(state, slot, 0);
    respawn_all(state);
}

void run_clock(ArenaState& state) {
    // An empty server keeps a whole round for whoever comes first.
    if (state.scene().round_seconds == 0 || state.present().empty()) return;
    std::uint32_t& left = state.match.round_ticks_left;
    if (left > 0) --left;
    if (left == 0) pause(state, Phase::round_over, kRoundPauseS);
}

}  // namespace

void note_touches(ArenaState& state, std::span<const physics::ContactEvent> events) {
    const Scene& scene = state.scene();
    for (const physics::ContactEvent& event : events) {
        // A player's bodies have the higher ids.
        const Player* player =
            event.kind == physics::ContactEvent::Kind::begin && event.a < scene.body_count()
                ? state.find_player(scene.owner_of(event.b))
                : nullptr;
        if (player != nullptr && scene.is_ball(event.a)) state.match.last_touch[player->team] = player->slot;
    }
}

void referee(ArenaState& state, std::vector<Effect>& effects) {
    Match& match = state.match;
    if (match.phase == Phase::playing) {
        if (look_for_goal(state, effects)) {
            pause(state, Phase::goal_scored, kGoalPauseS);
        } else {
            run_clock(state);
        }
    } else if (match.pause_ticks_left > 1) {
        --match.pause_ticks_left;
    } else if (match.phase == Phase::goal_scored) {
        match.pause_ticks_left = 0;
        kick_off(state);
    } else {
        start_round(state);
    }
    for (const BodyId ball : state.scene().balls) {
        const Vec3 at_m = state.world.motion(ball).position_m;
        if (!state.scene().bounds().contains({at_m, at_m})) return_ball(state, ball);
    }
}

}  // namespace backstep::arena
