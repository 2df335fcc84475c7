#include "overlay/plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "overlay/widgets.hpp"
#include "overlay/wording.hpp"

namespace backstep::client {
namespace {

using netcode::Verdict;

std::string axis_label(float value) {
    return std::fabs(value) < 1000 ? fmt::format("{:g}", value) : fmt::format("{:g}k", value / 1000);
}

/// Never "-0.0".
std::string number_text(float value, const Graph& graph) {
    const std::string size = fmt::format("{:.{}f}", std::fabs(value), graph.decimals);
    return value < 0 && size.find_first_not_of("0.") != std::string::npos ? '-' + size : size;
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

}  // namespace

struct Plot::ValueAxis {
    Scale scale;
    float top;
    float height;

    [[nodiscard]] float bottom() const { return scale == Scale::centred ? -top : 0; }
    [[nodiscard]] float height_of(float value) const {
        const float share = value > bottom() ? std::min((value - bottom()) / (top - bottom()), 1.0F) : 0;
        return height * (scale == Scale::square_root ? std::sqrt(share) : share);
    }
    [[nodiscard]] float value_halfway_up() const {
        return scale == Scale::square_root ? top / 4 : (top + bottom()) / 2;
    }
};

Plot::Plot(const SampleLog& sample_log, const TimeAxis& time_axis, const Fonts& fonts, Vec2 corner,
           float width)
    : sample_log_(sample_log),
      time_axis_(time_axis),
      fonts_(fonts),
      list_(*ImGui::GetWindowDrawList()),
      small_(list_, fonts.small),
      margin_(corner.x),
      left_(corner.x + px(kGutter)),
      right_(corner.x + width),
      y_(corner.y),
      grid_step_(static_cast<Tick>(round_up_nicely(
          px(64) / (right_ - left_) * static_cast<float>(end_tick() - time_axis.first_tick_of(0)),
          kGridSteps))) {}

template <class Visit>
void Plot::for_each_grid_tick(const Visit& visit) const {
    const Tick first = std::max<Tick>(time_axis_.first_tick_of(0), 0);
    for (Tick tick = (first + grid_step_ - 1) / grid_step_ * grid_step_; tick < end_tick();
         tick += grid_step_) {
        visit(tick, x_of_tick(tick));
    }
}

Tick Plot::desync_tick(std::size_t column) const {
    Tick tick = time_axis_.first_tick_of(column);
    while (sample_log_.period(tick, tick).verdict != Verdict::desync) ++tick;
    return tick;
}

void Plot::heading(const char* title, std::string_view unit, const char* help) {
    const float top = std::exchange(y_, y_ + px(kHeading));
    title_end_ =
        margin_ + Pen(list_, fonts_.bold).write({margin_, y_ - px(3)}, ink(palette::kText), title, {0, 1});
    title_end_ += px(6);
    title_end_ += small_.write({title_end_, y_ - px(4)}, ink(palette::kQuietText), unit, {0, 1});
    legend_start_ = right_;
    if (ImGui::IsMouseHoveringRect({margin_, top}, {title_end_, y_})) help_ = help;
}

/// Entries go from right to left, as long as there is room.
void Plot::legend(std::string_view text, std::uint32_t colour, Mark mark) {
    const float start = std::round(legend_start_ - small_.measure(text).x - px(11));
    if (start < title_end_) return;
    const float half = px(mark == Mark::line ? 1 : 4);
    fill(start, y_ - px(10) - half, start + px(8), y_ - px(10) + half, ink(colour));
    small_.write({start + px(11), y_ - px(4)}, ink(palette::kQuietText), text, {0, 1});
    legend_start_ = start - px(8);
}

void Plot::well(float height) {
    const float top = std::exchange(y_, y_ + height);
    first_well_top_ = std::min(first_well_top_, top);
    last_well_bottom_ = y_;
    fill(left_, top, right_, y_, ink(palette::kWell));
    for_each_grid_tick([&](Tick /*tick*/, float x) { fill(x, top, x + 1, y_, ink(palette::kRule, 0.6F)); });
    // A dashed line ties each desync to what the other graphs show at that moment.
    for (std::size_t column = 0; column < time_axis_.columns().size(); ++column) {
        if (!time_axis_.starts_desync(column)) continue;
        for (int dash = 0; static_cast<float>(dash) * px(6) < height; ++dash) {
            const float y = top + static_cast<float>(dash) * px(6);
            fill(x_of(column) - px(1), y, x_of(column), std::min(y + px(3), y_), ink(palette::kDesync));
        }
    }
}

void Plot::verdict_strip() {
    heading("State hash", "",
            "The server's verdict on each tick. A desync is a different state from the same inputs. Click "
            "one to inspect it.");
    for (const Verdict verdict : {Verdict::repaired, Verdict::desync, Verdict::match, Verdict::pending}) {
        legend(verdict_name(verdict), look_of(verdict).colour, Mark::bars);
    }
    const float top = y_;
    well(px(kStrip));
    const std::vector<Period>& columns = time_axis_.columns();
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
void Plot::desync_flags(float top, float bottom) {
    for (std::size_t column = 0; column < time_axis_.columns().size(); ++column) {
        if (time_axis_.starts_desync(column))
            fill(x_of(column) - px(3), top, x_of(column) + px(1), bottom, ink(palette::kDesync));
    }
    float flagged_until = left_;
    for (std::size_t column = 0; column < time_axis_.columns().size(); ++column) {
        if (!time_axis_.starts_desync(column)) continue;
        const float x = x_of(column);
        const std::string label = fmt::format("desync {}", desync_tick(column));
        const float width = std::round(small_.measure(label).x) + px(8);
        const float start = x + width <= right_ ? x : x - width;
        if (start < flagged_until) continue;
        flagged_until = start + width + px(4);
        fill(start, top, start + width, top + px(15), ink(palette::kDesync));
        small_.write({start + px(3), top + px(1)}, ink(0), label);
        if (ImGui::IsMouseHoveringRect({start, top}, {start + width, top + px(15)})) flagged_column_ = column;
    }
}

void Plot::graph(const Graph& graph, float height) {
    heading(graph.title,
            fmt::format("{}{}", graph.unit, graph.scale == Scale::square_root ? ", √ scale" : ""),
            graph.help);
    const Tick latest = sample_log_.latest_sample().tick;
    const Period now = sample_log_.period(latest, latest);
    for (auto series = graph.series.rbegin(); series != graph.series.rend(); ++series) {
        legend(series->mark == Mark::line
                   ? fmt::format("{} {}", series->name, number_text(now.*series->value, graph))
                   : series->name,
               series->colour, series->mark);
    }
    const ValueAxis values{graph.scale, round_up_nicely(top_of(graph), kAxisSteps), height};

    well(height);
    const float middle = y_ - std::round(height / 2);
    fill(left_, middle, right_, middle + 1,
         graph.scale == Scale::centred ? ink(palette::kPending) : ink(palette::kRule, 0.6F));
    const auto label = [&](float y, float anchor, float value) {
        small_.write({left_ - px(5), y}, ink(palette::kQuietText), axis_label(value), {1, anchor});
    };
    label(y_ - height, 0, values.top);
    if (height > px(40)) label(middle, 0.5F, values.value_halfway_up());
    label(y_, 1, values.bottom());
    for (const Series& series : graph.series) {
        if (series.mark == Mark::line) {
            line(series, values);
        } else {
            bars(series, values);
        }
    }
    if (graph.has_budget) budget_line(values);
    cut_off_peaks(graph, values);
}

/// A repair is many times as large as what is usual, and so does not count, unless it is what is usual.
float Plot::top_of(const Graph& graph) const {
    const std::vector<Period>& columns = time_axis_.columns();
    const bool repairs_count = 2 * std::ranges::count_if(columns, &Period::has_repair) >
                               std::ranges::count(columns, true, &Period::sampled);
    float top = graph.has_budget ? budget_ms() : graph.least_top;
    for (const Period& period : columns) {
        if (period.has_repair() && !repairs_count) continue;
        for (const Series& series : graph.series) top = std::max(top, std::fabs(period.*series.value));
    }
    return top;
}

void Plot::budget_line(const ValueAxis& values) const {
    const float y = y_ - std::round(values.height_of(budget_ms()));
    fill(left_, y, right_, y + px(1), ink(palette::kWarning));
    const bool below = y - px(14) < y_ - values.height;
    small_.write({left_ + px(3), y + (below ? px(1) : 0)}, ink(palette::kWarning),
                 fmt::format("tick budget {:.1f}", budget_ms()), {0, below ? 0 : 1});
}

/// Each run of columns that is higher than the axis gets its peak's value, as far as there is room.
void Plot::cut_off_peaks(const Graph& graph, const ValueAxis& values) const {
    const std::vector<Period>& columns = time_axis_.columns();
    const auto highest = [&](std::size_t column) {
        float value = 0;
        for (const Series& series : graph.series) value = std::max(value, columns[column].*series.value);
        return value;
    };
    float written_until = left_;
    for (std::size_t column = 0; column < columns.size(); ++column) {
        const float start = x_of(column);
        float peak = 0;
        for (; column < columns.size() && highest(column) > values.top; ++column)
            peak = std::max(peak, highest(column));
        if (peak == 0) continue;
        const std::string label = fmt::format("↑{:.0f}", peak);
        const Vec2 size = small_.measure(label) + Vec2(px(4), 0);
        const float x =
            x_of(column) + px(2) + size.x <= right_ ? x_of(column) + px(2) : start - px(2) - size.x;
        if (x < written_until) continue;
        written_until = x + size.x;
        const float top = y_ - values.height;
        fill(x, top, written_until, top + size.y, ink(palette::kPanel));
        small_.write({x + px(2), top}, ink(palette::kRepaired), label);
    }
}

void Plot::bars(const Series& series, const ValueAxis& values) const {
    for (std::size_t column = 0; column < time_axis_.columns().size(); ++column) {
        const float value = time_axis_.columns()[column].*series.value;
        if (!(value > 0)) continue;
        const float extra = series.mark == Mark::spikes ? px(1) : 0;
        fill(x_of(column) - extra, y_ - std::max(1.0F, std::round(values.height_of(value))),
             x_of(column + 1) + extra, y_, ink(series.colour));
    }
}

void Plot::line(const Series& series, const ValueAxis& values) const {
    const auto stroke = [&] { list_.PathStroke(ink(series.colour), ImDrawFlags_None, 1.5F * fonts_.scale); };
    const auto count = static_cast<float>(time_axis_.columns().size());
    for (std::size_t column = 0; column < time_axis_.columns().size(); ++column) {
        const Period& period = time_axis_.columns()[column];
        const float x = left_ + (static_cast<float>(column) + 0.5F) / count * (right_ - left_);
        // It bridges the ticks that were passed over, and breaks where there was no connection. Until the
        // first round trip nothing has been measured.
        if (period.rtt_ms > 0) list_.PathLineTo({x, y_ - values.height_of(period.*series.value)});
        if (!period.verdict) stroke();
    }
    stroke();
}

void Plot::axis() {
    small_.write({margin_, y_ + px(5)}, ink(palette::kQuietText), "tick");
    for_each_grid_tick([&](Tick tick, float x) {
        fill(x, y_, x + 1, y_ + px(4), ink(palette::kQuietText));
        const std::string label = fmt::format("{}", tick);
        const float half = small_.measure(label).x / 2;
        if (x - half >= left_ - px(4) && x + half <= right_) {
            small_.write({x, y_ + px(5)}, ink(palette::kQuietText), label, {0.5F, 0});
        }
    });
    y_ += px(kAxis);
}

std::optional<Tick> Plot::explain(Vec2 at, const GraphPage& page) const {
    if (help_ != nullptr) {
        ui::tooltip(help_);
        return {};
    }
    const std::size_t column =
        flagged_column_.value_or(time_axis_.column_at((at.x - left_) / (right_ - left_), 2));
    if (!time_axis_.columns()[column].verdict) return {};
    fill(x_of(column), first_well_top_, x_of(column + 1), last_well_bottom_, ink(palette::kText, 0.3F));
    read_out(column, page);
    if (!time_axis_.starts_desync(column)) return {};
    return desync_tick(column);
}

void Plot::read_out(std::size_t column, const GraphPage& page) const {
    const Period& period = time_axis_.columns()[column];
    const auto row = [&](const char* name, std::uint32_t colour, const std::string& value) {
        ui::text(palette::kQuietText, name);
        ImGui::SameLine(px(168));
        ui::text(colour, value);
    };
    const Tick first = std::max(time_axis_.first_tick_of(column), sample_log_.oldest());
    const Tick last = std::min(time_axis_.first_tick_of(column + 1) - 1, sample_log_.newest());
    ui::begin_tooltip();
    // A long page must fit a low window too.
    const bool crowded = px(42) * static_cast<float>(page.graphs.size() + 2) > ImGui::GetIO().DisplaySize.y;
    ImGui::PushFont(crowded ? fonts_.small : fonts_.body);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(6), crowded ? 0 : px(4)});
    if (first == last) {
        row("Tick", palette::kText, fmt::format("{}", first));
    } else {
        row("Worst of ticks", palette::kText, fmt::format("{} to {}", first, last));
    }
    if (period.verdict) row("State hash", look_of(*period.verdict).colour, verdict_name(*period.verdict));
    for (const Graph* graph : page.graphs) {
        for (const Series& series : graph->series) {
            if (!period.sampled || (series.mark == Mark::spikes && period.repair_ticks == 0)) continue;
            row(series.read_out, series.colour,
                number_text(period.*series.value, *graph) + ' ' + graph->unit);
        }
    }
    if (time_axis_.starts_desync(column)) ui::text(palette::kDesync, "Click to inspect this desync");
    ImGui::PopStyleVar();
    ImGui::PopFont();
    ui::end_tooltip();
}

}  // namespace backstep::client
