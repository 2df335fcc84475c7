#pragma once

#include <backstep/client.hpp>

#include "menu/menu_parts.hpp"
#include "menu/wishes.hpp"

namespace backstep::client {

/// Lists who plays, with those who lag and a button to mute each. `speakers` are listed even without a seat,
/// as a spectator who chats has none.
void draw_players_page(const MenuPanel& panel, const ClientStatus& status, std::set<std::string> speakers,
                       Wishes& wishes, const Fonts& fonts);

}  // namespace backstep::client
