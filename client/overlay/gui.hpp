// The fonts, the style and the pen that all panels share.
#pragma once

#include <backstep/math.hpp>

#include <imgui.h>

#include <span>
#include <string>
#include <vector>

namespace backstep::client {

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

/// A font of the system's, for letters that ours lack.
struct FallbackFont {
    std::string file;  ///< Its contents.
    int face = 0;
    std::vector<ImWchar> ranges{0};  ///< Pairs of first and last letters, and a zero.
};

/// Adds ours to the current ImGui context. The body's font is the first. `fallbacks` must last until the
/// atlas is built.
Fonts add_fonts(float scale, std::span<const FallbackFont> fallbacks = {});

/// Whatever draws text from elsewhere calls this, as Pen and the widgets do.
void note_letters(std::string_view text);
/// The first 1,500 that were noted on this thread and that our own fonts lack, in that order.
std::span<const ImWchar> foreign_letters();
ImGuiStyle our_style(float scale);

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
    /// Places count from `origin`.
    Pen(ImDrawList& list, const ImFont* font, Vec2 origin = {}) : list_(list), font_(font), origin_(origin) {}

    [[nodiscard]] Vec2 measure(std::string_view text) const;
    /// `anchor` says which point of the text goes at `at`: (0, 0) is its top left, (1, 1) its bottom right.
    /// Returns the width.
    float write(Vec2 at, ImU32 colour, std::string_view text, Vec2 anchor = {0, 0}) const;
    /// `text`, or as much of it as fits into `width` with "..." after it.
    [[nodiscard]] std::string shortened(std::string_view text, float width) const;

private:
    ImDrawList& list_;
    const ImFont* font_;
    Vec2 origin_;
};

}  // namespace backstep::client
