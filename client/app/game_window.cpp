#include "app/game_window.hpp"

#include <fmt/format.h>

#include "app/frame_pacer.hpp"
#include "device/gamepad_mappings.hpp"
#include "input/bindings.hpp"
#include "overlay/palette.hpp"
#include "runtime/platform/clock.hpp"
#include "runtime/platform/stop_signal.hpp"
#include "runtime/program/log.hpp"

namespace backstep::client {
namespace {

constexpr Micros kHiddenFramePeriod = 50 * kMillisecond;
/// A software renderer has no display to wait for, and would take the processor from the simulation.
constexpr int kSoftwareFps = 30;

}  // namespace

GameWindow::GameWindow(const Options& options, const std::string& title, ValidationLog* validation)
    : screenshot_({"--screenshot", options.screenshot_path}),
      settings_path_(options.settings_path),
      preferences_(options.preferences),
      saved_(preferences_),
      client_(options.client),
      window_(options.client.title + (title.empty() ? "" : " - " + title), options.client.title,
              options.window_width, options.window_height),
      gui_(window_),
      renderer_(window_, gui_, preferences_.graphics, options.gpu_required, validation) {
    Window::add_gamepad_mappings(gather_gamepad_mappings(settings_path_));
    window_.show();
    start_ = due_ = frame_time_ = runtime::clock_now();
}

GameWindow::~GameWindow() {
    save_changes();
}

void GameWindow::save_changes() {
    Preferences tried = preferences_;
    if (!renderer_.proven()) tried.graphics = saved_.graphics;
    if (tried == saved_) return;
    try {
        save_preferences(settings_path_, saved_, tried);
    } catch (const std::exception& error) {
        runtime::log_warning(std::string("the settings are not saved: ") + error.what());
    }
    saved_ = tried;
}

Micros GameWindow::frame_period() const {
    const PlaySettings& settings = preferences_.play;
    int fps = settings.max_fps > 0 ? settings.max_fps : renderer_.is_software() ? kSoftwareFps : 0;
    if (settings.vsync && window_.on_wayland())
        fps = std::min(fps > 0 ? fps : PlaySettings::kHighestFpsCap, Window::refresh_rate());
    return fps > 0 ? kSecond / fps : 0;
}

void GameWindow::note_gamepad() {
    const std::string& pad = window_.unmapped_gamepad();
    std::string& trouble = renderer_.facts().gamepad_trouble;
    if (pad.empty()) trouble.clear();
    if (pad.empty() || !trouble.empty()) return;
    trouble = fmt::format(
        "The gamepad '{}' has no mapping, so it does nothing. Put one in SDL's format into {}, or into "
        "SDL_GAMECONTROLLERCONFIG.",
        pad, gamepad_mappings_path(settings_path_));
    runtime::log_warning(trouble);
}

bool GameWindow::wanted() const {
    return !window_.close_requested() && !runtime::stop_requested();
}

void GameWindow::begin_frame() {
    between_frames_ = false;
    // Not at each letter, or each step of a slider.
    if (!ImGui::IsAnyItemActive()) save_changes();
    window_.set_fullscreen(preferences_.fullscreen);
    runtime::sleep_until(due_);
    due_ = next_capped_frame(due_, runtime::clock_now(), frame_period());
    drawing_ = renderer_.begin_frame(settings().vsync && !window_.on_wayland());
    window_.poll(drawing_ ? 0 : kHiddenFramePeriod);
    note_gamepad();
    renderer_.facts().presses = {window_.first_press(), window_.gamepad().first_press()};
    if (keys_for_ != preferences_.controls) keys_ = KeyMap(client_, keys_for_ = preferences_.controls);
    if (toggles_fullscreen(window_)) preferences_.fullscreen = !preferences_.fullscreen;
    const Micros before = std::exchange(frame_time_, runtime::clock_now());
    elapsed_s_ = static_cast<float>(frame_time_ - before) / kSecond;
    gui_.begin_frame(gamepads_steer_gui_);
    window_.set_dragging(drags_camera(window_) && !ImGui::GetIO().WantCaptureMouse);
}

FrameContent GameWindow::content_of(const Scene& scene) {
    return {scene, gui_.end_frame(), palette::kPanel};
}

void GameWindow::end_frame(const Scene& scene) {
    const FrameContent content = content_of(scene);
    if (drawing_) {
        renderer_.draw(content);
        ++frames_drawn_;
    }
    between_frames_ = true;
}

void GameWindow::save_screenshot(const std::function<Scene()>& compose) {
    if (!screenshot_.wanted()) return;
    gui_.begin_frame(false);
    screenshot_.write(encode_png(renderer_.capture(content_of(compose()))));
    screenshot_.close();
}

void GameWindow::log_frame_rate() {
    const double seconds = static_cast<double>(std::max<Micros>(frame_time_ - start_, 1)) / kSecond;
    runtime::log_info(fmt::format("drew {:.1f} frames a second at {} quality on {}",
                                  static_cast<double>(frames_drawn_) / seconds, graphics().quality,
                                  graphics().gpu));
}

}  // namespace backstep::client
