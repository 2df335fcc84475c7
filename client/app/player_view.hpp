#pragma once

#include "app/desync_marks.hpp"
#include "hud/hud.hpp"
#include "input/bindings.hpp"
#include "render/frame_content.hpp"
#include "view/tick_pair.hpp"
#include "world/visual_effects.hpp"

namespace backstep::client {

/// The scene as one player at this client sees it, during one match.
class PlayerView {
public:
    /// What its HUD says beside the game's own.
    struct Labels {
        std::string title;
        std::string status;
        bool gamepad = false;  ///< Name its buttons, and not the keys.
        bool without_device = false;
        bool mouse_captured = false;
    };

    /// `client` must outlive it.
    PlayerView(const ClientDefinition& client, bool facing_interest)
        : client_(client), effects_(client), facing_interest_(facing_interest) {}

    /// Forgets all that belongs to the last match's scene.
    void begin_match();
    /// Takes what is for the camera. Returns the camera's yaw once it has turned.
    float steer(const ViewCommands& commands);
    void note(std::span<const EffectEvent> effects);

    // Once a frame, in this order.
    void advance(const TickPair& ticks, PlayerSlot self, const Smoothing& smoothing, Micros now,
                 float elapsed_s);
    void mark(const Insight& insight, DesyncMarks::Found found, bool inspecting);
    /// Moves the camera. The result lasts until the next frame.
    Pane film(Area area, float elapsed_s);
    void draw_over_scene(const netcode::Roster& roster, const KeyMap& keys, const Labels& labels, Area area,
                         const Fonts& fonts) const;

    [[nodiscard]] const SceneView& view() const { return view_; }

private:
    [[nodiscard]] std::vector<Hint> hints(const KeyMap& keys, const Labels& labels) const;

    const ClientDefinition& client_;
    PlayerSlot self_ = kNoSlot;
    SceneView view_;
    VisualEffects effects_;
    Marks marks_;
    FollowCamera camera_;
    CameraInput camera_input_;
    bool facing_interest_;
};

}  // namespace backstep::client
