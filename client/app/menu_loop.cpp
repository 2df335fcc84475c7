// From the menu into one match after another.
#include <fmt/core.h>

#include <future>
#include <random>
#include <thread>

#include "app/game_window.hpp"
#include "app/modes.hpp"
#include "input/bindings.hpp"
#include "menu/attract_mode.hpp"
#include "menu/lan_watch.hpp"
#include "menu/local_server.hpp"
#include "menu/main_menu.hpp"
#include "netcode/protocol/text.hpp"
#include "runtime/program/log.hpp"
#include "runtime/program/program.hpp"
#include "runtime/transport/invite.hpp"

namespace backstep::client {
namespace {

using Choice = MainMenu::Choice;

std::vector<std::string> server_arguments(Choice choice, const Preferences& preferences,
                                          const ClientDefinition& client, const std::string& name,
                                          int seats) {
    std::vector<std::string> arguments{fmt::format("--bots={}", preferences.bots),
                                       fmt::format("--seed={}", std::random_device{}())};
    const std::vector<std::string>& scenes = client.menu_scenes;
    const std::string first =
        scenes.empty() || !preferences.scene.empty() ? preferences.scene : scenes.front();
    if (!scenes.empty()) arguments.push_back("--scene=" + first);
    if (preferences.match_minutes > 0) {
        arguments.push_back(fmt::format("--match-seconds={}", 60 * preferences.match_minutes));
        for (const std::string& scene : scenes) {
            if (scene != first) arguments.push_back("--scene=" + scene);
        }
    }
    // Bots take no seats from people.
    arguments.push_back(fmt::format("--max-players={}", std::min(16 + preferences.bots, seats)));
    if (choice == Choice::host) {
        arguments.push_back("--name=" + netcode::clean_name(name + "'s match"));
    } else {
        arguments.insert(arguments.end(), {"--name=Practice", "--bind=127.0.0.1", "--port=0"});
    }
    return arguments;
}

/// A name server can take many seconds and cannot be interrupted, so nobody waits for this thread.
std::future<runtime::Invite> look_up(const std::string& address, std::uint16_t port) {
    std::packaged_task<runtime::Invite()> task(
        [address, port] { return runtime::resolve_server(address, port); });
    std::future<runtime::Invite> result = task.get_future();
    std::thread(std::move(task)).detach();
    return result;
}

class MenuLoop {
public:
    MenuLoop(const Options& options, GameWindow& game_window)
        : options_(options),
          game_window_(game_window),
          menu_(options.game.make_game({})->identity(), options.client, game_window.preferences(),
                options.session.password, options.game.choices, options.recordings_folder) {}

    void run() {
        const Micros start = game_window_.now();
        const auto duration = static_cast<Micros>(options_.session.duration_s * kSecond);
        while (game_window_.wanted() && (duration == 0 || game_window_.now() - start < duration)) {
            game_window_.begin_frame();
            lan_.update(game_window_.now());
            const Choice choice = draw_menu();
            game_window_.end_frame(backdrop());
            if (choice == Choice::quit) game_window_.window().close();
            if (choice == Choice::none || choice == Choice::quit) continue;
            try {
                choice == Choice::watch ? watch() : enter(choice);
            } catch (const std::runtime_error& error) {
                // The window itself has failed, so it cannot show why.
                if (!game_window_.between_frames()) throw;
                runtime::log_warning(error.what());
                const std::string_view reason = error.what();
                choice == Choice::join&& reason.find("password") != std::string_view::npos
                    ? menu_.ask_for_password(reason)
                    : menu_.tell(reason);
            }
        }
        game_window_.save_screenshot([&] {
            std::ignore = draw_menu();
            return backdrop();
        });
    }

private:
    Choice draw_menu() {
        return menu_.draw({lan_.servers(), game_window_.graphics(), asks_back(game_window_.window())},
                          game_window_.fonts());
    }

    GameWindow::Scene backdrop() {
        attract_mode_.advance(game_window_.elapsed_s());
        const VisualEffects& effects = attract_mode_.effects();
        return {{attract_mode_.view(),
                 {},
                 effects.streaks(),
                 effects.ground_marks(),
                 attract_mode_.camera(),
                 {vector(ImGui::GetIO().DisplaySize)},
                 options_.client.surroundings}};
    }

    /// False if the player gives up first.
    bool wait_until(const std::string& title, const std::string& step, const std::function<bool()>& done) {
        while (game_window_.wanted()) {
            if (done()) return true;
            game_window_.begin_frame();
            const bool cancelled =
                draw_progress(title, {step, 0.1F}, vector(ImGui::GetIO().DisplaySize), game_window_.fonts());
            game_window_.end_frame(backdrop());
            if (cancelled || asks_back(game_window_.window())) break;
        }
        return false;
    }

    void watch() {
        Replay player(options_.game, menu_.recording());
        watch_replay(options_, game_window_, menu_.recording(), player);
    }

    void enter(Choice choice) {
        Preferences& preferences = game_window_.preferences();
        Options options = options_;
        ClientOptions& session = options.session;
        session.name = preferences.name_or_default();
        const bool known_open = menu_.listed() && !menu_.listed()->needs_password;
        session.password = choice == Choice::practice || known_open ? "" : menu_.password();
        if (choice != Choice::join) session.server_key = session.ticket = "";

        std::optional<LocalServer> server;
        if (choice == Choice::join) {
            std::future<runtime::Invite> found = look_up(preferences.address, options_.game.default_port);
            const auto answered = [&] {
                return found.wait_for(std::chrono::milliseconds(5)) == std::future_status::ready;
            };
            const std::string host = preferences.address.substr(0, preferences.address.find_first_of(",/"));
            if (!wait_until("Joining " + host, "Looking up the address", answered)) return;
            session.address = found.get().str();
        } else {
            server.emplace(LocalServer::program(options_.game.program),
                           server_arguments(choice, preferences, options_.client, session.name,
                                            runtime::seats_of(options_.game)),
                           options_.game.password_variable, session.password);
            const auto listens = [&] {
                server->poll();
                return !server->invite().empty();
            };
            if (!wait_until("Starting your match", "Starting the server", listens)) return;
            session.address = server->address();
        }
        const Entry entry = !server                  ? Entry::joined
                            : choice == Choice::host ? Entry::hosted
                                                     : Entry::practice;
        // One from the LAN list is not saved, since its address may be another host's tomorrow.
        const auto save = [&](const ClientStatus& status) {
            if (choice == Choice::join && !menu_.listed())
                preferences.save_server(status.server_name, preferences.address, status.server_key);
        };
        const bool left = play_match(options, game_window_, entry, server ? &*server : nullptr, save);
        if (!left) menu_.tell("The server has ended the match.");
    }

    const Options& options_;
    GameWindow& game_window_;
    MainMenu menu_;
    LanWatch lan_{options_.game.default_port};
    AttractMode attract_mode_{options_.game, options_.client};
};

}  // namespace

void play(const Options& options, ValidationLog* validation) {
    GameWindow game_window(options, options.session.address.empty() ? "" : options.session.name, validation);
    if (options.session.address.empty()) {
        MenuLoop(options, game_window).run();
    } else {
        play_match(options, game_window, Entry::command_line, nullptr);
    }
    game_window.log_frame_rate();
}

}  // namespace backstep::client
