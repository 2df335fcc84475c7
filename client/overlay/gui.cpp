#include "overlay/gui.hpp"

#include <utf8.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <string>

#include "overlay/palette.hpp"
#include "runtime/platform/process.hpp"

namespace backstep::client {
namespace {

// Pairs of first and last code points. The last three are dashes and quotation marks, an arrow, and a root.
constexpr std::array<ImWchar, 3> kAscii{0x20, 0x7E, 0};
constexpr std::array<ImWchar, 13> kLatinGreekCyrillic{0x20,   0x24F,  0x370,  0x4FF,  0x1E00, 0x1EFF, 0x2010,
                                                      0x2026, 0x2191, 0x2191, 0x221A, 0x221A, 0};
/// With more, the atlas of the largest text would not fit a texture.
constexpr std::size_t kMaxForeignLetters = 1500;

thread_local std::vector<ImWchar> noted_letters;

bool is_ours(char32_t letter) {
    for (std::size_t i = 0; kLatinGreekCyrillic[i] != 0; i += 2) {
        if (letter >= kLatinGreekCyrillic[i] && letter <= kLatinGreekCyrillic[i + 1]) return true;
    }
    return false;
}

/// DejaVu, or else ImGui's own pixel font.
ImFont* load_font(const char* file, float size, const ImWchar* glyphs) {
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    ImFontConfig config;
    config.SizePixels = std::round(size);
    config.OversampleH = 2;
    for (const std::filesystem::path& folder : runtime::own_font_folders()) {
        if (std::ifstream(folder / file))
            return atlas.AddFontFromFileTTF((folder / file).string().c_str(), config.SizePixels, &config,
                                            glyphs);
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

void note_letters(std::string_view text) {
    if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return;
    for (const char32_t letter : utf8::utf8to32(utf8::replace_invalid(text))) {
        if (letter < 0x80 || letter > IM_UNICODE_CODEPOINT_MAX || is_ours(letter)) continue;
        if (noted_letters.size() < kMaxForeignLetters && std::ranges::count(noted_letters, letter) == 0)
            noted_letters.push_back(static_cast<ImWchar>(letter));
    }
}

std::span<const ImWchar> foreign_letters() {
    return noted_letters;
}

Fonts add_fonts(float scale, std::span<const FallbackFont> fallbacks) {
    const auto for_names = [&](const char* file, float size) {
        ImFont* font = load_font(file, size * scale, kLatinGreekCyrillic.data());
        for (const FallbackFont& fallback : fallbacks) {
            ImFontConfig config;
            config.MergeMode = true;
            config.FontDataOwnedByAtlas = false;  // so it takes a copy
            config.FontNo = fallback.face;
            config.OversampleH = 1;
            config.PixelSnapH = true;
            // Their sizes count tall lines, and their letters have more strokes to show.
            ImGui::GetIO().Fonts->AddFontFromMemoryTTF(
                const_cast<char*>(fallback.file.data()), static_cast<int>(fallback.file.size()),
                std::round(1.2F * size * scale), &config, fallback.ranges.data());
        }
        return font;
    };
    ImFont* body = for_names("DejaVuSans.ttf", 14);  // the default: first
    return {.small = for_names("DejaVuSans.ttf", 12),
            .body = body,
            .bold = for_names("DejaVuSans-Bold.ttf", 14),
            .menu = for_names("DejaVuSans.ttf", 16),
            .mono = load_font("DejaVuSansMono.ttf", 14 * scale, kAscii.data()),
            .score = load_font("DejaVuSans-Bold.ttf", 26 * scale, kAscii.data()),
            .banner = load_font("DejaVuSans-Bold.ttf", 64 * scale, kAscii.data()),
            .scale = scale};
}

Vec2 Pen::measure(std::string_view text) const {
    if (text.empty()) return {0, font_->FontSize};
    note_letters(text);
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
