#pragma once

#include <imgui.h>

#include <memory>
#include <string_view>

#include "base/math.hpp"

namespace backstep::client {

class Window;

struct Fonts {
    ImFont* small = nullptr;
    ImFont* body = nullptr;
    ImFont* bold = nullptr;
    ImFont* score = nullptr;   ///< ASCII only.
    ImFont* banner = nullptr;  ///< ASCII only.
    float scale = 1;           ///< For every length, which the code gives for an ordinary screen.
};

/// The Dear ImGui context with our fonts and style, fed by one window.
class Gui {
public:
    explicit Gui(const Window& window);
    ~Gui();
    Gui(const Gui&) = delete;
    Gui& operator=(const Gui&) = delete;

    [[nodiscard]] const Fonts& fonts() const { return fonts_; }
    void begin_frame();
    /// Valid until the next frame begins.
    ImDrawData& end_frame();

private:
    const Window& window_;
    std::unique_ptr<ImGuiContext, void (*)(ImGuiContext*)> context_;
    Fonts fonts_;
};

inline ImVec2 point(Vec2 v) {
    return {v.x, v.y};
}

/// Draws text as it is: ImGui's own functions would read a player's name as a format or as an id.
class Pen {
public:
    Pen(ImDrawList& list, const ImFont* font) : list_(list), font_(font) {}

    [[nodiscard]] Vec2 measure(std::string_view text) const;
    /// `anchor` says which point of the text goes at `at`: (0, 0) is its top left, (1, 1) its bottom right.
    /// Returns the width.
    float write(Vec2 at, ImU32 colour, std::string_view text, Vec2 anchor = {0, 0}) const;

private:
    ImDrawList& list_;
    const ImFont* font_;
};

}  // namespace backstep::client
