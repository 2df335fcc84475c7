#include "menu/controls_page.hpp"

#include <GLFW/glfw3.h>

namespace backstep::client {
namespace {

constexpr auto kOwnControls = static_cast<std::size_t>(Control::count);
constexpr auto kMoves = static_cast<std::size_t>(Control::turn_left);

/// The moves come first, then the game's actions, then the rest.
std::size_t binding_in_row(std::size_t row, const KeyMap& keys) {
    const std::size_t actions = keys.actions().size();
    return row < kMoves ? row : row < kMoves + actions ? row - kMoves + kOwnControls : row - actions;
}

bool begin_table(ImGuiTableFlags flags) {
    if (!ImGui::BeginTable("controls", 3, flags | ImGuiTableFlags_PadOuterX)) return false;
    ui::table_head({"", "Keys and mouse", "Gamepad"});
    return true;
}

}  // namespace

bool ControlsPage::draw(const MenuPanel& panel, const ClientDefinition& client, ChosenKeys& chosen,
                        const Presses& presses, const Fonts& fonts) {
    const KeyMap keys(client, chosen);
    ui::text(palette::kText, "Controls", fonts.score);
    if (awaited_) {
        await(*awaited_, keys, chosen, presses);
        return false;
    }
    if (panel.button("Back", MenuPanel::share(2))) return true;
    ImGui::SameLine();
    if (panel.button("Reset all")) chosen = {};
    ImGui::PushFont(fonts.body);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, point(Vec2(6, 3) * fonts.scale));
    if (begin_table(ImGuiTableFlags_SizingStretchSame)) {
        for (std::size_t row = 0; row < keys.all().size(); ++row) {
            const std::size_t index = binding_in_row(row, keys);
            const Binding& binding = keys.all()[index];
            ImGui::TableNextColumn();
            ImGui::AlignTextToFramePadding();
            ui::text(palette::kText, capitalized(binding.label));
            for (const InputDevice device : {InputDevice::keyboard, InputDevice::gamepad}) {
                ImGui::TableNextColumn();
                if (device == InputDevice::gamepad && binding.on_gamepad != nullptr) {
                    ui::text(palette::kQuietText, binding.on_gamepad);
                } else if (MenuPanel::option(2 * row + static_cast<std::size_t>(device),
                                             binding.labels(device), true, MenuPanel::share(1))) {
                    awaited_ = {index, device};
                }
            }
        }
        ImGui::EndTable();
    }
    ImGui::PopStyleVar();
    ImGui::PopFont();
    return false;
}

void ControlsPage::await(Awaited awaited, const KeyMap& keys, ChosenKeys& chosen, const Presses& presses) {
    const bool pad = awaited.device == InputDevice::gamepad;
    ui::paragraph(palette::kText, (pad ? "Press a button for " : "Press a key or a mouse button for ") +
                                      keys.all()[awaited.binding].label);
    ui::paragraph(palette::kQuietText, "Esc or Start cancels");
    const KeyName* key = find_key(awaited.device, (pad ? presses.button : presses.key).value_or(-1));
    if (key != nullptr) keys.rebind(awaited.binding, awaited.device, *key, chosen);
    if (key != nullptr || presses.key == GLFW_KEY_ESCAPE || presses.button == GLFW_GAMEPAD_BUTTON_START)
        awaited_.reset();
}

void draw_controls(const KeyMap& keys, const std::string& move_name, const Fonts& fonts) {
    const auto row = [](std::string_view name, std::string_view on_keyboard, std::string_view on_gamepad) {
        ImGui::TableNextColumn();
        ui::text(palette::kQuietText, capitalized(name));
        for (const std::string_view cell : {on_keyboard, on_gamepad}) {
            ImGui::TableNextColumn();
            ui::text(palette::kText, cell);
        }
    };
    ImGui::Spacing();
    ImGui::PushFont(fonts.body);
    if (begin_table(ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingStretchProp)) {
        row(move_name, keys.move_label(), "left stick");
        for (std::size_t place = kMoves; place < keys.all().size(); ++place) {
            const Binding& binding = keys.all()[binding_in_row(place, keys)];
            if (&binding == &keys[Control::turn_left]) {
                row("look",
                    "right drag, " + binding.first_label(InputDevice::keyboard) + " and " +
                        keys[Control::turn_right].first_label(InputDevice::keyboard),
                    "right stick");
                row("zoom", "wheel", "pad up and down");
            } else if (&binding != &keys[Control::turn_right]) {
                row(binding.label, binding.labels(InputDevice::keyboard),
                    binding.labels(InputDevice::gamepad));
            }
        }
        ImGui::EndTable();
    }
    ImGui::PopFont();
}

}  // namespace backstep::client
