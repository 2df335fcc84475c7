#include "menu/menu_parts.hpp"

#include <algorithm>
#include <cmath>

namespace backstep::client {
namespace {

constexpr float kMargin = 24;
constexpr int kStyleVariables = 4;

bool painted_button(const char* label, Vec2 size, std::uint32_t colour) {
    const auto lighter = [&](float share) {
        ImVec4 mixed = ImGui::ColorConvertU32ToFloat4(ink(colour));
        for (float* channel : {&mixed.x, &mixed.y, &mixed.z}) *channel = glm::mix(*channel, 1.0F, share);
        return mixed;
    };
    ImGui::PushStyleColor(ImGuiCol_Button, ink(colour));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, lighter(0.12F));
    ImGui::PushStyleColor(ImGuiCol_ButtonActive, lighter(0.24F));
    const bool clicked = ImGui::Button(label, point(size));
    ImGui::PopStyleColor(3);
    return clicked;
}

}  // namespace

MenuPanel::MenuPanel(const char* id, Vec2 area, float anchor, const Fonts& fonts, float width)
    : fonts_(fonts), low_(is_low(area, fonts)) {
    const float scale = fonts.scale;
    width = std::min(width * scale, area.x);
    const float margin = std::min(kMargin * scale, (area.x - width) / 2);
    ImGui::SetNextWindowPos({glm::mix(margin, area.x - margin, anchor), area.y / 2}, ImGuiCond_Always,
                            {anchor, 0.5F});
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, area.y});
    ImGui::SetNextWindowBgAlpha(0.95F);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding,
                        point((low_ ? Vec2(14, 10) : Vec2(kMargin, 18)) * scale));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 10 * scale);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, point((low_ ? Vec2(8, 4) : Vec2(10, 6)) * scale));
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, point((low_ ? Vec2(6, 4) : Vec2(8, 7)) * scale));
    ImGui::Begin(id, nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize);
    ImGui::PushFont(low_ ? fonts.body : fonts.menu);
}

MenuPanel::~MenuPanel() {
    ImGui::PopFont();
    ImGui::End();
    ImGui::PopStyleVar(kStyleVariables);
}

void MenuPanel::heading(std::string_view words) const {
    ImGui::Spacing();
    ImGui::Separator();
    ui::text(palette::kText, words, fonts_.bold);
}

void MenuPanel::label(std::string_view words) const {
    const float end = ImGui::GetCursorPosX() + (low_ ? 82.0F : 108.0F) * fonts_.scale;
    ImGui::AlignTextToFramePadding();
    ui::text(palette::kQuietText, words);
    ImGui::SameLine();
    ImGui::SetCursorPosX(end);
    ImGui::SetNextItemWidth(share(1));
}

float MenuPanel::share(int count) {
    const float gaps = static_cast<float>(count - 1) * ImGui::GetStyle().ItemSpacing.x;
    return std::floor((ImGui::GetContentRegionAvail().x - gaps) / static_cast<float>(count));
}

bool MenuPanel::button(const char* label, float width, std::uint32_t colour) const {
    return painted_button(label, {width > 0 ? width : share(1), (low_ ? 28.0F : 38.0F) * fonts_.scale},
                          colour);
}

bool MenuPanel::option(const char* label, bool chosen, float width) {
    ImGui::PushStyleColor(ImGuiCol_Text, ink(chosen ? palette::kText : palette::kQuietText));
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    const bool clicked = painted_button(label, {width, 0}, chosen ? palette::kChosen : palette::kWell);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    return clicked;
}

bool MenuPanel::option(std::size_t id, std::string_view words, bool chosen, float width) {
    ImGui::PushID(static_cast<int>(id));
    const bool clicked = option("", chosen, width);
    ImGui::PopID();
    const Pen pen;
    pen.write((vector(ImGui::GetItemRectMin()) + vector(ImGui::GetItemRectMax())) / 2.0F,
              ink(chosen ? palette::kText : palette::kQuietText), pen.shortened(words, width), {0.5F, 0.5F});
    return clicked;
}

