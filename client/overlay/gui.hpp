#pragma once

#include <imgui.h>

#include <memory>
#include <span>
#include <string>

#include "base/math.hpp"

namespace backstep::client {

class Gamepad;
class Window;

struct Fonts {
    ImFont* small = nullptr;
    ImFont* body = nullptr;
    ImFont* bold = nullptr;
    ImFont* menu = nullptr;
    ImFont* mono = nullptr;    ///< ASCII only.
    ImFont* score = nullptr;   ///< ASCII only.
    ImFont* banner = nullptr;  ///< ASCII only.
    float scale = 1;           ///< For every length, which the code gives for an ordinary screen.
};

/// Gives the current ImGui context our fonts and style.
Fonts dress_gui(float scale);
/// Before ImGui begins a frame: lets the pad move through menus.
void steer_gui(const Gamepad& pad);

/// The Dear ImGui context with our fonts and style, fed by one window.
class Gui {
public:
    explicit Gui(const Window& window);
    ~Gui();
    Gui(const Gui&) = delete;
    Gui& operator=(const Gui&) = delete;

    [[nodiscard]] const Fonts& fonts() const { return fonts_; }
    /// Makes the fonts, before the first frame or between two. Whatever paints them must be made anew.
    void set_scale(float scale) { fonts_ = dress_gui(scale); }
    void begin_frame();
    /// Valid until the next frame begins.
    ImDrawData& end_frame();

private:
    const Window& window_;
    std::unique_ptr<ImGuiContext, void (*)(ImGuiContext*)> context_;
    Fonts fonts_;
};

/// From 0xRRGGBB.
constexpr ImU32 ink(std::uint32_t rgb, float opacity = 1) {
    return IM_COL32(rgb >> 16U & 0xFFU, rgb >> 8U & 0xFFU, rgb & 0xFFU, static_cast<unsigned>(opacity * 255));
}

inline Vec2 vector(ImVec2 v) {
    return {v.x, v.y};
}

inline ImVec2 point(Vec2 v) {
    return {v.x, v.y};
}

/// Draws text as it is: ImGui's own functions would read a player's name as a format or as an id.
class Pen {
public:
    /// For the current window and font.
    Pen() : Pen(*ImGui::GetWindowDrawList(), ImGui::GetFont()) {}
    Pen(ImDrawList& list, const ImFont* font) : list_(list), font_(font) {}

    [[nodiscard]] Vec2 measure(std::string_view text) const;
    /// `anchor` says which point of the text goes at `at`: (0, 0) is its top left, (1, 1) its bottom right.
    /// Returns the width.
    float write(Vec2 at, ImU32 colour, std::string_view text, Vec2 anchor = {0, 0}) const;
    /// `text`, or as much of it as fits into `width` with "..." after it.
    [[nodiscard]] std::string shortened(std::string_view text, float width) const;

private:
    ImDrawList& list_;
    const ImFont* font_;
};

}  // namespace backstep::client
