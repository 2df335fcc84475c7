#include "screen.hpp"

#include "bindings.hpp"
#include "overlay/hud.hpp"
#include "overlay/palette.hpp"
#include "runtime/clock.hpp"

namespace backstep::client {
namespace {

constexpr Micros kHiddenFramePeriod = 50 * kMillisecond;

}  // namespace

Screen::Screen(const Options& options, ValidationLog* validation)
    : options_(options),
      window_("Backstep - " + options.session.name, options.window_width, options.window_height),
      gui_(window_),
      renderer_(window_, options.quality, validation),
      ball_camera_(options.autoplay),
      frame_time_(runtime::clock_now()) {
    window_.show();
}

void Screen::note(const runtime::SessionEvent& event) {
    std::visit(
        [this]<class Event>(const Event& news) {
            if constexpr (std::is_same_v<Event, runtime::Joined>) {
                joined_ = news;
                history_ = History(news.tick_rate, news.tick);
            } else if constexpr (std::is_same_v<Event, decltype(roster_)>) {
                roster_ = news;
            } else if constexpr (requires { history_.add(news); }) {
                history_.add(news);
            }
        },
        event);
}

Screen::Wishes Screen::begin_frame() {
    drawing_ = renderer_.begin_frame();
    window_.poll(drawing_ ? 0 : kHiddenFramePeriod);
    const Micros before = std::exchange(frame_time_, runtime::clock_now());
    elapsed_s_ = static_cast<float>(frame_time_ - before) / kSecond;
    gui_.begin_frame();

    const Commands commands = read_commands(window_, ImGui::GetIO().WantCaptureMouse, elapsed_s_);
    if (commands.toggle_overlay) overlay_shown_ = !overlay_shown_;
    if (commands.toggle_ball_camera) ball_camera_ = !ball_camera_;
    // The overlay needs the pointer. Without it, the mouse steers the camera until Esc.
    if (overlay_shown_ || commands.release_mouse) {
        window_.capture_mouse(false);
    } else if (commands.toggle_overlay || commands.capture_mouse) {
        window_.capture_mouse(true);
    }
    camera_input_ = commands.camera;
    camera_input_.face_ball = ball_camera_;

    Wishes wishes{
        .intent = {commands.move, camera_.camera().yaw_rad - commands.camera.turn_rad.x, commands.taps}};
    if (overlay_shown_) wishes.overlay = overlay_.draw(history_, gui_.fonts());
    return wishes;
}

void Screen::end_frame(const TickPair& ticks) {
    const FrameContent content = compose(ticks);
    if (!drawing_) return;
    renderer_.draw(content);
    ++frames_drawn_;
}

Picture Screen::capture(const TickPair& ticks) {
    gui_.begin_frame();
    if (overlay_shown_) std::ignore = overlay_.draw(history_, gui_.fonts());
    camera_input_ = {};
    return renderer_.capture(compose(ticks));
}

Vec2 Screen::scene_size() const {
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    return {std::max(1.0F, window.x - (overlay_shown_ ? Overlay::width(window.x, gui_.fonts()) : 0)),
            window.y};
}

FrameContent Screen::compose(const TickPair& ticks) {
    interpolate(ticks, frame_time_, view_);
    camera_.update(view_, ticks.self, camera_input_, elapsed_s_);
    if (ticks.empty()) {
        draw_connecting(options_.session.address, scene_size(), gui_.fonts());
    } else {
        draw_hud({.view = view_,
                  .camera = camera_.camera(),
                  .roster = *roster_,
                  .self = ticks.self,
                  .server_name = joined_.server_name,
                  .rtt_ms = history_.latest_sample().rtt_ms,
                  .autoplay = options_.autoplay,
                  .ball_camera = ball_camera_,
                  .mouse_captured = window_.mouse_captured()},
                 scene_size(), gui_.fonts());
    }
    return {view_, camera_.camera(), gui_.end_frame(), scene_size().x / ImGui::GetIO().DisplaySize.x,
            palette::kPanel};
}

}  // namespace backstep::client
