#include "overlay/graphs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "overlay/palette.hpp"
#include "overlay/wording.hpp"

namespace backstep::client {
namespace {

using netcode::Verdict;

enum class Mark : std::uint8_t { bars, line };
/// A square root keeps everyday values readable beside a spike that is a hundred times as large.
enum class Scale : std::uint8_t { linear, square_root };

struct Series {
    const char* name = nullptr;  ///< For the legend.
    const char* read_out = nullptr;
    float Period::*value = nullptr;  ///< Null: the graph has no such series.
    std::uint32_t colour = 0;
};

struct Graph {
    const char* title;
    const char* unit;
    Mark mark;
    Scale scale;
    int decimals;
    float least_top;  ///< Keeps noise from filling the graph.
    std::array<Series, 2> series;
};

constexpr std::array<Graph, 5> kGraphs{{
    {"Rollback depth",
     "ticks",
     Mark::bars,
     Scale::linear,
     0,
     10,
     {{{"misprediction", "Misprediction rollback", &Period::rollback_ticks, palette::kMisprediction},
       {"repair", "Repair rollback", &Period::repair_ticks, palette::kRepaired}}}},
    {"Rollback work",
     "bodies",
     Mark::bars,
     Scale::linear,
     0,
     10,
     {{{"reused", "Awake in the rollback", &Period::awake_bodies, palette::kReused},
       {"simulated", "Simulated again", &Period::simulated_bodies, palette::kMisprediction}}}},
    {"Correction",
     "cm",
     Mark::bars,
     Scale::square_root,
     1,
     20,
     {{{"misprediction", "Misprediction correction", &Period::correction_cm, palette::kMisprediction},
       {"repair", "Repair correction", &Period::repair_correction_cm, palette::kRepaired}}}},
    {"Round trip",
     "ms",
     Mark::line,
     Scale::linear,
     0,
     20,
     {{{"", "Round trip", &Period::rtt_ms, palette::kRoundTrip}}}},
    {"Bandwidth",
     "kB/s",
     Mark::line,
     Scale::square_root,
     1,
     20,
     {{{"sent", "Sent", &Period::sent_kb_per_s, palette::kSent},
       {"received", "Received", &Period::received_kb_per_s, palette::kReceived}}}},
}};

struct ValueAxis {
    Scale scale;
    float top;
    float height;

    [[nodiscard]] float height_of(float value) const {
        const float share = value > 0 ? std::min(value / top, 1.0F) : 0;
        return height * (scale == Scale::linear ? share : std::sqrt(share));
    }
    [[nodiscard]] float value_halfway_up() const { return top / (scale == Scale::linear ? 2.0F : 4.0F); }
};

std::string axis_label(float value) {
    return value < 1000 ? fmt::format("{:g}", value) : fmt::format("{:g}k", value / 1000);
}

struct VerdictLook {
    std::uint32_t colour;
    float height;  ///< As a share of the strip.
};

VerdictLook look_of(Verdict verdict) {
    switch (verdict) {
        case Verdict::pending: return {palette::kPending, 0.14F};
        case Verdict::match: return {palette::kMatch, 0.3F};
        case Verdict::repaired: return {palette::kRepaired, 0.62F};
        case Verdict::desync: break;
    }
    return {palette::kDesync, 1};
}

constexpr std::array kGridSteps{1.0F, 2.0F, 5.0F};
constexpr std::array kAxisSteps{1.0F, 1.6F, 2.0F, 3.0F, 4.0F, 6.0F, 8.0F};

// Lengths on an ordinary screen.
constexpr float kHeading = 23;
constexpr float kStrip = 44;
constexpr float kAxis = 20;
constexpr float kGutter = 30;
constexpr float kMinPlot = 30;
constexpr float kMinColumn = 1.5F;
constexpr float kFixedHeight = kHeading * (kGraphs.size() + 1) + kStrip + kAxis;

/// Draws one frame's graphs, from the top down.
class Sheet {
public:
    Sheet(const History& history, const Timeline& timeline, const Fonts& fonts, Vec2 corner, float width)
        : history_(history),
          timeline_(timeline),
          fonts_(fonts),
          list_(*ImGui::GetWindowDrawList()),
          small_(list_, fonts.small),
          margin_(corner.x),
          left_(corner.x + px(kGutter)),
          right_(corner.x + width),
          y_(corner.y),
          grid_step_(static_cast<Tick>(round_up_nicely(
              px(64) / (right_ - left_) * static_cast<float>(end_tick() - timeline.first_tick_of(0)),
              kGridSteps))) {}

