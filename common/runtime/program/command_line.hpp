#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace backstep::runtime {

struct Usage;

/// One command's options, with `--help` and `--version`. It wraps CLI11, whose header takes ten seconds to
/// compile. A name without dashes is a positional argument. A variable's value beforehand is its default.
class CommandLine {
public:
    /// An empty `version` is Backstep's.
    CommandLine(const std::string& command, const std::string& description,
                const std::vector<std::string>& examples, const std::string& version = {});
    ~CommandLine();

    void flag(const std::string& name, bool& value, const std::string& help);
    /// `value_name` is what the help calls the value, such as FILE. A FILE or a DIR must not be empty.
    void text(const std::string& name, const std::string& value_name, std::string& value,
              const std::string& help);
    /// The option, or else an environment variable, which other users of the machine cannot see.
    void secret(const std::string& name, std::string& value, const std::string& variable,
                const std::string& help);
    /// `--password` alone, for a caller that must tell an empty one from none.
    void password(std::optional<std::string>& value, const std::string& help);
    /// For int, std::int64_t, std::uint64_t and double. Decimal only.
    template <class T>
    void number(const std::string& name, const std::string& value_name, T& value,
                std::type_identity_t<T> lowest, std::type_identity_t<T> highest, const std::string& help);
    // Options that may be given many times.

    /// What is given replaces the default.
    void texts(const std::string& name, const std::string& value_name, std::vector<std::string>& values,
               const std::string& help);
    /// It gets all the values at once.
    void each(const std::string& name, const std::string& value_name, const std::string& help,
              const std::function<void(const std::vector<std::string>&)>& take);
    void numbers(const std::string& name, const std::string& value_name, std::vector<std::int64_t>& values,
                 std::int64_t lowest, std::int64_t highest, const std::string& help);
    void require(const std::string& name);
    /// Its first argument is one of these, each with a command line of its own.
    void has_commands(std::vector<std::string> names) { commands_ = std::move(names); }

    /// `arguments[0]` is the command itself. False if it printed the help, the version or what `--generate`
    /// asks for, and the program is done. Throws UsageError.
    [[nodiscard]] bool parse(std::span<char*> arguments);

private:
    [[nodiscard]] Usage usage() const;

    std::unique_ptr<CLI::App> app_;
    std::vector<std::string> examples_;
    std::string version_;
    std::vector<std::string> commands_;
};

/// For example "0.1.0", or with a game's own version "2.4 (Backstep 0.1.0)".
std::string version_text(const std::string& own = {});

}  // namespace backstep::runtime
