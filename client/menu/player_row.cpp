#include "menu/player_row.hpp"

namespace backstep::client {

std::optional<std::size_t> PlayerRow::draw(const Fonts& fonts) const {
    const Vec2 button = Vec2(76, kHeight) * fonts.scale;
    const float gap = 8 * fonts.scale;
    const float width =
        ImGui::GetContentRegionAvail().x - static_cast<float>(buttons.size()) * (button.x + fonts.scale);
    const Vec2 left = vector(ImGui::GetCursorScreenPos()) + Vec2(gap, button.y / 2);
    ImGui::Dummy({width, button.y});
    if (ImGui::IsItemVisible()) {
        const Pen pen(*ImGui::GetWindowDrawList(), fonts.body);
        pen.write(left, ink(palette::kText), pen.shortened(name, width - pen.measure(remark).x - 3 * gap),
                  {0, 0.5F});
        pen.write(left + Vec2(width - 2 * gap, 0), ink(troubled ? palette::kWarning : palette::kQuietText),
                  remark, {1, 0.5F});
    }
    std::optional<std::size_t> clicked;
    ImGui::PushID(static_cast<int>(std::hash<std::string_view>()(name)));
    for (std::size_t i = 0; i < buttons.size(); ++i) {
        ImGui::SameLine(0, fonts.scale);
        if (ImGui::Button(buttons[i], point(button))) clicked = i;
    }
    ImGui::PopID();
    return clicked;
}

}  // namespace backstep::client
