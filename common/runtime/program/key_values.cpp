#include "runtime/program/key_values.hpp"

#include <backstep/payload.hpp>

#include <fmt/format.h>

#include "base/text.hpp"
#include "runtime/program/command_line.hpp"

namespace backstep::runtime {
namespace {

std::map<std::string, std::string> split(const char* option, std::span<const std::string> pairs) {
    std::map<std::string, std::string> values;
    for (const std::string_view pair : pairs) {
        const std::size_t equals = pair.find('=');
        if (equals == std::string::npos)
            throw UsageError(fmt::format("{} takes KEY=VALUE, not '{}'", option, pair));
        const std::string key(trimmed(pair.substr(0, equals)));
        if (!values.emplace(key, trimmed(pair.substr(equals + 1))).second)
            throw UsageError(fmt::format("{} gives '{}' twice", option, key));
    }
    return values;
}

std::string listed(std::span<const JoinChoice> choices) {
    std::vector<std::string> forms;
    for (const JoinChoice& choice : choices)
        forms.push_back(fmt::format("{}={}", choice.name, fmt::join(choice.options, "|")));
    return fmt::format("{}", fmt::join(forms, ", "));
}

}  // namespace

std::map<std::string, std::string> settings_from(const GameDefinition& game,
                                                 std::span<const std::string> pairs) {
    std::map<std::string, std::string> settings = split("--set", pairs);
    for (const auto& [key, value] : settings) {
        if (std::ranges::count(game.settings, key) > 0) continue;
        throw UsageError(fmt::format("--set: there is no setting '{}'; this game has {}{}", key,
                                     game.settings.empty() ? "none" : "", fmt::join(game.settings, ", ")));
    }
    return settings;
}

std::string settings_help(const GameDefinition& game) {
    return fmt::format("A setting of the match; may be repeated. This game has {}{}",
                       game.settings.empty() ? "none" : "", fmt::join(game.settings, ", "));
}

void add_settings_option(CommandLine& command_line, const GameDefinition& game, MatchSetup& setup) {
    command_line.each("--set", "KEY=VALUE", settings_help(game), [&](const std::vector<std::string>& pairs) {
        setup.settings = settings_from(game, pairs);
    });
}

Payload picks_from(std::span<const JoinChoice> choices, std::span<const std::string> pairs) {
    Picks picks{std::vector<std::uint8_t>(choices.size())};
    for (const auto& [key, value] : split("--choose", pairs)) {
        const auto choice = std::ranges::find(choices, key, &JoinChoice::name);
        if (choice == choices.end() || std::ranges::count(choice->options, value) == 0)
            throw UsageError(fmt::format("--choose takes {}, not '{}={}'", listed(choices), key, value));
        picks.options[static_cast<std::size_t>(choice - choices.begin())] =
            static_cast<std::uint8_t>(std::ranges::find(choice->options, value) - choice->options.begin());
    }
    return pack(picks);
}

std::string choices_help(std::span<const JoinChoice> choices) {
    return "What to join with: " + listed(choices);
}

}  // namespace backstep::runtime
