#include "app/window_gui.hpp"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>

#include "device/window.hpp"

namespace backstep::client {

Fonts dress_gui(float scale, std::span<const FallbackFont> fallbacks) {
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().Fonts->Clear();
    ImGui::GetStyle() = our_style(scale);
    const Fonts fonts = add_fonts(scale, fallbacks);
    ImGui::GetIO().Fonts->Build();  // A frame needs it, even while there is no renderer.
    ImGui::GetIO().Fonts->ClearInputData();
    return fonts;
}

void steer_gui(const Gamepad& pad) {
    ImGuiIO& io = ImGui::GetIO();
    io.ConfigFlags |= ImGuiConfigFlags_NavEnableGamepad;
    io.BackendFlags |= ImGuiBackendFlags_HasGamepad;
    const auto feed = [&](ImGuiNavInput input, int button, float push = 0) {
        io.NavInputs[input] = pad.held(button) || push > 0.5F ? 1 : 0;
    };
    feed(ImGuiNavInput_Activate, GLFW_GAMEPAD_BUTTON_A);
    feed(ImGuiNavInput_Cancel, GLFW_GAMEPAD_BUTTON_B);
    feed(ImGuiNavInput_DpadLeft, GLFW_GAMEPAD_BUTTON_DPAD_LEFT, -pad.left_stick().x);
    feed(ImGuiNavInput_DpadRight, GLFW_GAMEPAD_BUTTON_DPAD_RIGHT, pad.left_stick().x);
    feed(ImGuiNavInput_DpadUp, GLFW_GAMEPAD_BUTTON_DPAD_UP, pad.left_stick().y);
    feed(ImGuiNavInput_DpadDown, GLFW_GAMEPAD_BUTTON_DPAD_DOWN, -pad.left_stick().y);
}

Gui::Gui(const Window& window) : window_(window), context_(ImGui::CreateContext(), ImGui::DestroyContext) {
    ImGui_ImplGlfw_InitForVulkan(window.get(), true);
}

Gui::~Gui() {
    ImGui_ImplGlfw_Shutdown();
}

void Gui::begin_frame(bool with_gamepad) {
    ImGuiIO& io = ImGui::GetIO();
    io.ConfigFlags =
        ImGuiConfigFlags_NavEnableKeyboard | (window_.mouse_captured() ? ImGuiConfigFlags_NoMouse : 0);
    ImGui_ImplGlfw_NewFrame();
    // The back end loses a key that goes down and up within one frame, and knows the buttons of only one pad.
    for (const int key : io.KeyMap) io.KeysDown[key] = window_.held(key);
    steer_gui(with_gamepad ? window_.gamepad() : Gamepad());
    io.DisplaySize = {std::max(io.DisplaySize.x, 1.0F), std::max(io.DisplaySize.y, 1.0F)};
    ImGui::NewFrame();
}

ImDrawData& Gui::end_frame() {
    ImGui::Render();
    return *ImGui::GetDrawData();
}

}  // namespace backstep::client
