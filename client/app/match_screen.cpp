#include "app/match_screen.hpp"

#include <fmt/core.h>

#include "app/motion_panel.hpp"
#include "hud/annotations.hpp"
#include "hud/match_phase.hpp"
#include "hud/scoreboard.hpp"
#include "runtime/platform/clock.hpp"
#include "runtime/session/client_parts.hpp"

namespace backstep::client {
namespace {

constexpr Micros kInputLifetime = 500 * kMillisecond;

std::uint16_t bits_of(const Taps& taps) {
    std::uint16_t bits = 0;
    for (std::size_t action = 0; action < kMaxActions; ++action) {
        if (taps[action] > 0) bits |= static_cast<std::uint16_t>(1U << action);
    }
    return bits;
}

Progress progress_of(runtime::JoinProgress progress) {
    using Step = runtime::JoinProgress::Step;
    if (progress.step == Step::connecting) return {"Connecting", 0.2F};
    if (progress.step == Step::handshake) return {"Asking to come in", 0.35F};
    return {fmt::format(
                "Receiving the world, {:.0f}%{}", 100 * progress.share,
                progress.tenths_of_mb > 0 ? fmt::format(" of {:.1f} MB", progress.tenths_of_mb / 10.0) : ""),
            progress.tenths_of_mb > 0 ? progress.share : 0.5F + progress.share / 2};
}

}  // namespace

MatchScreen::MatchScreen(const Options& options, Entry entry, GameWindow& game_window, Client& client,
                         const std::vector<Picks>& picks, HostPage* host, std::string invite)
    : options_(options),
      game_window_(game_window),
      client_(client),
      entry_(entry),
      invite_(std::move(invite)),
      menu_(entry, options.client, options.game.choices, host),
      messenger_(client, options.client, picks),
      players_(picks.size(), PlayerView(options.client, options.autoplay)) {
    if (invite_.empty()) return;
    chat_.add({.from_server = true,
               .name = "server",
               .text = "Others can join at " + invite_.substr(0, invite_.find_first_of(",/")) +
                       ". Esc shows the invite."},
              game_window.now());
}

MatchScreen::~MatchScreen() {
    game_window_.window().capture_mouse(false);
    game_window_.let_gamepads_steer_gui(true);
}

void MatchScreen::await_tick(TickChannel& ticks) const {
    for (;;) {
        const Micros now = runtime::clock_now();
        const Micros wait = pacer_.wait(now, ticks.newest(), game_window_.settings().mode);
        if (wait == 0) return;
        runtime::sleep_until(now + wait);
    }
}

std::vector<Commands> MatchScreen::read_devices() const {
    const Window& window = game_window_.window();
    std::vector<Commands> all(players_.size());
    const bool mouse_on_gui =
        ImGui::GetIO().WantCaptureMouse || (scoreboard_shown_ && !window.mouse_captured());
    if (!chat_.typing())
        all.front() = read_commands(window, game_window_.keys(), mouse_on_gui, game_window_.elapsed_s());
    for (std::size_t player = 0; player < all.size(); ++player) {
        if (const Gamepad* pad = window.gamepads().of_player(player, all.size()))
            add_gamepad_commands(*pad, game_window_.keys(), game_window_.elapsed_s(), all[player]);
    }
    return all;
}

std::vector<Intent> MatchScreen::read_input() {
    Window& window = game_window_.window();
    std::vector<Commands> all = read_devices();
    const bool in_menu = menu_.open() || joining_;
    if (joining_) {
        leaving_ = asks_back(window);
    } else if (chat_.typing()) {
        if (asks_back_by_key(window)) chat_.close();
    } else if (std::ranges::any_of(all, &Commands::menu) || (in_menu && asks_back(window))) {
        menu_.escape();
    }
    if (in_menu || menu_.open()) std::ranges::fill(all, Commands());

    const auto slow_frames = static_cast<Micros>(2 * std::min(game_window_.elapsed_s(), 1.0F) * kSecond);
    // What is pressed while the match stands still is not saved up for it.
    const bool running = status_.playing && status_.match.phase == MatchPhase::playing;
    std::vector<Intent> intents;
    scoreboard_shown_ = false;
    pressed_.clear();
    for (Commands& commands : all) {
        obey(commands);
        commands.camera.turn_rad *= game_window_.preferences().look_factor();
        pressed_.push_back(running ? bits_of(commands.taps) : std::uint16_t{0});
        const float yaw_rad = players_[intents.size()].steer(commands);
        intents.push_back({commands.move, yaw_rad, running ? commands.taps : Taps{}, commands.held,
                           game_window_.now() + kInputLifetime + slow_frames});
    }
    // The overlay and the menu need the pointer. Without them, the mouse steers the camera.
    window.capture_mouse(!overlay_shown_ && !menu_.open() && !chat_.typing());
    // Or a companion's jump would send the line.
    game_window_.let_gamepads_steer_gui(menu_.open() || joining_);
    return intents;
}

/// Those of one player's commands that hold for the whole window.
void MatchScreen::obey(const Commands& commands) {
    scoreboard_shown_ |= commands.scoreboard;
    if (commands.chat) chat_.open();
    if (commands.toggle_overlay) overlay_shown_ = !overlay_shown_;
    if (commands.toggle_ghosts) view_options_.ghosts = !view_options_.ghosts;
    view_options_.cycle_colouring(commands.next_colourings);

    const MatchStatus& match = status_.match;
    if (status_.self == kNoSlot) return;
    if (match.phase == MatchPhase::waiting && commands.toggle_ready)
        client_.set_ready(!match.ready.has(status_.self));
    if (match.phase != MatchPhase::ended || match.votes.empty()) return;
    std::optional<std::size_t>& vote = messenger_.wishes().vote;
    if (commands.next_vote) vote = vote ? (*vote + 1) % match.votes.size() : 0;
    if (commands.vote && first_listed_scene(vote) + *commands.vote < match.votes.size())
        vote = first_listed_scene(vote) + *commands.vote;
}

void MatchScreen::note(std::span<const EffectEvent> effects) {
    for (PlayerView& player : players_) player.note(effects);
}

void MatchScreen::exchange() {
    messenger_.update(players_.front().view(), pressed_, chat_, game_window_.now());
    if (const bool wanted = game_window_.preferences().record; std::exchange(recording_, wanted) != wanted)
        client_.parts().session.set_record_dir(wanted ? options_.recordings_folder : "");
}

GameWindow::Scene MatchScreen::compose(const TickPair& ticks, const Insight& insight,
                                       runtime::JoinProgress progress) {
    const Fonts& fonts = game_window_.fonts();
    Vec2 size = vector(ImGui::GetIO().DisplaySize);
    requests_ = {};
    joining_ = ticks.empty();
    if (overlay_shown_ && !joining_) {
        const std::string hiding_hint =
            game_window_.keys()[Control::graphs].first_label(InputDevice::keyboard) + " hides";
        // The renderer clears to the panel's colour, which costs a software device less than blending it.
        requests_ = panel_.draw(
            fonts, {.hiding_hint = hiding_hint.c_str(),
                    .paints_background = true,
                    .view = &view_options_,
                    .draw_motion = [&] { draw_motion(game_window_.settings(), pacer_.counts(), fonts); }});
        size.x = std::max(1.0F, size.x - Sidebar::width(size.x, fonts));
    }
    pacer_.note_frame(game_window_.now(), ticks, game_window_.settings().mode);
    GameWindow::Scene scene = film(ticks, insight, size);
    if (joining_) {
        draw_joining(progress, size);
    } else {
        draw_over_scene(scene, size);
        draw_menu(size);
    }
    return scene;
}

GameWindow::Scene MatchScreen::film(const TickPair& ticks, const Insight& insight, Vec2 size) {
    if (std::exchange(match_, ticks.match) != ticks.match) {
        for (PlayerView& player : players_) player.begin_match();
        desync_marks_ = {};
    }
    const Micros now = game_window_.now();
    for (std::size_t i = 0; i < players_.size(); ++i) {
        players_[i].advance(ticks, i < ticks.locals.size() ? ticks.locals[i] : kNoSlot,
                            game_window_.settings().motion(), now, game_window_.elapsed_s());
    }
    DesyncMarks::Found found =
        desync_marks_.find(log(), insight, requests_, players_.front().view(), overlay_shown_, now);
    GameWindow::Scene scene;
    for (const Area& area : split_screen(size, players_.size())) {
        PlayerView& player = players_[scene.size()];
        player.mark(insight, found, requests_.inspected != nullptr);
        found.watch_m.reset();  // The inspector borrows only the first camera.
        scene.push_back(player.film(area, game_window_.elapsed_s()));
    }
    const Pane& first = scene.front();
    client_.parts().rules.aim(
        lasting_bodies_in_sight(first.view, first.camera, first.area.size.x / first.area.size.y));
    return scene;
}

void MatchScreen::draw_joining(runtime::JoinProgress progress, Vec2 size) {
    const bool own = entry_ == Entry::practice || entry_ == Entry::hosted;
    leaving_ |= draw_progress(own ? "Starting your match" : "Joining " + options_.session.address,
                              progress_of(progress), size, game_window_.fonts());
}

void MatchScreen::draw_menu(Vec2 size) {
    // It covers the overlay if it does not fit beside it.
    if (size.x < MenuPanel::kWidth * game_window_.fonts().scale) size.x = ImGui::GetIO().DisplaySize.x;
    const MatchMenu::Choice choice = menu_.draw(
        {status_, chat_, messenger_.wishes(), game_window_.preferences(), game_window_.graphics(), invite_},
        size, game_window_.fonts());
    leaving_ = choice == MatchMenu::Choice::leave;
    if (choice == MatchMenu::Choice::quit) game_window_.window().close();
}

bool MatchScreen::on_gamepad(std::size_t player) const {
    const Window& window = game_window_.window();
    return player > 0 ||
           (window.gamepad_in_use() && window.gamepads().of_player(0, players_.size()) == &window.gamepad());
}

PlayerView::Labels MatchScreen::labels_of(std::size_t player) const {
    const char* role = status_.self == kNoSlot ? ", spectating" : options_.autoplay ? ", autoplay" : "";
    PlayerView::Labels labels{
        .title = log().joined().server_name,
        .status = (log().reconnecting() ? "no connection"
                   : log().health().silent
                       ? "no answer"
                       : fmt::format("ping {:.0f} ms{}", log().sample_log().latest_sample().rtt_ms, role)) +
                  (client_.parts().session.recording() ? ", recording" : ""),
        .gamepad = on_gamepad(player),
        .mouse_captured = game_window_.window().mouse_captured()};
    if (player > 0 && player < status_.locals.size()) {
        labels.title = status_.names.at(status_.locals[player]);
        labels.without_device = !options_.autoplay && game_window_.window().gamepads().of_player(
                                                          player, players_.size()) == nullptr;
        labels.status = options_.autoplay       ? "autoplay"
                        : labels.without_device ? "no gamepad"
                                                : fmt::format("gamepad {}", player);
    }
    return labels;
}

void MatchScreen::draw_over_scene(const GameWindow::Scene& scene, Vec2 size) {
    const Fonts& fonts = game_window_.fonts();
    for (std::size_t i = 0; i < players_.size(); ++i)
        players_[i].draw_over_scene(log().roster(), game_window_.keys(), labels_of(i), scene[i].area, fonts);
    Wishes& wishes = messenger_.wishes();
    if (scoreboard_shown_) {
        if (const std::optional<PlayerSlot> clicked =
                draw_scoreboard(options_.client, players_.front().view(), status_, wishes.muted, size, fonts))
            wishes.toggle_mute(status_.names[*clicked]);
    } else if (client_.running() && !log().reconnecting() && !menu_.open()) {
        draw_match_phase(status_, {wishes.vote, game_window_.window().gamepad_in_use()}, size, fonts);
    }
    draw_trouble(log(), size, fonts);
    chat_.draw([&](std::string_view line) { return client_.say(line); }, game_window_.now(), size, fonts);
}

}  // namespace backstep::client
