#pragma once

#include <functional>

#include "overlay/graphs.hpp"
#include "overlay/inspector.hpp"
#include "overlay/panels.hpp"

namespace backstep::client {

/// The panel at the right of the window: the graphs or the inspector above, and the tabs below. In a low
/// window they are the first tab. It knows no game and no connection.
class Sidebar {
public:
    /// What the user asked for, and is looking at. It points into the log and the sidebar.
    struct Requests {
        LabFault fault = LabFault::none;
        const ListedDesync* inspected = nullptr;
        const ListedDesync* pointed_at = nullptr;  ///< The one under the pointer, or else the inspected one.
        std::span<const FieldDifference> differences;  ///< Of that one.
        std::string_view watched;                      ///< The object that the camera should look at.
        const SampleLog* to_save = nullptr;
    };

    /// What the program around it can do. Whatever it cannot is left out.
    struct Host {
        const char* hiding_hint = "";
        bool paints_background = false;
        bool has_faulty_steps = false;      ///< For the lab's second and third fault.
        ViewOptions* view = nullptr;        ///< Changed as the user does.
        std::function<void()> draw_motion;  ///< Fills a tab of that name.
    };

    static float width(float window_width, const Fonts& fonts);

    /// Changes `conditions` as the user does.
    [[nodiscard]] Requests draw(const MatchLog& log, Conditions& conditions, const Fonts& fonts,
                                const Host& host);

    /// Shows it for a few seconds.
    void tell(std::string news);

private:
    /// Returns what is to be saved, or null.
    const SampleLog* draw_upper_part(const MatchLog& log, float height, const Fonts& fonts);
    void select(std::size_t number);

    Graphs graphs_;
    Inspector inspector_;
    std::size_t selected_ = 0;  ///< The number of the desync in the inspector, or zero for the graphs.
    bool just_selected_ = false;
    std::string news_;
    double news_time_s_ = 0;
};

}  // namespace backstep::client
