#include "hud/match_phase.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "hud/canvas.hpp"
#include "overlay/wording.hpp"

namespace backstep::client {
namespace {

constexpr std::size_t kMostNamed = 6;

struct Line {
    std::string text;
    std::uint32_t colour = palette::kText;
    std::string remark{};  ///< With one, it is a row of a list; otherwise it is centred, and wraps.
    bool chosen = false;
    float filled = 0;  ///< Of a row that is not chosen, from the left.
};

/// Empty if the phase has no end.
std::string time_left(const ClientStatus& status) {
    if (!status.match.ends_at || status.tick_rate <= 0) return "";
    return clock_text(static_cast<float>(*status.match.ends_at - status.tick) /
                      static_cast<float>(status.tick_rate));
}

std::string listed(std::span<const std::string_view> names) {
    const std::size_t named = std::min(names.size(), kMostNamed);
    return fmt::format("{}{}", fmt::join(names.first(named), ", "),
                       named < names.size() ? fmt::format(" and {} more", names.size() - named) : "");
}

std::vector<Line> waiting_lines(const ClientStatus& status, const PhaseViewer& viewer) {
    std::vector<Line> lines;
    if (const int needed = status.match.players_needed; needed > 0)
        lines.push_back({counted(needed, "more player") + " must join"});
    std::vector<std::string_view> ready;
    std::vector<std::string_view> unready;
    for (std::size_t slot = 0; slot < kMaxPlayers; ++slot) {
        // Nobody waits for the server's bots, which have no link.
        if (status.names[slot].empty() ||
            (!status.links[slot] && std::ranges::count(status.locals, slot) == 0))
            continue;
        (status.match.ready.has(slot) ? ready : unready).emplace_back(status.names[slot]);
    }
    if (!ready.empty()) lines.push_back({"Ready: " + listed(ready)});
    if (!unready.empty()) lines.push_back({"Not ready: " + listed(unready), palette::kQuietText});
    if (status.match.ends_at) lines.push_back({"It starts in " + time_left(status) + " at the latest"});
    if (status.self == kNoSlot) return lines;
    const char* key = viewer.gamepad ? "pad left" : "R";
    if (status.match.ready.has(status.self)) {
        lines.push_back({fmt::format("You are ready; {} takes that back", key), palette::kQuietText});
    } else {
        lines.push_back({fmt::format("Press {} when you are ready", key), palette::kRepaired});
    }
    return lines;
}

std::vector<Line> result_lines(const ClientStatus& status, const PhaseViewer& viewer) {
    std::vector<Line> lines;
    if (!status.match.result.empty()) lines.push_back({status.match.result, palette::kRepaired});
    const std::size_t scenes = std::min(status.match.votes.size(), status.scenes.size());
    const std::size_t first = first_listed_scene(viewer.vote);
    for (std::size_t scene = first; scene < std::min(scenes, first + kScenesPerPage); ++scene) {
        lines.push_back({fmt::format("{}   {}", scene - first + 1, status.scenes[scene]), palette::kText,
                         counted(status.match.votes[scene], "vote"), viewer.vote == scene});
    }
    if (scenes > 0 && status.self != kNoSlot) {
        const char* keys = viewer.gamepad            ? "pad left"
                           : scenes > kScenesPerPage ? "a number, or N for the next"
                                                     : "a number";
        lines.push_back({fmt::format("Vote for the next scene with {}", keys), palette::kQuietText});
    }
    if (status.match.ends_at) lines.push_back({"Next match in " + time_left(status), palette::kQuietText});
    return lines;
}

std::vector<Line> loading_lines(const ClientStatus& status) {
    // While we are still in the old match, it is the server that loads.
    if (status.playing) return {{"The server prepares the next match", palette::kQuietText}};
    const float share = std::clamp(status.loaded_share, 0.0F, 1.0F);
    return {{.text = "Receiving the world", .remark = fmt::format("{:.0f}%", 100 * share), .filled = share}};
}

class PhaseCanvas : Canvas {
public:
    using Canvas::Canvas;

    void clock(const std::string& time) const {
        const std::string text = "Ends in " + time;
        const Vec2 size(pen(fonts_.bold).measure(text).x + px(20), px(26));
        // In a narrow picture it goes below whatever the game has at the top.
        const Vec2 centre(size_.x - px(11) - size.x / 2, px(size_.x > px(600) ? 24 : 68));
        plate(centre, size, kPlate);
        pen(fonts_.bold).write(centre, kWhite, text, kCentred);
    }

    void card(std::string_view title, std::span<const Line> lines) const {
        const float width = std::clamp(size_.x - px(56), 1.0F, px(380));
        float height = px(54);
        for (const Line& line : lines) height += extent(line, width).y + px(8);
        height += lines.empty() ? 0 : px(6);
        // Above the middle, where the avatar is.
        Vec2 at(size_.x / 2, std::max(std::min(0.16F * size_.y, size_.y - height), 0.0F));
        plate(at + Vec2(0, height / 2), {width + px(32), height}, ink(palette::kPanel, 0.92F));
        pen(fonts_.score).write(at + Vec2(0, px(27)), kWhite, title, kCentred);
        at.y += px(54);
        for (const Line& line : lines) {
            write(line, at, width);
            at.y += extent(line, width).y + px(8);
        }
    }

private:
    [[nodiscard]] Vec2 extent(const Line& line, float width) const {
        note_letters(line.text);
        if (!line.remark.empty()) return {width, fonts_.menu->FontSize};
        return vector(fonts_.menu->CalcTextSizeA(fonts_.menu->FontSize, FLT_MAX, width, line.text.c_str()));
    }

    void write(const Line& line, Vec2 top, float width) const {
        const Vec2 size = extent(line, width);
        const Vec2 reach(size.x / 2, 0);
        if (line.remark.empty()) {
            list_.AddText(fonts_.menu, fonts_.menu->FontSize, point(top - reach), ink(line.colour),
                          line.text.c_str(), nullptr, width);
            return;
        }
        plate(top + Vec2(0, size.y / 2), size + Vec2(px(16), px(6)),
              ink(line.chosen ? palette::kChosen : palette::kControl));
        const Vec2 bar = (size + Vec2(px(16), px(6))) * Vec2(line.filled, 1);
        if (line.filled > 0)
            plate(top + Vec2(bar.x / 2 - reach.x - px(8), size.y / 2), bar, ink(palette::kPlayButton));
        const Pen text = pen(fonts_.menu);
        const float taken = text.write(top + reach, ink(palette::kFirstLine), line.remark, {1, 0});
        text.write(top - reach, ink(line.colour), text.shortened(line.text, width - taken - px(8)));
    }
};

}  // namespace

void draw_match_phase(const ClientStatus& status, const PhaseViewer& viewer, Vec2 size, const Fonts& fonts) {
    const PhaseCanvas canvas({size}, fonts);
    switch (status.playing ? status.match.phase : MatchPhase::loading) {
        case MatchPhase::playing:
            if (status.match.ends_at) canvas.clock(time_left(status));
            break;
        case MatchPhase::waiting: canvas.card("Waiting for players", waiting_lines(status, viewer)); break;
        case MatchPhase::paused: canvas.card("Paused", {}); break;
        case MatchPhase::ended: canvas.card("Match over", result_lines(status, viewer)); break;
        case MatchPhase::loading: canvas.card("Loading", loading_lines(status)); break;
        case MatchPhase::count: break;
    }
}

}  // namespace backstep::client
