#pragma once

#include <filesystem>
#include <optional>

#include <backstep/toml.hpp>

namespace backstep::server {

/// Options as TOML, where `--tick-rate 30` is `tick_rate = 30` or `tick-rate = 30`. It has the methods of a
/// runtime::CommandLine, but each sets its variable at once if the file has that key. All throw UsageError.
class ConfigFile {
public:
    /// `scenes` are the names that are not paths.
    ConfigFile(const std::string& path, std::vector<std::string> scenes);

    void flag(const std::string& name, bool& value, const std::string& help);
    /// A relative path, which `value_name` gives away by the word FILE, starts at the config's own folder.
    void text(const std::string& name, const std::string& value_name, std::string& value,
              const std::string& help);
    /// One text, or a list of them.
    void texts(const std::string& name, const std::string& value_name, std::vector<std::string>& values,
               const std::string& help);
    void password(std::optional<std::string>& value, const std::string& help) {
        std::string typed;
        text("--password", "TEXT", typed, help);
        if (table_.has("password")) value = typed;
    }
    template <class T>
    void number(const std::string& name, const std::string& /*value_name*/, T& value,
                std::type_identity_t<T> lowest, std::type_identity_t<T> highest,
                const std::string& /*help*/) {
        const std::string key = key_of(name);
        if (!table_.has(key)) return;
        const Range range{static_cast<double>(lowest), static_cast<double>(highest)};
        if constexpr (std::is_integral_v<T>) {
            value = static_cast<T>(table_.large_integer(key, 0, range));
        } else {
            value = table_.precise_number(key, 0, range);
        }
    }

    [[nodiscard]] bool has(const std::string& name) { return table_.has(key_of(name)); }
    /// After all the options.
    void refuse_unknown_keys() const;
    /// Blames the line of a key.
    [[noreturn]] void fail(const std::string& key, const std::string& cause) const {
        table_.fail(key, cause);
    }

private:
    /// As this file spells it.
    std::string key_of(const std::string& option);
    [[nodiscard]] std::string resolved(const std::string& key, const std::string& value_name,
                                       std::string value) const;

    std::vector<std::string> scenes_;
    std::filesystem::path folder_;
    TomlTable table_;
    std::vector<std::string> known_keys_;
};

}  // namespace backstep::server
