#include "overlay/widgets.hpp"

#include <algorithm>

namespace backstep::client::ui {
namespace {

float button_width(const char* label) {
    return ImGui::CalcTextSize(label, nullptr, true).x + 2 * ImGui::GetStyle().FramePadding.x;
}

}  // namespace

void text(std::uint32_t colour, std::string_view words, ImFont* font) {
    if (words.empty()) words = "";  // ImGui takes no null pointer.
    ImGui::PushFont(font != nullptr ? font : ImGui::GetFont());
    ImGui::PushStyleColor(ImGuiCol_Text, ink(colour));
    ImGui::TextUnformatted(words.data(), words.data() + words.size());
    ImGui::PopStyleColor();
    ImGui::PopFont();
}

void paragraph(std::uint32_t colour, std::string_view words, ImFont* font) {
    ImGui::PushTextWrapPos();
    text(colour, words, font);
    ImGui::PopTextWrapPos();
}

void text_at_right(std::uint32_t colour, std::string_view words) {
    const float spare = ImGui::GetContentRegionAvail().x - Pen().measure(words).x;
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(spare, 0.0F));
    text(colour, words);
}

void tooltip(std::string_view words) {
    if (!ImGui::IsItemHovered()) return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(26 * ImGui::GetFontSize());
    text(palette::kText, words);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

bool coloured_button(const char* label, std::uint32_t colour) {
    constexpr std::uint32_t kBrighter = 0x181818;
    ImGui::PushStyleColor(ImGuiCol_Button, ink(colour));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, ink(colour + kBrighter));
    ImGui::PushStyleColor(ImGuiCol_ButtonActive, ink(colour + 2 * kBrighter));
    const bool clicked = ImGui::Button(label);
    ImGui::PopStyleColor(3);
    return clicked;
}

bool choice(const char* label, bool chosen) {
    return chosen ? coloured_button(label, palette::kChosen) : ImGui::Button(label);
}

void flow(const char* label) {
    const float right = ImGui::GetWindowPos().x + ImGui::GetContentRegionMax().x;
    if (ImGui::GetItemRectMax().x + ImGui::GetStyle().ItemSpacing.x + button_width(label) <= right)
        ImGui::SameLine();
}

void at_right(const char* label) {
    ImGui::SameLine(ImGui::GetContentRegionMax().x - button_width(label));
}

void table_head(std::initializer_list<const char*> titles) {
    ImGui::TableNextRow();
    ImGui::TableSetBgColor(ImGuiTableBgTarget_RowBg0, ink(palette::kPanel));
    for (const char* title : titles) {
        ImGui::TableNextColumn();
        text(palette::kQuietText, title);
    }
}

void begin_panel(const char* id, Vec2 corner, Vec2 size, ImGuiWindowFlags more) {
    ImGui::SetNextWindowPos(point(corner));
    ImGui::SetNextWindowSize(point(size));
    ImGui::Begin(id, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav |
                     ImGuiWindowFlags_NoScrollWithMouse | more);
}

}  // namespace backstep::client::ui
