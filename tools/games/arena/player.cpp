#include "arena/player.hpp"

#include <backstep/math.hpp>
#include <backstep/payload.hpp>

#include "arena/effects.hpp"
#include "arena/placement.hpp"

namespace backstep::arena {
namespace {

constexpr Vec3 kUp{0, 1, 0};

// Metres a second, and accelerations in metres a second squared.
constexpr float kGroundAcceleration = 32;
constexpr float kAirAcceleration = 10;
constexpr float kBraking = 14;  ///< With the stick at rest, and above the rolling speed.
constexpr float kJumpSpeed = 6.5F;
constexpr float kDashSpeed = 21;
constexpr float kShotSpeed = 34;
constexpr float kShotLift = 2.5F;

constexpr float kStickDeadZone = 0.05F;
constexpr float kJumpWaitS = 0.25F;
constexpr float kJumpGraceS = 0.1F;
constexpr float kFireWaitS = 0.15F;
constexpr float kProjectileLifeS = 1.2F;
/// The minute for which a server keeps a seat, and time to join.
constexpr float kTeamKeptS = 75;
constexpr float kShotSpreadRad = radians(1.5F);

Vec3 heading(float angle_rad) {
    const SinCos turn = sin_cos(angle_rad);
    return {turn.sin, 0, turn.cos};
}

void count_down(std::uint16_t& ticks) {
    if (ticks > 0) --ticks;
}

void remove_bodies(ArenaState& state, PlayerSlot slot) {
    for (BodyId offset = 0; offset < kBodiesPerPlayer; ++offset) {
        state.world.remove_body(state.scene().avatar_id(slot) + offset);
    }
}

void enter(ArenaState& state, PlayerSlot slot, std::uint8_t team) {
    const Player* before = state.players.find(slot);
    state.players.put({.slot = slot,
                       .present = true,
                       .team = team,
                       .goals = before != nullptr ? before->goals : std::uint16_t{0}});
    physics::BodyDef avatar = avatar_def(state.scene(), team);
    avatar.position_m = entry_point_m(state, slot);
    state.world.add_body(state.scene().avatar_id(slot), avatar);
}

/// Of team 0, in players.
int lead_of(const ArenaState& state) {
    int lead = 0;
    state.players.for_each([&](const Player& player) {
        if (player.present) lead += player.team == 0 ? 1 : -1;
    });
    return lead;
}

/// Empty if any will do.
std::optional<std::uint8_t> team_in(const Payload& picks) {
    const std::uint8_t option = Picks::of(picks, 0, 1 + kTeamColours.size());
    return option == 0 ? std::nullopt : std::optional(static_cast<std::uint8_t>(option - 1));
}

std::uint8_t team_for(const ArenaState& state, PlayerSlot slot, std::span<const PlayerEvent> events) {
    const auto event = std::ranges::find(events, slot, &PlayerEvent::slot);
    const std::optional<std::uint8_t> picked = event != events.end() ? team_in(event->data) : std::nullopt;
    const Player* before = state.players.find(slot);
    const bool kept = before != nullptr && before->team_kept_ticks > 0;
    if (picked && !(kept && event->kind == PlayerEvent::Kind::returned)) return *picked;
    if (kept) return before->team;
    if (const int lead = lead_of(state); lead != 0) return lead > 0 ? 1 : 0;
    return static_cast<std::uint8_t>(slot % 2);
}

void change_team(ArenaState& state, const GameCommand& command) {
    const std::optional<std::uint8_t> team = team_in(command.payload);
    const Player* player = state.find_player(command.from);
    if (!team || player == nullptr || player->team == team || !objection_to(state, command).empty()) return;
    remove_bodies(state, command.from);
    enter(state, command.from, *team);
}

/// One player's tick. It works on a copy of the record, which is stored only if it changed.
class Turn {
public:
    Turn(ArenaState& state, PlayerSlot slot, const Controls& controls, std::vector<Effect>& effects)
        : state_(state),
          world_(state.world),
          controls_(controls),
          effects_(effects),
          player_(*state.players.find(slot)),
          avatar_(state.scene().avatar_id(slot)),
          stick_(controls.stick.x, 0, controls.stick.y),
          steering_(glm::length(stick_) > kStickDeadZone),
          grounded_(world_.is_supported(avatar_)),
          scale_(state.scene().player_scale),
          throw_scale_(std::sqrt(scale_)) {}

