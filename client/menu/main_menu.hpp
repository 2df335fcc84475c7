#pragma once

#include <backstep/standard_client.hpp>

#include "menu/recordings_page.hpp"
#include "menu/settings_page.hpp"
#include "runtime/transport/server_finder.hpp"

namespace backstep::client {

/// Where a player without a match chooses one. It knows no connection.
class MainMenu {
public:
    enum class Choice : std::uint8_t { none, join, practice, host, watch, quit };

    struct Content {
        const std::optional<std::vector<runtime::FoundServer>>& servers;  ///< Empty: still looking.
        const DeviceFacts& graphics;
        bool back = false;  ///< Esc, or the like, was pressed.
    };

    /// `preferences` gets the name, address and whatever else goes with a choice. It, `client` and `offered`
    /// must outlive the menu.
    MainMenu(GameIdentity game, const ClientDefinition& client, Preferences& preferences,
             std::string password, std::span<const JoinChoice> offered = {},
             std::string recordings_folder = {});

    [[nodiscard]] Choice draw(const Content& content, const Fonts& fonts);
    /// Shows why the player is back here, until the next choice.
    void tell(std::string_view news);
    /// The same, on a page where Enter joins the last server again with what is typed.
    void ask_for_password(std::string_view reason);

    /// For Choice::watch.
    [[nodiscard]] const std::string& recording() const { return recording_; }
    [[nodiscard]] const std::string& password() const { return password_; }
    /// The server that was chosen from those on the LAN, if the last choice was that.
    [[nodiscard]] const std::optional<netcode::ServerListing>& listed() const { return listed_; }

private:
    enum class Page : std::uint8_t { first, settings, recordings, password };

    Choice draw_first_page(const Content& content, const Fonts& fonts);
    Choice draw_recordings(const MenuPanel& panel, const Fonts& fonts);
    Choice draw_password(const MenuPanel& panel, const Fonts& fonts);
    Choice draw_page_buttons(const MenuPanel& panel);
    void draw_player(const MenuPanel& panel);
    Choice draw_own_match(const MenuPanel& panel);
    Choice draw_joining(const MenuPanel& panel, const Content& content, const Fonts& fonts);
    [[nodiscard]] bool draw_found(const std::vector<runtime::FoundServer>& servers, const Fonts& fonts);
    [[nodiscard]] bool draw_saved(const Fonts& fonts);

    Preferences& preferences_;
    GameIdentity game_;
    const ClientDefinition& client_;
    std::string password_;
    std::span<const JoinChoice> offered_;
    std::optional<netcode::ServerListing> listed_;
    std::string news_;
    bool fresh_news_ = false;
    Page page_ = Page::first;
    SettingsPage settings_{client_};
    std::string recordings_folder_;
    std::optional<RecordingsPage> recordings_;
    std::string recording_;
};

}  // namespace backstep::client
