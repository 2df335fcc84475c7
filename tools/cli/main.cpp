// The `backstep` command: everything that needs neither a window nor a long-running server.
#include <fmt/core.h>

#include <span>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "bench_command.hpp"
#include "bot_command.hpp"
#include "check_command.hpp"
#include "discover_command.hpp"
#include "explain_command.hpp"
#include "replay_command.hpp"
#include "run_command.hpp"
#include "runtime/command_line.hpp"
#include "runtime/program.hpp"
#include "soak_command.hpp"
#include "synctest_command.hpp"

namespace backstep::cli {
namespace {

struct Command {
    std::string_view name;
    std::string_view job;
    int (*run)(std::span<char*> arguments);  ///< `arguments[0]` is the command's name.
};

const std::vector<Command> kCommands{
    {"bench", "Time the step and the rollback of a scene", bench_command},
    {"bot", "Play on a server as a full client without a window", bot_command},
    {"check", "Validate a scene, and warn of bodies inside each other", check_command},
    {"discover", "List the servers on the LAN", discover_command},
    {"explain", "Put a desync report into words", explain_command},
    {"replay", "Describe, verify, compare or export recordings", replay_command},
    {"run", "Step a scene as fast as possible, with a trace or a hash log", run_command},
    {"soak", "Play and check whole matches on a virtual clock and network", soak_command},
    {"synctest", "Roll back on every tick, and compare with a straight run", synctest_command},
};

void print_help() {
    fmt::print(
        "Tools for Backstep, rollback netcode with 3D physics.\nUsage: backstep COMMAND "
        "[OPTIONS]\n\nCommands:\n");
    for (const Command& command : kCommands) fmt::print("  {:<10}{}\n", command.name, command.job);
    fmt::print(
        "\nExamples:\n"
        "  backstep run pile --ticks 600 --trace pile.csv\n"
        "  backstep bot 127.0.0.1 --latency 100 --inject-desync 120\n"
        "  backstep run --help\n");
}

int dispatch(std::span<char*> arguments) {
    if (arguments.size() < 2) throw UsageError("a command is required (see backstep --help)");
    const std::string_view name = arguments[1];
    if (name == "--help" || name == "-h") {
        print_help();
        return 0;
    }
    if (name == "--version") {
        fmt::print("backstep {}\n", runtime::version_text());
        return 0;
    }
    for (const Command& command : kCommands) {
        if (command.name == name) return command.run(arguments.subspan(1));
    }
    throw UsageError(fmt::format("there is no command '{}' (see backstep --help)", name));
}

}  // namespace
}  // namespace backstep::cli

int main(int argc, char** argv) {
    const std::span arguments(argv, static_cast<std::size_t>(argc));
    return backstep::runtime::run_program("backstep", [&] { return backstep::cli::dispatch(arguments); });
}
