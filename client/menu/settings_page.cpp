#include "menu/settings_page.hpp"

#include <fmt/core.h>

#include <cmath>

namespace backstep::client {
namespace {

template <class Value>
void options(const MenuPanel& panel, const char* name, Value& value,
             std::initializer_list<std::pair<const char*, std::type_identity_t<Value>>> choices) {
    panel.label(name);
    ImGui::PushID(name);
    const float width = MenuPanel::share(static_cast<int>(choices.size()));
    for (const auto& choice : choices) {
        if (&choice != choices.begin()) ImGui::SameLine();
        if (MenuPanel::option(choice.first, value == choice.second, width)) value = choice.second;
    }
    ImGui::PopID();
}

bool percent(const MenuPanel& panel, const char* name, int& value, int lowest, int highest) {
    panel.label(name);
    return ImGui::SliderInt(fmt::format("##{}", name).c_str(), &value, lowest, highest, "%d%%",
                            ImGuiSliderFlags_NoInput);
}

void draw_gpus(const MenuPanel& panel, std::string& wanted, const DeviceFacts& facts) {
    if (facts.gpus.size() < 2) return;
    panel.label("GPU");
    ImGui::BeginGroup();
    if (MenuPanel::option("The best one", wanted.empty(), MenuPanel::share(1))) wanted.clear();
    for (const std::string& gpu : facts.gpus) {
        ImGui::PushID(&gpu);
        if (MenuPanel::option(gpu.c_str(), !wanted.empty() && gpu == facts.gpu, MenuPanel::share(1)))
            wanted = gpu;
        ImGui::PopID();
    }
    ImGui::EndGroup();
}

void draw_motion(const MenuPanel& panel, PlaySettings& play, const Fonts& fonts) {
    const auto mode = [](ViewMode value) { return std::pair(words_for(value).name, value); };
    panel.heading("Motion");
    options(panel, "View", play.mode,
            {mode(ViewMode::interpolate), mode(ViewMode::extrapolate), mode(ViewMode::latest_tick)});
    ui::paragraph(palette::kQuietText, words_for(play.mode).help, fonts.small);
    options(panel, "Corrections", play.smoothing, {{"Fade out", true}, {"Snap", false}});
    options(panel, "Vsync", play.vsync, {{"On", true}, {"Off", false}});
    options(panel, "Frame cap", play.max_fps,
            {{"Auto", 0}, {"30", 30}, {"60", 60}, {"144", 144}, {"240", 240}});
}

}  // namespace

void draw_device_trouble(const DeviceFacts& facts, const Fonts& fonts) {
    for (const std::string& trouble : {facts.graphics_trouble, facts.gamepad_trouble}) {
        if (!trouble.empty()) ui::paragraph(palette::kWarning, trouble, fonts.small);
    }
}

bool SettingsPage::back() {
    if (!controls_) return true;
    if (!controls_->waiting()) controls_.reset();
    return false;
}

bool SettingsPage::draw(const MenuPanel& panel, Preferences& preferences, const DeviceFacts& facts,
                        const Fonts& fonts) {
    if (controls_) {
        if (controls_->draw(panel, client_, preferences.controls, facts.presses, fonts)) controls_.reset();
        return false;
    }
    ui::text(palette::kText, "Settings", fonts.score);
    draw_device_trouble(facts, fonts);
    int volume = static_cast<int>(std::lround(preferences.play.volume * 100));
    if (percent(panel, "Volume", volume, 0, 100)) preferences.play.volume = static_cast<float>(volume) / 100;
    percent(panel, "Look speed", preferences.look_percent, Preferences::kMinLookPercent,
            Preferences::kMaxLookPercent);
    panel.label("Controls");
    if (ImGui::Button("Keys and buttons")) controls_.emplace();
    ImGui::SameLine();
    ImGui::Checkbox("Invert Y", &preferences.invert_y);

    panel.heading("Picture");
    Graphics& graphics = preferences.graphics;
    options(panel, "Display", preferences.fullscreen, {{"Window", false}, {"Full screen", true}});
    options(panel, "Text size", graphics.ui_percent,
            {{"75%", Preferences::kMinUiPercent},
             {"100%", 100},
             {"150%", 150},
             {"200%", Preferences::kMaxUiPercent}});
    options(panel, "Quality", graphics.quality, {{"Auto", "auto"}, {"Low", "low"}, {"High", "high"}});
    draw_gpus(panel, graphics.gpu, facts);
    ui::paragraph(palette::kQuietText, fmt::format("Drawing at {} quality on {}.", facts.quality, facts.gpu),
                  fonts.small);

    draw_motion(panel, preferences.play, fonts);
    ImGui::Spacing();
    return panel.button("Back");
}

}  // namespace backstep::client
