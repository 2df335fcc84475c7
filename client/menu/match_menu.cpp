#include "menu/match_menu.hpp"

#include <fmt/format.h>

#include <array>

#include "menu/players_page.hpp"

namespace backstep::client {
namespace {

using Row = std::array<std::string, 3>;

std::vector<Row> controls_of(const ClientDefinition& client, const char* chat_keys) {
    std::vector<Row> rows{{capitalized(client.move_name), "W A S D, arrows", "left stick"}};
    for (const PlayerAction& action : client.actions)
        rows.push_back({capitalized(action.name), fmt::to_string(fmt::join(action.keys, ", ")),
                        fmt::to_string(fmt::join(action.buttons, ", "))});
    rows.insert(rows.end(),
                {{"Look", "right drag, Q and E", "right stick"}, {"Zoom", "wheel", "pad up and down"}});
    if (!client.interest_name.empty()) rows.push_back({"Face the " + client.interest_name, "C", "Y"});
    rows.insert(
        rows.end(),
        {{"Chat", chat_keys, ""}, {"Scoreboard", "Tab", "Back"}, {"Netcode graphs", "F1", "pad right"}});
    return rows;
}

void draw_controls(const ClientDefinition& client, const char* chat_keys, const Fonts& fonts) {
    ImGui::Spacing();
    ImGui::PushFont(fonts.body);
    if (ImGui::BeginTable(
            "controls", 3,
            ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX | ImGuiTableFlags_SizingStretchProp)) {
        ui::table_head({"", "Keys and mouse", "Gamepad"});
        for (const Row& row : controls_of(client, chat_keys)) {
            for (const std::string& cell : row) {
                ImGui::TableNextColumn();
                ui::text(&cell == row.data() ? palette::kQuietText : palette::kText, cell);
            }
        }
        ImGui::EndTable();
    }
    ImGui::PopFont();
}

/// A second click takes the vote back.
void draw_vote(const MenuPanel& panel, const ClientStatus& status, std::optional<std::size_t>& vote,
               const Fonts& fonts) {
    ui::text(palette::kText, "Vote", fonts.score);
    std::vector<std::string> scenes;
    for (std::size_t i = 0; i < std::min(status.scenes.size(), status.match.votes.size()); ++i)
        scenes.push_back(fmt::format("{} ({})", status.scenes[i], status.match.votes[i]));
    if (const std::optional<std::size_t> clicked = panel.options("Next scene", scenes, vote))
        vote = clicked == vote ? std::nullopt : clicked;
}

}  // namespace

MatchMenu::Choice MatchMenu::draw(const Content& content, Vec2 area, const Fonts& fonts) {
    if (!open()) return Choice::none;
    const MenuPanel panel(fmt::format("match {}", static_cast<int>(page_)).c_str(), area, 0.5F, fonts);
    switch (page_) {
        case Page::closed:
        case Page::first: return draw_first_page(panel, content, fonts);
        case Page::settings:
            if (draw_settings(panel, content.preferences, content.graphics, fonts)) page_ = Page::first;
            return Choice::none;
        case Page::players:
            draw_players_page(panel, content.status, content.chat.speakers(), content.wishes, fonts);
            break;
        case Page::vote: draw_vote(panel, content.status, content.wishes.vote, fonts); break;
        case Page::host: host_->draw(panel, content.status, fonts); break;
    }
    if (panel.button("Back")) page_ = Page::first;
    return Choice::none;
}

MatchMenu::Choice MatchMenu::draw_first_page(const MenuPanel& panel, const Content& content,
                                             const Fonts& fonts) {
    ui::paragraph(palette::kQuietText, entry_ == Entry::hosted
                                           ? "You are the host, so leaving ends the match for all."
                                           : "The match goes on while you are here.");
    draw_device_trouble(content.graphics, fonts);
    if (panel.button("Resume", 0, palette::kPlayButton)) page_ = Page::closed;
    draw_picks(panel, content);
    draw_page_buttons(panel, content.status);
    Choice choice = Choice::none;
    if (entry_ != Entry::command_line) {
        if (panel.button("Leave the match", MenuPanel::share(2))) choice = Choice::leave;
        ImGui::SameLine();
    }
    if (panel.button("Quit")) choice = Choice::quit;
    draw_controls(client_, content.chat_keys, fonts);
    return choice;
}

void MatchMenu::draw_picks(const MenuPanel& panel, const Content& content) const {
    const std::vector<PlayerSlot>& locals = content.status.locals;
    if (offered_.empty() || locals.empty()) return;
    for (std::size_t local = 0; local < locals.size(); ++local) {
        if (locals.size() > 1) panel.heading(content.status.names.at(locals[local]));
        ImGui::PushID(static_cast<int>(local));
        panel.picks(offered_, content.wishes.picks.at(local));
        ImGui::PopID();
    }
    content.preferences.remember(content.wishes.picks.front(), offered_);
}

void MatchMenu::draw_page_buttons(const MenuPanel& panel, const ClientStatus& status) {
    std::vector<std::pair<const char*, Page>> pages{{"Players", Page::players}};
    if (!status.match.votes.empty() && status.self != kNoSlot) pages.emplace_back("Vote", Page::vote);
    if (host_ != nullptr) pages.emplace_back("Host", Page::host);
    pages.emplace_back("Settings", Page::settings);
    const float width = MenuPanel::share(static_cast<int>(pages.size()));
    for (const auto& [name, page] : pages) {
        if (page != pages.front().second) ImGui::SameLine();
        if (panel.button(name, width, page == Page::host ? palette::kHostButton : palette::kButton))
            page_ = page;
    }
}

}  // namespace backstep::client
