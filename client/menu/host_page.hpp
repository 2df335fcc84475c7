#pragma once

#include <backstep/client.hpp>

#include "menu/host_link.hpp"
#include "menu/menu_parts.hpp"

namespace backstep::client {

/// What the command `admin` does, for whoever started the server from the menu.
class HostPage {
public:
    /// `scenes` are those that it offers to change to.
    HostPage(HostLink::Ask ask, std::vector<std::string> scenes)
        : scenes_(std::move(scenes)), link_(std::move(ask)) {}

    void draw(const MenuPanel& panel, const ClientStatus& status, const Fonts& fonts);

private:
    void draw_player(const runtime::AdminPlayer& player, const ClientStatus& status, const Fonts& fonts);
    void draw_bans(const Fonts& fonts);

    std::vector<std::string> scenes_;
    std::string line_;
    std::string about_to_ban_;         ///< A ban takes a second click.
    std::vector<std::string> banned_;  ///< From this page.
    HostLink link_;
};

}  // namespace backstep::client
