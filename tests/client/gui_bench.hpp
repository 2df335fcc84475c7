#pragma once

#include <functional>

#include "app/window_gui.hpp"

namespace backstep::testing {

/// ImGui without a window. It reads the text back from the triangles, and so sees what a user would.
/// Spaces have no triangles, and count for nothing in what is looked for.
class GuiBench {
public:
    /// `draw` lays out one frame.
    explicit GuiBench(std::function<void(const client::Fonts&)> draw);

    /// Draws a few frames, because ImGui's layout takes that many to settle.
    void settle();
    [[nodiscard]] bool shows(std::string words);
    /// These throw if the words are not on the screen. `offset` counts from their first letter.
    [[nodiscard]] Vec2 place_of(std::string words);
    void point_at(std::string words, Vec2 offset = {});
    void click(std::string words, Vec2 offset = {});

private:
    void read(const ImDrawList& list);
    [[nodiscard]] std::size_t find(std::string words);

    std::unique_ptr<ImGuiContext, void (*)(ImGuiContext*)> context_;
    client::Fonts fonts_;
    std::function<void(const client::Fonts&)> draw_;
    std::string letters_;
    std::vector<Vec2> places_;  ///< Of each letter.
};

}  // namespace backstep::testing
