#include "arena/tactics.hpp"

#include "arena/player.hpp"

namespace backstep::arena {
namespace {

/// The ball and the goals, as one player sees them.
struct Situation {
    Vec2 self{};
    Vec2 self_velocity{};
    Vec2 ball{};  ///< Where it will be by about the time that the player gets there.
    Vec2 ball_velocity{};
    float ball_height_m = 0;  ///< Above the player.
    float reach_m = 0;        ///< Between the centres, when the player touches the ball.
    Vec2 target{};
    Vec2 home{};
};

Vec2 position_of(const ArenaState& state, BodyId id) {
    return flat(state.world.motion(id).position_m);
}

std::optional<Vec2> nearest_goal(const Scene& scene, std::uint32_t defending_team, Vec2 from) {
    std::optional<Vec2> nearest;
    for (const Goal& goal : scene.goals) {
        const Vec2 at = flat(goal.position_m);
        if (goal.team != defending_team) continue;
        if (!nearest || glm::distance(at, from) < glm::distance(*nearest, from)) nearest = at;
    }
    return nearest;
}

/// Of `slots`, which must not be empty.
PlayerSlot nearest_player(const ArenaState& state, const Slots& slots, Vec2 to) {
    PlayerSlot nearest = kNoSlot;
    float least_m = 0;
    for_each_slot(slots, [&](PlayerSlot slot) {
        const float distance_m = glm::distance(position_of(state, state.scene().avatar_id(slot)), to);
        if (nearest != kNoSlot && distance_m >= least_m) return;
        nearest = slot;
        least_m = distance_m;
    });
    return nearest;
}

/// Full stick from afar, easing off on arrival.
Vec2 stick_towards(const Situation& now, Vec2 point) {
    const Vec2 way = point - now.self;
    return direction(way) * std::min(glm::length(way) / 2, 1.0F);
}

Intent attack(const Situation& now) {
    // The push that turns the ball's present velocity into a shot at the goal.
    const Vec2 push = direction(direction(now.target - now.ball) * 24.0F - now.ball_velocity);
    const Vec2 to_ball = now.ball - now.self;
    const float distance_m = glm::length(to_ball);
    const float alignment = glm::dot(direction(to_ball), push);

    Vec2 point = now.ball - push * (now.reach_m * 0.75F);
    if (alignment < 0.75F) {
        // Come round behind the ball, on the side that the player is on, wide enough not to touch it.
        const Vec2 across{-push.y, push.x};
        const float side = glm::dot(to_ball, across) > 0 ? -1.0F : 1.0F;
        const float width_m = alignment < 0 ? now.reach_m + 0.8F : (0.75F - alignment) * now.reach_m * 1.5F;
        point = now.ball - push * (now.reach_m + 1) + across * (side * width_m);
    }
    const Vec2 wanted = direction(point - now.self);
    // Lean against the sideways drift, or the player would orbit the ball.
    const Vec2 drift = now.self_velocity - wanted * glm::dot(now.self_velocity, wanted);
    const bool low = now.ball_height_m < now.reach_m;
    return {.stick = direction(wanted - drift * (0.5F / kRollSpeed)),
            .aim = to_ball,
            .jump = !low && now.ball_height_m < now.reach_m + 2.5F && distance_m < 4 && alignment > 0.3F,
            .dash = (low && alignment > 0.88F && distance_m < 6) || distance_m > 18,
            .fire = low && alignment > 0.85F && distance_m > 4 && distance_m < 18};
}

/// Waits at `point` and shoots the ball away from home.
Intent hold(const Situation& now, Vec2 point) {
    const Vec2 to_ball = now.ball - now.self;
    const bool outwards = glm::dot(direction(to_ball), direction(now.ball - now.home)) > 0.5F;
    return {.stick = stick_towards(now, point),
            .aim = to_ball,
            .jump = now.ball_height_m > now.reach_m && glm::length(to_ball) < 5,
            .dash = glm::distance(point, now.self) > 14,
            .fire = outwards && glm::length(to_ball) < 12};
}

}  // namespace

std::optional<Intent> ball_game_intent(const ArenaState& state, PlayerSlot self) {
    const Scene& scene = state.scene();
    if (scene.balls.empty() || state.match.phase != Phase::playing) return {};
    const std::uint8_t team = state.players.find(self)->team;
    const physics::Motion& avatar = state.world.motion(scene.avatar_id(self));
    Situation now{.self = flat(avatar.position_m), .self_velocity = flat(avatar.velocity)};

    const BodyId ball_id = *std::ranges::min_element(
        scene.balls, {}, [&](BodyId id) { return glm::distance(position_of(state, id), now.self); });
    const physics::Motion& ball = state.world.motion(ball_id);
    const Vec2 ball_now = flat(ball.position_m);
    const std::optional<Vec2> target = nearest_goal(scene, 1U - team, ball_now);
    if (!target) return {};
    now.target = *target;
    now.home = nearest_goal(scene, team, ball_now).value_or(ball_now * 2.0F - *target);
    now.reach_m = state.world.properties(ball_id).outer_radius_m + kAvatarRadiusM * scene.player_scale;
    now.ball_velocity = flat(ball.velocity);
    now.ball_height_m = ball.position_m.y - avatar.position_m.y;
    const float lead_s = std::clamp((glm::distance(ball_now, now.self) - now.reach_m) / 15, 0.05F, 0.6F);
    now.ball = ball_now + now.ball_velocity * lead_s;

    Slots idle;
    state.players.for_each([&](const Player& player) {
        if (player.present && player.team == team) idle.add(player.slot);
    });
    const auto falls_to_self = [&](Vec2 post) {
        const PlayerSlot chosen = nearest_player(state, idle, post);
        idle.remove(chosen);
        return chosen == self;
    };
    const Vec2 forward = direction(now.target - ball_now);
    if (falls_to_self(ball_now - forward * 3.0F)) return attack(now);

    const Vec2 threat = now.ball - now.home;
    const Vec2 guard_post = now.home + direction(threat) * std::max(glm::length(threat) * 0.35F, 5.0F);
    if (falls_to_self(guard_post)) return hold(now, guard_post);

    const Vec2 support_post = now.ball + direction(now.home - now.ball) * 8.0F;
    if (falls_to_self(support_post)) return hold(now, support_post);
    return {};
}

}  // namespace backstep::arena
