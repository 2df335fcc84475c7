#include "menu/main_menu.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "netcode/protocol/text.hpp"

namespace backstep::client {
namespace {

constexpr std::size_t kMaxBoxBytes = 255;
/// For a host name and a key.
constexpr std::size_t kMaxAddressBytes = 320;
/// In a low window the first page has two columns.
constexpr float kTwoColumnsWidth = 760;
constexpr float kLeastTwoColumnsWidth = 620;

/// What stands between us and the server, if anything.
const char* obstacle(const netcode::ServerListing& server, const GameIdentity& ours) {
    if (server.game != ours.name) return "another game";
    if (server.protocol != netcode::kProtocolVersion || server.revision != ours.revision)
        return "another release";
    if (server.players >= server.max_players) return "full";
    return server.needs_password ? "needs a password" : "";
}

}  // namespace

MainMenu::MainMenu(GameIdentity game, const ClientDefinition& client, Preferences& preferences,
                   std::string password, std::span<const JoinChoice> offered, std::string recordings_folder)
    : preferences_(preferences),
      game_(std::move(game)),
      client_(client),
      password_(std::move(password)),
      offered_(offered),
      recordings_folder_(std::move(recordings_folder)) {}

void MainMenu::tell(std::string_view news) {
    news_ = capitalized(news);
    fresh_news_ = true;
}

void MainMenu::ask_for_password(std::string_view reason) {
    tell(reason);
    page_ = Page::password;
}

MainMenu::Choice MainMenu::draw(const Content& content, const Fonts& fonts) {
    if (content.back && (page_ != Page::settings || settings_.back())) page_ = Page::first;
    Choice choice = Choice::none;
    if (page_ == Page::first) {
        choice = draw_first_page(content, fonts);
    } else {
        const MenuPanel panel(fmt::format("page {}", static_cast<int>(page_)).c_str(),
                              vector(ImGui::GetIO().DisplaySize), 0, fonts);
        if (page_ == Page::recordings) choice = draw_recordings(panel, fonts);
        if (page_ == Page::password) choice = draw_password(panel, fonts);
        if (page_ == Page::settings && settings_.draw(panel, preferences_, content.graphics, fonts))
            page_ = Page::first;
    }
    if (choice != Choice::none) news_.clear();
    return choice;
}

MainMenu::Choice MainMenu::draw_first_page(const Content& content, const Fonts& fonts) {
    const Vec2 area = vector(ImGui::GetIO().DisplaySize);
    const bool wide = MenuPanel::is_low(area, fonts) && area.x >= kLeastTwoColumnsWidth * fonts.scale;
    const MenuPanel panel("main", area, 0, fonts, wide ? kTwoColumnsWidth : MenuPanel::kWidth);
    ui::text(palette::kText, client_.title, area.y < 700 * fonts.scale ? fonts.score : fonts.banner);
    ui::paragraph(news_.empty() ? palette::kQuietText : palette::kRepaired,
                  news_.empty() ? client_.tagline : news_);
    draw_device_trouble(content.graphics, fonts);
    ImGui::Spacing();

    const bool columns = wide && ImGui::BeginTable("halves", 2, ImGuiTableFlags_SizingStretchSame);
    if (columns) ImGui::TableNextColumn();
    draw_player(panel);
    Choice choice = draw_own_match(panel);
    if (columns) ImGui::TableNextColumn();
    choice = std::max(choice, draw_joining(panel, content, fonts));
    ImGui::Spacing();
    choice = std::max(choice, draw_page_buttons(panel));
    if (columns) ImGui::EndTable();
    // In a low window the news must not be scrolled out of sight.
    if (page_ == Page::first && (std::exchange(fresh_news_, false) || ImGui::IsWindowAppearing()))
        ImGui::SetScrollY(0);
    return choice;
}

MainMenu::Choice MainMenu::draw_page_buttons(const MenuPanel& panel) {
    const float third = MenuPanel::share(3);
    if (panel.button("Settings", third)) page_ = Page::settings;
    ImGui::SameLine();
    if (panel.button("Recordings", third)) {
        page_ = Page::recordings;
        recordings_.reset();
        news_.clear();
    }
    ImGui::SameLine();
    return panel.button("Quit", third) ? Choice::quit : Choice::none;
}

MainMenu::Choice MainMenu::draw_recordings(const MenuPanel& panel, const Fonts& fonts) {
    if (!recordings_) recordings_.emplace(recordings_folder_);
    const float room = ImGui::GetIO().DisplaySize.y - 180 * fonts.scale;
    recording_ =
        recordings_->draw(panel, std::clamp(room, 1.0F, 8.5F * ListRow::kHeight * fonts.scale), fonts);
    if (!news_.empty()) ui::paragraph(palette::kRepaired, news_);
    if (panel.button("Back")) page_ = Page::first;
    return recording_.empty() ? Choice::none : Choice::watch;
}

MainMenu::Choice MainMenu::draw_password(const MenuPanel& panel, const Fonts& fonts) {
    ui::text(palette::kText, "Password", fonts.score);
    ui::paragraph(palette::kRepaired, news_);
    if (std::exchange(fresh_news_, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(MenuPanel::share(1));
    bool join = MenuPanel::text_box("##password", "Enter joins", password_, kMaxBoxBytes,
                                    ImGuiInputTextFlags_Password | ImGuiInputTextFlags_AutoSelectAll);
    const float half = MenuPanel::share(2);
    join |= panel.button("Join", half, palette::kPlayButton);
    ImGui::SameLine();
    if (panel.button("Back", half) || join) page_ = Page::first;
    return join ? Choice::join : Choice::none;
}

void MainMenu::draw_player(const MenuPanel& panel) {
    const float players_width = Pen().measure("4 players").x + 3 * ImGui::GetStyle().FramePadding.x;
    panel.label("Your name");
    ImGui::SetNextItemWidth(MenuPanel::share(1) - players_width - ImGui::GetStyle().ItemSpacing.x);
    MenuPanel::text_box("##name", "player", preferences_.name, netcode::kMaxNameBytes,
                        ImGuiInputTextFlags_AutoSelectAll);
    ImGui::SameLine();
    int& players = preferences_.players;
    if (ImGui::Button((counted(players, "player") + "###players").c_str(), {players_width, 0}))
        players = players % std::min<int>(kMaxLocalPlayers, game_.seats) + 1;
    ui::tooltip("How many share this window, in split screen. Each after the first needs a gamepad.");
    panel.label("Password");
    ImGui::SetNextItemWidth(MenuPanel::share(1) - players_width - ImGui::GetStyle().ItemSpacing.x);
    MenuPanel::text_box("##password", "optional", password_, kMaxBoxBytes,
                        ImGuiInputTextFlags_Password | ImGuiInputTextFlags_AutoSelectAll);
    ui::tooltip("To join with, or to host with");
    ImGui::SameLine();
    ImGui::Checkbox("Record", &preferences_.record);
    ui::tooltip("Keep each match, to watch it again under Recordings");
    Picks picks = preferences_.picks(offered_);
    panel.picks(offered_, picks);
    preferences_.remember(picks, offered_);
}

MainMenu::Choice MainMenu::draw_own_match(const MenuPanel& panel) {
    panel.heading("Start a match");
    const std::vector<std::string>& scenes = client_.menu_scenes;
    const auto scene =
        preferences_.scene.empty() ? scenes.begin() : std::ranges::find(scenes, preferences_.scene);
    if (const std::optional<std::size_t> clicked = panel.options("Scene", scenes, scene - scenes.begin()))
        preferences_.scene = scenes[*clicked];
    panel.label("Bots, time");
    const float slider_width = MenuPanel::share(2);
    const int most_bots = std::min(Preferences::kMaxBots, game_.seats - preferences_.players);
    preferences_.bots = std::min(preferences_.bots, most_bots);
    ImGui::SetNextItemWidth(slider_width);
    ImGui::SliderInt("##bots", &preferences_.bots, 0, most_bots,
                     preferences_.bots == 1 ? "%d bot" : "%d bots", ImGuiSliderFlags_NoInput);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(slider_width);
    ImGui::SliderInt("##minutes", &preferences_.match_minutes, 0, Preferences::kMaxMatchMinutes,
                     preferences_.match_minutes == 0 ? "no limit" : "%d min", ImGuiSliderFlags_NoInput);
    ui::tooltip("With a limit, one match follows another, through the scenes");

    Choice choice = Choice::none;
    const float half = MenuPanel::share(2);
    if (panel.button("Practice with bots", half, palette::kPlayButton)) choice = Choice::practice;
    ImGui::SetItemDefaultFocus();
    ImGui::SameLine();
    if (panel.button("Host a match", half, palette::kHostButton)) choice = Choice::host;
    ui::tooltip("Others on this network see it in their menu, and can join");
    return choice;
}

MainMenu::Choice MainMenu::draw_joining(const MenuPanel& panel, const Content& content, const Fonts& fonts) {
    bool join = false;
    listed_.reset();
    panel.heading("Join a match");
    panel.list("servers", 2.6F * ListRow::kHeight * fonts.scale, [&] {
        if (content.servers) join = draw_found(*content.servers, fonts);
        join |= draw_saved(fonts);
        if ((!content.servers || content.servers->empty()) && preferences_.servers.empty()) {
            Pen().write(vector(ImGui::GetWindowPos()) + vector(ImGui::GetWindowSize()) / 2.0F,
                        ink(palette::kQuietText),
                        content.servers ? "Nobody is hosting on this network yet" : "Looking for matches...",
                        {0.5F, 0.5F});
        }
    });

    const float button_width = 70 * fonts.scale;
    panel.label("Address");
    ImGui::SetNextItemWidth(MenuPanel::share(1) - button_width - ImGui::GetStyle().ItemSpacing.x);
    join |= MenuPanel::text_box("##address", "host, host:port or an invite", preferences_.address,
                                kMaxAddressBytes,
                                ImGuiInputTextFlags_CharsNoBlank | ImGuiInputTextFlags_AutoSelectAll);
    ImGui::SameLine();
    join |= ImGui::Button("Join", {button_width, 0});
    if (join && preferences_.address.empty()) {
        tell("Type a server's address, or choose a match from the list.");
        return Choice::none;
    }
    if (listed_ && listed_->needs_password && password_.empty()) {
        ask_for_password("the server needs a password");
        return Choice::none;
    }
    return join ? Choice::join : Choice::none;
}

bool MainMenu::draw_found(const std::vector<runtime::FoundServer>& servers, const Fonts& fonts) {
    for (const auto& [where, ping, listing] : servers) {
        const std::string address = where.str();
        const ListRow row{
            listing.name, fmt::format("{}, {}", listing.scene, address),
            fmt::format("{}/{} players, {:.0f} ms", listing.players, listing.max_players, to_ms(ping)),
            obstacle(listing, game_)};
        if (!row.draw(address, MenuPanel::share(1), fonts)) continue;
        preferences_.address = address;
        listed_ = listing;
    }
    return listed_.has_value();
}

bool MainMenu::draw_saved(const Fonts& fonts) {
    const Vec2 button(70 * fonts.scale, ListRow::kHeight * fonts.scale);
    bool chosen = false;
    std::optional<SavedServer> forgotten;
    for (const SavedServer& server : preferences_.servers) {
        const std::size_t slash = std::min(server.invite.find('/'), server.invite.size() - 1);
        const ListRow row{server.name, server.invite.substr(0, slash),
                          "saved, key " + server.invite.substr(slash + 1, 8)};
        if (row.draw(server.invite, MenuPanel::share(1) - button.x - fonts.scale, fonts)) {
            preferences_.address = server.invite;
            chosen = true;
        }
        ImGui::SameLine(0, fonts.scale);
        if (ImGui::Button(("Forget##" + server.invite).c_str(), point(button))) forgotten = server;
    }
    if (forgotten) std::erase(preferences_.servers, *forgotten);
    return chosen;
}

}  // namespace backstep::client
