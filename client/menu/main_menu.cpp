#include "menu/main_menu.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "netcode/protocol/text.hpp"

namespace backstep::client {
namespace {

constexpr std::size_t kMaxBoxBytes = 255;
/// For a host name and a key.
constexpr std::size_t kMaxAddressBytes = 320;
constexpr float kServerRowHeight = 38;

/// What stands between us and the server, if anything.
const char* obstacle(const netcode::ServerListing& server, const GameIdentity& ours) {
    if (server.game != ours.name) return "another game";
    if (server.protocol != netcode::kProtocolVersion || server.revision != ours.revision)
        return "another release";
    if (server.players >= server.max_players) return "full";
    return server.needs_password ? "needs a password" : "";
}

struct Row {
    std::string title;
    std::string detail;
    std::string figures;
    const char* warning = "";
};

bool draw_row(const std::string& id, const Row& row, float width, const Fonts& fonts) {
    const Vec2 size(width, kServerRowHeight * fonts.scale);
    const Vec2 inset = Vec2(10, 4) * fonts.scale;
    const Vec2 low = vector(ImGui::GetCursorScreenPos()) + inset;
    const Vec2 high = low + size - 2.0F * inset;
    const bool clicked = ImGui::Button(("##" + id).c_str(), point(size));

    const Pen bold(*ImGui::GetWindowDrawList(), fonts.bold);
    const Pen small(*ImGui::GetWindowDrawList(), fonts.small);
    const float room = 0.6F * size.x;
    bold.write(low, ink(palette::kText), bold.shortened(row.title, room));
    small.write({low.x, high.y}, ink(palette::kQuietText), small.shortened(row.detail, room), {0, 1});
    small.write({high.x, low.y}, ink(palette::kText), row.figures, {1, 0});
    small.write(high, ink(palette::kWarning), row.warning, {1, 1});
    return clicked;
}

}  // namespace

MainMenu::MainMenu(GameIdentity game, const ClientDefinition& client, Preferences& preferences,
                   std::string password, std::span<const JoinChoice> offered)
    : preferences_(preferences),
      game_(std::move(game)),
      client_(client),
      password_(std::move(password)),
      offered_(offered) {}

void MainMenu::tell(std::string_view news) {
    news_ = capitalized(news);
    fresh_news_ = true;
}

MainMenu::Choice MainMenu::draw(const Content& content, const Fonts& fonts) {
    const Vec2 area = vector(ImGui::GetIO().DisplaySize);
    const MenuPanel panel(in_settings_ ? "settings" : "main", area, 0, fonts);
    if (in_settings_) {
        in_settings_ = !draw_settings(panel, preferences_, content.graphics, fonts) && !content.back;
        return Choice::none;
    }
    ui::text(palette::kText, client_.title, area.y < 700 * fonts.scale ? fonts.score : fonts.banner);
    if (news_.empty()) {
        ui::paragraph(palette::kQuietText, client_.tagline);
    } else {
        ui::paragraph(palette::kRepaired, news_);
    }
    draw_device_trouble(content.graphics, fonts);
    ImGui::Spacing();
    draw_player(panel, fonts);
    Choice choice = draw_own_match(panel);
    choice = std::max(choice, draw_joining(panel, content, fonts));
    ImGui::Spacing();
    const float half = MenuPanel::share(2);
    in_settings_ = panel.button("Settings", half);
    ImGui::SameLine();
    if (panel.button("Quit", half)) choice = Choice::quit;
    // In a low window the news must not be scrolled out of sight.
    if (std::exchange(fresh_news_, false) || ImGui::IsWindowAppearing()) ImGui::SetScrollY(0);
    if (choice != Choice::none) news_.clear();
    return choice;
}

void MainMenu::draw_player(const MenuPanel& panel, const Fonts& fonts) {
    const float players_width = 104 * fonts.scale;
    panel.label("Your name");
    ImGui::SetNextItemWidth(MenuPanel::share(1) - players_width - ImGui::GetStyle().ItemSpacing.x);
    MenuPanel::text_box("##name", "player", preferences_.name, netcode::kMaxNameBytes,
                        ImGuiInputTextFlags_AutoSelectAll);
    ImGui::SameLine();
    int& players = preferences_.players;
    if (ImGui::Button(fmt::format("{} player{}###players", players, players == 1 ? "" : "s").c_str(),
                      {players_width, 0}))
        players = players % std::min<int>(kMaxLocalPlayers, game_.seats) + 1;
    ui::tooltip("How many share this window, in split screen. Each after the first needs a gamepad.");
    panel.label("Password");
    MenuPanel::text_box("##password", "optional: to join with, or to host with", password_, kMaxBoxBytes,
                        ImGuiInputTextFlags_Password | ImGuiInputTextFlags_AutoSelectAll);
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
    panel.list("servers", 2.6F * kServerRowHeight * fonts.scale, [&] {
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
    return join ? Choice::join : Choice::none;
}

bool MainMenu::draw_found(const std::vector<runtime::FoundServer>& servers, const Fonts& fonts) {
    for (const auto& [where, ping, listing] : servers) {
        const std::string address = where.str();
        const Row row{
            listing.name, fmt::format("{}, {}", listing.scene, address),
            fmt::format("{}/{} players, {:.0f} ms", listing.players, listing.max_players, to_ms(ping)),
            obstacle(listing, game_)};
        if (!draw_row(address, row, MenuPanel::share(1), fonts)) continue;
        preferences_.address = address;
        listed_ = listing;
    }
    return listed_.has_value();
}

bool MainMenu::draw_saved(const Fonts& fonts) {
    const Vec2 button(70 * fonts.scale, kServerRowHeight * fonts.scale);
    bool chosen = false;
    std::optional<SavedServer> forgotten;
    for (const SavedServer& server : preferences_.servers) {
        const std::size_t slash = std::min(server.invite.find('/'), server.invite.size() - 1);
        const Row row{server.name, server.invite.substr(0, slash),
                      "saved, key " + server.invite.substr(slash + 1, 8)};
        if (draw_row(server.invite, row, MenuPanel::share(1) - button.x - fonts.scale, fonts)) {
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
