#pragma once

#include <backstep/standard_client.hpp>

#include "menu/chat_box.hpp"
#include "menu/host_page.hpp"
#include "menu/settings_page.hpp"
#include "menu/wishes.hpp"

namespace backstep::client {

/// Where a match came from, and so what leaving it means.
enum class Entry : std::uint8_t { command_line, joined, practice, hosted };

/// What Esc opens during a match.
class MatchMenu {
public:
    enum class Choice : std::uint8_t { none, leave, quit };

    /// What it shows, and changes as the player does.
    struct Content {
        const ClientStatus& status;
        const ChatBox& chat;
        Wishes& wishes;
        Preferences& preferences;
        const DeviceFacts& graphics;
        std::string_view invite{};  ///< Of a match that we host.
    };

    /// The arguments must outlive it. `host` is null unless the server is our own.
    MatchMenu(Entry entry, const ClientDefinition& client, std::span<const JoinChoice> offered,
              HostPage* host)
        : entry_(entry), client_(client), offered_(offered), host_(host) {}

    [[nodiscard]] bool open() const { return page_ != Page::closed; }
    /// Opens it, or goes back by one page.
    void escape();
    /// In the middle of the top left `area` of the window, if it is open.
    [[nodiscard]] Choice draw(const Content& content, Vec2 area, const Fonts& fonts);

private:
    enum class Page : std::uint8_t { closed, first, settings, players, vote, host };

    Choice draw_first_page(const MenuPanel& panel, const Content& content, const Fonts& fonts);
    void draw_picks(const MenuPanel& panel, const Content& content) const;
    void draw_page_buttons(const MenuPanel& panel, const ClientStatus& status);

    Entry entry_;
    const ClientDefinition& client_;
    std::span<const JoinChoice> offered_;
    HostPage* host_;
    Page page_ = Page::closed;
    SettingsPage settings_{client_};
};

}  // namespace backstep::client
