#include "app/player_view.hpp"

#include "hud/annotations.hpp"

namespace backstep::client {

void PlayerView::begin_match() {
    effects_ = VisualEffects(client_);
    marks_ = {};
    camera_ = {};
}

float PlayerView::steer(const ViewCommands& commands) {
    if (commands.toggle_camera) facing_interest_ = !facing_interest_;
    camera_input_ = commands.camera;
    camera_input_.face_interest = facing_interest_;
    return camera_.camera().yaw_rad - commands.camera.turn_rad.x;
}

void PlayerView::note(std::span<const EffectEvent> effects) {
    for (const EffectEvent& event : effects) effects_.note(event, view_);
}

void PlayerView::advance(const TickPair& ticks, PlayerSlot self, const Smoothing& smoothing, Micros now,
                         float elapsed_s) {
    self_ = self;
    view_at(ticks, now, smoothing, view_);
    effects_.advance(view_, elapsed_s, self);
}

void PlayerView::mark(const Insight& insight, DesyncMarks::Found found, bool inspecting) {
    marks_.apply(insight, std::move(found.highlights), inspecting, view_);
    camera_input_.watch_m = found.watch_m;
}

Pane PlayerView::film(Area area, float elapsed_s) {
    camera_.update(view_, client_.camera_target(view_, self_), std::exchange(camera_input_, {}), elapsed_s);
    return {view_, marks_.ghosts(),     effects_.streaks(), effects_.ground_marks(), camera_.camera(),
            area,  client_.surroundings};
}

/// What matters most comes first.
std::vector<Hint> PlayerView::hints(const KeyMap& keys, const Labels& labels) const {
    if (labels.without_device) return {{"No gamepad", "plug one in for this player"}};
    const CameraTarget target = client_.camera_target(view_, self_);
    const bool pad = labels.gamepad;
    const InputDevice device = pad ? InputDevice::gamepad : InputDevice::keyboard;
    std::vector<Hint> hints;
    const auto add = [&](const Binding& binding, std::string action, bool essential = false) {
        if (!binding.on(device).empty())
            hints.push_back({binding.first_label(device), std::move(action), essential});
    };
    if (target.body) {
        hints = {{pad ? "Left stick" : keys.move_label(), client_.move_name}};
        for (const Binding& action : keys.actions()) add(action, action.label);
    }
    const char* mouse = labels.mouse_captured ? "Mouse" : "Right drag";
    hints.insert(hints.end(), {{pad ? "Right stick" : mouse, "look"}, {pad ? "Start" : "Esc", "menu", true}});
    add(keys[Control::scoreboard], "scores");
    add(keys[Control::graphs], "graphs", true);
    add(keys[Control::chat], "chat");
    if (target.body && target.interest_m)
        add(keys[Control::face_interest], facing_interest_ ? "free camera" : "face " + client_.interest_name);
    return hints;
}

void PlayerView::draw_over_scene(const netcode::Roster& roster, const KeyMap& keys, const Labels& labels,
                                 Area area, const Fonts& fonts) const {
    std::vector<std::string> action_keys;
    for (const Binding& action : keys.actions())
        action_keys.push_back(
            action.first_label(labels.gamepad ? InputDevice::gamepad : InputDevice::keyboard));
    const std::vector<LabelBox> taken = draw_marks(marks_, camera_.camera(), area, fonts);
    draw_hud({.client = client_,
              .view = view_,
              .camera = camera_.camera(),
              .roster = roster,
              .self = self_,
              .title = labels.title,
              .status = labels.status,
              .hints = hints(keys, labels),
              .live = true,
              .taken = taken,
              .action_keys = action_keys},
             area, fonts);
}

}  // namespace backstep::client
