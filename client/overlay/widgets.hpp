// The parts that the panels are made of. Text is shown as it is, never read as a format or an id, since
// names come from other machines. A `label` is ImGui's, and must be our own words.
#pragma once

#include "overlay/gui.hpp"
#include "overlay/palette.hpp"

namespace backstep::client::ui {

/// Without a font, in the current one.
void text(std::uint32_t colour, std::string_view words, ImFont* font = nullptr);
/// Wrapped at the edge of the window.
void paragraph(std::uint32_t colour, std::string_view words, ImFont* font = nullptr);
/// Ends at the right edge of the window or of the table's cell.
void text_at_right(std::uint32_t colour, std::string_view words);
/// For the last item.
void tooltip(std::string_view words);
/// For one with more than words.
void begin_tooltip();
void end_tooltip();
/// While it lives, tooltips stand to the left of `x` and not at the pointer, so that they cover nothing
/// there.
class TooltipsAside {
public:
    explicit TooltipsAside(float x);
    ~TooltipsAside();
    TooltipsAside(const TooltipsAside&) = delete;
    TooltipsAside& operator=(const TooltipsAside&) = delete;
};

bool coloured_button(const char* label, std::uint32_t colour);
/// A button that shows whether it is the chosen one of its kind.
bool choice(const char* label, bool chosen);
/// Before a button: puts it beside the last item if it fits there.
void flow(const char* label);
/// Before a button: puts it at the right end of the last item's line.
void at_right(const char* label);
/// The first row of a table.
void table_head(std::initializer_list<const char*> titles);
/// Begins a window without any trim, at a fixed place.
void begin_panel(const char* id, Vec2 corner, Vec2 size, ImGuiWindowFlags more = ImGuiWindowFlags_None);

/// Calls `draw` in a scrolling region of this height; zero takes all that is left.
template <class Draw>
void region(const char* id, float height, const Draw& draw) {
    if (ImGui::BeginChild(id, {0, height}, false, ImGuiWindowFlags_NoNav)) draw();
    ImGui::EndChild();
}

}  // namespace backstep::client::ui
