#include "overlay/overlay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "overlay/palette.hpp"
#include "overlay/wording.hpp"
#include "runtime/desync_text.hpp"

namespace backstep::client {
namespace {

constexpr std::size_t kShownDifferences = 3;

void text(std::uint32_t colour, const std::string& words) {
    ImGui::TextColored(ImColor(ink(colour)), "%s", words.c_str());
}

void bold_text(const Fonts& fonts, std::uint32_t colour, const std::string& words) {
    ImGui::PushFont(fonts.bold);
    text(colour, words);
    ImGui::PopFont();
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

/// The title, and at the right the button. True if that was clicked.
bool draw_header(const Fonts& fonts) {
    ImGui::AlignTextToFramePadding();
    bold_text(fonts, palette::kText, "Netcode");
    ImGui::SameLine();
    text(palette::kQuietText, "F1 hides");
    const char* label = "Inject a desync";
    ImGui::SameLine(ImGui::GetContentRegionMax().x - ImGui::CalcTextSize(label).x -
                    2 * ImGui::GetStyle().FramePadding.x);
    const bool clicked = coloured_button(label, palette::kInjectButton);
    if (ImGui::IsItemHovered())
        ImGui::SetTooltip("Flip one bit of this client's state, and watch the repair");
    return clicked;
}

void draw_difference(const FieldDifference& difference) {
    if (difference.name.field == "exists") {
        text(palette::kText, runtime::difference_text(difference));
        return;
    }
    // The values get a line of their own, because ImGui would wrap a sentence at their decimal points.
    text(palette::kText, fmt::format("{}: {}", difference.name.object, difference.name.field));
    text(palette::kText, fmt::format("{} here, {} on the server", runtime::value_text(difference.ours),
                                     runtime::value_text(difference.theirs)));
}

void draw_desync(const History::ListedDesync& entry, const Fonts& fonts) {
    const netcode::Desync& desync = entry.desync;
    bold_text(fonts, palette::kDesync, fmt::format("Tick {}", desync.tick));
    if (entry.injected) {
        ImGui::SameLine();
        text(palette::kQuietText, "injected here");
    }
    const std::size_t shown = std::min(desync.differences.size(), kShownDifferences);
    ImGui::Indent(12 * fonts.scale);
    for (const FieldDifference& difference : std::span(desync.differences).first(shown)) {
        draw_difference(difference);
    }
    if (const std::string rest = remainder_text(desync, shown); !rest.empty())
        text(palette::kQuietText, rest);
    text(palette::kRepaired, repair_text(desync));
    ImGui::Unindent(12 * fonts.scale);
}

void draw_desyncs(const History& history, const Fonts& fonts) {
    ImGui::Separator();
    bold_text(fonts, palette::kText, "Desyncs");
    ImGui::SameLine();
    text(palette::kQuietText,
         history.desyncs().empty() ? "none" : fmt::format("{} repaired", history.desync_count()));
    ImGui::PushTextWrapPos();
    if (history.desyncs().empty()) {
        text(palette::kQuietText,
             "Blue bars are wrong guesses about other players' input, which are normal. A desync is a "
             "different "
             "state from the same input. Inject one to see it found, named and repaired.");
    }
    for (const History::ListedDesync& entry : history.desyncs()) draw_desync(entry, fonts);
    ImGui::PopTextWrapPos();
}

}  // namespace

float Overlay::width(float window_width, const Fonts& fonts) {
    const float wanted = std::clamp(0.35F * window_width, 340 * fonts.scale, 620 * fonts.scale);
    return std::round(std::min(wanted, 0.75F * window_width));
}

Overlay::Requests Overlay::draw(const History& live, const Fonts& fonts) {
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    const float panel_width = width(window.x, fonts);
    ImGui::SetNextWindowPos({window.x - panel_width, 0});
    ImGui::SetNextWindowSize({panel_width, window.y});
    // The renderer clears to the panel's colour, which costs a software device less than blending it.
    ImGui::Begin("overlay", nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoNav);
    const Requests requests{.inject_desync = draw_header(fonts)};
    draw_time_controls(live);
    draw_graphs(live, fonts);
    draw_desyncs(paused_ ? *paused_ : live, fonts);
    ImGui::End();
    return requests;
}

void Overlay::pause(const History& live) {
    paused_ = live;
    ticks_back_ = 0;
}

void Overlay::draw_time_controls(const History& live) {
    constexpr std::uint32_t kChosen = 0x4A5B78;
    if (paused_) {
        if (coloured_button("Resume###pause", kChosen)) paused_.reset();
    } else if (ImGui::Button("Pause###pause")) {
        pause(live);
    }
    for (const int span_s : {4, 20, 60, History::kSeconds}) {
        ImGui::SameLine();
        const std::string label = fmt::format("{} s", span_s);
        if (span_s == span_s_ ? coloured_button(label.c_str(), kChosen) : ImGui::Button(label.c_str()))
            span_s_ = span_s;
    }
    const std::string pace = fmt::format("{} Hz, {:.0f} fps", live.tick_rate(), ImGui::GetIO().Framerate);
    const float start = ImGui::GetContentRegionMax().x - ImGui::CalcTextSize(pace.c_str()).x;
    if (ImGui::GetWindowPos().x + start > ImGui::GetItemRectMax().x) {
        ImGui::SameLine(start);
        text(palette::kQuietText, pace);
    }
}

void Overlay::draw_graphs(const History& live, const Fonts& fonts) {
    const History& history = paused_ ? *paused_ : live;
    const Tick span = Tick{span_s_} * history.tick_rate();
    const Tick out_of_sight = std::max<Tick>(0, history.newest() - history.oldest() - span);
    ticks_back_ = paused_ ? std::clamp(ticks_back_, 0.0F, static_cast<float>(out_of_sight)) : 0;

    // The graphs leave room for the latest desyncs below them; in a low window the panel scrolls.
    const float height = std::clamp(ImGui::GetWindowHeight() - 220 * fonts.scale, Graphs::min_height(fonts),
                                    700 * fonts.scale);
    const float dragged_ticks = graphs_.draw(history, history.newest() - static_cast<Tick>(ticks_back_), span,
                                             {ImGui::GetContentRegionAvail().x, height}, fonts);
    if (dragged_ticks != 0 && !paused_) pause(live);
    ticks_back_ += dragged_ticks;
}

}  // namespace backstep::client