    void verdict_strip();
    void graph(const Graph& graph, float height);
    void axis();
    /// A cursor through all graphs and a tooltip, for the column at `x`.
    void read_out(float x) const;

private:
    [[nodiscard]] float px(float length) const { return std::round(length * fonts_.scale); }
    [[nodiscard]] Tick end_tick() const { return timeline_.first_tick_of(timeline_.columns().size()); }
    [[nodiscard]] float x_of_tick(Tick tick) const {
        return std::round(left_ + timeline_.position_of(tick) * (right_ - left_));
    }
    [[nodiscard]] float x_of(std::size_t column) const { return x_of_tick(timeline_.first_tick_of(column)); }
    template <class Visit>
    void for_each_grid_tick(const Visit& visit) const {
        const Tick first = std::max<Tick>(timeline_.first_tick_of(0), 0);
        for (Tick tick = (first + grid_step_ - 1) / grid_step_ * grid_step_; tick < end_tick();
             tick += grid_step_) {
            visit(tick, x_of_tick(tick));
        }
    }
    void fill(float x0, float y0, float x1, float y1, ImU32 colour) const {
        list_.AddRectFilled({x0, y0}, {x1, y1}, colour);
    }

    void heading(const char* title, const char* unit);
    void legend(std::string_view text, std::uint32_t colour);
    void well(float height);
    void desync_flags(float top, float bottom) const;
    void bars(const Series& series, const ValueAxis& values) const;
    void line(const Series& series, const ValueAxis& values) const;

