#pragma once

#include "overlay/gui.hpp"
#include "overlay/match_log.hpp"
#include "overlay/time_axis.hpp"

namespace backstep::client {

/// The graphs over their one tick axis, with the buttons that pause and zoom them and turn their pages.
class Graphs {
public:
    struct Choice {
        std::optional<std::size_t> desync;  ///< The number of the one that was clicked.
        const SampleLog* to_save = nullptr;
    };

    /// Fills `height`. If that is too little, all but the tick axis scrolls.
    Choice draw(const MatchLog& log, float height, const Fonts& fonts);
    /// Pauses and zooms in, with `tick` in the middle.
    void show_tick(const SampleLog& live, Tick tick);

private:
    /// True if the user wants the data saved.
    bool draw_controls(const SampleLog& live);
    /// Returns the tick of the desync that was clicked.
    std::optional<Tick> draw_page(const SampleLog& live, const Fonts& fonts);
    void pause(const SampleLog& live);

    TimeAxis time_axis_;
    float width_ = 0;  ///< Of the page, beside its scroll bar.
    float page_bottom_ = 0;
    std::size_t page_ = 0;
    int span_s_ = 20;
    /// A copy, so that what is being read stays however long the match goes on.
    std::optional<SampleLog> paused_;
    float ticks_back_ = 0;  ///< How far the paused graphs have been dragged into the past.
};

}  // namespace backstep::client
