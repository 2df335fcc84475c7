#include "menu/host_page.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "menu/player_row.hpp"
#include "runtime/platform/address.hpp"

namespace backstep::client {
namespace {

using Action = runtime::AdminRequest::Action;

/// A ban covers the key and the address, so the host would be caught by this one.
bool is_like_the_host(const runtime::AdminPlayer& player, const ClientStatus& status) {
    const std::optional<netcode::IpAddress> address = runtime::parse_address(player.address);
    return player.key == status.own_key || (address && runtime::Address{{*address}}.is_loopback());
}

}  // namespace

void HostPage::draw(const MenuPanel& panel, const ClientStatus& status, const Fonts& fonts) {
    HostLink::News news = link_.news();
    ui::text(palette::kText, "Host", fonts.score);
    std::ranges::stable_sort(news.players, {}, &runtime::AdminPlayer::bot);
    panel.list("players", 6.5F * PlayerRow::kHeight * fonts.scale, [&] {
        for (const runtime::AdminPlayer& player : news.players) draw_player(player, status, fonts);
        draw_bans(fonts);
    });

    panel.label("Say");
    if (MenuPanel::text_box("##say", "to all, as the server; Enter sends it", line_, kMaxChatBytes) &&
        !trimmed(line_).empty())
        link_.request({Action::say, std::exchange(line_, {})});
    const auto playing = std::ranges::find(scenes_, status.match.scene);
    if (const std::optional<std::size_t> scene =
            panel.options("Change to", scenes_, playing - scenes_.begin()))
        link_.request({Action::scene, scenes_[*scene]});
    const bool paused = status.match.phase == MatchPhase::paused;
    if (panel.button(paused ? "Resume the match###pause" : "Pause the match###pause"))
        link_.request({paused ? Action::resume : Action::pause});
    ui::paragraph(news.failed && news.under_way == 0 ? palette::kWarning : palette::kQuietText,
                  news.under_way > 0 ? "Waiting for the server..." : capitalized(news.reply), fonts.body);
}

void HostPage::draw_player(const runtime::AdminPlayer& player, const ClientStatus& status,
                           const Fonts& fonts) {
    PlayerRow row{player.name, player.bot ? "bot" : "you"};
    if (!player.bot && std::ranges::count(status.locals, player.slot) == 0) {
        row.remark = fmt::format("{}{} ms", player.slot == kNoSlot ? "watching, " : "", player.rtt_ms);
        row.buttons = {"Kick"};
        if (!is_like_the_host(player, status))
            row.buttons.push_back(about_to_ban_ == player.name ? "Sure?###ban" : "Ban###ban");
    }
    const std::optional<std::size_t> clicked = row.draw(fonts);
    if (clicked == 0U) link_.request({Action::kick, player.name});
    if (clicked != 1U || std::exchange(about_to_ban_, player.name) != player.name) return;
    link_.request({Action::ban, player.name});
    if (std::ranges::count(banned_, player.name) == 0) banned_.push_back(player.name);
    about_to_ban_.clear();
}

void HostPage::draw_bans(const Fonts& fonts) {
    std::erase_if(banned_, [&](const std::string& name) {
        const bool lifted = PlayerRow{name, "banned", true, {"Unban"}}.draw(fonts).has_value();
        if (lifted) link_.request({Action::unban, name});
        return lifted;
    });
}

}  // namespace backstep::client