    const History& history_;
    const Timeline& timeline_;
    const Fonts& fonts_;
    ImDrawList& list_;
    Pen small_;
    float margin_;
    float left_;
    float right_;
    float y_;  ///< The bottom of what was drawn last.
    Tick grid_step_;
    float first_well_top_ = FLT_MAX;
    float title_end_ = 0;
    float legend_start_ = 0;
};

void Sheet::heading(const char* title, const char* unit) {
    y_ += px(kHeading);
    title_end_ =
        margin_ + Pen(list_, fonts_.bold).write({margin_, y_ - px(3)}, ink(palette::kText), title, {0, 1});
    title_end_ += px(6);
    title_end_ += small_.write({title_end_, y_ - px(4)}, ink(palette::kQuietText), unit, {0, 1});
    legend_start_ = right_;
}

/// Entries go from right to left, as long as there is room.
void Sheet::legend(std::string_view text, std::uint32_t colour) {
    const float start = std::round(legend_start_ - small_.measure(text).x - px(11));
    if (start < title_end_) return;
    fill(start, y_ - px(14), start + px(8), y_ - px(6), ink(colour));
    small_.write({start + px(11), y_ - px(4)}, ink(palette::kQuietText), text, {0, 1});
    legend_start_ = start - px(8);
}

void Sheet::well(float height) {
    const float top = std::exchange(y_, y_ + height);
    first_well_top_ = std::min(first_well_top_, top);
    fill(left_, top, right_, y_, ink(palette::kWell));
    for_each_grid_tick([&](Tick /*tick*/, float x) { fill(x, top, x + 1, y_, ink(palette::kRule, 0.6F)); });
    // A dashed line ties each desync to what the other graphs show at that moment.
    for (std::size_t column = 0; column < timeline_.columns().size(); ++column) {
        if (!timeline_.starts_desync(column)) continue;
        for (int dash = 0; static_cast<float>(dash) * px(6) < height; ++dash) {
            const float y = top + static_cast<float>(dash) * px(6);
            fill(x_of(column) - px(1), y, x_of(column), std::min(y + px(3), y_), ink(palette::kDesync));
        }
    }
}

void Sheet::verdict_strip() {
    heading("State hash", "");
    for (const Verdict verdict : {Verdict::repaired, Verdict::desync, Verdict::match, Verdict::pending}) {
        legend(verdict_name(verdict), look_of(verdict).colour);
    }
    const float top = y_;
    well(px(kStrip));
    const std::vector<Period>& columns = timeline_.columns();
    for (std::size_t start = 0, end = 0; start < columns.size(); start = end) {
        const std::optional<Verdict> verdict = columns[start].verdict;
        while (end < columns.size() && columns[end].verdict == verdict) ++end;
        if (!verdict) continue;
        const VerdictLook look = look_of(*verdict);
        fill(x_of(start), y_ - std::round(look.height * px(kStrip)), x_of(end), y_, ink(look.colour));
    }
    desync_flags(top, y_);
}

/// However short a desync is, it gets a pole and a flag with its tick.
void Sheet::desync_flags(float top, float bottom) const {
    float flagged_until = left_;
    for (std::size_t column = 0; column < timeline_.columns().size(); ++column) {
        if (!timeline_.starts_desync(column)) continue;
        const float x = x_of(column);
        fill(x - px(3), top, x + px(1), bottom, ink(palette::kDesync));

        Tick tick = timeline_.first_tick_of(column);
        while (history_.period(tick, tick).verdict != Verdict::desync) ++tick;
        const std::string label = fmt::format("desync {}", tick);
        const float width = std::round(small_.measure(label).x) + px(8);
        const float start = x + width <= right_ ? x : x - width;
        if (start < flagged_until) continue;
        flagged_until = start + width + px(4);
        fill(start, top, start + width, top + px(15), ink(palette::kDesync));
        small_.write({start + px(3), top + px(1)}, ink(0), label);
    }
}

void Sheet::graph(const Graph& graph, float height) {
    heading(graph.title, graph.unit);
    const Tick latest = history_.latest_sample().tick;
    const Period now = history_.period(latest, latest);
    float top_value = graph.least_top;
    for (auto series = graph.series.rbegin(); series != graph.series.rend(); ++series) {
        if (series->value == nullptr) continue;
        top_value = std::max(top_value, timeline_.peak().*series->value);
        legend(graph.mark == Mark::bars ? series->name
                                        : fmt::format("{} {:.{}f}", *series->name != 0 ? series->name : "now",
                                                      now.*series->value, graph.decimals),
               series->colour);
    }
    const ValueAxis values{graph.scale, round_up_nicely(top_value, kAxisSteps), height};

    well(height);
    const float middle = y_ - std::round(height / 2);
    fill(left_, middle, right_, middle + 1, ink(palette::kRule, 0.6F));
    const auto label = [&](float y, float anchor, float value) {
        small_.write({left_ - px(5), y}, ink(palette::kQuietText), axis_label(value), {1, anchor});
    };
    label(y_ - height, 0, values.top);
    if (height > px(40)) label(middle, 0.5F, values.value_halfway_up());
    label(y_, 1, 0);
    for (const Series& series : graph.series) {
        if (series.value == nullptr) continue;
        if (graph.mark == Mark::bars) {
            bars(series, values);
        } else {
            line(series, values);
        }
    }
}

void Sheet::bars(const Series& series, const ValueAxis& values) const {
    for (std::size_t column = 0; column < timeline_.columns().size(); ++column) {
        const float value = timeline_.columns()[column].*series.value;
        if (!(value > 0)) continue;
        // Repairs are rare, and would be lost among the mispredictions at their true width.
        const float extra = series.colour == palette::kRepaired ? px(1) : 0;
        fill(x_of(column) - extra, y_ - std::max(1.0F, std::round(values.height_of(value))),
             x_of(column + 1) + extra, y_, ink(series.colour));
    }
}

void Sheet::line(const Series& series, const ValueAxis& values) const {
    const auto count = static_cast<float>(timeline_.columns().size());
    for (std::size_t column = 0; column < timeline_.columns().size(); ++column) {
        const Period& period = timeline_.columns()[column];
        const float x = left_ + (static_cast<float>(column) + 0.5F) / count * (right_ - left_);
        // Zero means that it has not been measured yet.
        if (period.*series.value > 0) list_.PathLineTo({x, y_ - values.height_of(period.*series.value)});
    }
    list_.PathStroke(ink(series.colour), ImDrawFlags_None, 1.5F * fonts_.scale);
}

void Sheet::axis() {
    small_.write({margin_, y_ + px(5)}, ink(palette::kQuietText), "tick");
    for_each_grid_tick([&](Tick tick, float x) {
        fill(x, y_, x + 1, y_ + px(4), ink(palette::kQuietText));
        const std::string label = fmt::format("{}", tick);
        const float half = small_.measure(label).x / 2;
        if (x - half >= left_ - px(4) && x + half <= right_ + px(8)) {
            small_.write({x, y_ + px(5)}, ink(palette::kQuietText), label, {0.5F, 0});
        }
    });
}

void Sheet::read_out(float x) const {
    const std::size_t column = timeline_.column_at((x - left_) / (right_ - left_), 2);
    const Period& period = timeline_.columns()[column];
    if (!period.verdict) return;
    fill(x_of(column), first_well_top_, x_of(column + 1), y_, ink(palette::kText, 0.55F));

    const auto row = [&](const char* name, std::uint32_t colour, const std::string& value) {
        ImGui::TextColored(ImColor(ink(palette::kQuietText)), "%s", name);
        ImGui::SameLine(px(180));
        ImGui::TextColored(ImColor(ink(colour)), "%s", value.c_str());
    };
    const Tick first = std::max(timeline_.first_tick_of(column), history_.oldest());
    const Tick last = std::min(timeline_.first_tick_of(column + 1) - 1, history_.newest());
    ImGui::BeginTooltip();
    if (first == last) {
        row("Tick", palette::kText, fmt::format("{}", first));
    } else {
        row("Worst of ticks", palette::kText, fmt::format("{} to {}", first, last));
    }
    row("State hash", look_of(*period.verdict).colour, verdict_name(*period.verdict));
    for (const Graph& graph : kGraphs) {
        for (const Series& series : graph.series) {
            if (series.value == nullptr || !period.sampled) continue;
            if (series.colour == palette::kRepaired && period.repair_ticks == 0) continue;
            row(series.read_out, series.colour,
                fmt::format("{:.{}f} {}", period.*series.value, graph.decimals, graph.unit));
        }
    }
    ImGui::EndTooltip();
}

}  // namespace

float Graphs::min_height(const Fonts& fonts) {
    return (kFixedHeight + kMinPlot * kGraphs.size()) * fonts.scale;
}

float Graphs::draw(const History& history, Tick last_tick, Tick span_ticks, Vec2 size, const Fonts& fonts) {
    const float plot_width = size.x - kGutter * fonts.scale;
    if (plot_width < 1) return 0;
    timeline_.build(history, last_tick, span_ticks,
                    static_cast<int>(plot_width / (kMinColumn * fonts.scale)));
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::InvisibleButton("graphs", point(size));
    const bool hovered = ImGui::IsItemHovered();
    const bool dragged = ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left);

    Sheet sheet(history, timeline_, fonts, {corner.x, corner.y}, size.x);
    sheet.verdict_strip();
    const float plot_height = std::floor((size.y - kFixedHeight * fonts.scale) / kGraphs.size());
    for (const Graph& graph : kGraphs) sheet.graph(graph, plot_height);
    sheet.axis();
    if (hovered && !dragged) sheet.read_out(ImGui::GetMousePos().x);
    return dragged ? ImGui::GetIO().MouseDelta.x / plot_width * static_cast<float>(span_ticks) : 0;
}

}  // namespace backstep::client
