#include <backstep/replay.hpp>

#include <fmt/core.h>

#include <filesystem>

#include "app/game_window.hpp"
#include "app/modes.hpp"
#include "app/replayed_desync.hpp"
#include "hud/annotations.hpp"
#include "hud/hud.hpp"
#include "hud/match_phase.hpp"
#include "input/bindings.hpp"
#include "replay/replay_bar.hpp"
#include "runtime/platform/clock.hpp"
#include "runtime/program/log.hpp"
#include "view/tick_pair.hpp"
#include "world/visual_effects.hpp"

namespace backstep::client {
namespace {

using Source = Replay::Source;

/// Above this speed the picture comes from the pose track.
constexpr float kFastestExactSpeed = 2;
constexpr Tick kSkipSeconds = 5;
constexpr Micros kNoticeTime = 8 * kSecond;
/// In each frame, until all milestones are found.
constexpr Micros kSearchTime = 4 * kMillisecond;

const char* source_text(Source source) {
    switch (source) {
        case Source::simulation: return "simulated again, exact";
        case Source::pose_track: return "from the pose track, to 1 mm";
        case Source::none: break;
    }
    return "this part is damaged";
}

/// What a viewer of a recording sees and touches.
class ReplayScreen {
public:
    ReplayScreen(const Options& options, const std::string& path, Replay& player, GameWindow& game_window)
        : options_(options),
          player_(player),
          game_window_(game_window),
          playback_(player_.first_tick(), player_.last_tick(), player_.info().tick_rate),
          milestones_(options.game, options.client, path) {}

    void read_input();
    GameWindow::Scene compose();
    [[nodiscard]] std::string position_text() const {
        return fmt::format("tick {}, {}", playback_.tick(), source_text(source_));
    }

private:
    void load();
    void follow_next_player();
    void draw_bar();
    void mark();
    [[nodiscard]] const Camera& camera() const { return flying_ ? *flying_ : follower_.camera(); }
    void draw_over_scene(Vec2 size) const;
    void draw_result(Vec2 size) const;

    const Options& options_;
    Replay& player_;
    GameWindow& game_window_;
    Playback playback_;
    MilestoneSearch milestones_;
    std::optional<ReplayedDesync> desync_;
    ReplayBar bar_;
    bool bar_shown_ = true;

    /// What `ticks_` was last asked to hold, and where that came from in the end.
    std::optional<std::pair<Tick, Source>> loaded_;
    Source source_ = Source::none;
    TickPair ticks_{{.tick_period = kSecond / playback_.tick_rate()}};
    netcode::Roster roster_;
    std::string notice_;
    Micros notice_time_ = 0;

