// Which graphs there are, and on which page.
#pragma once

#include <array>
#include <span>

#include "overlay/sample_log.hpp"

namespace backstep::client {

/// Spikes are bars of something rare, drawn wider so that they are not lost among the others.
enum class Mark : std::uint8_t { bars, spikes, line };
/// A square root keeps everyday values readable beside a spike that is a hundred times as large. A centred
/// scale has zero in the middle.
enum class Scale : std::uint8_t { linear, square_root, centred };

struct Series {
    const char* name = nullptr;  ///< For the legend.
    const char* read_out = nullptr;
    float Period::*value = nullptr;
    Mark mark = Mark::line;
    std::uint32_t colour = 0;
};

struct Graph {
    const char* title;
    const char* unit;
    const char* help;
    Scale scale;
    int decimals;
    float least_top;  ///< Keeps noise from filling the graph.
    std::vector<Series> series;
    bool has_budget = false;  ///< It shows the length of a tick as a line.
};

struct GraphPage {
    const char* name;
    std::vector<const Graph*> graphs;
};

std::span<const GraphPage> graph_pages();

}  // namespace backstep::client
