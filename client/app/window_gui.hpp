#pragma once

#include <memory>

#include "app/system_fonts.hpp"

namespace backstep::client {

class Gamepad;
class Window;

/// Gives the current ImGui context our fonts and style.
Fonts dress_gui(float scale, std::span<const FallbackFont> fallbacks = {});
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
    void set_scale(float scale) { fonts_ = dress_gui(scale, system_fonts_.fonts()); }
    /// True if letters have been drawn that the next `set_scale` will have a font for.
    [[nodiscard]] bool finds_new_letters() { return system_fonts_.cover(foreign_letters()); }
    void begin_frame(bool with_gamepad);
    /// Valid until the next frame begins.
    ImDrawData& end_frame();

private:
    const Window& window_;
    std::unique_ptr<ImGuiContext, void (*)(ImGuiContext*)> context_;
    SystemFonts system_fonts_;
    Fonts fonts_;
};

}  // namespace backstep::client
