#include "hud/scoreboard.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hud/canvas.hpp"
#include "view/teams.hpp"

namespace backstep::client {
namespace {

using Team = std::vector<PlayerSlot>;

class Scoreboard : Canvas {
public:
    using Canvas::Canvas;

    void draw(const arena::ArenaView& view, const MatchLog& log) const {
        std::array<Team, 2> teams;
        for (const arena::BodyView& body : view.bodies) {
            if (body.role == arena::Role::avatar && body.team < 2 && body.player < kMaxPlayers)
                teams[body.team].push_back(body.player);
        }
        const auto rows = static_cast<float>(std::max({teams[0].size(), teams[1].size(), std::size_t{1}}));
        const float head = px(44);
        // The rows of a full server close up, to fit the window.
        const float row = std::clamp((size_.y - 2 * head) / rows, px(12), px(28));
        const Vec2 column(std::min(px(290), size_.x / 2 - px(12)), head + rows * row + px(12));
        for (std::uint8_t side = 0; side < 2; ++side) {
            const Vec2 centre = size_ / 2.0F + Vec2((side == 0 ? -0.5F : 0.5F) * (column.x + px(8)), 0);
            Vec2 at(centre.x, centre.y - column.y / 2 + head / 2);
            const Vec2 reach(column.x / 2 - px(14), 0);
            plate(centre, column, ink(palette::kPanel, 0.94F));
            plate(at, {column.x, head}, ink(team_look(side).colour), ImDrawFlags_RoundCornersTop);
            pen(fonts_.score).write(at - reach, kWhite, team_look(side).name, {0, 0.5F});
            if (!view.goals.empty())
                pen(fonts_.score).write(at + reach, kWhite, fmt::format("{}", view.score[side]), {1, 0.5F});
            at.y += (head + row) / 2 + px(6);
            std::ranges::sort(teams[side]);
            for (const PlayerSlot player : teams[side]) {
                draw_player(log, player, at, {2 * reach.x, row});
                at.y += row;
            }
        }
    }

private:
    void draw_player(const MatchLog& log, PlayerSlot player, Vec2 centre, Vec2 size) const {
        const Vec2 reach(size.x / 2, 0);
        if (player == log.joined().self) plate(centre, size + Vec2(px(16), 0), ink(palette::kChosen));
        const Pen text = pen(size.y < px(20) ? fonts_.small : fonts_.menu);
        text.write(centre - reach, kWhite, text.shortened(log.roster()[player], size.x - px(64)), {0, 0.5F});
        const std::optional<netcode::Standing>& standing = log.standing(player);
        text.write(centre + reach, ink(palette::kFirstLine),
                   standing ? fmt::format("{} ms", standing->rtt_ms) : "", {1, 0.5F});
    }
};

}  // namespace

void draw_scoreboard(const arena::ArenaView& view, const MatchLog& log, Vec2 size, const Fonts& fonts) {
    Scoreboard(size, fonts).draw(view, log);
}

}  // namespace backstep::client
