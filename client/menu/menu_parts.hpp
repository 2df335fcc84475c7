// What the menus are made of. Unlike the overlay's panels, they take the keyboard and a gamepad too.
#pragma once

#include <backstep/match.hpp>
#include <backstep/payload.hpp>

#include "overlay/widgets.hpp"

namespace backstep::client {

/// A window for as long as this lives. It is as tall as what it holds, and scrolls if `area` is lower.
class MenuPanel {
public:
    static constexpr float kWidth = 460;

    /// `anchor` places it across the top left `area` of the window: 0 at the left, 0.5 in the middle.
    MenuPanel(const char* id, Vec2 area, float anchor, const Fonts& fonts, float width = kWidth);
    ~MenuPanel();
    MenuPanel(const MenuPanel&) = delete;
    MenuPanel& operator=(const MenuPanel&) = delete;

    /// Then all that is in it stands closer together.
    [[nodiscard]] static bool is_low(Vec2 area, const Fonts& fonts) { return area.y < 620 * fonts.scale; }

    void heading(std::string_view words) const;
    /// Begins a line with its name. The next item fills the rest.
    void label(std::string_view words) const;
    /// The width of each of `count` items that share what is left of the line.
    [[nodiscard]] static float share(int count);
    /// A tall one. Without a width, it fills the line.
    [[nodiscard]] bool button(const char* label, float width = 0,
                              std::uint32_t colour = palette::kButton) const;
    /// One of a row of choices.
    [[nodiscard]] static bool option(const char* label, bool chosen, float width);
    /// The same for words from elsewhere, which stay plain text. `id` tells it from the others.
    [[nodiscard]] static bool option(std::size_t id, std::string_view words, bool chosen, float width);
    /// A line with this name and a row of choices, or several rows. Returns the one that was clicked.
    [[nodiscard]] std::optional<std::size_t> options(std::string_view name,
                                                     std::span<const std::string> choices,
                                                     std::optional<std::size_t> chosen) const;
    /// A line for each of `offered`. `picks` has an option for each.
    void picks(std::span<const JoinChoice> offered, Picks& picks) const;
    /// Calls `draw` in a scrolling box.
    void list(const char* id, float height, const std::function<void()>& draw) const;
    /// True when Enter is pressed in it.
    static bool text_box(const char* id, const char* hint, std::string& text, std::size_t max_bytes,
                         ImGuiInputTextFlags flags = ImGuiInputTextFlags_None);

private:
    const Fonts& fonts_;
    bool low_;
};

/// A button of two lines, for a list.
struct ListRow {
    static constexpr float kHeight = 38;

    std::string title;
    std::string detail;
    std::string figures;
    const char* warning = "";

    /// True if it is clicked.
    [[nodiscard]] bool draw(const std::string& id, float width, const Fonts& fonts) const;
};

std::string capitalized(std::string_view words);

/// How far joining has come.
struct Progress {
    std::string step;
    float share = 0;
};

/// True if the player gives up.
[[nodiscard]] bool draw_progress(std::string_view title, const Progress& progress, Vec2 area,
                                 const Fonts& fonts);

}  // namespace backstep::client
