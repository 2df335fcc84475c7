// Options of the form KEY=VALUE. Each function throws UsageError, which lists what the game takes.
#pragma once

#include <backstep/program.hpp>

namespace backstep::runtime {

class CommandLine;

/// From `--set`, for MatchSetup::settings.
std::map<std::string, std::string> settings_from(const GameDefinition& game,
                                                 std::span<const std::string> pairs);
/// The help for `--set`.
std::string settings_help(const GameDefinition& game);
/// Declares `--set` for a command that has no config file.
void add_settings_option(CommandLine& command_line, const GameDefinition& game, MatchSetup& setup);

/// From `--choose`, for ClientOptions::data.
Payload picks_from(std::span<const JoinChoice> choices, std::span<const std::string> pairs);
std::string choices_help(std::span<const JoinChoice> choices);

}  // namespace backstep::runtime
