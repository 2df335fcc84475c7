// backstep-server: runs a match of Arena for others to join.
#include <fmt/core.h>

#include <filesystem>
#include <limits>

#include "arena/arena.hpp"
#include "arena/game.hpp"
#include "arena/limit_watch.hpp"
#include "arena/view.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "inspect/arena_stage.hpp"
#include "physics/stepper.hpp"
#include "runtime/command_line.hpp"
#include "runtime/program.hpp"
#include "runtime/server_session.hpp"

namespace backstep::server {
namespace {

struct Options {
    runtime::ServerOptions server;
    arena::MatchSetup match;
    int bots = 0;
    int threads = 1;
};

bool parse(std::span<char*> arguments, Options& options) {
    std::string scenes;
    for (const std::string& name : arena::built_in_scene_names()) scenes += name + ", ";

    runtime::ServerOptions& server = options.server;
    runtime::CommandLine command_line(
        "backstep-server", "Runs the true match, and repairs clients that stray from it.",
        {"backstep-server --bots 3", "backstep-server --scene my-level.toml --port 4000",
         "backstep-server --bind 127.0.0.1 --duration 60 --summary server.json"});
    command_line.text("--scene", "NAME|FILE", options.match.scene, "One of " + scenes + "or a TOML file");
    command_line.text("--bind", "ADDR", server.bind, "The IPv4 address to listen on");
    command_line.number("--port", "N", server.port, 0, 65535, "The UDP port; 0 takes any free one");
    command_line.text("--name", "TEXT", server.name, "The server's name, as players see it");
    command_line.password(server.password, "Admit only those who know it");
    command_line.number("--tick-rate", "HZ", server.tick_rate, kMinTickRate, kMaxTickRate, "Ticks a second");
    command_line.number("--max-players", "N", server.max_players, 1, kMaxPlayers,
                        "The most players, bots included");
    command_line.number("--bots", "N", options.bots, 0, kMaxPlayers,
                        "Players whose input the server makes up");
    command_line.number("--seed", "N", options.match.seed, 0, std::numeric_limits<std::uint64_t>::max(),
                        "Seeds the match and the bots");
    command_line.number("--threads", "N", options.threads, 1, physics::kMaxThreads,
                        "Threads for the physics; it changes no result");
    command_line.number("--duration", "S", server.duration_s, 0, 1e9, "Stop after S seconds of the match");
    command_line.text("--summary", "FILE", server.summary_path, "Write a JSON summary on exit");
    command_line.text("--hash-log", "FILE", server.hash_log_path, "Write each tick's hash");
    command_line.text("--record", "FILE", server.record_path,
                      "Record the match, to a file that does not exist yet");
    if (!command_line.parse(arguments)) return false;
    if (options.bots > server.max_players) {
        throw UsageError(
            fmt::format("--bots {} is more than --max-players {}", options.bots, server.max_players));
    }
    options.match.tick_rate = server.tick_rate;
    return true;
}

std::optional<runtime::Position> avatar_position(const GameState& state, PlayerSlot slot) {
    arena::ArenaView view;
    arena::fill_view(state, slot, view);
    for (const arena::BodyView& body : view.bodies) {
        if (body.role == arena::Role::avatar && body.player == slot) {
            return runtime::Position{body.position_m.x, body.position_m.y, body.position_m.z};
        }
    }
    return std::nullopt;
}

int serve(std::span<char*> arguments) {
    Options options;
    if (!parse(arguments, options)) return 0;
    runtime::ServedMatch match{
        arena::make_game(options.threads), arena::load_match(options.match), {}, avatar_position};
    match.scene = std::filesystem::path(options.match.scene).stem();
    match.warning = [limits = arena::LimitWatch()](const Game& game, const GameState& state) mutable {
        return limits.news(static_cast<const arena::ArenaGame&>(game).report(), arena::ArenaState::of(state));
    };
    if (!options.server.record_path.empty()) {
        match.stage = inspect::stage_of(*match.initial_state);
        match.poses = inspect::fill_poses;
    }
    for (int bot = 0; bot < options.bots; ++bot) {
        match.bots.push_back(
            arena::make_bot(hash_chain(options.match.seed, static_cast<std::uint64_t>(bot))));
    }
    runtime::run_server(options.server, std::move(match));
    return 0;
}

}  // namespace
}  // namespace backstep::server

int main(int argc, char** argv) {
    const std::span arguments(argv, static_cast<std::size_t>(argc));
    return backstep::runtime::run_program("backstep-server",
                                          [&] { return backstep::server::serve(arguments); });
}
