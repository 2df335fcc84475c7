#include "options.hpp"

#include <backstep/error.hpp>

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <limits>

#include "base/text.hpp"
#include "config_file.hpp"
#include "password.hpp"
#include "runtime/output/file_claims.hpp"
#include "runtime/platform/state_folder.hpp"
#include "runtime/program/command_line.hpp"
#include "runtime/program/key_values.hpp"
#include "runtime/program/program.hpp"

namespace backstep::server {
namespace {

constexpr double kMaxSeconds = 1e6;

/// What the command line or the config gives, where one does not simply replace the other.
struct Given {
    PasswordChoice password;
    std::vector<std::string> settings;
    std::vector<std::string> ticket_keys;
};

void declare_matches(auto& source, const GameDefinition& game, MatchOptions& matches, Given& given) {
    if (!game.scenes.empty())
        source.texts("--scene", "NAME|FILE", matches.scenes,
                     runtime::scene_help(game) + "; repeat it to play several in turn");
    source.texts("--set", "KEY=VALUE", given.settings, runtime::settings_help(game));
    source.number("--match-seconds", "S", matches.match_s, 0, kMaxSeconds,
                  "End each match after S seconds of play");
    source.number("--result-seconds", "S", matches.result_s, 0, kMaxSeconds,
                  "How long a match's result is shown");
    source.number("--wait-for-players", "N", matches.wait_for_players, 0, runtime::seats_of(game),
                  "Start each match once it has N players, bots included, and all are ready");
    source.number("--ready-seconds", "S", matches.ready_s, 0, kMaxSeconds,
                  "How long it then waits for the last to be ready");
    source.number("--empty-seconds", "S", matches.empty_s, 0, kMaxSeconds,
                  "In a fleet, shut down once an allocated match has had no player for so long; 0 for never");
    source.number("--seed", "N", matches.seed, 0, std::numeric_limits<std::uint64_t>::max(),
                  "Seeds the matches and the bots");
}

/// The one list of options, for a CommandLine and a ConfigFile alike.
void declare(auto& source, const GameDefinition& game, Options& options, Given& given) {
    PasswordChoice& password = given.password;
    const int seats = runtime::seats_of(game);
    const std::string state = runtime::user_folder_text(runtime::UserFolder::state) + '/' + game.state_folder;
    declare_matches(source, game, options.matches, given);
    source.text("--bind", "ADDR", options.bind, "The address to listen on; :: is every one, IPv4 too");
    source.number("--port", "N", options.port, 0, 65535, "The UDP port; 0 takes any free one");
    source.text("--name", "TEXT", options.name, "The server's name, as players see it");
    source.password(password.text, "Admit only those who know it (or set " + game.password_variable + ")");
    source.text("--password-file", "FILE", password.file, "Take the password from this file's only line");
    source.texts(
        "--ticket-key", "KEY", given.ticket_keys,
        "Admit only those with a ticket from the matchmaker that has this public key; may be repeated");
    source.text("--key-file", "FILE", options.key_file,
                "The server's identity, made if missing (default: " + state + "/keys/server.key)");
    source.text("--admin-socket", "FILE", options.admin_socket,
                "Where `" + game.program + " admin` reaches it (default: in " + state + "/admin)");
    source.text("--ban-file", "FILE", options.ban_file,
                "The banned keys and addresses (default: " + state + "/bans.txt)");
    source.number("--tick-rate", "HZ", options.tick_rate, kMinTickRate, kMaxTickRate, "Ticks a second");
    source.number("--max-players", "N", options.max_players, 1, seats, "The most players, bots included");
    source.number("--bots", "N", options.bots, 0, seats, "Players whose input the server makes up");
    source.number("--threads", "N", options.threads, 1, runtime::kMaxThreads,
                  "Threads for the step; their number changes no result");
    source.number("--duration", "S", options.duration_s, 0, 1e9, "Stop after S seconds, over all matches");
    source.text("--summary", "FILE", options.summary_path, "Write a JSON summary on exit");
    source.text("--hash-log", "FILE", options.hash_log_path, "Write each tick's hash");
    source.text("--record", "FILE|FOLDER/", options.record_path,
                "Record each match, to a file that does not exist yet or to a dated one in a folder");
    source.text("--report-dir", "DIR", options.report_dir, "Where the recording of a failed step goes");
    source.number("--metrics-port", "N", options.metrics_port, 0, 65535,
                  "Serve /metrics and /health on this TCP port");
    source.text("--metrics-bind", "ADDR", options.metrics_bind, "The address to serve them on");
    source.number("--status-interval", "S", options.status_interval_s, 0, 1e6,
                  "Log a status line this often; 0 for never");
    source.flag("--json-logs", options.json_logs, "Log one JSON object a line");
}

bool parse_command_line(const GameDefinition& game, std::span<char*> arguments, Options& options,
                        Given& given, std::string& config_path) {
    const std::string name = game.program + "-server";
    runtime::CommandLine command_line(
        name, "Runs the authoritative match, and repairs clients that stray from it.",
        {name + " --bots 3 --port 4000", name + " --match-seconds 300 --wait-for-players 4",
         name + " --config server.toml --metrics-port 9850",
         name + " --bind 127.0.0.1 --duration 60 --summary server.json"},
        game.version);
    command_line.text("--config", "FILE", config_path,
                      "Take options from a TOML file; the command line wins");
    declare(command_line, game, options, given);
    return command_line.parse(arguments);
}

/// Empty if there is nothing wrong.
std::string problem_with(const std::vector<std::string>& scenes) {
    if (scenes.empty() || scenes.size() > kMaxScenes)
        return fmt::format("takes 1 to {} scenes, not {}", kMaxScenes, scenes.size());
    return std::ranges::count(scenes, "") > 0 ? "has an empty name" : "";
}

void read_config(const GameDefinition& game, const std::string& path, Options& options, Given& given) {
    ConfigFile config(path, game.scenes);
    declare(config, game, options, given);
    config.refuse_unknown_keys();
    if (const std::string problem = problem_with(options.matches.scenes);
        !game.scenes.empty() && !problem.empty())
        config.fail("scene", problem);
    if (config.has("--ticket-key") && given.ticket_keys.empty())
        throw UsageError(path + ": ticket_key is an empty list; for a server without tickets, leave it out");
    try {
        options.matches.settings = runtime::settings_from(game, given.settings);
    } catch (const UsageError& error) {
        config.fail("set", error.what());
    }
}

void require_seats(const char* option, int count, const Options& options) {
    if (count > options.max_players)
        throw UsageError(
            fmt::format("{} {} is more than --max-players {}", option, count, options.max_players));
}

std::vector<netcode::VerifyingKey> ticket_keys_from(const GameDefinition& game,
                                                    const std::vector<std::string>& texts) {
    std::vector<netcode::VerifyingKey> keys;
    for (const std::string& text : texts) {
        const std::optional<netcode::VerifyingKey> key = netcode::parse_key(trimmed(text));
        if (!key)
            throw UsageError(fmt::format(
                "--ticket-key takes the 64 hexadecimal digits that `{} ticket --public-key` prints",
                game.program));
        keys.push_back(*key);
    }
    return keys;
}

std::optional<std::uint16_t> sidecar_port() {
    const char* variable = std::getenv("AGONES_SDK_HTTP_PORT");
    const std::string_view text = trimmed(variable != nullptr ? variable : "");
    if (text.empty()) return std::nullopt;
    std::uint16_t port = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), port);
    if (error != std::errc{} || stop != text.data() + text.size() || port == 0)
        throw UsageError(fmt::format("AGONES_SDK_HTTP_PORT must be a port from 1 to 65535, not '{}'", text));
    return port;
}

}  // namespace

