#pragma once

#include "app/frame_pacer.hpp"
#include "app/game_window.hpp"
#include "app/messenger.hpp"
#include "app/player_view.hpp"
#include "menu/match_menu.hpp"
#include "overlay/client_panel.hpp"
#include "view/tick_channel.hpp"

namespace backstep::client {

/// What the players see and touch on a server: the scene, the HUD, the chat, the overlay and the menu.
class MatchScreen {
public:
    /// The arguments must outlive it. `picks` has those of each player at this client. `host` may be null,
    /// and `invite` is empty unless others can join a match of ours.
    MatchScreen(const Options& options, Entry entry, GameWindow& game_window, Client& client,
                const std::vector<Picks>& picks, HostPage* host, std::string invite);
    ~MatchScreen();
    MatchScreen(const MatchScreen&) = delete;
    MatchScreen& operator=(const MatchScreen&) = delete;

    /// Before a frame: waits for the next tick, if the view mode paces frames by ticks.
    void await_tick(TickChannel& ticks) const;
    /// Within a frame: reads the keyboard, the mouse and the gamepads, and gives what each player asks for.
    std::vector<Intent> read_input();
    void note(std::span<const EffectEvent> effects);
    /// Within a frame: lays out the GUI, and gives the scene under it.
    GameWindow::Scene compose(const TickPair& ticks, const Insight& insight, runtime::JoinProgress progress);
    /// After that: sends what the players have asked for beside their input, and takes what has come.
    void exchange();

    /// These are as of the last `compose`.
    [[nodiscard]] const ViewOptions& view_options() const { return view_options_; }
    [[nodiscard]] bool leaving() const { return leaving_; }
    [[nodiscard]] const MatchLog& log() const { return panel_.log(); }

private:
    [[nodiscard]] std::vector<Commands> read_devices() const;
    void obey(const Commands& commands);
    [[nodiscard]] bool on_gamepad(std::size_t player) const;
    [[nodiscard]] PlayerView::Labels labels_of(std::size_t player) const;

    GameWindow::Scene film(const TickPair& ticks, const Insight& insight, Vec2 size);
    void draw_over_scene(const GameWindow::Scene& scene, Vec2 size);
    void draw_joining(runtime::JoinProgress progress, Vec2 size);
    void draw_menu(Vec2 size);

    const Options& options_;
    GameWindow& game_window_;
    Client& client_;
    ClientPanel panel_{client_};
    const ClientStatus& status_ = client_.status();

    Entry entry_;
    std::string invite_;
    bool recording_ = game_window_.preferences().record;
    MatchMenu menu_;
    ChatBox chat_;
    Messenger messenger_;
    std::vector<std::uint16_t> pressed_;  ///< By each player, on this frame.
    bool joining_ = true;                 ///< The first match.
    bool leaving_ = false;
    bool scoreboard_shown_ = false;

    bool overlay_shown_ = true;
    Sidebar::Requests requests_;
    ViewOptions view_options_;

    FramePacer pacer_;
    std::uint32_t match_ = 0;  ///< As Presentation::match.
    std::vector<PlayerView> players_;
    DesyncMarks desync_marks_;
};

}  // namespace backstep::client
