#include "menu/match_menu.hpp"

#include <fmt/format.h>

#include "menu/players_page.hpp"

namespace backstep::client {
namespace {

void draw_invite(const MenuPanel& panel, const std::string& invite, const Fonts& fonts) {
    const auto line = [&](const char* name, const std::string& text) {
        panel.label(name);
        ImGui::PushID(name);
        if (ImGui::Button("Copy")) ImGui::SetClipboardText(text.c_str());
        ImGui::PopID();
        ImGui::SameLine();
        ui::paragraph(palette::kText, text, fonts.small);
    };
    line("Address", invite.substr(0, invite.find_first_of(",/")));
    line("Invite", invite);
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

void MatchMenu::escape() {
    if (page_ != Page::settings || settings_.back())
        page_ = page_ == Page::first ? Page::closed : Page::first;
}

MatchMenu::Choice MatchMenu::draw(const Content& content, Vec2 area, const Fonts& fonts) {
    if (!open()) return Choice::none;
    const MenuPanel panel(fmt::format("match {}", static_cast<int>(page_)).c_str(), area, 0.5F, fonts);
    switch (page_) {
        case Page::closed:
        case Page::first: return draw_first_page(panel, content, fonts);
        case Page::settings:
            if (settings_.draw(panel, content.preferences, content.graphics, fonts)) page_ = Page::first;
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
    const float third = MenuPanel::share(3);
    if (panel.button("Resume", MenuPanel::share(1) - third - ImGui::GetStyle().ItemSpacing.x,
                     palette::kPlayButton))
        page_ = Page::closed;
    ImGui::SameLine();
    bool& record = content.preferences.record;
    if (panel.button(record ? "Stop recording###record" : "Record###record")) record = !record;
    if (!content.invite.empty()) draw_invite(panel, std::string(content.invite), fonts);
    draw_picks(panel, content);
    draw_page_buttons(panel, content.status);
    Choice choice = Choice::none;
    if (entry_ != Entry::command_line) {
        if (panel.button("Leave the match", MenuPanel::share(2))) choice = Choice::leave;
        ImGui::SameLine();
    }
    if (panel.button("Quit")) choice = Choice::quit;
    draw_controls(KeyMap(client_, content.preferences.controls), client_.move_name, fonts);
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
