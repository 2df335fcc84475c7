#include "overlay/widgets.hpp"

#include <algorithm>
#include <optional>

namespace backstep::client::ui {
namespace {

thread_local std::optional<float> tooltip_edge;
thread_local Vec2 tooltip_size;  ///< On the frame before.

float button_width(const char* label) {
    return ImGui::CalcTextSize(label, nullptr, true).x + 2 * ImGui::GetStyle().FramePadding.x;
}

}  // namespace

void text(std::uint32_t colour, std::string_view words, ImFont* font) {
    if (words.empty()) words = "";  // ImGui takes no null pointer.
    note_letters(words);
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

TooltipsAside::TooltipsAside(float x) {
    tooltip_edge = x;
}

TooltipsAside::~TooltipsAside() {
    tooltip_edge.reset();
}

void begin_tooltip() {
    if (tooltip_edge) {
        const float height = ImGui::GetIO().DisplaySize.y;
        const float pointer = ImGui::GetMousePos().y;
        // One that is too wide for the room there at least stays off the row that it is about.
        const float top = tooltip_size.x <= *tooltip_edge ? pointer - tooltip_size.y / 2
                          : 2 * pointer < height          ? height
                                                          : 0;
        ImGui::SetNextWindowPos({std::max(*tooltip_edge - tooltip_size.x, 0.0F),
                                 std::max(std::min(top, height - tooltip_size.y), 0.0F)});
    }
    ImGui::BeginTooltip();
}

void end_tooltip() {
    tooltip_size = vector(ImGui::GetWindowSize());
    ImGui::EndTooltip();
}

void tooltip(std::string_view words) {
    if (!ImGui::IsItemHovered()) return;
    const float em = ImGui::GetFontSize();
    begin_tooltip();
    ImGui::PushTextWrapPos(std::clamp(tooltip_edge.value_or(FLT_MAX) - 2 * em, 10 * em, 26 * em));
    text(palette::kText, words);
    ImGui::PopTextWrapPos();
    end_tooltip();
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
