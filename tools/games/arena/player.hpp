// The rules for one player: entering, leaving, and what the controls do. The caller holds a
// StandardFloatMode.
#pragma once

#include "arena/controls.hpp"
#include "arena/state.hpp"

namespace backstep::arena {

inline constexpr float kAvatarRadiusM = 0.6F;
inline constexpr float kRollSpeed = 10;
inline constexpr float kDashWaitS = 2;

physics::BodyDef avatar_def(const Scene& scene, std::uint8_t team);
physics::BodyDef projectile_def(const Scene& scene, std::uint8_t team);

/// Why a player may not do that; or empty.
std::string objection_to(const ArenaState& state, const GameCommand& command);
/// Makes exactly the inputs' slots present, and changes the teams that commands ask for. A newcomer joins the
/// team that it has picked, or else its former one, or the smaller.
void update_roster(ArenaState& state, const TickInputs& inputs);
/// Does nothing for a slot that has never played.
void set_goals(ArenaState& state, PlayerSlot slot, int goals);
/// Puts every present player back at a spawn point, as if it had just joined its team.
void respawn_all(ArenaState& state);
/// Advances a present player's timers and projectiles, and applies its controls.
void play(ArenaState& state, PlayerSlot slot, const Controls& controls, std::vector<Effect>& effects);

}  // namespace backstep::arena
