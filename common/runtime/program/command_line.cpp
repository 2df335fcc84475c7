#include "runtime/program/command_line.hpp"

#include <backstep/error.hpp>

#include <fmt/core.h>
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <charconv>

#include "runtime/program/usage.hpp"

namespace backstep::runtime {
namespace {

/// CLI11's own conversion reads 010 as 8, accepts NaN in a range, and wraps negative unsigned numbers.
template <class T>
T parse_number(const std::string& name, const std::string& text, T lowest, T highest) {
    T value{};
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (error != std::errc{} || stop != end || !(value >= lowest && value <= highest)) {
        throw UsageError(fmt::format("{} takes a {} from {} to {}, not '{}'", name,
                                     std::is_integral_v<T> ? "whole number" : "number", lowest, highest,
                                     text));
    }
    return value;
}

void require_given(const std::string& name, const std::string& value_name, const std::string& text) {
    if (text.empty() &&
        (value_name.find("FILE") != std::string::npos || value_name == "DIR" || value_name == "KEY"))
        throw UsageError(fmt::format("{} is empty, and takes a {}", name, value_name));
}

/// The option that a word such as `--port` or `--port=4` names, or null.
const CLI::Option* option_of(const CLI::App& app, const std::string& word) {
    return word.starts_with('-') ? app.get_option_no_throw(word.substr(0, word.find('='))) : nullptr;
}

/// Where a shell's variable is empty, CLI11 would take the next option for the missing value.
std::vector<std::string> with_explicit_values(const CLI::App& app, std::span<char*> arguments) {
    std::vector<std::string> words;
    for (auto next = arguments.begin(); next != arguments.end();) {
        const std::string word = words.emplace_back(*next++);
        if (word == "--") {
            words.insert(words.end(), next, arguments.end());
            break;
        }
        const CLI::Option* option = option_of(app, word);
        if (option == nullptr || option->get_items_expected_max() == 0) continue;
        if (const std::size_t equals = word.find('='); equals == word.size() - 1) {
            words.back().pop_back();
            words.emplace_back();
        } else if (equals == std::string::npos && next != arguments.end()) {
            if (const CLI::Option* other = option_of(app, *next))
                throw UsageError(fmt::format("{} needs a value, but is followed by the option {}", word,
                                             other->get_name()));
            words.emplace_back(*next++);
        }
    }
    return words;
}

}  // namespace

CommandLine::CommandLine(const std::string& command, const std::string& description,
                         const std::vector<std::string>& examples, const std::string& version)
    : app_(std::make_unique<CLI::App>(description, command)),
      examples_(examples),
      version_(version_text(version)) {
    app_->set_version_flag("--version", command + ' ' + version_, "Print the version and exit");
    std::string footer = "Examples:";
    for (const std::string& example : examples) footer += "\n  " + example;
    app_->footer(footer);
}

CommandLine::~CommandLine() = default;

void CommandLine::flag(const std::string& name, bool& value, const std::string& help) {
    app_->add_flag(name, value, help);
}

void CommandLine::text(const std::string& name, const std::string& value_name, std::string& value,
                       const std::string& help) {
    const auto store = [=, &value](const std::string& text) {
        require_given(name, value_name, text);
        value = text;
    };
    app_->add_option_function<std::string>(name, store, help)->type_name(value_name)->default_str(value);
}

void CommandLine::texts(const std::string& name, const std::string& value_name,
                        std::vector<std::string>& values, const std::string& help) {
    const auto store = [=, &values](const std::vector<std::string>& texts) {
        for (const std::string& text : texts) require_given(name, value_name, text);
        values = texts;
    };
    each(name, value_name, help, store);
    app_->get_option(name)->default_str(values.size() == 1 ? values.front() : "");
}

void CommandLine::each(const std::string& name, const std::string& value_name, const std::string& help,
                       const std::function<void(const std::vector<std::string>&)>& take) {
    app_->add_option_function<std::vector<std::string>>(name, take, help)
        ->type_name(value_name)
        ->allow_extra_args(false);
}

void CommandLine::secret(const std::string& name, std::string& value, const std::string& variable,
                         const std::string& help) {
    app_->add_option(name, value, help)->type_name("TEXT")->envname(variable);
}

void CommandLine::password(std::optional<std::string>& value, const std::string& help) {
    const auto store = [&value](const std::string& text) { value = text; };
    app_->add_option_function<std::string>("--password", store, help)->type_name("TEXT");
}

template <class T>
void CommandLine::number(const std::string& name, const std::string& value_name, T& value,
                         std::type_identity_t<T> lowest, std::type_identity_t<T> highest,
                         const std::string& help) {
    const auto store = [=, &value](const std::string& text) {
        value = parse_number(name, text, lowest, highest);
    };
    app_->add_option_function<std::string>(name, store, help)
        ->type_name(value_name)
        ->default_str(value == 0 || value < lowest ? "" : fmt::format("{}", value));
}

template void CommandLine::number(const std::string&, const std::string&, int&, int, int, const std::string&);
template void CommandLine::number(const std::string&, const std::string&, double&, double, double,
                                  const std::string&);
template void CommandLine::number(const std::string&, const std::string&, std::int64_t&, std::int64_t,
                                  std::int64_t, const std::string&);
template void CommandLine::number(const std::string&, const std::string&, std::uint64_t&, std::uint64_t,
                                  std::uint64_t, const std::string&);

void CommandLine::numbers(const std::string& name, const std::string& value_name,
                          std::vector<std::int64_t>& values, std::int64_t lowest, std::int64_t highest,
                          const std::string& help) {
    const auto store = [=, &values](const std::vector<std::string>& texts) {
        for (const std::string& text : texts) values.push_back(parse_number(name, text, lowest, highest));
    };
    each(name, value_name, help, store);
}

void CommandLine::require(const std::string& name) {
    app_->get_option(name)->required();
}

Usage CommandLine::usage() const {
    Usage usage{app_->get_name(), app_->get_description(), version_, examples_};
    for (const CLI::Option* option : std::as_const(*app_).get_options()) {
        const bool takes_value = option->get_items_expected_max() > 0;
        usage.options.push_back({option->get_name(), takes_value ? option->get_type_name() : "",
                                 option->get_description(), takes_value ? option->get_default_str() : "",
                                 option->get_envname(), option->get_required()});
    }
    for (const std::string& name : commands_) usage.commands.push_back({usage.name + ' ' + name});
    return usage;
}

bool CommandLine::parse(std::span<char*> arguments) {
    if (answer_usage_request(arguments, [&] { return usage(); })) return false;
    try {
        const std::vector<std::string> words = with_explicit_values(*app_, arguments.subspan(1));
        app_->parse(std::vector(words.rbegin(), words.rend()));  // CLI11 takes them from the end
        return true;
    } catch (const CLI::Success& request) {
        app_->exit(request);
        return false;
    } catch (const CLI::ParseError& error) {
        throw UsageError(fmt::format("{} (see {} --help)", error.what(), app_->get_name()));
    }
}

std::string version_text(const std::string& own) {
    return own.empty() ? BACKSTEP_VERSION : own + " (Backstep " BACKSTEP_VERSION ")";
}

}  // namespace backstep::runtime
