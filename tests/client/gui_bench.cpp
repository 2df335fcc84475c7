#include "client/gui_bench.hpp"

#include <stdexcept>

namespace backstep::testing {

using client::vector;

GuiBench::GuiBench(std::function<void(const client::Fonts&)> draw)
    : context_(ImGui::CreateContext(), ImGui::DestroyContext),
      fonts_(client::dress_gui(1)),
      draw_(std::move(draw)) {
    ImGui::GetIO().DisplaySize = {1280, 720};
}

void GuiBench::settle() {
    for (int frame = 0; frame < 3; ++frame) {
        ImGui::NewFrame();
        draw_(fonts_);
        ImGui::Render();
    }
}

void GuiBench::read(const ImDrawList& list) {
    for (int i = 0; i + 2 < list.VtxBuffer.Size; ++i) {
        const ImDrawVert& low = list.VtxBuffer[i];
        const ImDrawVert& high = list.VtxBuffer[i + 2];
        if (low.uv.x >= high.uv.x || low.uv.y >= high.uv.y) continue;
        for (const ImFont* font : ImGui::GetIO().Fonts->Fonts) {
            for (ImWchar letter = '!'; letter <= '~'; ++letter) {
                const ImFontGlyph& glyph = *font->FindGlyph(letter);
                if (vector(low.uv) != Vec2(glyph.U0, glyph.V0) || vector(high.uv) != Vec2(glyph.U1, glyph.V1))
                    continue;
                letters_ += static_cast<char>(letter);
                places_.push_back((vector(low.pos) + vector(high.pos)) / 2.0F);
            }
        }
    }
}

std::size_t GuiBench::find(std::string words) {
    settle();
    letters_.clear();
    places_.clear();
    const ImDrawData& data = *ImGui::GetDrawData();
    for (int i = 0; i < data.CmdListsCount; ++i) read(*data.CmdLists[i]);
    std::erase(words, ' ');
    return letters_.find(words);
}

bool GuiBench::shows(std::string words) {
    return find(std::move(words)) != std::string::npos;
}

Vec2 GuiBench::place_of(std::string words) {
    const std::size_t at = find(std::move(words));
    if (at == std::string::npos) throw std::runtime_error("the screen shows only: " + letters_);
    return places_[at];
}

void GuiBench::point_at(std::string words, Vec2 offset) {
    ImGui::GetIO().MousePos = client::point(place_of(std::move(words)) + offset);
    settle();
}

void GuiBench::click(std::string words, Vec2 offset) {
    point_at(std::move(words), offset);
    for (const bool down : {true, false}) {
        ImGui::GetIO().MouseDown[0] = down;
        settle();
    }
}

}  // namespace backstep::testing
