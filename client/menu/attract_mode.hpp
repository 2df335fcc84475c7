#pragma once

#include "runtime/program/program.hpp"
#include "view/tick_pair.hpp"
#include "world/camera.hpp"
#include "world/visual_effects.hpp"

namespace backstep::client {

/// A match between bots, for behind the menu. It is simulated on the caller's thread, and slows down if
/// frames are too slow for it.
class AttractMode {
public:
    /// `client` must outlive it. Without the scene's files, there is only the landscape.
    AttractMode(const GameDefinition& game, const ClientDefinition& client);

    void advance(float elapsed_s);
    [[nodiscard]] const SceneView& view() const { return view_; }
    [[nodiscard]] const Camera& camera() const { return camera_; }
    [[nodiscard]] const VisualEffects& effects() const { return effects_; }

private:
    void step();

    const ClientDefinition& client_;
    std::unique_ptr<GameState> state_;  ///< May be null.
    std::unique_ptr<Game> rules_;
    runtime::OfflinePlayers bots_;
    std::unique_ptr<SceneViewer> viewer_;
    TickPair ticks_;
    Micros now_ = 0;
    SceneView view_;
    VisualEffects effects_;
    Vec3 focus_m_{};
    Camera camera_{.yaw_rad = 0.9F, .pitch_rad = 0.44F};
};

}  // namespace backstep::client
