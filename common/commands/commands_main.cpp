#include <backstep/error.hpp>

#include <fmt/core.h>

#include <map>

#include "commands/commands.hpp"
#include "commands/isolation/step_process.hpp"
#include "runtime/program/program.hpp"
#include "runtime/program/usage.hpp"

namespace backstep::commands {
namespace {

constexpr const char* kDescription = "Plays, checks and explains matches, without a window.";

struct Entry : Command {
    bool is_ours = false;  ///< Of a game's own, the options are unknown.
};
using Commands = std::map<std::string, Entry, std::less<>>;

Commands all_commands(const GameDefinition& game, std::vector<Command> more) {
    Commands all;
    const auto add = [&](const char* name, const char* job, decltype(bot_command)* run) {
        all[name] = {{name, job, [&game, run](std::span<char*> arguments) { return run(game, arguments); }},
                     true};
    };
    add("admin", "List, kick and ban the players of your server, pause it, or change its scene",
        admin_command);
    add("bench", "Time the step and the rollback", bench_command);
    add("check", "Validate a scene, and warn of bodies inside each other", check_command);
    add("run", "Step a match as fast as possible, with a trace or a hash log", run_command);
    add("bot", "Play on a server as a full client without a window", bot_command);
    add("discover", "List the servers on the LAN", discover_command);
    add("explain", "Describe a desync report, and give its cause", explain_command);
    add("replay", "Describe, verify, compare or export recordings", replay_command);
    add("soak", "Play and check whole matches on a virtual clock and network", soak_command);
    add("synctest", "Roll back on every tick, and compare with a straight run", synctest_command);
    add("ticket", "Sign a ticket for a player, as a matchmaker does", ticket_command);
    for (Command& command : more) {
        Entry& place = all[command.name];
        place = {std::move(command)};
    }
    return all;
}

std::vector<std::string> examples_of(const std::string& program) {
    return {program + " bot 127.0.0.1 --latency 100 --inject-desync 120", program + " soak --seed 7",
            program + " synctest --help"};
}

void print_help(const std::string& program, const Commands& commands) {
    fmt::print("{}\nUsage: {} COMMAND [OPTIONS]\n\nCommands:\n", kDescription, program);
    for (const auto& [name, command] : commands) fmt::print("  {:<9} {}\n", name, command.job);
    fmt::print("\nExamples:\n");
    for (const std::string& example : examples_of(program)) fmt::print("  {}\n", example);
}

runtime::Usage whole_usage(const GameDefinition& game, const Commands& commands) {
    runtime::Usage usage{game.program,
                         kDescription,
                         runtime::version_text(game.version),
                         examples_of(game.program),
                         {{"--help", "", "List the commands; after one, list its options"},
                          {"--version", "", "Print the version and exit"}}};
    for (const auto& [name, command] : commands) {
        usage.commands.push_back(command.is_ours ? runtime::usage_of(command.run, {name})
                                                 : runtime::Usage{game.program + ' ' + name, command.job});
    }
    return usage;
}

int dispatch(const GameDefinition& game, const Commands& commands, std::span<char*> arguments) {
    if (arguments.size() < 2)
        throw UsageError(fmt::format("a command is required (see {} --help)", game.program));
    if (runtime::answer_usage_request(arguments, [&] { return whole_usage(game, commands); })) return 0;
    const std::string_view name = arguments[1];
    if (name == "--help" || name == "-h") {
        print_help(game.program, commands);
        return 0;
    }
    if (name == "--version") {
        fmt::print("{} {}\n", game.program, runtime::version_text(game.version));
        return 0;
    }
    const auto found = commands.find(name);
    if (found == commands.end())
        throw UsageError(fmt::format("there is no command '{}' (see {} --help)", name, game.program));
    return found->second.run(arguments.subspan(1));
}

std::vector<std::string> prefixed(const std::string& prefix, std::vector<std::string> lines) {
    for (std::string& line : lines) line.insert(0, prefix);
    return lines;
}

}  // namespace

GameCommandLine::GameCommandLine(const GameDefinition& game, const std::string& command,
                                 const std::string& description, std::vector<std::string> examples)
    : CommandLine(game.program + ' ' + command, description,
                  prefixed(game.program + ' ', std::move(examples)), game.version) {}

}  // namespace backstep::commands

int backstep::commands_main(const GameDefinition& game, int argc, char** argv, std::vector<Command> more) {
    if (const std::optional<int> status = commands::serve_steps(game)) return *status;
    return runtime::run_program(game.program, [&] {
        runtime::require_complete(game);
        return commands::dispatch(game, commands::all_commands(game, std::move(more)),
                                  {argv, static_cast<std::size_t>(argc)});
    });
}