    SceneView view_;
    Insight insight_;
    VisualEffects effects_{options_.client};
    Marks marks_;
    FollowCamera follower_;
    CameraInput camera_input_;
    PlayerSlot followed_ = kNoSlot;
    std::optional<Camera> flying_;
};

void ReplayScreen::read_input() {
    ReplayCommands commands = read_replay_commands(game_window_.window(), ImGui::GetIO().WantCaptureMouse,
                                                   game_window_.elapsed_s());
    commands.camera.turn_rad *= game_window_.preferences().look_factor();
    if (!bar_.scrubbing()) playback_.advance(game_window_.elapsed_s());
    if (commands.toggle_pause) playback_.toggle();
    if (commands.steps != 0) playback_.step(commands.steps);
    if (commands.skips != 0)
        playback_.seek(playback_.tick() + commands.skips * kSkipSeconds * playback_.tick_rate());
    if (commands.to_start) playback_.seek(playback_.first());
    if (commands.to_end) playback_.seek(playback_.last());
    playback_.change_speed(commands.speed_notches);

    if (commands.toggle_overlay) bar_shown_ = !bar_shown_;
    insight_.options.cycle_colouring(commands.next_colourings, Colouring::resimulation);  // no rollbacks here
    if (commands.next_player) follow_next_player();
    if (flying_ && commands.toggle_camera) {
        flying_.reset();
    } else if (!flying_ && (commands.toggle_camera || commands.fly != Vec3(0))) {
        flying_ = follower_.camera();
    }
    if (flying_) fly(*flying_, commands.fly, commands.camera, game_window_.elapsed_s());
    camera_input_ = flying_ ? CameraInput{} : commands.camera;
    camera_input_.face_interest = true;
}

/// After the last one, nobody is followed.
void ReplayScreen::follow_next_player() {
    std::size_t slot = followed_ == kNoSlot ? 0 : followed_ + 1U;
    while (slot < kMaxPlayers && view_.find(BodyStyle::avatar, static_cast<PlayerSlot>(slot)) == nullptr)
        ++slot;
    followed_ = slot < kMaxPlayers ? static_cast<PlayerSlot>(slot) : kNoSlot;
    flying_.reset();
}

void ReplayScreen::load() {
    const Tick tick = playback_.tick();
    const bool hurried = bar_.scrubbing() || (playback_.playing() && playback_.speed() > kFastestExactSpeed);
    const Source wanted = bar_.wants_exact() && !hurried ? Source::simulation : Source::pose_track;
    const auto before = std::exchange(loaded_, std::pair(tick, wanted));
    if (before == loaded_) return;

    if (before == std::pair(tick - 1, wanted)) {
        ticks_.previous = ticks_.current;
    } else {
        // The simulation passes through the tick before in any case.
        player_.show(tick - 1, ticks_.previous, wanted);
    }
    source_ = player_.show(tick, ticks_.current, wanted);
    if (source_ == Source::none) ticks_.previous = ticks_.current;
    roster_ = player_.players_at(tick);
    if (!player_.notice().empty() && player_.notice() != notice_) {
        notice_ = player_.notice();
        notice_time_ = game_window_.now();
        runtime::log_warning(notice_);
    }
}

void ReplayScreen::draw_bar() {
    const Micros until = runtime::clock_now() + kSearchTime;
    for (bool more = true; more && runtime::clock_now() < until;) more = milestones_.go_on();
    const std::optional<Tick> clicked = bar_.draw(playback_, {player_.events(), milestones_.found()},
                                                  source_text(source_), game_window_.fonts());
    if (!clicked) return;
    desync_.emplace(player_.events(), *clicked);
    playback_.step(0);
    flying_.reset();
}

void ReplayScreen::mark() {
    if (desync_ && !desync_->is_near(playback_.tick(), playback_.tick_rate())) desync_.reset();
    std::vector<Highlight> highlights;
    if (desync_) {
        if (source_ == Source::simulation)
            desync_->learn_names(options_.game, player_.state(playback_.tick()), roster_);
        highlights = desync_->highlights(view_);
    }
    if (!highlights.empty()) camera_input_.watch_m = highlights.front().body.position_m;
    marks_.apply(insight_, std::move(highlights), true, view_);
}

GameWindow::Scene ReplayScreen::compose() {
    if (bar_shown_) draw_bar();
    load();
    // Blending all the way would round, and a paused tick is shown as it is.
    if (playback_.blend() < 1) {
        view_at(ticks_, static_cast<Micros>(playback_.blend() * static_cast<float>(ticks_.tick_period)), {},
                view_);
    } else {
        view_ = ticks_.current;
    }
    // The pose track has no contacts, so there each body is an island.
    insight_.islands.clear();
    if (insight_.options.colouring == Colouring::island && source_ == Source::simulation &&
        options_.game.body_tools.find_islands)
        options_.game.body_tools.find_islands(player_.state(playback_.tick()), insight_.islands);
    effects_.advance(view_, game_window_.elapsed_s(), followed_);
    mark();
    follower_.update(view_, options_.client.camera_target(view_, followed_), std::exchange(camera_input_, {}),
                     game_window_.elapsed_s());

    const Vec2 size = vector(ImGui::GetIO().DisplaySize);
    if (bar_shown_) draw_over_scene(size);
    return {{view_,
             {},
             effects_.streaks(),
             effects_.ground_marks(),
             camera(),
             {size},
             options_.client.surroundings}};
}

void ReplayScreen::draw_over_scene(Vec2 size) const {
    const Fonts& fonts = game_window_.fonts();
    const std::array<Hint, 11> hints{{{"Space", playback_.playing() ? "pause" : "play"},
                                      {", .", "step"},
                                      {"Left Right", "skip 5 s"},
                                      {"WASD R F", "fly"},
                                      {"Right drag", "look"},
                                      {"C", flying_ ? "follow" : "free camera"},
                                      {"N", "next player"},
                                      {"V", "colours"},
                                      {"Up Down", "speed"},
                                      {"F1", "hide", true},
                                      {"Esc", "leave", true}}};
    const std::string status =
        fmt::format("replay{}{}", player_.info().scene.empty() ? "" : " of " + player_.info().scene,
                    player_.complete() ? "" : ", cut off");
    const std::vector<LabelBox> taken = draw_marks(marks_, camera(), {size}, fonts);
    draw_hud({.client = options_.client,
              .view = view_,
              .camera = camera(),
              .roster = roster_,
              .self = followed_,
              .title = player_.info().server_name,
              .status = status,
              .hints = hints,
              .covered_below = ReplayBar::height(fonts),
              .taken = taken},
             {size}, fonts);
    draw_result(size);
    if (source_ == Source::none) {
        draw_notice("Nothing to show here", notice_, size, fonts);
    } else if (desync_) {
        desync_->draw(size, fonts);
    } else if (!notice_.empty() && game_window_.now() < notice_time_ + kNoticeTime) {
        draw_notice("Not an exact replay", notice_, size, fonts);
    }
}

void ReplayScreen::draw_result(Vec2 size) const {
    const std::span<const RecordedEvent> events = player_.events();
    const auto end = std::ranges::find(events, RecordedEvent::Kind::ended, &RecordedEvent::kind);
    if (end != events.end() && playback_.tick() >= std::min(end->tick, playback_.last()))
        draw_match_phase({.playing = true, .match = {.phase = MatchPhase::ended, .result = end->name}}, {},
                         size, game_window_.fonts());
}

}  // namespace

void watch_replay(const Options& options, GameWindow& game_window, const std::string& path, Replay& player) {
    ReplayScreen viewer(options, path, player, game_window);
    const Micros start = game_window.now();
    const auto duration = static_cast<Micros>(options.session.duration_s * kSecond);
    for (bool leaving = false; game_window.wanted() && !leaving;) {
        game_window.begin_frame();
        viewer.read_input();
        game_window.end_frame(viewer.compose());
        leaving = asks_back(game_window.window());
        if (duration > 0 && game_window.now() - start >= duration) game_window.window().close();
    }
    if (!game_window.wanted() || !options.replay_path.empty())
        game_window.save_screenshot([&] { return viewer.compose(); });
    runtime::log_info("left the replay at " + viewer.position_text());
}

void replay(const Options& options, ValidationLog* validation) {
    Replay player(options.game, options.replay_path);
    GameWindow game_window(options, std::filesystem::path(options.replay_path).filename().string(),
                           validation);
    watch_replay(options, game_window, options.replay_path, player);
    game_window.log_frame_rate();
}

}  // namespace backstep::client
