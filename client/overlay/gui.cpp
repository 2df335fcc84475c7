#include "overlay/gui.hpp"

#include <unistd.h>

#include <array>
#include <cmath>
#include <string>

#include "overlay/palette.hpp"

namespace backstep::client {
namespace {

// Pairs of first and last code points. The last pair is dashes and quotation marks.
constexpr std::array<ImWchar, 3> kAscii{0x20, 0x7E, 0};
constexpr std::array<ImWchar, 9> kLatinGreekCyrillic{0x20,   0x24F,  0x370,  0x4FF, 0x1E00,
                                                     0x1EFF, 0x2010, 0x2026, 0};

/// DejaVu from where the large distributions keep it, or else ImGui's own pixel font.
ImFont* load_font(const char* file, float size, const ImWchar* glyphs) {
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    ImFontConfig config;
    config.SizePixels = std::round(size);
    config.OversampleH = 2;
    for (const char* folder : {"truetype/dejavu", "dejavu-sans-fonts", "dejavu", "TTF", "truetype"}) {
        const std::string path = std::string("/usr/share/fonts/") + folder + '/' + file;
        if (access(path.c_str(), R_OK) == 0) {
            return atlas.AddFontFromFileTTF(path.c_str(), config.SizePixels, &config, glyphs);
        }
    }
    return atlas.AddFontDefault(&config);
}

}  // namespace

ImGuiStyle our_style(float scale) {
    ImGuiStyle style;
    style.WindowPadding = {12, 10};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {6, 4};
    style.FrameRounding = 4;
    style.PopupRounding = 4;
    style.GrabRounding = 3;
    style.TabRounding = 4;
    style.CellPadding = {5, 2};
    style.ScrollbarSize = 8;
    style.WindowBorderSize = 0;
    style.ScaleAllSizes(scale);
    const auto set = [&](ImGuiCol role, ImU32 colour) {
        style.Colors[role] = ImGui::ColorConvertU32ToFloat4(colour);
    };
    set(ImGuiCol_Text, ink(palette::kText));
    set(ImGuiCol_PopupBg, ink(0x0A0D12, 0.96F));
    set(ImGuiCol_Border, ink(palette::kRule));
    set(ImGuiCol_Separator, ink(palette::kRule));
    set(ImGuiCol_WindowBg, ink(palette::kPanel, 0.88F));
    for (const ImGuiCol role : {ImGuiCol_Button, ImGuiCol_FrameBg, ImGuiCol_Tab})
        set(role, ink(palette::kControl));
    for (const ImGuiCol role : {ImGuiCol_ButtonHovered, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive,
                                ImGuiCol_HeaderHovered, ImGuiCol_TabHovered})
        set(role, ink(0x3B475C));
    for (const ImGuiCol role :
         {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TabActive})
        set(role, ink(palette::kChosen));
    set(ImGuiCol_SliderGrab, ink(palette::kPending));
    set(ImGuiCol_SliderGrabActive, ink(palette::kQuietText));
    set(ImGuiCol_NavHighlight, ink(palette::kText));
    set(ImGuiCol_TextDisabled, ink(palette::kPending));
    set(ImGuiCol_CheckMark, ink(palette::kText));
    set(ImGuiCol_TableRowBg, ink(palette::kWell));
    set(ImGuiCol_TableRowBgAlt, ink(0, 0));
    set(ImGuiCol_ScrollbarBg, ink(0, 0));
    return style;
}

Fonts add_fonts(float scale) {
    ImFont* body = load_font("DejaVuSans.ttf", 14 * scale, kLatinGreekCyrillic.data());  // the default: first
    return {.small = load_font("DejaVuSans.ttf", 12 * scale, kLatinGreekCyrillic.data()),
            .body = body,
            .bold = load_font("DejaVuSans-Bold.ttf", 14 * scale, kLatinGreekCyrillic.data()),
            .menu = load_font("DejaVuSans.ttf", 16 * scale, kLatinGreekCyrillic.data()),
            .mono = load_font("DejaVuSansMono.ttf", 14 * scale, kAscii.data()),
            .score = load_font("DejaVuSans-Bold.ttf", 26 * scale, kAscii.data()),
            .banner = load_font("DejaVuSans-Bold.ttf", 64 * scale, kAscii.data()),
            .scale = scale};
}

Vec2 Pen::measure(std::string_view text) const {
    if (text.empty()) return {0, font_->FontSize};
    const ImVec2 size =
        font_->CalcTextSizeA(font_->FontSize, FLT_MAX, 0, text.data(), text.data() + text.size());
    return {size.x, size.y};
}

float Pen::write(Vec2 at, ImU32 colour, std::string_view text, Vec2 anchor) const {
    if (text.empty()) return 0;
    const Vec2 size = measure(text);
    list_.AddText(font_, font_->FontSize, point(origin_ + at - size * anchor), colour, text.data(),
                  text.data() + text.size());
    return size.x;
}

std::string Pen::shortened(std::string_view text, float width) const {
    if (text.empty() || measure(text).x <= width) return std::string(text);
    const char* end = text.data();
    font_->CalcTextSizeA(font_->FontSize, width - measure("...").x, 0, text.data(), text.data() + text.size(),
                         &end);
    return std::string(text.data(), end) + "...";
}

}  // namespace backstep::client
