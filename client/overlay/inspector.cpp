#include "overlay/inspector.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "overlay/field_bits.hpp"
#include "overlay/spread_graph.hpp"
#include "overlay/widgets.hpp"
#include "overlay/wording.hpp"
#include "runtime/output/desync_text.hpp"

namespace backstep::client {
namespace {

/// On an ordinary screen. A longer table scrolls, so that what follows it stays in reach.
constexpr float kMaxTableHeight = 186;

bool knows_first_tick(const ListedDesync& entry) {
    return entry.diagnosis && !entry.diagnosis->first_differences.empty();
}

void heading(std::string_view title, std::string_view remark, const Fonts& fonts) {
    ImGui::Spacing();
    ui::text(palette::kText, title, fonts.bold);
    if (remark.empty()) return;
    ImGui::SameLine();
    ui::text(palette::kQuietText, remark);
}

/// Writes `digits`, and picks out those that are not as in `other`, which is as long.
void draw_digits(std::string_view digits, std::string_view other, const Fonts& fonts) {
    const Pen pen(*ImGui::GetWindowDrawList(), fonts.mono);
    const Vec2 cell = pen.measure("0");
    const ImVec2 start = ImGui::GetCursorScreenPos();
    for (std::size_t i = 0; i < digits.size(); ++i) {
        const Vec2 at(start.x + static_cast<float>(i) * cell.x, start.y);
        const bool differs = digits[i] != other[i];
        if (differs)
            ImGui::GetWindowDrawList()->AddRectFilled(point(at), point(at + cell),
                                                      ink(palette::kInjectButton));
        pen.write(at, ink(differs ? 0xFFFFFF : palette::kQuietText), digits.substr(i, 1));
    }
    ImGui::Dummy({static_cast<float>(digits.size()) * cell.x, cell.y});
}

void draw_all_bits(const FieldDifference& difference, const Fonts& fonts) {
    const int bits = bit_count(difference);
    const std::string ours = binary_text(difference.ours, bits);
    const std::string theirs = binary_text(difference.theirs, bits);
    ui::begin_tooltip();
    ui::text(palette::kText, difference.name.object + ": " + difference.name.field, fonts.bold);
    const auto row = [&](const char* side, const FieldValue& value, std::string_view digits,
                         std::string_view other) {
        ui::text(palette::kQuietText, side);
        ImGui::SameLine(64 * fonts.scale);
        draw_digits(digits, other, fonts);
        ImGui::SameLine();
        ui::text(palette::kText, runtime::value_text(value), fonts.mono);
    };
    row("client", difference.ours, ours, theirs);
    row("server", difference.theirs, theirs, ours);
    if (difference.ours.kind != FieldValue::Kind::integer)
        ui::text(palette::kQuietText, "Sign, exponent and fraction. One ULP is the step to the next float.");
    ui::end_tooltip();
}

/// One row of two lines: the client's above the server's.
void draw_difference(const FieldDifference& difference, const Fonts& fonts) {
    ImGui::TableNextRow();
    ImGui::TableNextColumn();
    const ImVec2 start = ImGui::GetCursorPos();
    ImGui::Selectable("##row", false, ImGuiSelectableFlags_SpanAllColumns,
                      {0, 2 * ImGui::GetTextLineHeight() + ImGui::GetStyle().ItemSpacing.y});
    const bool hovered = ImGui::IsItemHovered();
    ImGui::SetCursorPos(start);
    ui::paragraph(palette::kText, difference.name.field);
    ImGui::TableNextColumn();
    ui::text(palette::kQuietText, "client");
    ui::text(palette::kQuietText, "server");
    ImGui::TableNextColumn();
    if (difference.name.field == "exists") {
        for (const FieldValue& value : {difference.ours, difference.theirs})
            ui::text(palette::kText, value.bits != 0 ? "yes" : "no", fonts.mono);
        return;
    }
    ui::text(palette::kText, runtime::value_text(difference.ours), fonts.mono);
    ui::text(palette::kText, runtime::value_text(difference.theirs), fonts.mono);
    ImGui::TableNextColumn();
    const std::string ours = hex_text(difference.ours, bit_count(difference));
    const std::string theirs = hex_text(difference.theirs, bit_count(difference));
    draw_digits(ours, theirs, fonts);
    draw_digits(theirs, ours, fonts);
    ImGui::TableNextColumn();
    if (const auto ulps = netcode::distance_ulps(difference.ours, difference.theirs))
        ui::text(palette::kText, count_text(*ulps), fonts.mono);
    if (hovered) draw_all_bits(difference, fonts);
}

void draw_cause(const ListedDesync& entry, const Fonts& fonts) {
    heading("Cause", "", fonts);
    ImGui::SameLine();
    if (entry.diagnosis) {
        ui::paragraph(palette::kDesync, netcode::verdict_text(*entry.diagnosis), fonts.bold);
        ui::paragraph(palette::kText, entry.diagnosis->advice);
    } else {
        ui::paragraph(palette::kQuietText, entry.report_path.empty() ? "cannot be worked out without a report"
                                                                     : "running the tick again...");
    }
}

void draw_news(const netcode::Desync& desync, const Fonts& fonts) {
    if (desync.news.empty()) return;
    heading("Commands and events", fmt::format("of tick {}", desync.tick), fonts);
    for (const std::string& line : desync.news) {
        ImGui::Bullet();
        ui::paragraph(palette::kText, line);
    }
}

void draw_evidence(const ListedDesync& entry, const Fonts& fonts) {
    if (entry.diagnosis) {
        heading("Evidence", "", fonts);
        for (const std::string& sentence : entry.diagnosis->evidence) {
            ImGui::Bullet();
            ui::paragraph(palette::kText, sentence);
        }
    }
    if (entry.report_path.empty()) return;
    heading("Report", "", fonts);
    ImGui::SameLine();
    if (ImGui::SmallButton("Copy path")) ImGui::SetClipboardText(entry.report_path.c_str());
    ui::paragraph(palette::kQuietText, entry.explain_command, fonts.small);
}

}  // namespace

std::span<const FieldDifference> Inspector::differences(const ListedDesync& entry) const {
    if (entry.diagnosis && knows_first_tick(entry) && !shows_later_tick_)
        return entry.diagnosis->first_differences;
    return entry.desync.differences;
}

Inspector::Exit Inspector::draw(const ListedDesync& entry, float height, const Fonts& fonts) {
    const float bottom = ImGui::GetCursorPosY() + height;
    Exit exit = ImGui::Button("< Back") ? Exit::close : Exit::none;
    ImGui::SameLine();
    ui::text(palette::kDesync, fmt::format("First bad tick {}", entry.desync.tick), fonts.bold);
    if (!entry.earlier_match) {
        ui::at_right("In the graphs");
        if (ImGui::Button("In the graphs")) exit = Exit::to_graphs;
        ui::tooltip("Pause the graphs, and zoom in on this tick");
    }
    ImGui::PushID(static_cast<int>(entry.number));
    ui::region("inspector", std::max(bottom - ImGui::GetCursorPosY(), 1.0F), [&] {
        ui::paragraph(palette::kRepaired, (entry.injected ? "injected, " : "") + repair_text(entry.desync));
        // The advice is long, and must not push the values out of a low window.
        const bool low = ImGui::GetWindowHeight() < 400 * fonts.scale;
        if (low) draw_fields(entry, fonts);
        draw_cause(entry, fonts);
        if (!low) draw_fields(entry, fonts);
        draw_news(entry.desync, fonts);
        if (entry.spread.size() > 1) {
            heading("Spread", spread_text(entry.spread), fonts);
            draw_spread(entry.spread, fonts);
        }
        draw_evidence(entry, fonts);
    });
    ImGui::PopID();
    return exit;
}

void Inspector::draw_fields(const ListedDesync& entry, const Fonts& fonts) {
    const netcode::Desync& desync = entry.desync;
    const bool first = knows_first_tick(entry) && !shows_later_tick_;
    const std::span<const FieldDifference> shown = differences(entry);
    heading("Differences", differences_text(shown, first ? desync.tick : desync.compared_tick), fonts);
    if (knows_first_tick(entry)) {
        const std::string label =
            fmt::format("Show tick {}###other", first ? desync.compared_tick : desync.tick);
        if (ImGui::SmallButton(label.c_str())) shows_later_tick_ = !shows_later_tick_;
    } else if (desync.compared_tick != desync.tick) {
        ui::paragraph(palette::kQuietText, "The server sent a later state than that of the first bad tick.");
    }
    if (shown.empty()) return;

    const auto starts_object = [&](std::size_t i) {
        return i == 0 || shown[i].name.object != shown[i - 1].name.object;
    };
    const float line = ImGui::GetTextLineHeightWithSpacing();
    float height = line + 2 * fonts.scale;
    for (std::size_t i = 0; i < shown.size(); ++i) height += (starts_object(i) ? 3.0F : 2.0F) * line;
    if (!ImGui::BeginTable(
            "fields", 5, ImGuiTableFlags_ScrollY | ImGuiTableFlags_SizingFixedFit | ImGuiTableFlags_PadOuterX,
            {0, std::min(height, kMaxTableHeight * fonts.scale)}))
        return;
    ImGui::TableSetupScrollFreeze(0, 1);
    ImGui::TableSetupColumn("Field", ImGuiTableColumnFlags_WidthStretch);
    ui::table_head({"Field", "", "Value", "Bits", "ULPs"});
    for (std::size_t i = 0; i < shown.size(); ++i) {
        ImGui::PushID(static_cast<int>(i));
        if (starts_object(i)) draw_object(shown[i].name.object, fonts);
        draw_difference(shown[i], fonts);
        ImGui::PopID();
    }
    ImGui::EndTable();
}

void Inspector::draw_object(const std::string& object, const Fonts& fonts) {
    ImGui::TableNextRow();
    ImGui::TableSetBgColor(ImGuiTableBgTarget_RowBg0, ink(palette::kWell));
    ImGui::TableNextColumn();
    const Vec2 start = vector(ImGui::GetCursorScreenPos());
    const bool watched = watched_ == object;
    if (ImGui::Selectable("##object", watched, ImGuiSelectableFlags_SpanAllColumns))
        watched_ = watched ? "" : object;
    ui::tooltip(object + (watched ? "\nClick to give the camera back" : "\nClick to turn the camera to it"));

    // The name takes the whole row, which no cell of a table can.
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float right = ImGui::GetItemRectMax().x - 6 * fonts.scale;
    list.PushClipRect({start.x, list.GetClipRectMin().y}, {right, list.GetClipRectMax().y});
    const float hint = Pen(list, fonts.small)
                           .write({right, start.y + fonts.scale}, ink(palette::kQuietText),
                                  watched ? "looking" : "look", {1, 0});
    const Pen bold(list, fonts.bold);
    bold.write(start, ink(palette::kText), bold.shortened(object, right - start.x - 1.2F * hint));
    list.PopClipRect();
}

}  // namespace backstep::client
