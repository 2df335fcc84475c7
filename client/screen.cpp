#include "screen.hpp"

#include <fmt/core.h>

#include "overlay/palette.hpp"
#include "runtime/clock.hpp"
#include "runtime/log.hpp"
#include "runtime/stop_signal.hpp"
#include "view/frame_pacer.hpp"

namespace backstep::client {
namespace {

constexpr Micros kHiddenFramePeriod = 50 * kMillisecond;
/// A software renderer has no display to wait for, and would take the processor from the simulation.
constexpr int kSoftwareFps = 30;

Micros frame_period(const PlaySettings& settings, const Device& device) {
    if (settings.max_fps > 0) return kSecond / settings.max_fps;
    return device.is_software() ? kSecond / kSoftwareFps : 0;
}

}  // namespace

Screen::Screen(const Options& options, const std::string& title, ValidationLog* validation)
    : window_("Backstep - " + title, options.window_width, options.window_height),
      gui_(window_),
      renderer_(window_, options.quality, validation),
      screenshot_(options.screenshot_path),
      settings_(options.play),
      start_(runtime::clock_now()),
      due_(start_),
      frame_time_(start_) {
    window_.show();
}

bool Screen::wanted() const {
    return !window_.close_requested() && !runtime::stop_requested();
}

void Screen::begin_frame() {
    runtime::sleep_until(due_);
    due_ = next_capped_frame(due_, runtime::clock_now(), frame_period(settings_, renderer_.device()));
    renderer_.set_vsync(settings_.vsync);
    drawing_ = renderer_.begin_frame();
    window_.poll(drawing_ ? 0 : kHiddenFramePeriod);
    const Micros before = std::exchange(frame_time_, runtime::clock_now());
    elapsed_s_ = static_cast<float>(frame_time_ - before) / kSecond;
    gui_.begin_frame();
}

FrameContent Screen::content_of(const Scene& scene) {
    return {scene.view,
            scene.ghosts,
            scene.camera,
            gui_.end_frame(),
            scene.width / ImGui::GetIO().DisplaySize.x,
            palette::kPanel};
}

void Screen::end_frame(const Scene& scene) {
    const FrameContent content = content_of(scene);
    if (!drawing_) return;
    renderer_.draw(content);
    ++frames_drawn_;
}

void Screen::save_screenshot(const std::function<Scene()>& compose) {
    if (!screenshot_.is_open()) return;
    gui_.begin_frame();
    screenshot_.write(encode_png(renderer_.capture(content_of(compose()))));
    screenshot_.close();
}

void Screen::log_frame_rate() const {
    const double seconds = static_cast<double>(std::max<Micros>(frame_time_ - start_, 1)) / kSecond;
    runtime::log_info(fmt::format("drew {:.1f} frames a second at {} quality on {}",
                                  static_cast<double>(frames_drawn_) / seconds, renderer_.quality().name,
                                  renderer_.device().properties().deviceName));
}

}  // namespace backstep::client