    void play() {
        count_down(player_.dash_wait_ticks);
        count_down(player_.fire_wait_ticks);
        count_down(player_.jump_wait_ticks);
        count_down(player_.jump_wish_ticks);
        count_down(player_.footing_ticks);
        age_projectiles();
        stay_in_bounds();

        roll();
        jump();
        if (controls_.dash && player_.dash_wait_ticks == 0) dash();
        if (controls_.fire && player_.fire_wait_ticks == 0) fire();
        if (player_ != *state_.players.find(player_.slot)) state_.players.put(player_);
    }

private:
    [[nodiscard]] Vec3 position_m() const { return world_.motion(avatar_).position_m; }
    [[nodiscard]] Vec3 velocity() const { return world_.motion(avatar_).velocity; }

    void emit(EffectKind kind, BodyId other = 0) {
        const Vec3 at = position_m();
        effects_.push_back({static_cast<std::uint32_t>(kind), player_.slot, other, {at.x, at.y, at.z}, 1});
    }

    void age_projectiles() {
        for (std::uint32_t index = 0; index < kProjectilesPerPlayer; ++index) {
            std::uint16_t& ticks = player_.projectile_ticks[index];
            if (ticks == 1) world_.remove_body(state_.scene().projectile_id(player_.slot, index));
            count_down(ticks);
        }
    }

    void stay_in_bounds() {
        if (state_.scene().bounds().contains({position_m(), position_m()})) return;
        put_at_rest(world_, avatar_, {entry_point_m(state_, player_.slot)});
    }

    /// Sets the spin along with the speed, so that the avatar neither skids nor climbs a wall that it pushes.
    void move_at(Vec3 level_velocity) {
        world_.set_velocity(avatar_, {level_velocity.x, velocity().y, level_velocity.z});
        if (grounded_)
            world_.set_angular_velocity(avatar_, glm::cross(kUp, level_velocity) / (kAvatarRadiusM * scale_));
    }

    void roll() {
        if (!steering_ && (!grounded_ || world_.motion(avatar_).asleep)) return;
        const Vec3 level{velocity().x, 0, velocity().z};
        float acceleration = grounded_ ? kGroundAcceleration : kAirAcceleration;
        if (!steering_ || glm::length(level) > kRollSpeed * scale_ * 1.1F)
            acceleration = std::min(acceleration, kBraking);

        const Vec3 wanted = steering_ ? stick_ * (kRollSpeed * scale_) : Vec3(0);
        const float shortfall = glm::length(wanted - level);
        const float most = acceleration * scale_ * world_.settings().tick_s();
        move_at(shortfall <= most ? wanted : level + (wanted - level) * (most / shortfall));
    }

    void jump() {
        if (controls_.jump) player_.jump_wish_ticks = state_.ticks_in(kJumpGraceS);
        if (grounded_ && player_.jump_wait_ticks == 0) player_.footing_ticks = state_.ticks_in(kJumpGraceS);
        if (player_.jump_wish_ticks == 0 || player_.footing_ticks == 0) return;
        player_.jump_wish_ticks = player_.footing_ticks = 0;
        player_.jump_wait_ticks = state_.ticks_in(kJumpWaitS);
        // A jump off a ramp adds to the climb.
        world_.set_velocity(
            avatar_, {velocity().x, std::max(velocity().y, 0.0F) + kJumpSpeed * throw_scale_, velocity().z});
        emit(EffectKind::jump);
    }

    void dash() {
        player_.dash_wait_ticks = state_.ticks_in(kDashWaitS);
        move_at((steering_ ? glm::normalize(stick_) : heading(controls_.aim_rad)) * (kDashSpeed * scale_));
        emit(EffectKind::dash);
    }

