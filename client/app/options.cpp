#include "app/options.hpp"

#include <backstep/error.hpp>

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "render/quality.hpp"
#include "runtime/output/output_file.hpp"
#include "runtime/platform/state_folder.hpp"
#include "runtime/program/command_line.hpp"
#include "runtime/program/program.hpp"

namespace backstep::client {
namespace {

constexpr int kMinWindowSide = 64;
constexpr int kMaxWindowSide = 8192;

bool parse_side(std::string_view text, int& side) {
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, side);
    return error == std::errc{} && stop == end && side >= kMinWindowSide && side <= kMaxWindowSide;
}

void parse_window(std::string_view text, Options& options) {
    const std::size_t cross = text.find('x');
    if (cross == std::string_view::npos || !parse_side(text.substr(0, cross), options.window_width) ||
        !parse_side(text.substr(cross + 1), options.window_height)) {
        throw UsageError(
            fmt::format("--window takes a size such as 1280x720, each side from {} to {}, not '{}'",
                        kMinWindowSide, kMaxWindowSide, text));
    }
}

ViewMode parse_view_mode(const std::string& text) {
    if (const std::optional<ViewMode> mode = find_view_mode(text)) return *mode;
    throw UsageError(fmt::format("--view takes interpolate, extrapolate or latest, not '{}'", text));
}

/// `given` is zero without the option.
void set_players(int given, Options& options) {
    const int seats = runtime::seats_of(options.game);
    if (given > seats)
        throw UsageError(fmt::format("--players {} is more than this game seats, which is {}", given, seats));
    if (given > 1 && options.session.spectate) throw UsageError("--players does not go with --spectate");
    if (given > 1 && !options.replay_path.empty()) throw UsageError("--replay does not go with --players");
    options.preferences.players = given > 0 ? given : std::min(options.preferences.players, seats);
}

/// Those whose effect someone would wait for in vain.
void refuse_what_needs_a_server(const Options& options) {
    const ClientOptions& session = options.session;
    for (const auto& [given, name] :
         {std::pair(!session.address.empty(), "a server's address"),
          std::pair(options.autoplay, "--autoplay"),
          std::pair(!session.inject_desync_after_ticks.empty(), "--inject-desync"),
          std::pair(!session.summary_path.empty(), "--summary"),
          std::pair(!session.hash_log_path.empty(), "--hash-log")}) {
        if (given) throw UsageError(fmt::format("--replay does not go with {}", name));
    }
}

/// Before a window opens, and not as the first match from the menu starts.
void check_outputs(const Options& options) {
    runtime::protect_input("--replay", options.replay_path);
    runtime::protect_input("the settings in", options.settings_path);
    const runtime::OutputFile screenshot(
        {"--screenshot", options.screenshot_path, runtime::OutputFile::Mode::check});
    const runtime::OutputFile summary(
        {"--summary", options.session.summary_path, runtime::OutputFile::Mode::check});
    const runtime::OutputFile hash_log(
        {"--hash-log", options.session.hash_log_path, runtime::OutputFile::Mode::check});
}

}  // namespace

std::optional<Options> parse_options(const GameDefinition& game, const ClientDefinition& client,
                                     std::span<char*> arguments) {
    Options options{game, client, preferences_path(client.settings_folder)};
    options.preferences = load_preferences(options.settings_path);
    Preferences& preferences = options.preferences;
    options.session.name = preferences.name_or_default();
    std::string window = fmt::format("{}x{}", options.window_width, options.window_height);
    std::string& quality = preferences.graphics.quality;
    std::string gpu;
    int players = 0;
    bool fullscreen = false;
    std::string view = words_for(preferences.play.mode).key;
    bool no_smoothing = false;
    bool no_vsync = false;
    int volume = static_cast<int>(std::lround(100 * preferences.play.volume));
    const std::string name = game.program + "-client";
    runtime::CommandLine command_line(
        name, "Play " + client.title + " in a window. F1 shows and hides the netcode's graphs.",
        {name, name + " 192.168.1.20 --name Ada",
         name +
             " 127.0.0.1 --autoplay --latency 100 --inject-desync 300 --duration 10 --screenshot match.png",
         name + " --replay match.replay"},
        game.version);
    command_line.text("address", "HOST[:PORT]", options.session.address,
                      "The server to join; without one, a menu opens");
    runtime::add_client_options(command_line, game, options.session);
    command_line.flag("--autoplay", options.autoplay, "Let a bot do the playing");
    command_line.number("--players", "N", players, 1, kMaxLocalPlayers,
                        "Share the window in split screen; each player after the first needs a gamepad");
    command_line.text("--replay", "FILE", options.replay_path,
                      "Watch a recording, in place of joining a server");
    command_line.text("--screenshot", "FILE.png", options.screenshot_path,
                      "Save the window's picture on exit");
    command_line.text("--window", "WxH", window, "The window's size");
    command_line.flag("--fullscreen", fullscreen, "Fill the screen; F11 switches");
    command_line.text("--gpu", "NAME", gpu, "Draw on the graphics device that has this in its name");
    command_line.text("--quality", "LEVEL", quality, "low or high; auto takes low on a software renderer");
    command_line.number("--max-fps", "N", preferences.play.max_fps, 1, PlaySettings::kHighestFpsCap,
                        "Draw at most N frames a second (default: the display's rate, or 30 in software)");
    command_line.flag("--no-vsync", no_vsync, "Do not wait for the display");
    command_line.text("--view", "MODE", view,
                      "What to draw between ticks: interpolate, extrapolate or latest");
    command_line.flag("--no-smoothing", no_smoothing, "Let corrections snap");
    command_line.number("--volume", "PERCENT", volume, 0, 100, "How loud the sound is");
    command_line.flag("--validate", options.validate,
                      "Turn on Vulkan's validation layers, and exit with 1 if they say anything");
    if (!command_line.parse(arguments)) return {};
    set_players(players, options);
    if (const std::optional<Picks> chosen = unpack<Picks>(options.session.data))
        preferences.remember(*chosen, game.choices);
    if (!options.replay_path.empty()) refuse_what_needs_a_server(options);
    parse_window(window, options);
    if (quality != "auto" && find_quality(quality) == nullptr)
        throw UsageError(fmt::format("--quality takes auto, low or high, not '{}'", quality));
    preferences.name = options.session.name;
    preferences.fullscreen |= fullscreen;
    options.recordings_folder = std::exchange(options.session.record_dir, {});
    preferences.record |= !options.recordings_folder.empty();
    if (const std::filesystem::path state = runtime::user_folder(runtime::UserFolder::state);
        options.recordings_folder.empty() && !state.empty())
        options.recordings_folder = (state / game.state_folder / "recordings").string();
    options.gpu_required = !gpu.empty();
    if (options.gpu_required) preferences.graphics.gpu = gpu;
    preferences.play.mode = parse_view_mode(view);
    if (no_smoothing) preferences.play.smoothing = false;
    if (no_vsync) preferences.play.vsync = false;
    preferences.play.volume = static_cast<float>(volume) / 100;
    check_outputs(options);
    return options;
}

}  // namespace backstep::client
