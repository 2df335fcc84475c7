#include <fmt/core.h>

#include <sstream>

#include "runtime/program/usage.hpp"

namespace backstep::runtime {
namespace {

/// One line, in which nothing is a request or an escape, and which can be copied to a shell.
std::string roff(std::string_view text) {
    std::string out = text.starts_with('.') ? R"(\&)" : "";
    for (const char letter : text) {
        switch (letter) {
            case '\\': out += R"(\e)"; break;
            case '-': out += R"(\-)"; break;
            case '\'': out += R"(\(aq)"; break;
            case '`': out += R"(\(ga)"; break;
            case '~': out += R"(\(ti)"; break;
            case '"': out += R"(\(dq)"; break;
            default: out += letter;
        }
    }
    return out;
}

/// Indented lines stay as they are.
std::string paragraphs(const std::string& text) {
    std::string out;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with(' ')) {
            out += ".nf\n" + roff(line) + "\n.fi\n";
        } else {
            out += line.empty() ? ".PP\n" : roff(line) + '\n';
        }
    }
    return out;
}

std::string synopsis(const Usage& usage) {
    std::string line = fmt::format(R"(\fB{}\fR)", roff(usage.name));
    if (!usage.commands.empty()) return line + " \\fICOMMAND\\fR [\\fIOPTIONS\\fR]\n";
    for (const Usage::Option& option : usage.options) {
        if (!option.is_positional()) continue;
        const std::string value = fmt::format(R"(\fI{}\fR)", roff(option.value_name));
        line += option.required ? ' ' + value : " [" + value + ']';
    }
    return line + " [\\fIOPTIONS\\fR]\n";
}

std::string option_list(const Usage& usage, bool with_common) {
    std::string out;
    for (const Usage::Option& option : usage.options) {
        if (!with_common && (option.name == "--help" || option.name == "--version")) continue;
        const std::string name = option.is_positional() ? "" : fmt::format(R"(\fB{}\fR)", roff(option.name));
        const std::string value =
            option.value_name.empty() ? "" : fmt::format(R"(\fI{}\fR)", roff(option.value_name));
        out += fmt::format(".TP\n{}{}{}\n{}.\n", name, name.empty() || value.empty() ? "" : " ", value,
                           roff(option.help));
        if (!option.default_value.empty())
            out += fmt::format("The default is {}.\n", roff(option.default_value));
        if (!option.variable.empty()) out += fmt::format("Without it, {} counts.\n", option.variable);
    }
    return out;
}

std::string example_list(const Usage& usage) {
    std::string out;
    for (const std::string& example : usage.examples) out += roff(example) + "\n.br\n";
    return out;
}

}  // namespace

std::string man_page(const Usage& usage) {
    std::string title = usage.name;
    for (char& letter : title) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    std::string page =
        fmt::format(".TH \"{}\" 1 \"\" \"{} {}\"\n.nh\n.ad l\n.SH NAME\n{} \\- {}\n", roff(title),
                    roff(usage.name), roff(usage.version), roff(usage.name), roff(usage.summary()));
    page += ".SH SYNOPSIS\n" + synopsis(usage) + ".SH DESCRIPTION\n" + paragraphs(usage.description);
    page += ".SH OPTIONS\n" + option_list(usage, true);
    if (!usage.commands.empty()) page += ".SH COMMANDS\n";
    usage.for_each([&](const Usage& command) {
        if (&command == &usage) return;
        page += fmt::format(".SS \"{}\"\n{}.PP\n{}{}", roff(command.name), synopsis(command),
                            paragraphs(command.description), option_list(command, false));
        if (!command.examples.empty()) page += ".PP\nExamples:\n.RS\n" + example_list(command) + ".RE\n";
    });
    page += ".SH EXAMPLES\n" + example_list(usage);
    return page +
           ".SH \"EXIT STATUS\"\n0 for success, 2 for a wrong option or a bad file, and 1 for any other "
           "failure.\n";
}

}  // namespace backstep::runtime
