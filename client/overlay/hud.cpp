#include "overlay/hud.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "overlay/palette.hpp"
#include "overlay/wording.hpp"
#include "view/teams.hpp"
#include "view/tick_pair.hpp"

namespace backstep::client {
namespace {

using arena::BodyView;

constexpr ImU32 kPlate = ink(palette::kPanel, 0.72F);
constexpr ImU32 kWhite = ink(0xFFFFFF);
constexpr Vec2 kCentred{0.5F, 0.5F};

struct Hint {
    const char* key;
    const char* action;
};

/// The scene's part of the window, for one frame.
class Canvas {
public:
    Canvas(Vec2 size, const Fonts& fonts)
        : size_(size), fonts_(fonts), list_(*ImGui::GetBackgroundDrawList()) {
        list_.PushClipRect({0, 0}, point(size));
    }
    ~Canvas() { list_.PopClipRect(); }
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;

    void names(const HudContent& content) const;
    void ball_pointer(const HudContent& content) const;
    void scoreboard(const arena::ArenaView& view) const;
    void connection(const HudContent& content) const;
    void banner(std::string_view title, std::string_view detail, ImU32 colour) const;
    /// Returns the height that they take.
    [[nodiscard]] float hints(std::span<const Hint> all) const;
    void dash(float readiness, std::uint32_t colour, float above) const;

private:
    [[nodiscard]] float px(float length) const { return length * fonts_.scale; }
    [[nodiscard]] Pen pen(const ImFont* font) const { return {list_, font}; }
    void plate(Vec2 centre, Vec2 size, ImU32 colour,
               ImDrawFlags corners = ImDrawFlags_RoundCornersAll) const {
        list_.AddRectFilled(point(glm::round(centre - size / 2.0F)), point(glm::round(centre + size / 2.0F)),
                            colour, px(5), corners);
    }
    [[nodiscard]] glm::vec4 to_clip(const Camera& camera, Vec3 position_m) const {
        return camera.world_to_clip(size_.x / size_.y) * glm::vec4(position_m, 1);
    }