std::optional<std::size_t> MenuPanel::options(std::string_view name, std::span<const std::string> choices,
                                              std::optional<std::size_t> chosen) const {
    if (choices.empty()) return {};
    label(name);
    ImGui::PushID(name.data(), name.data() + name.size());
    // The words share what room is left, and go on in another row if there is none.
    const float line = share(1);
    const auto text_width = [](const std::string& words) { return Pen().measure(capitalized(words)).x; };
    float spare = share(static_cast<int>(choices.size()));
    for (const std::string& words : choices) spare -= text_width(words) / static_cast<float>(choices.size());
    spare = std::max(spare, ImGui::GetStyle().ItemSpacing.x);
    std::optional<std::size_t> clicked;
    for (std::size_t i = 0; i < choices.size(); ++i) {
        const float width = std::min(std::floor(text_width(choices[i]) + spare), line);
        if (i > 0) ImGui::SameLine();
        if (width > share(1)) {
            ImGui::NewLine();
            label("");
        }
        if (option(i, capitalized(choices[i]), chosen == i, width)) clicked = i;
    }
    ImGui::PopID();
    return clicked;
}

void MenuPanel::picks(std::span<const JoinChoice> offered, Picks& picks) const {
    for (std::size_t i = 0; i < offered.size(); ++i) {
        std::uint8_t& picked = picks.options.at(i);
        picked = static_cast<std::uint8_t>(
            options(capitalized(offered[i].name), offered[i].options, picked).value_or(picked));
    }
}

void MenuPanel::list(const char* id, float height, const std::function<void()>& draw) const {
    ImGui::PushStyleColor(ImGuiCol_ChildBg, ink(palette::kWell));
    ImGui::PushStyleVar(ImGuiStyleVar_ChildRounding, 4 * fonts_.scale);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, fonts_.scale});
    if (ImGui::BeginChild(id, {0, height}, false, ImGuiWindowFlags_NavFlattened)) draw();
    ImGui::EndChild();
    ImGui::PopStyleVar(2);
    ImGui::PopStyleColor();
    ImGui::Spacing();
}

bool MenuPanel::text_box(const char* id, const char* hint, std::string& text, std::size_t max_bytes,
                         ImGuiInputTextFlags flags) {
    note_letters(text);
    std::string buffer = text;
    buffer.resize(std::max(max_bytes, text.size()));
    ImGui::PushStyleColor(ImGuiCol_FrameBg, ink(palette::kTextBox));
    ImGui::PushStyleVar(ImGuiStyleVar_FrameBorderSize, 1);
    ImGui::InputTextWithHint(id, hint, buffer.data(), buffer.size() + 1, flags);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    text = buffer.substr(0, buffer.find('\0'));
    const auto pressed = [](ImGuiKey key) { return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key), false); };
    return ImGui::IsItemDeactivated() && (pressed(ImGuiKey_Enter) || pressed(ImGuiKey_KeyPadEnter));
}

bool ListRow::draw(const std::string& id, float width, const Fonts& fonts) const {
    const Vec2 size(width, kHeight * fonts.scale);
    const Vec2 inset = Vec2(10, 4) * fonts.scale;
    const Vec2 low = vector(ImGui::GetCursorScreenPos()) + inset;
    const Vec2 high = low + size - 2.0F * inset;
    const bool clicked = ImGui::Button(("##" + id).c_str(), point(size));

    const Pen bold(*ImGui::GetWindowDrawList(), fonts.bold);
    const Pen small(*ImGui::GetWindowDrawList(), fonts.small);
    const float room = 0.6F * size.x;
    bold.write(low, ink(palette::kText), bold.shortened(title, room));
    small.write({low.x, high.y}, ink(palette::kQuietText), small.shortened(detail, room), {0, 1});
    small.write({high.x, low.y}, ink(palette::kText), figures, {1, 0});
    small.write(high, ink(palette::kWarning), warning, {1, 1});
    return clicked;
}

std::string capitalized(std::string_view words) {
    std::string text(words);
    if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] = static_cast<char>(text[0] - 'a' + 'A');
    return text;
}

bool draw_progress(std::string_view title, const Progress& progress, Vec2 area, const Fonts& fonts) {
    const MenuPanel panel("progress", area, 0.5F, fonts);
    ui::paragraph(palette::kText, title, fonts.bold);
    ImGui::PushStyleColor(ImGuiCol_PlotHistogram, ink(palette::kPlayButton));
    ImGui::ProgressBar(progress.share, {MenuPanel::share(1), 8 * fonts.scale}, "");
    ImGui::PopStyleColor();
    const auto dots = static_cast<std::size_t>(ImGui::GetTime() * 3) % 4;
    ui::text(palette::kQuietText, progress.step + std::string(dots, '.'));
    return panel.button("Cancel");
}

}  // namespace backstep::client
