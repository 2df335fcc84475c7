// A program's options as data, of which `--generate` makes its man page and its shell completions.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace backstep::runtime {

struct Usage {
    struct Option {
        std::string name;        ///< Without dashes for a positional argument.
        std::string value_name;  ///< Empty for a flag.
        std::string help;
        std::string default_value{};
        std::string variable{};
        bool required = false;

        [[nodiscard]] bool is_positional() const { return !name.starts_with('-'); }
    };

    std::string name;  ///< Such as "backstep replay info".
    std::string description{};
    std::string version{};
    std::vector<std::string> examples{};
    std::vector<Option> options{};
    std::vector<Usage> commands{};

    [[nodiscard]] std::string last_word() const { return name.substr(name.rfind(' ') + 1); }
    /// The description's first sentence, without its stop.
    [[nodiscard]] std::string summary() const;
    /// Itself, and then each command below it.
    void for_each(const std::function<void(const Usage&)>& visit) const;
};

/// If the arguments are `--generate FORMAT`, prints that. Within `usage_of`, gives that the usage. False if
/// neither holds, and the program is to go on. Throws UsageError.
bool answer_usage_request(std::span<char*> arguments, const std::function<Usage()>& usage);

/// That of a command which does nothing before it parses a CommandLine, with those of its own commands.
/// `words` begin with the command's name.
Usage usage_of(const std::function<int(std::span<char*>)>& command, std::vector<std::string> words);

std::string man_page(const Usage& usage);
std::string bash_completion(const Usage& usage);
std::string zsh_completion(const Usage& usage);
std::string fish_completion(const Usage& usage);

}  // namespace backstep::runtime
