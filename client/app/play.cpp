#include <fmt/core.h>

#include "app/match_screen.hpp"
#include "app/modes.hpp"
#include "audio/sound.hpp"
#include "menu/local_server.hpp"
#include "netcode/protocol/text.hpp"
#include "runtime/session/client_parts.hpp"
#include "view/tick_channel.hpp"
#include "world/insight_channel.hpp"

namespace backstep::client {
namespace {

/// One player at this client.
struct Seat {
    Seat(const Options& options, std::uint64_t seed)
        : input(options.client.map_input, options.game.make_game({})->identity().held_bytes),
          bot(options.autoplay ? options.game.make_bot(seed) : nullptr) {}

    [[nodiscard]] Controller& controller() { return bot ? *bot : input; }

    InputChannel input;
    std::unique_ptr<Controller> bot;
};

/// The companions are named after the first player, and start with the same picks.
ClientOptions session_for(const Options& options, const Picks& picks, std::deque<Seat>& seats, bool record) {
    ClientOptions session = options.session;
    if (record) session.record_dir = options.recordings_folder;
    session.always_ready = options.autoplay;
    if (!options.game.choices.empty()) session.data = pack(picks);
    const std::string stem = clean_text(session.name, netcode::kMaxNameBytes - 2);
    for (std::size_t i = 1; i < seats.size(); ++i)
        session.companions.push_back(
            {fmt::format("{} {}", stem, i + 1), session.data, &seats[i].controller()});
    return session;
}

std::unique_ptr<HostPage> host_page_for(const LocalServer* server, const Options& options) {
    if (server == nullptr) return nullptr;
    const auto ask = [path = server->admin_socket()](const runtime::AdminRequest& request) {
        return runtime::ask_server(path, request);
    };
    return std::make_unique<HostPage>(ask, options.client.menu_scenes);
}

void play_sound(Sound& sound, std::span<const EffectEvent> effects, const GameWindow::Scene& scene,
                float volume) {
    std::vector<Camera> companions;
    for (const Pane& pane : std::span(scene).subspan(1)) companions.push_back(pane.camera);
    sound.play(effects, scene.front().view, scene.front().camera, volume, companions);
}

}  // namespace

bool play_match(const Options& options, GameWindow& game_window, Entry entry, LocalServer* own_server,
                std::function<void(const ClientStatus&)> on_joined) {
    const GameDefinition& game = options.game;
    SmoothedView smoothed(game);
    InsightChannel insight(game, smoothed);
    std::deque<Seat> seats;
    for (int i = 0; i < (options.session.spectate ? 1 : game_window.preferences().players); ++i)
        seats.emplace_back(options, static_cast<std::uint64_t>(game_window.now() + i));
    const Picks picks = game_window.preferences().picks(game.choices);
    const std::unique_ptr<HostPage> host = host_page_for(own_server, options);
    Client client(game, session_for(options, picks, seats, game_window.preferences().record),
                  seats.front().controller(), &insight);
    MatchScreen match(options, entry, game_window, client, std::vector(seats.size(), picks), host.get(),
                      entry == Entry::hosted ? own_server->invite() : "");
    Sound sound(options.client);

    const auto compose = [&] {
        client.status();
        return match.compose(smoothed.channel().newest(), insight.newest(),
                             client.parts().session.join_progress());
    };
    while (client.running() && game_window.wanted() && !match.leaving()) {
        if (own_server != nullptr) own_server->poll();
        match.await_tick(smoothed.channel());
        game_window.begin_frame();
        const ClientStatus& status = client.status();
        const std::vector<Intent> intents = match.read_input();
        for (std::size_t i = 0; status.playing && i < seats.size(); ++i) seats[i].input.send(intents[i]);
        if (on_joined && status.playing) std::exchange(on_joined, {})(status);
        const std::span<const EffectEvent> effects = smoothed.take_effects();
        match.note(effects);
        const GameWindow::Scene scene = compose();
        play_sound(sound, effects, scene, game_window.settings().volume);
        game_window.end_frame(scene);
        match.exchange();

        const auto& desyncs = match.log().desyncs();
        insight.want(client.parts().rules, match.view_options(),
                     desyncs.empty() ? 0 : desyncs.front().number);
    }

    // The server is told first, and the picture is saved even if the connection failed.
    std::exception_ptr failure;
    try {
        client.finish();
    } catch (const std::exception&) {
        failure = std::current_exception();
    }
    const bool left = match.leaving() || !game_window.wanted();
    const bool time_is_up = !left && !failure && options.session.duration_s > 0;
    if (entry == Entry::command_line || time_is_up) game_window.window().close();
    if (!game_window.wanted()) game_window.save_screenshot(compose);
    if (failure) std::rethrow_exception(failure);
    return left;
}

}  // namespace backstep::client