    Vec2 size_;
    const Fonts& fonts_;
    ImDrawList& list_;
};

void Canvas::names(const HudContent& content) const {
    const Pen small = pen(fonts_.small);
    for (const BodyView& body : content.view.bodies) {
        if (body.role != arena::Role::avatar || body.player >= content.roster.size()) continue;
        const std::string& name = content.roster[body.player];
        const glm::vec4 clip = to_clip(content.camera, body.position_m + Vec3(0, body.size_m.x + 0.2F, 0));
        if (name.empty() || clip.w < 1) continue;
        const Vec2 tip = glm::round((Vec2(clip) / clip.w * 0.5F + 0.5F) * size_);
        const Vec2 centre = tip - Vec2(0, px(13));
        const bool own = body.player == content.self;
        const ImU32 colour = own ? ink(0xFFFFFF, 0.92F) : ink(team_look(body.team).colour, 0.9F);
        plate(centre, {small.measure(name).x + px(12), px(16)}, colour);
        list_.AddTriangleFilled(point(tip + Vec2(-px(4), -px(5))), point(tip + Vec2(px(4), -px(5))),
                                point(tip), colour);
        small.write(centre, own ? ink(palette::kPanel) : kWhite, name, kCentred);
    }
}

/// An arrow at the edge, while the ball is out of sight.
void Canvas::ball_pointer(const HudContent& content) const {
    const BodyView* ball = find_ball(content.view);
    if (ball == nullptr) return;
    const glm::vec4 clip = to_clip(content.camera, ball->position_m);
    if (std::max(std::fabs(clip.x), std::fabs(clip.y)) < clip.w) return;
    // What is behind the camera belongs at the bottom edge.
    const Vec2 towards = Vec2(clip.x, clip.w > 0 ? clip.y : std::fabs(clip.y) + 0.01F) * size_;
    const Vec2 way = glm::normalize(towards);
    const Vec2 room = glm::max(size_ / 2.0F - Vec2(px(36), px(110)), Vec2(1));
    const Vec2 at = size_ / 2.0F + way / std::max(std::fabs(way.x) / room.x, std::fabs(way.y) / room.y);
    const Vec2 side(-way.y, way.x);
    list_.AddCircleFilled(point(at), px(16), kPlate);
    list_.AddTriangleFilled(point(at + way * px(29)), point(at + way * px(18) + side * px(8)),
                            point(at + way * px(18) - side * px(8)), kWhite);
    pen(fonts_.small).write(at, kWhite, "ball", kCentred);
}

void Canvas::scoreboard(const arena::ArenaView& view) const {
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

void Canvas::connection(const HudContent& content) const {
    const char* role = content.self == kNoSlot ? ", spectating" : content.autoplay ? ", autoplay" : "";
    const std::string ping = fmt::format("ping {:.0f} ms{}", content.rtt_ms, role);
    const Vec2 size(
        std::max(pen(fonts_.bold).measure(content.server_name).x, pen(fonts_.small).measure(ping).x) + px(20),
        px(38));
    const bool fits_beside_score = size.x + px(125) < size_.x / 2;
    const Vec2 corner(px(11), fits_beside_score ? px(11) : px(55));
    plate(corner + size / 2.0F, size, kPlate);
    pen(fonts_.bold).write(corner + Vec2(px(10), px(4)), kWhite, content.server_name);
    pen(fonts_.small).write(corner + Vec2(px(10), px(21)), ink(0xCFD6E2), ping);
}

void Canvas::banner(std::string_view title, std::string_view detail, ImU32 colour) const {
    const Pen large = pen(pen(fonts_.banner).measure(title).x < size_.x ? fonts_.banner : fonts_.score);
    const float half_height = large.measure(title).y / 2 + px(20);
    const Vec2 centre(size_.x / 2, std::max(0.27F * size_.y, half_height + px(56)));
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

float Canvas::hints(std::span<const Hint> all) const {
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
    Vec2 at((size_.x - width) / 2 + px(6), size_.y - px(22));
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

void Canvas::dash(float readiness, std::uint32_t colour, float above) const {
    const Vec2 centre(size_.x / 2, size_.y - above - px(17));
    const Vec2 size(px(150), px(18));
    plate(centre, size + px(4), kPlate);
    const bool ready = readiness >= 1;
    const float filled = size.x * std::clamp(readiness, 0.0F, 1.0F);
    plate(centre - Vec2((size.x - filled) / 2, 0), {filled, size.y},
          ready ? ink(colour) : ink(palette::kPending));
    pen(fonts_.small).write(centre, kWhite, ready ? "dash ready" : "dash", kCentred);
}

void announce(const Canvas& canvas, const arena::ArenaView& view) {
    const std::string score = fmt::format("{} : {}", view.score[0], view.score[1]);
    if (view.phase == arena::Phase::goal_scored) {
        const TeamLook& team = team_look(view.last_scoring_team);
        canvas.banner("GOAL!", fmt::format("{} scores, {}", team.name, score), ink(team.colour, 0.85F));
    } else if (view.phase == arena::Phase::round_over) {
        const bool draw = view.score[0] == view.score[1];
        const TeamLook& winner = team_look(view.score[0] > view.score[1] ? 0 : 1);
        canvas.banner(draw ? "Draw" : fmt::format("{} wins", winner.name), score + ", a new round follows",
                      ink(draw ? palette::kPanel : winner.colour, 0.85F));
    }
}

}  // namespace

void draw_hud(const HudContent& content, Vec2 size, const Fonts& fonts) {
    const Canvas canvas(size, fonts);
    canvas.names(content);
    canvas.ball_pointer(content);
    canvas.connection(content);
    if (!content.view.goals.empty() || content.view.round_seconds_left > 0) canvas.scoreboard(content.view);
    if (!content.view.goals.empty()) announce(canvas, content.view);

    const Hint look = content.mouse_captured ? Hint{"Esc", "free mouse"} : Hint{"Right drag", "look"};
    const Hint overlay{"F1", "graphs"};
    const Hint zoom{"Wheel", "zoom"};
    const BodyView* avatar = find_avatar(content.view, content.self);
    if (avatar == nullptr) {
        std::ignore = canvas.hints(std::array{look, zoom, overlay});
        return;
    }
    const std::array<Hint, 8> playing{{{"WASD", "roll"},
                                       {"Space", "jump"},
                                       {"Shift", "dash"},
                                       {"Click", "fire"},
                                       look,
                                       overlay,
                                       {"C", content.ball_camera ? "free camera" : "face ball"},
                                       zoom}};
    const float hints_height = canvas.hints(playing);
    canvas.dash(content.view.dash_readiness, team_look(avatar->team).colour, hints_height);
}

void draw_connecting(std::string_view address, Vec2 size, const Fonts& fonts) {
    Canvas(size, fonts).banner("Backstep", fmt::format("Connecting to {} ...", address), kPlate);
}

}  // namespace backstep::client
