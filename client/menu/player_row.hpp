#pragma once

#include <optional>
#include <vector>

#include "overlay/widgets.hpp"

namespace backstep::client {

/// A line of a menu's list of players.
struct PlayerRow {
    static constexpr float kHeight = 28;

    std::string_view name;
    std::string remark{};
    bool troubled = false;
    std::vector<const char*> buttons{};

    /// Returns the place of the button that was clicked. The buttons go by the name, so a click that begins
    /// on one player cannot end on another as the list changes.
    [[nodiscard]] std::optional<std::size_t> draw(const Fonts& fonts) const;
};

}  // namespace backstep::client
