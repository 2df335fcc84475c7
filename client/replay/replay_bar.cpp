#include "replay/replay_bar.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "overlay/widgets.hpp"
#include "overlay/wording.hpp"
#include "runtime/output/recording_file.hpp"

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
    return fmt::format("{} {} at tick {}", event.name, runtime::deed_of(event), event.tick);
}

}  // namespace

std::optional<Tick> ReplayBar::draw(Playback& playback, const Marks& marks, std::string_view source,
                                    const Fonts& fonts) {
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    ui::begin_panel("replay", {0, window.y - height(fonts)}, {window.x, height(fonts)});
    const std::optional<Tick> desync = draw_track(playback, marks, fonts);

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
    ui::text_at_right(palette::kQuietText,
                      Pen().measure(source).x < ImGui::GetContentRegionAvail().x ? source : "");
    ImGui::End();
    return desync;
}

std::optional<Tick> ReplayBar::draw_track(Playback& playback, const Marks& marks, const Fonts& fonts) {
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
    // True if the pointer is on it.
    auto mark = [&, drawn = std::pair(-1.0F, 0U)](Tick tick, float half_height, std::uint32_t colour,
                                                  const auto& text) mutable {
        const float x = x_of(tick);
        // Many can share a pixel, and are drawn once.
        if (half_height > 0 && std::exchange(drawn, std::pair(x, colour)) != std::pair(x, colour))
            band(x - fonts.scale, x + (half_height > 6 ? 2.0F : 1.0F) * fonts.scale, half_height, colour);
        if (!pointed || std::fabs(x - pointer_x) > 3 * fonts.scale) return false;
        if (++named_count <= kMaxNamedEvents) named += '\n' + text();
        return true;
    };
    for (const Milestone& milestone : marks.milestones) {
        if (mark(milestone.tick, 9, palette::kRepaired, [&] { return milestone.text; }))
            target = milestone.tick;
    }
    std::optional<Tick> desync_at;
    for (const RecordedEvent& event : marks.events) {
        using Kind = RecordedEvent::Kind;
        const bool desync = event.kind == Kind::desynced;
        const float half_height = desync                                                         ? 12
                                  : event.kind == Kind::repaired || event.kind == Kind::differed ? 0
                                                                                                 : 6;
        if (mark(event.tick, half_height, desync ? palette::kDesync : palette::kFirstLine,
                 [&] { return event_text(event); }) &&
            desync)
            desync_at = event.tick;
    }
    target = desync_at.value_or(target);  // A desync is one tick wide, and could not be hit otherwise.
    if (scrubbing_) playback.seek(target);
    list.AddCircleFilled({x_of(playback.tick()), middle}, 7 * fonts.scale, ink(palette::kText));
    ui::tooltip(fmt::format("{}, tick {}{}", time_text(playback, target), target, named));
    return scrubbing_ ? desync_at : std::nullopt;
}

}  // namespace backstep::client
