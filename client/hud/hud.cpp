#include "hud/hud.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hud/canvas.hpp"
#include "overlay/wording.hpp"
#include "view/teams.hpp"
#include "view/tick_pair.hpp"

namespace backstep::client {
namespace {

using arena::BodyView;

class Hud : Canvas {
public:
    using Canvas::Canvas;

    void names(const HudContent& content) const;
    void ball_pointer(const HudContent& content) const;
    void scoreboard(const arena::ArenaView& view) const;
    void connection(const HudContent& content) const;
    void banner(std::string_view title, std::string_view detail, ImU32 colour) const;
    /// Returns the height that they take.
    [[nodiscard]] float hints(std::span<const Hint> all, float above) const;
    void dash(float readiness, std::uint32_t colour, float above) const;
};

void Hud::names(const HudContent& content) const {
    for (const BodyView& body : content.view.bodies) {
        if (body.role != arena::Role::avatar || body.player >= content.roster.size()) continue;
        const std::string& name = content.roster[body.player];
        const std::optional<Vec2> tip =
            project(content.camera, body.position_m + Vec3(0, body.size_m.x + 0.2F, 0));
        if (name.empty() || !tip) continue;
        const bool own = body.player == content.self;
        tag(*tip, name, own ? ink(0xFFFFFF, 0.92F) : ink(team_look(body.team).colour, 0.9F),
            own ? ink(palette::kPanel) : kWhite);
    }
}

void Hud::ball_pointer(const HudContent& content) const {
    if (const BodyView* ball = find_ball(content.view))
        edge_pointer(content.camera, ball->position_m, "ball", kWhite);
}

void Hud::scoreboard(const arena::ArenaView& view) const {
    const Vec2 centre(std::round(size_.x / 2), px(30));
    const Vec2 clock_size(px(92), px(38));
    const Vec2 score_size(px(56), px(38));
    plate(centre, clock_size, ink(palette::kPanel, 0.85F), ImDrawFlags_RoundCornersNone);
    pen(fonts_.score).write(centre, kWhite, clock_text(view.round_seconds_left), kCentred);
    if (view.goals.empty()) return;
    for (std::uint8_t team = 0; team < 2; ++team) {
        const Vec2 at = centre + Vec2((team == 0 ? -0.5F : 0.5F) * (clock_size.x + score_size.x), 0);
        plate(at, score_size, ink(team_look(team).colour),
              team == 0 ? ImDrawFlags_RoundCornersLeft : ImDrawFlags_RoundCornersRight);
        pen(fonts_.score).write(at, kWhite, fmt::format("{}", view.score[team]), kCentred);
    }
}

void Hud::connection(const HudContent& content) const {
    const Vec2 size(
        std::max(pen(fonts_.bold).measure(content.title).x, pen(fonts_.small).measure(content.status).x) +
            px(20),
        px(38));
    const bool fits_beside_score = size.x + px(125) < size_.x / 2;
    const Vec2 corner(px(11), fits_beside_score ? px(11) : px(55));
    plate(corner + size / 2.0F, size, kPlate);
    pen(fonts_.bold).write(corner + Vec2(px(10), px(4)), kWhite, content.title);
    pen(fonts_.small).write(corner + Vec2(px(10), px(21)), ink(0xCFD6E2), content.status);
}

void Hud::banner(std::string_view title, std::string_view detail, ImU32 colour) const {
    const Pen large = pen(pen(fonts_.banner).measure(title).x < size_.x ? fonts_.banner : fonts_.score);
    const float half_height = large.measure(title).y / 2 + px(20);
    // Below the avatar, because above it are the goal and its fireworks.
    const Vec2 centre(size_.x / 2, std::min(0.78F * size_.y, size_.y - half_height - px(96)));
    const ImU32 clear = colour & ~IM_COL32_A_MASK;
    const auto band = [&](float from, float to, ImU32 left, ImU32 right) {
        list_.AddRectFilledMultiColor({from * size_.x, centre.y - half_height},
                                      {to * size_.x, centre.y + half_height}, left, right, right, left);
    };
    band(0, 0.3F, clear, colour);
    band(0.3F, 0.7F, colour, colour);
    band(0.7F, 1, colour, clear);
    large.write(centre + Vec2(px(2), -px(7)), ink(0, 0.35F), title, kCentred);
    large.write(centre + Vec2(0, -px(9)), kWhite, title, kCentred);
    pen(fonts_.bold).write({centre.x, centre.y + half_height - px(16)}, kWhite, detail, kCentred);
}

float Hud::hints(std::span<const Hint> all, float above) const {
    const Pen small = pen(fonts_.small);
    const auto width_of = [&](const Hint& hint) {
        return small.measure(hint.key).x + small.measure(hint.action).x + px(24);
    };
    // Those that do not fit are left out, so the list starts with what matters most.
    float width = px(2);
    std::size_t count = 0;
    while (count < all.size() && width + width_of(all[count]) < size_.x - px(12))
        width += width_of(all[count++]);
    if (count == 0) return 0;
    Vec2 at((size_.x - width) / 2 + px(6), size_.y - above - px(22));
    plate({size_.x / 2, at.y}, {width, px(26)}, kPlate);
    for (const Hint& hint : all.first(count)) {
        const float key_width = small.measure(hint.key).x + px(8);
        plate(at + Vec2(key_width / 2, 0), {key_width, px(16)}, ink(0xFFFFFF, 0.88F));
        small.write(at + Vec2(px(4), 0), ink(palette::kPanel), hint.key, {0, 0.5F});
        small.write(at + Vec2(key_width + px(4), 0), kWhite, hint.action, {0, 0.5F});
        at.x += width_of(hint);
    }
    return px(35);
}

void Hud::dash(float readiness, std::uint32_t colour, float above) const {
    const Vec2 centre(size_.x / 2, size_.y - above - px(17));
    const Vec2 size(px(150), px(18));
    plate(centre, size + px(4), kPlate);
    const bool ready = readiness >= 1;
    const float filled = size.x * std::clamp(readiness, 0.0F, 1.0F);
    plate(centre - Vec2((size.x - filled) / 2, 0), {filled, size.y},
          ready ? ink(colour) : ink(palette::kPending));
    pen(fonts_.small).write(centre, kWhite, ready ? "dash ready" : "dash", kCentred);
}

void announce(const Hud& hud, const arena::ArenaView& view) {
    const std::string score = fmt::format("{} : {}", view.score[0], view.score[1]);
    if (view.phase == arena::Phase::goal_scored) {
        const TeamLook& team = team_look(view.last_scoring_team);
        hud.banner("GOAL!", fmt::format("{} scores, {}", team.name, score), ink(team.colour, 0.85F));
    } else if (view.phase == arena::Phase::round_over) {
        const bool draw = view.score[0] == view.score[1];
        const TeamLook& winner = team_look(view.score[0] > view.score[1] ? 0 : 1);
        hud.banner(draw ? "Draw" : fmt::format("{} wins", winner.name), score + ", a new round follows",
                   ink(draw ? palette::kPanel : winner.colour, 0.85F));
    }
}

}  // namespace

void draw_hud(const HudContent& content, Vec2 size, const Fonts& fonts) {
    const Hud hud(size, fonts);
    hud.names(content);
    if (content.live) hud.ball_pointer(content);
    hud.connection(content);
    if (!content.view.goals.empty() || content.view.round_seconds_left > 0) hud.scoreboard(content.view);
    if (!content.view.goals.empty()) announce(hud, content.view);

    const float below = content.covered_below + hud.hints(content.hints, content.covered_below);
    if (const BodyView* avatar = find_avatar(content.view, content.self); avatar != nullptr && content.live)
        hud.dash(content.view.dash_readiness, team_look(avatar->team).colour, below);
}

}  // namespace backstep::client
