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
    return {view_, marks_.ghosts(), effects_.streaks(), effects_.ground_marks(), camera_.camera(), area};
}

/// What matters most comes first.
std::vector<Hint> PlayerView::hints(const Labels& labels) const {
    if (labels.without_device) return {{"No gamepad", "plug one in for this player"}};
    const CameraTarget target = client_.camera_target(view_, self_);
    const bool pad = labels.gamepad;
    std::vector<Hint> hints;
    if (target.body) {
        hints = {{pad ? "Left stick" : "WASD", client_.move_name}};
        for (const PlayerAction& action : client_.actions) {
            const std::vector<std::string>& names = pad ? action.buttons : action.keys;
            if (!names.empty()) hints.push_back({names.front(), action.name});
        }
    }
    const char* mouse = labels.mouse_captured ? "Mouse" : "Right drag";
    hints.insert(hints.end(), {{pad ? "Right stick" : mouse, "look"},
                               {pad ? "Start" : "Esc", "menu"},
                               {pad ? "Back" : "Tab", "scores"},
                               {pad ? "Pad right" : "F1", "graphs"}});
    if (!pad) hints.push_back({labels.chat_key, "chat"});
    if (target.body && target.interest_m)
        hints.push_back(
            {pad ? "Y" : "C", facing_interest_ ? "free camera" : "face " + client_.interest_name});
    return hints;
}

void PlayerView::draw_over_scene(const netcode::Roster& roster, const Labels& labels, Area area,
                                 const Fonts& fonts) const {
    draw_marks(marks_, camera_.camera(), area, fonts);
    draw_hud({.client = client_,
              .view = view_,
              .camera = camera_.camera(),
              .roster = roster,
              .self = self_,
              .title = labels.title,
              .status = labels.status,
              .hints = hints(labels),
              .live = true},
             area, fonts);
}

}  // namespace backstep::client
