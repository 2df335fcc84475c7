#include "overlay/graphs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "overlay/plot.hpp"
#include "overlay/widgets.hpp"

namespace backstep::client {
namespace {

constexpr std::array kSpansSeconds{4, 20, 60, SampleLog::kSeconds};

// Lengths on an ordinary screen.
constexpr float kMinPlot = 34;
constexpr float kMaxPlot = 130;
constexpr float kMinColumn = 1.5F;

}  // namespace

Graphs::Choice Graphs::draw(const MatchLog& log, float height, const Fonts& fonts) {
    const float axis_height = std::round(Plot::kAxis * fonts.scale);
    const float bottom = ImGui::GetCursorPosY() + height - axis_height;
    const bool saving = draw_controls(log.sample_log());
    std::optional<Tick> clicked;
    ui::region("graphs", std::max(bottom - ImGui::GetCursorPosY(), 1.0F),
               [&] { clicked = draw_page(log.sample_log(), fonts); });
    const SampleLog& shown = paused_ ? *paused_ : log.sample_log();
    if (width_ > 0) {
        const Vec2 corner(ImGui::GetItemRectMin().x, std::min(ImGui::GetItemRectMax().y, page_bottom_));
        Plot(shown, time_axis_, fonts, corner, width_).axis();
    }
    ImGui::Dummy({1, axis_height - ImGui::GetStyle().ItemSpacing.y});

    Choice choice{.to_save = saving ? &shown : nullptr};
    for (const ListedDesync& entry : log.desyncs()) {
        if (entry.desync.tick == clicked && !choice.desync) choice.desync = entry.number;
    }
    return choice;
}

void Graphs::show_tick(const SampleLog& live, Tick tick) {
    pause(live);
    span_s_ = kSpansSeconds.front();
    const Tick last_shown = tick + span_s_ * live.tick_rate() / 2;
    ticks_back_ = static_cast<float>(live.newest() - last_shown);
}

void Graphs::pause(const SampleLog& live) {
    paused_ = live;
    ticks_back_ = 0;
}

bool Graphs::draw_controls(const SampleLog& live) {
    if (ui::choice(paused_ ? "Resume###pause" : "Pause###pause", paused_.has_value())) {
        if (paused_) {
            paused_.reset();
        } else {
            pause(live);
        }
    }
    for (const int span_s : kSpansSeconds) {
        ImGui::SameLine();
        if (ui::choice(fmt::format("{} s", span_s).c_str(), span_s == span_s_)) span_s_ = span_s;
    }
    ImGui::SameLine();
    const bool saving = ImGui::Button("Save");
    ui::tooltip(
        "Save the last two minutes: the graphs as CSV, and each tick's phases as a trace for Perfetto");
    const std::string pace = fmt::format("{} Hz, {:.0f} fps", live.tick_rate(), ImGui::GetIO().Framerate);
    ImGui::SameLine();
    ui::text_at_right(palette::kQuietText,
                      Pen().measure(pace).x < ImGui::GetContentRegionAvail().x ? pace : "");

    for (std::size_t page = 0; page < graph_pages().size(); ++page) {
        if (page > 0) ui::flow(graph_pages()[page].name);
        if (ui::choice(graph_pages()[page].name, page == page_)) page_ = page;
    }
    return saving;
}

std::optional<Tick> Graphs::draw_page(const SampleLog& live, const Fonts& fonts) {
    const SampleLog& sample_log = paused_ ? *paused_ : live;
    const Tick span = Tick{span_s_} * sample_log.tick_rate();
    const Tick out_of_sight = std::max<Tick>(0, sample_log.newest() - sample_log.oldest() - span);
    ticks_back_ = paused_ ? std::clamp(ticks_back_, 0.0F, static_cast<float>(out_of_sight)) : 0;

    const GraphPage& page = graph_pages()[page_];
    const auto px = [&](float length) { return std::round(length * fonts.scale); };
    const auto count = static_cast<float>(page.graphs.size());
    const float trim = (count + 1) * px(Plot::kHeading) + px(Plot::kStrip);
    const float plot_height =
        std::clamp(std::floor((ImGui::GetWindowHeight() - trim) / count), px(kMinPlot), px(kMaxPlot));
    const float width = ImGui::GetContentRegionAvail().x;
    const float plot_width = width - px(Plot::kGutter);
    width_ = plot_width < 1 ? 0 : width;
    if (width_ == 0) return {};
    time_axis_.build(sample_log, sample_log.newest() - static_cast<Tick>(ticks_back_), span,
                     static_cast<int>(plot_width / (kMinColumn * fonts.scale)));

    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const bool released = ImGui::InvisibleButton("page", {width, trim + count * plot_height});
    page_bottom_ = ImGui::GetItemRectMax().y;
    const bool hovered = ImGui::IsItemHovered();
    const bool dragged = (released || ImGui::IsItemActive()) && ImGui::GetMouseDragDelta().x != 0;

    Plot plot(sample_log, time_axis_, fonts, {corner.x, corner.y}, width);
    plot.verdict_strip();
    for (const Graph* graph : page.graphs) plot.graph(*graph, plot_height);

    if (dragged) {
        if (!paused_) pause(live);
        ticks_back_ += ImGui::GetIO().MouseDelta.x / plot_width * static_cast<float>(span);
    }
    if (!hovered || dragged) return {};
    const std::optional<Tick> desync = plot.explain({ImGui::GetMousePos().x, ImGui::GetMousePos().y}, page);
    return released ? desync : std::nullopt;
}

}  // namespace backstep::client
