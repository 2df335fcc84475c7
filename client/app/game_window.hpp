#pragma once

#include "app/fallback_renderer.hpp"
#include "app/options.hpp"
#include "app/window_gui.hpp"
#include "device/window.hpp"
#include "runtime/output/output_file.hpp"

namespace backstep::client {

/// The window with its GUI and renderer, frame by frame. The menu, a match or a replay says what is in it.
class GameWindow {
public:
    /// `validation`, which may be null, must outlive it. Throws a one-line reason if there is no display or
    /// no Vulkan driver, or if the screenshot's file cannot be made.
    GameWindow(const Options& options, const std::string& title, ValidationLog* validation);
    ~GameWindow();
    GameWindow(const GameWindow&) = delete;
    GameWindow& operator=(const GameWindow&) = delete;

    /// What a frame shows under the GUI.
    using Scene = std::vector<Pane>;

    [[nodiscard]] Window& window() { return window_; }
    [[nodiscard]] const Fonts& fonts() const { return gui_.fonts(); }
    /// From the next frame on.
    void let_gamepads_steer_gui(bool steer) { gamepads_steer_gui_ = steer; }
    /// A change takes effect with the next frame, and is saved; one of the graphics, once it has worked.
    [[nodiscard]] Preferences& preferences() { return preferences_; }
    [[nodiscard]] PlaySettings& settings() { return preferences_.play; }
    [[nodiscard]] const KeyMap& keys() const { return keys_; }
    [[nodiscard]] const DeviceFacts& graphics() { return renderer_.facts(); }
    /// False for good after a failure in `begin_frame` or `end_frame`, or between the two.
    [[nodiscard]] bool between_frames() const { return between_frames_; }
    /// False once the window is to close, or a signal has asked the program to end.
    [[nodiscard]] bool wanted() const;
    /// When this frame began, and how long after the last one.
    [[nodiscard]] Micros now() const { return frame_time_; }
    [[nodiscard]] float elapsed_s() const { return elapsed_s_; }

    /// Waits until a frame is due and the window takes one; a hidden one makes it wait briefly. Then reads
    /// input and begins the GUI's frame.
    void begin_frame();
    /// Once after each `begin_frame`.
    void end_frame(const Scene& scene);
    /// In place of `begin_frame`, at the end: saves the screenshot of what `compose` gives, if one is wanted.
    void save_screenshot(const std::function<Scene()>& compose);
    void log_frame_rate();

private:
    [[nodiscard]] Micros frame_period() const;
    void note_gamepad();
    void save_changes();
    FrameContent content_of(const Scene& scene);

    runtime::OutputFile screenshot_;
    const std::string settings_path_;
    Preferences preferences_;
    Preferences saved_;

    const ClientDefinition& client_;
    ChosenKeys keys_for_ = preferences_.controls;
    KeyMap keys_{client_, keys_for_};
    Window window_;
    Gui gui_;
    FallbackRenderer renderer_;

    Micros start_ = 0;
    Micros due_ = 0;
    Micros frame_time_ = 0;
    float elapsed_s_ = 0;
    bool between_frames_ = true;
    bool drawing_ = false;
    bool gamepads_steer_gui_ = true;
    std::int64_t frames_drawn_ = 0;
};

}  // namespace backstep::client
