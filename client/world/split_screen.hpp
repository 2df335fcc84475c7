#pragma once

#include <backstep/math.hpp>

#include <vector>

namespace backstep::client {

/// A part of the window, in the GUI's coordinates.
struct Area {
    Vec2 size{};
    Vec2 corner{};  ///< The top left one.
};

/// The panes of 1 to 4 players in the top left `size` of the window, in reading order, with gaps between
/// them.
std::vector<Area> split_screen(Vec2 size, std::size_t players);

}  // namespace backstep::client