    void fire() {
        player_.fire_wait_ticks = state_.ticks_in(kFireWaitS);
        const std::uint32_t index = player_.next_projectile;
        player_.next_projectile = static_cast<std::uint16_t>((index + 1) % kProjectilesPerPlayer);
        player_.projectile_ticks[index] = state_.ticks_in(kProjectileLifeS);

        Random random(state_.match.seed, state_.match.tick, player_.slot);
        const float aim_rad = controls_.aim_rad + random.between(-kShotSpreadRad, kShotSpreadRad);
        // It starts inside the avatar, the one place nearby that is sure not to be behind a wall.
        physics::BodyDef projectile = projectile_def(state_.scene(), player_.team);
        projectile.position_m = position_m();
        projectile.velocity = (heading(aim_rad) * kShotSpeed + kUp * kShotLift) * throw_scale_;
        const BodyId id = state_.scene().projectile_id(player_.slot, index);
        world_.remove_body(id);  // the oldest, if all are in flight
        world_.add_body(id, projectile);
        emit(EffectKind::shot, id);
    }

    ArenaState& state_;
    physics::World& world_;
    const Controls& controls_;
    std::vector<Effect>& effects_;
    Player player_;
    BodyId avatar_;
    Vec3 stick_;
    bool steering_;
    bool grounded_;
    float scale_;
    float throw_scale_;  ///< For speeds against gravity, so that a flight's size is to scale.
};

}  // namespace

// Steel and lead, so that a player makes a mark on bodies of a scene's default density.

physics::BodyDef avatar_def(const Scene& scene, std::uint8_t team) {
    return {.shape = physics::ShapeKind::sphere,
            .radius_m = kAvatarRadiusM * scene.player_scale,
            .density = 7800,
            .friction = 0.6F,
            .layers = team_layer(team)};
}

physics::BodyDef projectile_def(const Scene& scene, std::uint8_t team) {
    return {.shape = physics::ShapeKind::sphere,
            .radius_m = 0.2F * scene.player_scale,
            .density = 11300,
            .restitution = 0.3F,
            .layers = team_layer(team),
            .collides_with = ~team_layer(team)};
}

std::string objection_to(const ArenaState& state, const GameCommand& command) {
    if (!unpack<Picks>(command.payload)) return "the only command is a change of team";
    const std::optional<std::uint8_t> team = team_in(command.payload);
    const Player* player = state.find_player(command.from);
    if (!team || player == nullptr || player->team == team) return {};
    return lead_of(state) * (team == 0 ? 1 : -1) > 0 ? "that team has more players already" : "";
}

void update_roster(ArenaState& state, const TickInputs& inputs) {
    const Slots& present = inputs.present;
    Slots awaited;
    state.players.for_each([&](const Player& player) {
        if (player.team_kept_ticks > 0) awaited.add(player.slot);
    });
    for_each_slot(awaited, [&](PlayerSlot slot) {
        Player player = *state.players.find(slot);
        count_down(player.team_kept_ticks);
        state.players.put(player);
    });

    const Slots before = state.present();
    for_each_slot(before & ~present, [&](PlayerSlot slot) {
        remove_bodies(state, slot);
        state.players.put({.slot = slot,
                           .team = state.players.find(slot)->team,
                           .team_kept_ticks = state.ticks_in(kTeamKeptS),
                           .goals = state.players.find(slot)->goals});
    });
    for (const PlayerEvent& event : inputs.events) {
        if (event.kind == PlayerEvent::Kind::joined) set_goals(state, event.slot, 0);
    }
    for_each_slot(present & ~before,
                  [&](PlayerSlot slot) { enter(state, slot, team_for(state, slot, inputs.events)); });
    for (const GameCommand& command : inputs.commands) change_team(state, command);
}

void set_goals(ArenaState& state, PlayerSlot slot, int goals) {
    const Player* found = state.players.find(slot);
    if (found == nullptr || found->goals == goals) return;
    Player player = *found;
    player.goals = static_cast<std::uint16_t>(std::min(goals, 0xFFFF));
    state.players.put(player);
}

void respawn_all(ArenaState& state) {
    const Slots present = state.present();
    for_each_slot(present, [&](PlayerSlot slot) { remove_bodies(state, slot); });
    for_each_slot(present, [&](PlayerSlot slot) { enter(state, slot, state.players.find(slot)->team); });
}

void play(ArenaState& state, PlayerSlot slot, const Controls& controls, std::vector<Effect>& effects) {
    Turn(state, slot, controls, effects).play();
}

}  // namespace backstep::arena
