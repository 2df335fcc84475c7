#pragma once

#include "options.hpp"
#include "overlay/overlay.hpp"
#include "render/renderer.hpp"
#include "runtime/client_session.hpp"
#include "view/input_channel.hpp"
#include "view/tick_pair.hpp"
#include "window.hpp"

namespace backstep::client {

/// All that the player sees and touches: the window with its scene, HUD and overlay. It is told about the
/// match and hands back wishes, so it needs no connection.
class Screen {
public:
    /// `options` and `validation`, which may be null, must outlive it. Throws a one-line reason if there is
    /// no display or no Vulkan driver.
    Screen(const Options& options, ValidationLog* validation);

    struct Wishes {
        Intent intent;
        Overlay::Requests overlay;
    };

    [[nodiscard]] const Renderer& renderer() const { return renderer_; }
    [[nodiscard]] bool close_requested() const { return window_.close_requested(); }
    [[nodiscard]] std::int64_t frames_drawn() const { return frames_drawn_; }

    void note(const runtime::SessionEvent& event);
    /// Waits until the window takes a frame; a hidden one makes it wait briefly. Then reads input.
    Wishes begin_frame();
    /// Once after each `begin_frame`.
    void end_frame(const TickPair& ticks);
    /// Between frames: what the window would show now.
    Picture capture(const TickPair& ticks);

private:
    [[nodiscard]] Vec2 scene_size() const;
    FrameContent compose(const TickPair& ticks);

    const Options& options_;
    Window window_;
    Gui gui_;
    Renderer renderer_;

    runtime::Joined joined_;
    std::shared_ptr<const netcode::Roster> roster_ = std::make_shared<netcode::Roster>();
    History history_;
    Overlay overlay_;
    bool overlay_shown_ = true;

    arena::ArenaView view_;
    FollowCamera camera_;
    CameraInput camera_input_;
    bool ball_camera_;

    bool drawing_ = false;
    Micros frame_time_;
    float elapsed_s_ = 0;
    std::int64_t frames_drawn_ = 0;
};

}  // namespace backstep::client
