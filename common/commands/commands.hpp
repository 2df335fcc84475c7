// The commands that every game gets. `arguments[0]` is the command's name, and each returns the exit status.
#pragma once

#include <backstep/program.hpp>

#include "runtime/program/command_line.hpp"

namespace backstep::commands {

int admin_command(const GameDefinition& game, std::span<char*> arguments);
int bench_command(const GameDefinition& game, std::span<char*> arguments);
int check_command(const GameDefinition& game, std::span<char*> arguments);
int run_command(const GameDefinition& game, std::span<char*> arguments);
int bot_command(const GameDefinition& game, std::span<char*> arguments);
int discover_command(const GameDefinition& game, std::span<char*> arguments);
int explain_command(const GameDefinition& game, std::span<char*> arguments);
int replay_command(const GameDefinition& game, std::span<char*> arguments);
int replay_export(const GameDefinition& game, std::span<char*> arguments);
int soak_command(const GameDefinition& game, std::span<char*> arguments);
int synctest_command(const GameDefinition& game, std::span<char*> arguments);
int ticket_command(const GameDefinition& game, std::span<char*> arguments);

/// Puts the program's name in front of the command and of each example.
class GameCommandLine : public runtime::CommandLine {
public:
    GameCommandLine(const GameDefinition& game, const std::string& command, const std::string& description,
                    std::vector<std::string> examples);
};

/// For a command's examples: the default scene and a space, or nothing for a game without scenes.
inline std::string example_scene(const GameDefinition& game) {
    return game.scenes.empty() ? "" : game.scenes.front() + ' ';
}

}  // namespace backstep::commands
