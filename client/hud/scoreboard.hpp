#pragma once

#include <backstep/standard_client.hpp>

#include <set>

#include "overlay/gui.hpp"

namespace backstep::client {

/// The game's groups of players, over the scene, which fills the top left `size` of the window. Returns the
/// player whose line was clicked, unless that is one of ours.
std::optional<PlayerSlot> draw_scoreboard(const ClientDefinition& client, const SceneView& view,
                                          const ClientStatus& status, const std::set<std::string>& muted,
                                          Vec2 size, const Fonts& fonts);

}  // namespace backstep::client
