#include "replay/replay_bar.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "overlay/widgets.hpp"
#include "overlay/wording.hpp"

namespace backstep::client {
namespace {

constexpr int kMaxNamedEvents = 8;

std::string time_text(const Playback& playback, Tick tick) {
    const Tick seconds = (tick - playback.first()) / playback.tick_rate();
    return clock_text(static_cast<float>(seconds));
}

std::string event_text(const RecordedEvent& event) {
    if (event.kind == RecordedEvent::Kind::ended)
        return fmt::format("the match ended at tick {}{}{}", event.tick, event.name.empty() ? "" : ": ",
                           event.name);
    constexpr std::array kDeeds{"entered", "left", "desynced", "was repaired"};
    static_assert(kDeeds.size() == static_cast<std::size_t>(RecordedEvent::Kind::ended));
    return fmt::format("{} {} at tick {}", event.name, kDeeds[static_cast<std::size_t>(event.kind)],
                       event.tick);
}

}  // namespace

void ReplayBar::draw(Playback& playback, std::span<const RecordedEvent> events, std::string_view source,
                     const Fonts& fonts) {
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    ui::begin_panel("replay", {0, window.y - height(fonts)}, {window.x, height(fonts)});
    draw_track(playback, events, fonts);

    if (ImGui::Button(playback.playing() ? "Pause###play" : "Play###play", {60 * fonts.scale, 0}))
        playback.toggle();
    const auto button = [](const char* label, const char* help) {
        ImGui::SameLine();
        const bool clicked = ImGui::Button(label);
        ui::tooltip(help);
        return clicked;
    };
    if (button("|<", "One tick back (comma)")) playback.step(-1);
    if (button(">|", "One tick on (full stop)")) playback.step(1);
    if (button("Slower", "Down arrow")) playback.change_speed(-1);
    if (button("Faster", "Up arrow")) playback.change_speed(1);
    ImGui::SameLine();
    ImGui::Checkbox("Exact", &exact_);
    ui::tooltip(
        "Simulate the match again where that is possible. Without this, and while scrubbing or above 2x, "
        "the picture comes from the pose track, which is quicker.");
    ImGui::SameLine(0, 16 * fonts.scale);
    ui::text(palette::kText,
             fmt::format("{:g}x  {} / {}  tick {}", playback.speed(), time_text(playback, playback.tick()),
                         time_text(playback, playback.last()), playback.tick()),
             fonts.mono);
    ImGui::SameLine();
    ui::text_at_right(palette::kQuietText, source);
    ImGui::End();
}

void ReplayBar::draw_track(Playback& playback, std::span<const RecordedEvent> events, const Fonts& fonts) {
    const Vec2 corner = vector(ImGui::GetCursorScreenPos());
    const Vec2 size(std::max(ImGui::GetContentRegionAvail().x, 1.0F), 24 * fonts.scale);
    ImGui::InvisibleButton("track", point(size));
    scrubbing_ = ImGui::IsItemActive();
    const bool pointed = scrubbing_ || ImGui::IsItemHovered();

    const auto ticks = static_cast<float>(std::max<Tick>(playback.last() - playback.first(), 1));
    const auto x_of = [&](Tick tick) {
        return std::round(corner.x + size.x * static_cast<float>(tick - playback.first()) / ticks);
    };
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float middle = corner.y + size.y / 2;
    const auto band = [&](float left, float right, float half_height, std::uint32_t colour) {
        list.AddRectFilled({left, middle - half_height * fonts.scale},
                           {right, middle + half_height * fonts.scale}, ink(colour));
    };
    band(corner.x, corner.x + size.x, 3, palette::kRule);
    band(corner.x, x_of(playback.tick()), 3, palette::kQuietText);

    const float pointer_x =
        pointed ? std::clamp(ImGui::GetMousePos().x, corner.x, corner.x + size.x) : corner.x;
    Tick target = playback.first() + std::llround((pointer_x - corner.x) / size.x * ticks);
    std::string named;
    int named_count = 0;
    std::array<float, 2> drawn_x{-1, -1};  // Many events can share a pixel, and are drawn once.
    for (const RecordedEvent& event : events) {
        const float x = x_of(event.tick);
        const bool desync = event.kind == RecordedEvent::Kind::desynced;
        if (event.kind != RecordedEvent::Kind::repaired && std::exchange(drawn_x[desync ? 1 : 0], x) != x)
            band(x - fonts.scale, x + (desync ? 2.0F : 1.0F) * fonts.scale, desync ? 12 : 6,
                 desync ? palette::kDesync : palette::kFirstLine);
        if (!pointed || std::fabs(x - pointer_x) > 3 * fonts.scale) continue;
        if (desync) target = event.tick;  // A desync is one tick wide, and could not be hit otherwise.
        if (++named_count <= kMaxNamedEvents) named += '\n' + event_text(event);
    }
    if (scrubbing_) playback.seek(target);
    list.AddCircleFilled({x_of(playback.tick()), middle}, 7 * fonts.scale, ink(palette::kText));
    ui::tooltip(fmt::format("{}, tick {}{}", time_text(playback, target), target, named));
}

}  // namespace backstep::client
