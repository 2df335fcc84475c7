#include "overlay/panels.hpp"

#include <fmt/core.h>

#include "overlay/widgets.hpp"
#include "overlay/wording.hpp"

namespace backstep::client {
namespace {

// From here on a player is said to be in trouble.
constexpr int kSlowRoundTripMs = 250;
constexpr int kManyLatePerMille = 20;

/// In one word; or null.
const char* trouble_of(const netcode::Standing& standing) {
    if (standing.desyncs > 0) return "desyncs";
    if (standing.late_per_mille >= kManyLatePerMille) return "late";
    return standing.rtt_ms >= kSlowRoundTripMs ? "slow" : nullptr;
}

void draw_standing(const netcode::Standing& standing) {
    const auto cell = [](const std::string& value, bool bad, std::uint32_t colour) {
        ImGui::TableNextColumn();
        ui::text(bad ? colour : palette::kText, value);
    };
    cell(fmt::format("{} ms", standing.rtt_ms), standing.rtt_ms >= kSlowRoundTripMs, palette::kWarning);
    cell(fmt::format("{:.1f}%", standing.late_per_mille / 10.0), standing.late_per_mille >= kManyLatePerMille,
         palette::kWarning);
    cell(fmt::format("{}", standing.desyncs), standing.desyncs > 0, palette::kDesync);
    const char* trouble = trouble_of(standing);
    cell(trouble != nullptr ? trouble : "fine", trouble != nullptr,
         standing.desyncs > 0 ? palette::kDesync : palette::kWarning);
}

void draw_player(const MatchLog& log, std::size_t slot) {
    ImGui::TableNextRow();
    ImGui::TableNextColumn();
    ui::text(palette::kQuietText, fmt::format("{}", slot));
    ImGui::TableNextColumn();
    const std::string_view own = slot == log.joined().self ? " (you)" : "";
    const Pen pen;
    const std::string& name = log.roster()[slot];
    const std::string shown = pen.shortened(name, ImGui::GetContentRegionAvail().x - pen.measure(own).x);
    ui::text(palette::kText, shown + std::string(own));
    if (shown != name) ui::tooltip(name);
    if (const std::optional<netcode::Standing>& standing = log.standing(slot)) {
        draw_standing(*standing);
        return;
    }
    while (ImGui::TableGetColumnIndex() + 1 < ImGui::TableGetColumnCount()) {
        ImGui::TableNextColumn();
        ui::text(palette::kQuietText, "-");
    }
}

}  // namespace

ListChoice draw_desync_list(const MatchLog& log, std::size_t selected, const Fonts& fonts) {
    if (log.desyncs().empty()) {
        ui::paragraph(
            palette::kQuietText,
            "None so far. Blue bars are wrong guesses about other players' input, which are normal. A "
            "desync is a different state from the same input. Inject one to see it found, named and "
            "repaired.");
    }
    ListChoice choice;
    const float line = ImGui::GetTextLineHeightWithSpacing();
    for (const ListedDesync& entry : log.desyncs()) {
        const Vec2 start = vector(ImGui::GetCursorScreenPos());
        const Vec2 size(ImGui::GetContentRegionAvail().x, 2 * line + 4 * fonts.scale);
        if (ImGui::InvisibleButton(fmt::format("{}", entry.number).c_str(), point(size)))
            choice.clicked = entry.number;
        if (ImGui::IsItemHovered()) choice.hovered = entry.number;
        if (!ImGui::IsItemVisible()) continue;

        ImDrawList& list = *ImGui::GetWindowDrawList();
        const bool chosen = entry.number == selected;
        list.AddRectFilled(point(start), point(start + size),
                           ImGui::GetColorU32(chosen                   ? ImGuiCol_Header
                                              : ImGui::IsItemHovered() ? ImGuiCol_HeaderHovered
                                                                       : ImGuiCol_TableRowBg));
        list.AddRectFilled(point(start), point(start + Vec2(3 * fonts.scale, size.y)), ink(palette::kDesync));
        const Pen body;
        const Vec2 at = start + Vec2(10, 4) * fonts.scale;
        const float room = size.x - 18 * fonts.scale;
        const float title =
            Pen(list, fonts.bold).write(at, ink(palette::kText), fmt::format("Tick {}", entry.desync.tick)) +
            8 * fonts.scale;
        const float hint =
            body.write(at + Vec2(room, 0), ink(palette::kQuietText), chosen ? "" : "inspect >", {1, 0});
        const char* origin = entry.injected ? "injected, " : entry.earlier_match ? "earlier match, " : "";
        body.write(
            at + Vec2(title, 0), ink(palette::kRepaired),
            body.shortened(fmt::format("{}repaired in {:.0f} ms", origin, to_ms(entry.desync.repair_time)),
                           room - title - hint));
        body.write(at + Vec2(0, line), ink(palette::kText),
                   body.shortened(summary_text(entry.desync.differences), room));
    }
    if (const std::size_t older = log.desync_count() - log.desyncs().size(); older > 0)
        ui::text(palette::kQuietText, fmt::format("and {} before these", older));
    return choice;
}

int count_troubled(const MatchLog& log) {
    int count = 0;
    for (std::size_t slot = 0; slot < kMaxPlayers; ++slot) {
        const std::optional<netcode::Standing>& standing = log.standing(slot);
        if (standing && !log.roster()[slot].empty() && trouble_of(*standing) != nullptr) ++count;
    }
    return count;
}

void draw_players(const MatchLog& log) {
    if (!ImGui::BeginTable("players", 6,
                           ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingFixedFit |
                               ImGuiTableFlags_PadOuterX))
        return;
    ImGui::TableSetupScrollFreeze(0, 1);
    ImGui::TableSetupColumn("Slot");
    ImGui::TableSetupColumn("Name", ImGuiTableColumnFlags_WidthStretch);
    ui::table_head({"Slot", "Name", "Ping", "Late inputs", "Desyncs", "Health"});
    // Those in trouble come first, and the server's bots last, so that a full server hides nobody who
    // matters.
    for (int rank = 0; rank < 3; ++rank) {
        for (std::size_t slot = 0; slot < kMaxPlayers; ++slot) {
            const std::optional<netcode::Standing>& standing = log.standing(slot);
            const int own_rank = !standing ? 2 : trouble_of(*standing) == nullptr ? 1 : 0;
            if (own_rank == rank && !log.roster()[slot].empty()) draw_player(log, slot);
        }
    }
    ImGui::EndTable();
}

LabFault draw_lab(Conditions& conditions, bool with_faulty_steps, const Fonts& fonts) {
    const auto slider = [&](const char* name, float& value, float most, const char* format,
                            const char* help) {
        ImGui::AlignTextToFramePadding();
        ui::text(palette::kText, name);
        ui::tooltip(help);
        ImGui::SameLine(70 * fonts.scale);
        ImGui::SetNextItemWidth(-FLT_MIN);
        ImGui::SliderFloat((std::string("##") + name).c_str(), &value, 0, most, format,
                           ImGuiSliderFlags_AlwaysClamp);
    };
    slider("Latency", conditions.latency_ms, 1000, "%.0f ms", "Added to the round trip");
    slider("Jitter", conditions.jitter_ms, 200, "%.0f ms",
           "The added round trip varies by up to this much either way");
    slider("Loss", conditions.loss_percent, 50, "%.0f%%", "Packets dropped, each way");
    slider("Load", conditions.load_ms, 20, "%.1f ms a step",
           "Each step of the simulation takes this much longer");

    LabFault fault = LabFault::none;
    const auto button = [&](LabFault kind, const char* label, const char* help) {
        if (kind != LabFault::outside_write) ui::flow(label);
        if (ui::coloured_button(label, palette::kInjectButton)) fault = kind;
        ui::tooltip(help);
    };
    button(LabFault::outside_write, "Stray write",
           "Cause a desync: flip one bit of the state outside the step");
    if (with_faulty_steps) {
        button(LabFault::arithmetic, "Other rounding",
               "Cause a desync: round one step as another build might");
        button(LabFault::hidden_state, "Hidden variable",
               "Cause a desync: let one step depend on a counter that is not in the state");
    }
    ui::flow("Reset");
    if (ImGui::Button("Reset")) conditions = {};
    ui::tooltip("Set all four sliders to zero");
    return fault;
}

void draw_view_options(ViewOptions& options) {
    ImGui::Checkbox("Ghosts (G)", &options.ghosts);
    ui::paragraph(palette::kQuietText,
                  "Where each body is in the last confirmed tick. The gap to the body itself is prediction.");
    ImGui::AlignTextToFramePadding();
    ui::text(palette::kText, "Colour (V)");
    for (int i = 0; i < static_cast<int>(Colouring::count); ++i) {
        const auto colouring = static_cast<Colouring>(i);
        ui::flow(words_for(colouring).name);
        if (ui::choice(words_for(colouring).name, options.colouring == colouring))
            options.colouring = colouring;
    }
    ui::paragraph(palette::kQuietText, words_for(options.colouring).help);
}

}  // namespace backstep::client
