#include "hud/scoreboard.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hud/canvas.hpp"

namespace backstep::client {
namespace {

// Lengths on an ordinary screen.
constexpr float kHead = 44;
constexpr float kLeastRow = 14;
constexpr float kLeastColumn = 100;
constexpr float kColumn = 320;

class Scoreboard : Canvas {
public:
    using ScoreOf = std::function<std::string(PlayerSlot)>;

    Scoreboard(const ClientStatus& status, const std::set<std::string>& muted, ScoreOf score_of, Vec2 size,
               const Fonts& fonts)
        : Canvas({size}, fonts), status_(status), muted_(muted), score_of_(std::move(score_of)) {}

    std::optional<PlayerSlot> draw(std::vector<PlayerGroup> groups) {
        if (groups.empty()) return {};
        float most = 1;
        for (PlayerGroup& group : groups) {
            std::erase_if(group.players, [](PlayerSlot player) { return player >= kMaxPlayers; });
            most = std::max(most, static_cast<float>(group.players.size()));
        }
        // On a full server the rows close up, and then go on in further columns.
        const auto count = static_cast<float>(groups.size());
        const Vec2 room = glm::max(Vec2(size_.x / count - px(12), size_.y - px(2.5F * kHead)), Vec2(1));
        const Vec2 fitting = glm::max(glm::floor(room / Vec2(px(kLeastColumn), px(kLeastRow))), Vec2(1));
        const float columns = std::min(std::ceil(most / fitting.y), fitting.x);
        const Vec2 grid(columns, std::min(std::ceil(most / columns), fitting.y));
        const Vec2 cell = glm::min(room / grid, Vec2(px(kColumn), px(28)));
        const Vec2 size = grid * cell + Vec2(0, px(kHead + 12));
        float place = (1 - count) / 2;
        for (PlayerGroup& group : groups) {
            const Vec2 centre = size_ / 2.0F + Vec2(place++ * (size.x + px(8)), 0);
            draw_head(group, centre, size);
            draw_players(std::move(group.players), centre - size / 2.0F + Vec2(0, px(kHead + 6)), grid, cell);
        }
        if (pointed_at_) {
            const Vec2 below(size_.x / 2, (size_.y + size.y) / 2 + px(13));
            plate(below, {px(150), px(20)}, kPlate);
            pen(fonts_.small)
                .write(below, kWhite, is_muted(*pointed_at_) ? "Click to unmute" : "Click to mute", kCentred);
        }
        return ImGui::IsMouseClicked(ImGuiMouseButton_Left) ? pointed_at_ : std::nullopt;
    }

private:
    [[nodiscard]] bool is_ours(PlayerSlot player) const {
        return std::ranges::count(status_.locals, player) > 0;
    }
    [[nodiscard]] bool is_muted(PlayerSlot player) const { return muted_.contains(status_.names[player]); }
    [[nodiscard]] bool lags(PlayerSlot player) const {
        return status_.links[player].value_or(PlayerLink()).lags();
    }

    void draw_head(const PlayerGroup& group, Vec2 centre, Vec2 size) const {
        const Vec2 at(centre.x, centre.y - size.y / 2 + px(kHead / 2));
        const Vec2 reach(size.x / 2 - px(14), 0);
        plate(centre, size, ink(palette::kPanel, 0.94F));
        plate(at, {size.x, px(kHead)}, ink(group.colour), ImDrawFlags_RoundCornersTop);
        const bool fits = pen(fonts_.score).measure(group.title + ' ' + group.score).x < 2 * reach.x;
        const Pen head = pen(fits ? fonts_.score : fonts_.bold);
        head.write(at - reach, kWhite, group.title, {0, 0.5F});
        head.write(at + reach, kWhite, group.score, {1, 0.5F});
    }

    void draw_players(std::vector<PlayerSlot> players, Vec2 corner, Vec2 grid, Vec2 cell) {
        const auto rows = static_cast<std::size_t>(grid.y);
        const auto cells = static_cast<std::size_t>(grid.x) * rows;
        const auto centre_of = [&](std::size_t index) {
            const glm::u64vec2 place(index / rows, index % rows);
            return corner + (Vec2(place) + 0.5F) * cell;
        };
        if (players.size() > cells) {
            std::ranges::stable_sort(
                players, {}, [&](PlayerSlot player) { return std::pair(!is_ours(player), !lags(player)); });
            pen(fonts_.small)
                .write(centre_of(cells - 1), ink(palette::kQuietText),
                       fmt::format("and {} more", players.size() - (cells - 1)), kCentred);
            players.resize(cells - 1);
        }
        for (std::size_t i = 0; i < players.size(); ++i) draw_player(players[i], centre_of(i), cell);
    }

    void draw_player(PlayerSlot player, Vec2 centre, Vec2 cell) {
        const bool narrow = cell.x < px(200);
        const Vec2 reach(cell.x / 2 - px(narrow ? 8 : 14), 0);
        const bool pointed =
            !is_ours(player) && (ImGui::GetIO().ConfigFlags & ImGuiConfigFlags_NoMouse) == 0 &&
            ImGui::IsMouseHoveringRect(point(centre - cell / 2.0F), point(centre + cell / 2.0F), false);
        if (pointed) pointed_at_ = player;
        if (is_ours(player) || pointed)
            plate(centre, {2 * reach.x + px(12), cell.y},
                  ink(pointed ? palette::kControl : palette::kChosen));

        const std::optional<PlayerLink>& link = status_.links[player];
        std::string remark =
            fmt::format("{}{}", is_muted(player) ? "muted " : "", lags(player) ? "lags " : "");
        const std::string score = score_of_(player);
        if (link && (!narrow || (remark.empty() && score.empty())))
            remark += fmt::format("{} ms", link->rtt_ms);
        const Pen text = pen(cell.y < px(20) ? fonts_.small : fonts_.menu);
        // Where there is room, the scores line up.
        const float remark_width =
            std::max(text.measure(remark).x + px(6), narrow || score.empty() ? 0 : px(66));
        const float room = 2 * reach.x - remark_width - text.measure(score).x - (score.empty() ? 0 : px(6));
        text.write(centre - reach, is_muted(player) ? ink(palette::kQuietText) : kWhite,
                   text.shortened(status_.names[player], room), {0, 0.5F});
        text.write(centre + reach - Vec2(remark_width, 0), kWhite, score, {1, 0.5F});
        text.write(centre + reach, ink(lags(player) ? palette::kWarning : palette::kFirstLine), remark,
                   {1, 0.5F});
    }

    const ClientStatus& status_;
    const std::set<std::string>& muted_;
    ScoreOf score_of_;
    std::optional<PlayerSlot> pointed_at_;
};

}  // namespace

std::optional<PlayerSlot> draw_scoreboard(const ClientDefinition& client, const SceneView& view,
                                          const ClientStatus& status, const std::set<std::string>& muted,
                                          Vec2 size, const Fonts& fonts) {
    PlayerGroup everyone{"Players"};
    for (PlayerSlot slot = 0; slot < kMaxPlayers; ++slot) {
        if (!status.names[slot].empty()) everyone.players.push_back(slot);
    }
    const auto score_of = [&](PlayerSlot slot) { return client.score_of ? client.score_of(view, slot) : ""; };
    return Scoreboard(status, muted, score_of, size, fonts)
        .draw(client.scoreboard ? client.scoreboard(view) : std::vector{everyone});
}

}  // namespace backstep::client
