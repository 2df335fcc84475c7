#pragma once

#include <deque>

#include "app/window_gui.hpp"
#include "menu/settings_page.hpp"
#include "render/frame_content.hpp"
#include "render/picture.hpp"

namespace backstep::client {

class Renderer;
class Window;
struct ValidationLog;

/// A renderer that outlasts its device. When one fails, this goes back to the graphics that last worked, or
/// on to low quality and the other devices. Once a picture has been shown, no such failure ends the program:
/// frames are skipped until some device works again.
class FallbackRenderer {
public:
    /// All must outlive it; `validation` may be null. It follows `wanted`, and undoes a change that fails.
    /// With `gpu_required` it tries no other device than the one that `wanted` names now. Throws a one-line
    /// reason.
    FallbackRenderer(const Window& window, Gui& gui, Graphics& wanted, bool gpu_required,
                     ValidationLog* validation);
    ~FallbackRenderer();

    /// Between two frames of the GUI, whose fonts it may replace. False if no frame can be drawn now.
    [[nodiscard]] bool begin_frame(bool vsync);
    /// Once after each successful `begin_frame`.
    void draw(const FrameContent& content);
    /// Throws if no device works.
    Picture capture(const FrameContent& content);

    /// Whether frames have been finished since `wanted` last changed, so that it is safe to save.
    [[nodiscard]] bool proven() const { return proven_ == wanted_; }
    [[nodiscard]] bool is_software() const;
    [[nodiscard]] DeviceFacts& facts() { return facts_; }

private:
    [[nodiscard]] float wanted_scale() const;
    [[nodiscard]] bool needs_new_fonts();
    void make_plan();
    void start_next();
    void note_failure(const std::string& reason);

    const Window& window_;
    Gui& gui_;
    Graphics& wanted_;
    const std::string required_gpu_;
    ValidationLog* validation_;

    Graphics planned_for_;
    std::deque<Graphics> plan_;  ///< What to try; the first is in use.
    std::optional<Graphics> proven_;
    std::string first_failure_;  ///< Of this plan.
    Micros next_attempt_ = 0;
    Micros next_letters_ = 0;

    std::unique_ptr<Renderer> renderer_;
    Micros started_at_ = 0;
    std::size_t frames_ = 0;
    DeviceFacts facts_;
};

}  // namespace backstep::client
