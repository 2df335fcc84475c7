#include "overlay/sidebar.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "overlay/widgets.hpp"

namespace backstep::client {
namespace {

// Lengths on an ordinary screen.
constexpr float kLowWindow = 560;
constexpr float kLeastWidth = 360;
constexpr double kNewsSeconds = 8;

/// The title, and at the right the button. True if that was clicked.
bool draw_header(const char* hint, const Fonts& fonts) {
    ImGui::AlignTextToFramePadding();
    ui::text(palette::kText, "Netcode", fonts.bold);
    ImGui::SameLine();
    ui::text(palette::kQuietText, hint);
    const char* label = "Inject a desync";
    ui::at_right(label);
    const bool clicked = ui::coloured_button(label, palette::kInjectButton);
    ui::tooltip("Flip one bit of this client's state, and watch the repair");
    return clicked;
}

template <class Draw>
void tab(const char* name, const std::string& remark, const Draw& draw, bool to_front = false) {
    const std::string label = fmt::format("{}{}###{}", name, remark.empty() ? "" : " (" + remark + ')', name);
    if (!ImGui::BeginTabItem(label.c_str(), nullptr, to_front ? ImGuiTabItemFlags_SetSelected : 0)) return;
    ui::region("tab", 0, draw);
    ImGui::EndTabItem();
}

}  // namespace

float Sidebar::width(float window_width, const Fonts& fonts) {
    const float wanted = std::clamp(0.35F * window_width, 400 * fonts.scale, 620 * fonts.scale);
    const float leaving_room = std::max(0.5F * window_width, kLeastWidth * fonts.scale);
    return std::round(std::min({wanted, leaving_room, 0.75F * window_width}));
}

Sidebar::Requests Sidebar::draw(const MatchLog& log, Conditions& conditions, const Fonts& fonts,
                                const Host& host) {
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    const float panel_width = width(window.x, fonts);
    ui::begin_panel("overlay", {window.x - panel_width, 0}, {panel_width, window.y},
                    host.paints_background ? ImGuiWindowFlags_NoBackground : ImGuiWindowFlags_None);
    const ui::TooltipsAside aside(window.x - panel_width);
    Requests requests;
    if (draw_header(host.hiding_hint, fonts)) requests.fault = LabFault::outside_write;

    if (!news_.empty() && ImGui::GetTime() < news_time_s_ + kNewsSeconds)
        ui::paragraph(palette::kRepaired, news_, fonts.small);

    const bool low = window.y < kLowWindow * fonts.scale;
    const float room = ImGui::GetContentRegionAvail().y;
    if (!low)
        requests.to_save =
            draw_upper_part(log, std::round(room - std::max(160 * fonts.scale, 0.23F * room)), fonts);

    // Six tabs share a narrow panel then.
    ImGui::PushFont(low ? fonts.small : fonts.body);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                        low ? point(Vec2(3, 3) * fonts.scale) : ImGui::GetStyle().FramePadding);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemInnerSpacing,
                        low ? point(Vec2(2, 4) * fonts.scale) : ImGui::GetStyle().ItemInnerSpacing);
    ListChoice choice;
    if (ImGui::BeginTabBar("tabs")) {
        if (low) {
            tab(
                "Graphs", "",
                [&] { requests.to_save = draw_upper_part(log, ImGui::GetContentRegionAvail().y, fonts); },
                std::exchange(just_selected_, false));
        }
        const int troubled = count_troubled(log);
        tab("Desyncs", log.desync_count() > 0 ? fmt::format("{}", log.desync_count()) : "",
            [&] { choice = draw_desync_list(log, selected_, fonts); });
        tab("Players", troubled > 0 ? fmt::format("{} !", troubled) : "", [&] { draw_players(log); });
        tab("Lab", conditions != Conditions{} ? "on" : "", [&] {
            if (const LabFault fault = draw_lab(conditions, host.has_faulty_steps, fonts);
                fault != LabFault::none)
                requests.fault = fault;
        });
        if (host.view != nullptr) tab("View", "", [&] { draw_view_options(*host.view); });
        if (host.draw_motion) tab("Motion", "", host.draw_motion);
        ImGui::EndTabBar();
    }
    ImGui::PopStyleVar(2);
    ImGui::PopFont();
    ImGui::End();

    if (choice.clicked != 0) select(choice.clicked == selected_ ? 0 : choice.clicked);
    requests.inspected = log.find_desync(selected_);
    requests.pointed_at = log.find_desync(choice.hovered != 0 ? choice.hovered : selected_);
    if (requests.pointed_at != nullptr) {
        requests.differences = requests.pointed_at == requests.inspected
                                   ? inspector_.differences(*requests.inspected)
                                   : requests.pointed_at->desync.differences;
    }
    if (requests.inspected != nullptr) requests.watched = inspector_.watched();
    return requests;
}

void Sidebar::select(std::size_t number) {
    selected_ = number;
    just_selected_ = true;
    inspector_ = {};
}

void Sidebar::tell(std::string news) {
    news_ = std::move(news);
    news_time_s_ = ImGui::GetTime();
}

const SampleLog* Sidebar::draw_upper_part(const MatchLog& log, float height, const Fonts& fonts) {
    const ListedDesync* entry = log.find_desync(selected_);
    if (entry == nullptr) {
        const Graphs::Choice choice = graphs_.draw(log, height, fonts);
        if (choice.desync) select(*choice.desync);
        return choice.to_save;
    }
    const Inspector::Exit exit = inspector_.draw(*entry, height, fonts);
    if (exit == Inspector::Exit::to_graphs) graphs_.show_tick(log.sample_log(), entry->desync.tick);
    if (exit != Inspector::Exit::none) select(0);
    return nullptr;
}

}  // namespace backstep::client
