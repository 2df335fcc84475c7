#pragma once

#include <backstep/program.hpp>

namespace backstep::runtime {

/// The most that `--threads` takes.
inline constexpr int kMaxThreads = 64;

/// The frame of every `main`. It catches the stop signals and runs `body`. An exception becomes one line on
/// standard error and the exit status: 2 for a UsageError, 1 for any other.
int run_program(const std::string& name, const std::function<int()>& body);

/// Throws std::logic_error, naming what a game's author left out.
void require_complete(const GameDefinition& game);

int seats_of(const GameDefinition& game);

/// As GameDefinition::make_bot, but its bots' inputs are checked. `game` must outlive it.
std::function<std::unique_ptr<Controller>(std::uint64_t seed)> bot_maker(const GameDefinition& game);
/// The bots of a match, by slot.
std::vector<std::unique_ptr<Controller>> make_bots(const GameDefinition& game, int count, std::uint64_t seed);

/// Bots in a match that has no server. They join on its first tick, and their commands are checked as a
/// server's bots' are.
class OfflinePlayers {
public:
    OfflinePlayers(const GameDefinition& game, std::vector<std::unique_ptr<Controller>> bots)
        : check_(game.server.check_command), bots_(std::move(bots)) {}
    OfflinePlayers(const GameDefinition& game, int count, std::uint64_t seed)
        : OfflinePlayers(game, make_bots(game, count, seed)) {}

    /// Of the tick that follows `state`.
    TickInputs next_inputs(const GameState& state);

private:
    decltype(ServerRules::check_command) check_;
    std::vector<std::unique_ptr<Controller>> bots_;
    bool have_joined_ = false;
};

/// Keeps outputs off the scene's file, unless it is a built-in one.
void protect_scene(const GameDefinition& game, const std::string& option, const std::string& scene);
/// The help for an option that takes a scene.
std::string scene_help(const GameDefinition& game);

}  // namespace backstep::runtime