std::optional<Options> parse_options(const GameDefinition& game, std::span<char*> arguments) {
    Options options;
    options.port = game.default_port;
    options.max_players = std::min(options.max_players, runtime::seats_of(game));
    if (!game.scenes.empty()) options.matches.scenes = {game.scenes.front()};
    std::string config_path;
    Given typed;
    Given configured;
    if (!parse_command_line(game, arguments, options, typed, config_path)) return std::nullopt;
    if (const std::string problem = problem_with(options.matches.scenes);
        !game.scenes.empty() && !problem.empty())
        throw UsageError("--scene " + problem);
    if (!config_path.empty()) {
        read_config(game, config_path, options, configured);
        parse_command_line(game, arguments, options, typed, config_path);  // again, so that it wins
    }
    for (const auto& [key, value] : runtime::settings_from(game, typed.settings))
        options.matches.settings[key] = value;
    runtime::protect_input("--config", config_path);
    for (const std::string& scene : options.matches.scenes) runtime::protect_scene(game, "--scene", scene);
    options.password =
        choose_password(typed.password, configured.password, config_path, game.password_variable);
    require_seats("--bots", options.bots, options);
    require_seats("--wait-for-players", options.matches.wait_for_players, options);
    options.ticket_keys =
        ticket_keys_from(game, typed.ticket_keys.empty() ? configured.ticket_keys : typed.ticket_keys);
    options.sidecar_port = sidecar_port();
    return options;
}

Options with_match_options(const GameDefinition& game, Options options, std::vector<std::string> words) {
    Given given;
    runtime::CommandLine command_line(game.program + "-server", "", {});
    declare_matches(command_line, game, options.matches, given);
    std::vector<char*> arguments{nullptr};
    for (std::string& word : words) arguments.push_back(word.data());
    if (!command_line.parse(arguments)) throw UsageError("it is no option of a match");
    if (const std::string problem = problem_with(options.matches.scenes);
        !game.scenes.empty() && !problem.empty())
        throw UsageError("--scene " + problem);
    for (const auto& [key, value] : runtime::settings_from(game, given.settings))
        options.matches.settings[key] = value;
    require_seats("--wait-for-players", options.matches.wait_for_players, options);
    return options;
}

Tick ticks_in(double seconds, const Options& options) {
    return seconds > 0 ? std::max<Tick>(std::llround(seconds * options.tick_rate), 1) : 0;
}

}  // namespace backstep::server
