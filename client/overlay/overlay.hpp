#pragma once

#include "overlay/graphs.hpp"

namespace backstep::client {

/// The panel at the right of the window: its buttons, the graphs and the list of desyncs.
class Overlay {
public:
    /// What the user asked for.
    struct Requests {
        bool inject_desync = false;
    };

    static float width(float window_width, const Fonts& fonts);

    [[nodiscard]] Requests draw(const History& live, const Fonts& fonts);

private:
    void draw_time_controls(const History& live);
    void draw_graphs(const History& live, const Fonts& fonts);
    void pause(const History& live);

    Graphs graphs_;
    int span_s_ = 20;
    /// A copy, so that what is being read stays however long the match goes on.
    std::optional<History> paused_;
    float ticks_back_ = 0;  ///< How far the paused graphs have been dragged into the past.
};

}  // namespace backstep::client
