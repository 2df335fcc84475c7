#include "overlay/gui.hpp"

#include <imgui_impl_glfw.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <string>

#include "overlay/palette.hpp"
#include "window.hpp"

namespace backstep::client {
namespace {

// Pairs of first and last code points.
constexpr std::array<ImWchar, 3> kAscii{0x20, 0x7E, 0};
constexpr std::array<ImWchar, 7> kLatinGreekCyrillic{0x20, 0x24F, 0x370, 0x4FF, 0x1E00, 0x1EFF, 0};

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

void set_style(float scale) {
    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowPadding = {12, 10};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {6, 4};
    style.FrameRounding = 4;
    style.PopupRounding = 4;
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
    set(ImGuiCol_Button, ink(0x262E3C));
    set(ImGuiCol_ButtonHovered, ink(0x3B475C));
    set(ImGuiCol_ButtonActive, ink(0x4A5B78));
    set(ImGuiCol_ScrollbarBg, ink(0, 0));
}

}  // namespace

Gui::Gui(const Window& window) : window_(window), context_(ImGui::CreateContext(), ImGui::DestroyContext) {
    ImGui::GetIO().IniFilename = nullptr;
    const float scale = window.text_scale();
    fonts_.scale = scale;
    fonts_.body =
        load_font("DejaVuSans.ttf", 14 * scale, kLatinGreekCyrillic.data());  // the first is the default
    fonts_.small = load_font("DejaVuSans.ttf", 12 * scale, kLatinGreekCyrillic.data());
    fonts_.bold = load_font("DejaVuSans-Bold.ttf", 14 * scale, kLatinGreekCyrillic.data());
    fonts_.score = load_font("DejaVuSans-Bold.ttf", 26 * scale, kAscii.data());
    fonts_.banner = load_font("DejaVuSans-Bold.ttf", 64 * scale, kAscii.data());
    set_style(scale);
    ImGui_ImplGlfw_InitForVulkan(window.get(), true);
}

Gui::~Gui() {
    ImGui_ImplGlfw_Shutdown();
}

void Gui::begin_frame() {
    ImGuiIO& io = ImGui::GetIO();
    io.ConfigFlags = window_.mouse_captured() ? ImGuiConfigFlags_NoMouse : ImGuiConfigFlags_None;
    ImGui_ImplGlfw_NewFrame();
    io.DisplaySize = {std::max(io.DisplaySize.x, 1.0F), std::max(io.DisplaySize.y, 1.0F)};
    ImGui::NewFrame();
}

ImDrawData& Gui::end_frame() {
    ImGui::Render();
    return *ImGui::GetDrawData();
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
    list_.AddText(font_, font_->FontSize, point(at - size * anchor), colour, text.data(),
                  text.data() + text.size());
    return size.x;
}

}  // namespace backstep::client
