#include "match_screen.hpp"

#include <fmt/core.h>

#include "bindings.hpp"
#include "overlay/annotations.hpp"
#include "overlay/hud.hpp"
#include "overlay/motion_panel.hpp"
#include "runtime/clock.hpp"

namespace backstep::client {
namespace {

/// While the overlay is shown, the bodies of a new desync are marked for this long without being asked for.
constexpr Micros kNewDesyncGlow = 4 * kSecond;

}  // namespace

MatchScreen::MatchScreen(const Options& options, Screen& screen, const MatchLog& log)
    : options_(options),
      screen_(screen),
      log_(log),
      conditions_{static_cast<float>(options.session.latency_ms),
                  static_cast<float>(options.session.jitter_ms),
                  static_cast<float>(options.session.loss_percent)},
      ball_camera_(options.autoplay) {}

void MatchScreen::await_tick(ViewChannel& views) const {
    for (;;) {
        const Micros now = runtime::clock_now();
        const Micros wait = pacer_.wait(now, views.newest().ticks, screen_.settings().mode);
        if (wait == 0) return;
        runtime::sleep_until(now + wait);
    }
}

Intent MatchScreen::read_input() {
    Window& window = screen_.window();
    const Commands commands = read_commands(window, ImGui::GetIO().WantCaptureMouse, screen_.elapsed_s());
    if (commands.toggle_overlay) overlay_shown_ = !overlay_shown_;
    if (commands.toggle_camera) ball_camera_ = !ball_camera_;
    if (commands.toggle_ghosts) view_options_.ghosts = !view_options_.ghosts;
    view_options_.cycle_colouring(commands.next_colourings);
    // The overlay needs the pointer. Without it, the mouse steers the camera until Esc.
    if (overlay_shown_ || commands.release_mouse) {
        window.capture_mouse(false);
    } else if (commands.toggle_overlay || commands.capture_mouse) {
        window.capture_mouse(true);
    }
    camera_input_ = commands.camera;
    camera_input_.face_ball = ball_camera_;
    return {commands.move, camera_.camera().yaw_rad - commands.camera.turn_rad.x, commands.taps};
}

Screen::Scene MatchScreen::compose(const ViewChannel::Shown& shown) {
    const Fonts& fonts = screen_.fonts();
    Vec2 size = vector(ImGui::GetIO().DisplaySize);
    requests_ = {};
    if (overlay_shown_) {
        requests_ = overlay_.draw(log_, conditions_, view_options_, fonts,
                                  [&] { draw_motion(screen_.settings(), pacer_.counts(), fonts); });
        size.x = std::max(1.0F, size.x - Overlay::width(size.x, fonts));
    }
    pacer_.note_frame(screen_.now(), shown.ticks, screen_.settings().mode);
    view_at(shown.ticks, screen_.now(), screen_.settings(), view_);
    mark(shown.insight);
    camera_.update(view_, shown.ticks.self, std::exchange(camera_input_, {}), screen_.elapsed_s());
    if (shown.ticks.empty()) {
        draw_connecting(options_.session.address, size, fonts);
    } else {
        draw_over_scene(shown.ticks.self, size);
    }
    return {view_, marks_.ghosts(), camera_.camera(), size.x};
}

void MatchScreen::remember_new_desyncs(const Insight& insight) {
    for (const ListedDesync& entry : log_.desyncs()) {
        if (last_seen_.contains(entry.number)) break;
        last_seen_[entry.number] = highlights_of(&entry, entry.desync.differences, insight);
        newest_desync_time_ = screen_.now();
    }
    while (last_seen_.size() > MatchLog::kListedDesyncs) last_seen_.erase(last_seen_.begin());
}

std::vector<Highlight> MatchScreen::highlights_of(const ListedDesync* entry,
                                                  std::span<const FieldDifference> differences,
                                                  const Insight& insight) const {
    if (entry == nullptr || entry->earlier_match || !insight.names) return {};
    const auto seen = last_seen_.find(entry->number);
    return find_highlights(differences, *insight.names, view_,
                           seen != last_seen_.end() ? std::span(seen->second) : std::span<const Highlight>());
}

void MatchScreen::mark(const Insight& insight) {
    remember_new_desyncs(insight);
    const ListedDesync* entry = requests_.pointed_at;
    std::span<const FieldDifference> differences = requests_.differences;
    if (entry == nullptr && overlay_shown_ && !log_.desyncs().empty() &&
        screen_.now() < newest_desync_time_ + kNewDesyncGlow) {
        entry = &log_.desyncs().front();
        differences = entry->desync.differences;
    }
    marks_.apply(insight, highlights_of(entry, differences, insight), requests_.inspected != nullptr, view_);

    const FieldDifference watched{{std::string(requests_.watched), ""}};
    const std::vector<Highlight> bodies = highlights_of(requests_.inspected, {&watched, 1}, insight);
    if (!bodies.empty()) camera_input_.watch_m = bodies.front().body.position_m;
}

void MatchScreen::draw_over_scene(PlayerSlot self, Vec2 size) const {
    const Fonts& fonts = screen_.fonts();
    const bool playing = find_avatar(view_, self) != nullptr;
    const Hint look =
        screen_.window().mouse_captured() ? Hint{"Esc", "free mouse"} : Hint{"Right drag", "look"};
    const Hint overlay{"F1", "graphs"};
    const Hint zoom{"Wheel", "zoom"};
    const std::array watching_hints{look, zoom, overlay};
    const std::array<Hint, 8> playing_hints{{{"WASD", "roll"},
                                             {"Space", "jump"},
                                             {"Shift", "dash"},
                                             {"Click", "fire"},
                                             look,
                                             overlay,
                                             {"C", ball_camera_ ? "free camera" : "face ball"},
                                             zoom}};
    const char* role = self == kNoSlot ? ", spectating" : options_.autoplay ? ", autoplay" : "";
    const std::string status =
        log_.reconnecting() ? "no connection"
                            : fmt::format("ping {:.0f} ms{}", log_.history().latest_sample().rtt_ms, role);
    draw_marks(marks_, camera_.camera(), size, fonts);
    draw_hud({.view = view_,
              .camera = camera_.camera(),
              .roster = log_.roster(),
              .self = self,
              .title = log_.joined().server_name,
              .status = status,
              .hints = playing ? std::span<const Hint>(playing_hints) : watching_hints,
              .live = true},
             size, fonts);
    draw_trouble(log_, size, fonts);
}

}  // namespace backstep::client
