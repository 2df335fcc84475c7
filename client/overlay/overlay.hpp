#pragma once

#include <functional>

#include "overlay/graphs.hpp"
#include "overlay/inspector.hpp"
#include "overlay/panels.hpp"

namespace backstep::client {

/// The panel at the right of the window: the graphs or the inspector above, and the tabs below. It knows no
/// game and no connection.
class Overlay {
public:
    /// What the user asked for, and is looking at. It points into the log and the overlay.
    struct Requests {
        LabFault fault = LabFault::none;
        const ListedDesync* inspected = nullptr;
        const ListedDesync* pointed_at = nullptr;  ///< The one under the pointer, or else the inspected one.
        std::span<const FieldDifference> differences;  ///< Of that one.
        std::string_view watched;                      ///< The object that the camera should look at.
    };

    static float width(float window_width, const Fonts& fonts);

    /// Changes `conditions` and `view` as the user does. `draw_motion`, if given, fills a tab of that name.
    [[nodiscard]] Requests draw(const MatchLog& log, Conditions& conditions, ViewOptions& view,
                                const Fonts& fonts, const std::function<void()>& draw_motion = {});

private:
    void draw_upper_part(const MatchLog& log, float height, const Fonts& fonts);
    void select(std::size_t number);

    Graphs graphs_;
    Inspector inspector_;
    std::size_t selected_ = 0;  ///< The number of the desync in the inspector, or zero for the graphs.
};

}  // namespace backstep::client
