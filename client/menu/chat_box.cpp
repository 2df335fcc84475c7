#include "menu/chat_box.hpp"

#include "base/text.hpp"
#include "menu/menu_parts.hpp"

namespace backstep::client {
namespace {

constexpr std::size_t kMaxRecentLines = 6;
constexpr Micros kFadeOutTime = 1500 * kMillisecond;
// Lengths on an ordinary screen.
constexpr float kWidth = 420;
constexpr float kHistoryHeight = 200;
constexpr float kAboveHints = 72;

void draw_line(const ChatLine& line, const Fonts& fonts) {
    const Pen bold(*ImGui::GetWindowDrawList(), fonts.bold);
    const std::string name = bold.shortened(line.name, 0.45F * ImGui::GetContentRegionAvail().x);
    ui::text(line.from_server ? palette::kRepaired : palette::kMisprediction,
             name + (line.to_all || line.from_server ? ":" : " (private):"), fonts.bold);
    ImGui::SameLine();
    ui::paragraph(line.from_server ? palette::kRepaired : palette::kText, line.text, fonts.body);
}

float opacity_at(Micros age) {
    return std::clamp(static_cast<float>(ChatBox::kLineTime - age) / kFadeOutTime, 0.0F, 1.0F);
}

bool pressed(ImGuiKey key) {
    return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key));
}

}  // namespace

void ChatBox::add(ChatLine line, Micros now) {
    entries_.push_back({std::move(line), now});
    if (entries_.size() > kMaxLines) entries_.pop_front();
}

std::set<std::string> ChatBox::speakers() const {
    std::set<std::string> names;
    for (const Entry& entry : entries_) {
        if (!entry.line.from_server) names.insert(entry.line.name);
    }
    return names;
}

void ChatBox::close() {
    typing_ = false;
    draft_.clear();
}

void ChatBox::draw(const std::function<bool(std::string_view)>& say, Micros now, Vec2 area,
                   const Fonts& fonts) {
    const float opacity = typing_ ? 1 : entries_.empty() ? 0 : opacity_at(now - entries_.back().time);
    if (opacity == 0) return;
    const float scale = fonts.scale;
    const float width = std::clamp(area.x - 22 * scale, 1.0F, kWidth * scale);
    const float bottom = area.y - kAboveHints * scale;
    ImGui::SetNextWindowPos({11 * scale, bottom}, ImGuiCond_Always, {0, 1});
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, FLT_MAX});
    ImGui::SetNextWindowBgAlpha(typing_ ? 0.9F : 0.72F * opacity);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 5 * scale);
    constexpr ImGuiWindowFlags kFlags =
        ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize;
    constexpr ImGuiWindowFlags kPassive = ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoFocusOnAppearing |
                                          ImGuiWindowFlags_NoBringToFrontOnFocus;
    ImGui::Begin(typing_ ? "chat" : "recent chat", nullptr, typing_ ? kFlags : kFlags | kPassive);
    if (typing_) {
        if (!entries_.empty())
            draw_history(std::clamp(bottom - 64 * scale, 1.0F, kHistoryHeight * scale), fonts);
        draw_line_being_typed(say);
    } else {
        draw_recent(now, fonts);
    }
    ImGui::End();
    ImGui::PopStyleVar();
}

void ChatBox::draw_recent(Micros now, const Fonts& fonts) const {
    for (std::size_t i = entries_.size() - std::min(entries_.size(), kMaxRecentLines); i < entries_.size();
         ++i) {
        const float opacity = opacity_at(now - entries_[i].time);
        if (opacity == 0) continue;
        ImGui::PushStyleVar(ImGuiStyleVar_Alpha, opacity);
        draw_line(entries_[i].line, fonts);
        ImGui::PopStyleVar();
    }
}

void ChatBox::draw_history(float height, const Fonts& fonts) {
    ui::region("history", height, [&] {
        for (const Entry& entry : entries_) draw_line(entry.line, fonts);
        const int pages = (pressed(ImGuiKey_PageDown) ? 1 : 0) - (pressed(ImGuiKey_PageUp) ? 1 : 0);
        if (pages != 0) {
            ImGui::SetScrollY(
                std::max(0.0F, ImGui::GetScrollY() + 0.8F * height * static_cast<float>(pages)));
        } else if (just_opened_ || ImGui::GetScrollY() >= ImGui::GetScrollMaxY()) {
            ImGui::SetScrollHereY(1);
        }
    });
}

void ChatBox::draw_line_being_typed(const std::function<bool(std::string_view)>& say) {
    if (std::exchange(just_opened_, false) || !ImGui::IsAnyItemActive()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (!MenuPanel::text_box("##line", "Enter sends, Esc cancels", draft_, kMaxChatBytes)) return;
    if (trimmed(draft_).empty() || say(trimmed(draft_))) close();
}

}  // namespace backstep::client
