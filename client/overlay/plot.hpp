#pragma once

#include "overlay/graph_list.hpp"
#include "overlay/gui.hpp"
#include "overlay/time_axis.hpp"

namespace backstep::client {

/// Draws one frame's graphs into the current window, from the top down.
class Plot {
public:
    // Lengths on an ordinary screen.
    static constexpr float kHeading = 22;
    static constexpr float kStrip = 36;
    static constexpr float kAxis = 20;
    static constexpr float kGutter = 30;

    Plot(const SampleLog& sample_log, const TimeAxis& time_axis, const Fonts& fonts, Vec2 corner,
         float width);

    void verdict_strip();
    void graph(const Graph& graph, float height);
    void axis();
    /// After drawing, for the pointer `at`: what a graph means if that is on its title, and otherwise a
    /// cursor through all graphs with their values. Returns the tick of a desync that starts there.
    [[nodiscard]] std::optional<Tick> explain(Vec2 at, const GraphPage& page) const;

private:
    struct ValueAxis;

    [[nodiscard]] float px(float length) const { return std::round(length * fonts_.scale); }
    [[nodiscard]] Tick end_tick() const { return time_axis_.first_tick_of(time_axis_.columns().size()); }
    [[nodiscard]] float x_of_tick(Tick tick) const {
        return std::round(left_ + time_axis_.position_of(tick) * (right_ - left_));
    }
    [[nodiscard]] float x_of(std::size_t column) const { return x_of_tick(time_axis_.first_tick_of(column)); }
    [[nodiscard]] Tick desync_tick(std::size_t column) const;
    template <class Visit>
    void for_each_grid_tick(const Visit& visit) const;
    void fill(float x0, float y0, float x1, float y1, ImU32 colour) const {
        list_.AddRectFilled({x0, y0}, {x1, y1}, colour);
    }

    [[nodiscard]] float budget_ms() const { return 1000.0F / static_cast<float>(sample_log_.tick_rate()); }
    void heading(const char* title, std::string_view unit, const char* help);
    void legend(std::string_view text, std::uint32_t colour, Mark mark);
    void well(float height);
    void desync_flags(float top, float bottom);
    [[nodiscard]] float top_of(const Graph& graph) const;
    void budget_line(const ValueAxis& values) const;
    void cut_off_peaks(const Graph& graph, const ValueAxis& values) const;
    void bars(const Series& series, const ValueAxis& values) const;
    void line(const Series& series, const ValueAxis& values) const;
    void read_out(std::size_t column, const GraphPage& page) const;

    const SampleLog& sample_log_;
    const TimeAxis& time_axis_;
    const Fonts& fonts_;
    ImDrawList& list_;
    Pen small_;
    float margin_;
    float left_;
    float right_;
    float y_;  ///< The bottom of what was drawn last.
    Tick grid_step_;
    float first_well_top_ = FLT_MAX;
    float last_well_bottom_ = 0;
    float title_end_ = 0;
    float legend_start_ = 0;
    // What the pointer is on.
    const char* help_ = nullptr;
    std::optional<std::size_t> flagged_column_;
};

}  // namespace backstep::client
