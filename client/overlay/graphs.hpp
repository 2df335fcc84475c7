#pragma once

#include "overlay/gui.hpp"
#include "overlay/timeline.hpp"

namespace backstep::client {

/// The stack of graphs over one tick axis, as a single ImGui item.
class Graphs {
public:
    /// The least height at which the graphs can be read.
    static float min_height(const Fonts& fonts);

    /// Shows `span_ticks` up to `last_tick`. Returns by how many ticks the mouse dragged them to the right.
    float draw(const History& history, Tick last_tick, Tick span_ticks, Vec2 size, const Fonts& fonts);

private:
    Timeline timeline_;
};

}  // namespace backstep::client
