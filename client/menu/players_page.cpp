#include "menu/players_page.hpp"

#include <fmt/core.h>

#include "menu/player_row.hpp"

namespace backstep::client {

void draw_players_page(const MenuPanel& panel, const ClientStatus& status, std::set<std::string> speakers,
                       Wishes& wishes, const Fonts& fonts) {
    struct Listed {
        bool spoke;
        PlayerRow row;
    };
    for (const std::string& name : wishes.muted) {
        if (std::ranges::count(status.names, name) == 0) speakers.insert(name);
    }
    const auto button = [&](const std::string& name) {
        return wishes.muted.contains(name) ? "Unmute###mute" : "Mute###mute";
    };
    std::vector<Listed> all;
    for (std::size_t slot = 0; slot < kMaxPlayers; ++slot) {
        const std::string& name = status.names[slot];
        if (name.empty()) continue;
        PlayerRow& row = all.emplace_back(Listed{speakers.erase(name) > 0, {name}}).row;
        if (const std::optional<PlayerLink>& link = status.links[slot]) {
            row.troubled = link->lags();
            row.remark = link->lags()
                             ? fmt::format("lags: {} ms, {:.0f}% late", link->rtt_ms, 100 * link->late_share)
                             : fmt::format("{} ms", link->rtt_ms);
        }
        if (std::ranges::count(status.locals, slot) == 0) row.buttons = {button(name)};
    }
    ui::text(palette::kText, fmt::format("Players ({})", all.size()), fonts.score);
    for (const std::string& name : speakers)
        all.push_back({true, {name, "not playing", false, {button(name)}}});
    // On a full server, those whom one comes here for must not be far down.
    std::ranges::stable_sort(all, {}, [](const Listed& one) {
        return std::tuple(!one.spoke, !one.row.troubled, one.row.remark.empty());
    });

    const float rows = std::clamp(static_cast<float>(all.size()), 3.0F, 10.5F);
    panel.list("players", rows * (PlayerRow::kHeight + 1) * fonts.scale, [&] {
        for (const Listed& one : all) {
            if (one.row.draw(fonts)) wishes.toggle_mute(std::string(one.row.name));
        }
    });
    ui::paragraph(palette::kQuietText, "Muting hides a player's chat, for you only.", fonts.body);
}

}  // namespace backstep::client
