#include "overlay/overlay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "overlay/widgets.hpp"

namespace backstep::client {
namespace {

/// The title, and at the right the button. True if that was clicked.
bool draw_header(const Fonts& fonts) {
    ImGui::AlignTextToFramePadding();
    ui::text(palette::kText, "Netcode", fonts.bold);
    ImGui::SameLine();
    ui::text(palette::kQuietText, "F1 hides");
    const char* label = "Inject a desync";
    ui::at_right(label);
    const bool clicked = ui::coloured_button(label, palette::kInjectButton);
    ui::tooltip("Flip one bit of this client's state, and watch the repair");
    return clicked;
}

template <class Draw>
void tab(const char* name, const std::string& remark, const Draw& draw) {
    const std::string label = fmt::format("{}{}###{}", name, remark.empty() ? "" : " (" + remark + ')', name);
    if (!ImGui::BeginTabItem(label.c_str())) return;
    ui::region("tab", 0, draw);
    ImGui::EndTabItem();
}

}  // namespace

float Overlay::width(float window_width, const Fonts& fonts) {
    const float wanted = std::clamp(0.35F * window_width, 400 * fonts.scale, 620 * fonts.scale);
    return std::round(std::min(wanted, 0.75F * window_width));
}

Overlay::Requests Overlay::draw(const MatchLog& log, Conditions& conditions, ViewOptions& view,
                                const Fonts& fonts, const std::function<void()>& draw_motion) {
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    const float panel_width = width(window.x, fonts);
    // The renderer clears to the panel's colour, which costs a software device less than blending it.
    ui::begin_panel("overlay", {window.x - panel_width, 0}, {panel_width, window.y},
                    ImGuiWindowFlags_NoBackground);
    Requests requests;
    if (draw_header(fonts)) requests.fault = LabFault::outside_write;

    const float room = ImGui::GetContentRegionAvail().y;
    const float tabs_height = std::min(std::max(160 * fonts.scale, 0.23F * room), 0.45F * room);
    draw_upper_part(log, std::round(room - tabs_height), fonts);

    ListChoice choice;
    if (ImGui::BeginTabBar("tabs")) {
        const int troubled = count_troubled(log);
        tab("Desyncs", log.desync_count() > 0 ? fmt::format("{}", log.desync_count()) : "",
            [&] { choice = draw_desync_list(log, selected_, fonts); });
        tab("Players", troubled > 0 ? fmt::format("{} !", troubled) : "", [&] { draw_players(log); });
        tab("Lab", conditions != Conditions{} ? "on" : "", [&] {
            if (const LabFault fault = draw_lab(conditions, fonts); fault != LabFault::none)
                requests.fault = fault;
        });
        tab("View", "", [&] { draw_view_options(view); });
        if (draw_motion) tab("Motion", "", draw_motion);
        ImGui::EndTabBar();
    }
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

void Overlay::select(std::size_t number) {
    selected_ = number;
    inspector_ = {};
}

void Overlay::draw_upper_part(const MatchLog& log, float height, const Fonts& fonts) {
    const ListedDesync* entry = log.find_desync(selected_);
    if (entry == nullptr) {
        if (const std::optional<std::size_t> clicked = graphs_.draw(log, height, fonts)) select(*clicked);
        return;
    }
    const Inspector::Exit exit = inspector_.draw(*entry, height, fonts);
    if (exit == Inspector::Exit::to_graphs) graphs_.show_tick(log.history(), entry->desync.tick);
    if (exit != Inspector::Exit::none) select(0);
}

}  // namespace backstep::client
