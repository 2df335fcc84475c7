#include "app/match_screen.hpp"

#include <fmt/core.h>

#include "app/motion_panel.hpp"
#include "hud/annotations.hpp"
#include "hud/hud.hpp"
#include "hud/scoreboard.hpp"
#include "input/bindings.hpp"
#include "runtime/platform/clock.hpp"

namespace backstep::client {
namespace {

/// While the overlay is shown, the bodies of a new desync are marked for this long without being asked for.
constexpr Micros kNewDesyncGlow = 4 * kSecond;
constexpr Micros kInputLifetime = 500 * kMillisecond;

/// What matters most comes first.
std::vector<Hint> hints_for(const ClientDefinition& client, const Window& window, const CameraTarget& target,
                            bool facing_interest) {
    const bool pad = window.gamepad_in_use();
    std::vector<Hint> hints;
    if (target.body) {
        hints = {{pad ? "Left stick" : "WASD", client.move_name}};
        for (const PlayerAction& action : client.actions) {
            const std::vector<std::string>& names = pad ? action.buttons : action.keys;
            if (!names.empty()) hints.push_back({names.front(), action.name});
        }
    }
    const char* mouse = window.mouse_captured() ? "Mouse" : "Right drag";
    hints.insert(hints.end(), {{pad ? "Right stick" : mouse, "look"},
                               {pad ? "Start" : "Esc", "menu"},
                               {pad ? "Back" : "Tab", "scores"},
                               {pad ? "Pad right" : "F1", "graphs"}});
    if (target.body && target.interest_m)
        hints.push_back({pad ? "Y" : "C", facing_interest ? "free camera" : "face " + client.interest_name});
    return hints;
}

}  // namespace

MatchScreen::MatchScreen(const Options& options, Entry entry, GameWindow& game_window, ClientPanel& panel)
    : options_(options),
      game_window_(game_window),
      panel_(panel),
      entry_(entry),
      facing_interest_(options.autoplay) {}

void MatchScreen::await_tick(TickChannel& ticks) const {
    for (;;) {
        const Micros now = runtime::clock_now();
        const Micros wait = pacer_.wait(now, ticks.newest(), game_window_.settings().mode);
        if (wait == 0) return;
        runtime::sleep_until(now + wait);
    }
}

Intent MatchScreen::read_input() {
    Window& window = game_window_.window();
    Commands commands =
        read_commands(window, actions_, ImGui::GetIO().WantCaptureMouse, game_window_.elapsed_s());
    const bool in_menu = menu_.open() || joining_;
    if (joining_) {
        leaving_ = asks_back(window);
    } else if (commands.menu || (in_menu && asks_back(window))) {
        menu_.escape();
    }
    if (in_menu) commands = {};
    commands.camera.turn_rad *= static_cast<float>(game_window_.preferences().look_percent) / 100;
    scoreboard_shown_ = commands.scoreboard;
    if (commands.toggle_overlay) overlay_shown_ = !overlay_shown_;
    if (commands.toggle_camera) facing_interest_ = !facing_interest_;
    if (commands.toggle_ghosts) view_options_.ghosts = !view_options_.ghosts;
    view_options_.cycle_colouring(commands.next_colourings);
    // The overlay and the menu need the pointer. Without them, the mouse steers the camera.
    window.capture_mouse(!overlay_shown_ && !menu_.open());
    camera_input_ = commands.camera;
    camera_input_.face_interest = facing_interest_;
    const auto slow_frames = static_cast<Micros>(2 * std::min(game_window_.elapsed_s(), 1.0F) * kSecond);
    return {commands.move, camera_.camera().yaw_rad - commands.camera.turn_rad.x, commands.taps,
            commands.held, game_window_.now() + kInputLifetime + slow_frames};
}

void MatchScreen::note(std::span<const EffectEvent> effects) {
    for (const EffectEvent& event : effects) effects_.note(event, view_);
}

GameWindow::Scene MatchScreen::compose(const TickPair& ticks, const Insight& insight,
                                       runtime::JoinProgress progress) {
    const Fonts& fonts = game_window_.fonts();
    Vec2 size = vector(ImGui::GetIO().DisplaySize);
    requests_ = {};
    joining_ = ticks.empty();
    if (overlay_shown_ && !joining_) {
        // The renderer clears to the panel's colour, which costs a software device less than blending it.
        requests_ = panel_.draw(
            fonts, {.hiding_hint = "F1 hides",
                    .paints_background = true,
                    .view = &view_options_,
                    .draw_motion = [&] { draw_motion(game_window_.settings(), pacer_.counts(), fonts); }});
        size.x = std::max(1.0F, size.x - Sidebar::width(size.x, fonts));
    }
    pacer_.note_frame(game_window_.now(), ticks, game_window_.settings().mode);
    view_at(ticks, game_window_.now(), game_window_.settings().motion(), view_);
    effects_.advance(view_, game_window_.elapsed_s(), ticks.self);
    mark(insight);
    camera_.update(view_, options_.client.camera_target(view_, ticks.self), std::exchange(camera_input_, {}),
                   game_window_.elapsed_s());
    if (joining_) {
        draw_joining(progress, size);
    } else {
        draw_over_scene(ticks.self, size);
        draw_menu(size);
    }
    return {view_, marks_.ghosts(), camera_.camera(), size.x, effects_};
}

void MatchScreen::draw_joining(runtime::JoinProgress progress, Vec2 size) {
    using Step = runtime::JoinProgress::Step;
    Progress shown{"Connecting", 0.2F};
    if (progress.step == Step::handshake) shown = {"Asking to come in", 0.35F};
    if (progress.step == Step::loading)
        shown = {
            fmt::format(
                "Receiving the world, {:.0f}%{}", 100 * progress.share,
                progress.tenths_of_mb > 0 ? fmt::format(" of {:.1f} MB", progress.tenths_of_mb / 10.0) : ""),
            progress.tenths_of_mb > 0 ? progress.share : 0.5F + progress.share / 2};
    const bool own = entry_ == Entry::practice || entry_ == Entry::hosted;
    leaving_ |= draw_progress(own ? "Starting your match" : "Joining " + options_.session.address, shown,
                              size, game_window_.fonts());
}

void MatchScreen::draw_menu(Vec2 size) {
    // It covers the overlay if it does not fit beside it.
    if (size.x < MenuPanel::kWidth * game_window_.fonts().scale) size.x = ImGui::GetIO().DisplaySize.x;
    const MatchMenu::Choice choice =
        menu_.draw(game_window_.preferences(), game_window_.graphics(), size, game_window_.fonts());
    leaving_ = choice == MatchMenu::Choice::leave;
    if (choice == MatchMenu::Choice::quit) game_window_.window().close();
}

void MatchScreen::remember_new_desyncs(const Insight& insight) {
    if (std::exchange(names_for_, insight.names_for) == insight.names_for || !insight.names) return;
    names_.add(*insight.names, log_.roster());
    for (const ListedDesync& entry : log_.desyncs()) {
        if (entry.number > names_for_) continue;
        if (last_seen_.contains(entry.number)) break;
        last_seen_[entry.number] = highlights_of(&entry, entry.desync.differences);
        newest_desync_time_ = game_window_.now();
    }
    while (last_seen_.size() > MatchLog::kListedDesyncs) last_seen_.erase(last_seen_.begin());
}

std::vector<Highlight> MatchScreen::highlights_of(const ListedDesync* entry,
                                                  std::span<const FieldDifference> differences) const {
    if (entry == nullptr || entry->earlier_match) return {};
    const auto seen = last_seen_.find(entry->number);
    return find_highlights(differences, names_, view_,
                           seen != last_seen_.end() ? std::span(seen->second) : std::span<const Highlight>());
}

void MatchScreen::mark(const Insight& insight) {
    remember_new_desyncs(insight);
    const ListedDesync* entry = requests_.pointed_at;
    std::span<const FieldDifference> differences = requests_.differences;
    if (entry == nullptr && overlay_shown_ && !log_.desyncs().empty() &&
        game_window_.now() < newest_desync_time_ + kNewDesyncGlow) {
        entry = &log_.desyncs().front();
        differences = entry->desync.differences;
    }
    marks_.apply(insight, highlights_of(entry, differences), requests_.inspected != nullptr, view_);

    const FieldDifference watched{{std::string(requests_.watched), ""}};
    const std::vector<Highlight> bodies = highlights_of(requests_.inspected, {&watched, 1});
    if (!bodies.empty()) camera_input_.watch_m = bodies.front().body.position_m;
}

void MatchScreen::draw_over_scene(PlayerSlot self, Vec2 size) const {
    const Fonts& fonts = game_window_.fonts();
    const std::vector<Hint> hints = hints_for(options_.client, game_window_.window(),
                                              options_.client.camera_target(view_, self), facing_interest_);
    const char* role = self == kNoSlot ? ", spectating" : options_.autoplay ? ", autoplay" : "";
    const std::string status =
        log_.reconnecting() ? "no connection"
                            : fmt::format("ping {:.0f} ms{}", log_.sample_log().latest_sample().rtt_ms, role);
    draw_marks(marks_, camera_.camera(), size, fonts);
    draw_hud({.client = options_.client,
              .view = view_,
              .camera = camera_.camera(),
              .roster = log_.roster(),
              .self = self,
              .title = log_.joined().server_name,
              .status = status,
              .hints = hints,
              .live = true},
             size, fonts);
    if (scoreboard_shown_) draw_scoreboard(options_.client, view_, log_, size, fonts);
    draw_trouble(log_, size, fonts);
}

}  // namespace backstep::client
