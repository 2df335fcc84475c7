#include <fmt/format.h>

#include <algorithm>

#include "runtime/program/usage.hpp"

namespace backstep::runtime {
namespace {

bool takes_a_path(const Usage::Option& option) {
    return option.value_name.find("FILE") != std::string::npos || option.value_name == "DIR";
}

/// Between single quotes, as all three shells read them. Only fish gives a backslash a meaning there.
std::string in_quotes(std::string_view text) {
    std::string out = "'";
    for (const char letter : text) {
        if (letter == '\'' || letter == '\\') {
            out += fmt::format(R"('\{}')", letter);
        } else {
            out += letter;
        }
    }
    return out + '\'';
}

std::string function_name(const Usage& usage) {
    std::string name = '_' + usage.name;
    std::ranges::replace_if(
        name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
    return name;
}

/// The words between the program's name and this command's options, each with a space before it.
std::string path_of(const Usage& command) {
    return command.name.substr(std::min(command.name.find(' '), command.name.size()));
}

std::string zsh_text(std::string_view text) {
    std::string out;
    for (const char letter : text) {
        if (std::string_view("[]:\\`$").find(letter) != std::string_view::npos) out += '\\';
        out += letter;
    }
    return out;
}

std::string zsh_function(const Usage& usage) {
    std::string out = function_name(usage) + "() {\n";
    if (!usage.commands.empty()) {
        out +=
            "    if ((CURRENT > 2)); then\n        shift words\n        ((CURRENT--))\n        case "
            "$words[1] in\n";
        for (const Usage& command : usage.commands)
            out += fmt::format("            {}) {} ;;\n", in_quotes(command.last_word()),
                               function_name(command));
        out += "        esac\n        return\n    fi\n    local -a commands=(\n";
        for (const Usage& command : usage.commands)
            out += fmt::format("        {}\n", in_quotes(command.last_word() + ':' + command.summary()));
        return out + "    )\n    _describe command commands\n}\n";
    }
    out += "    _arguments";
    for (const Usage::Option& option : usage.options) {
        std::string word =
            option.is_positional() ? "" : fmt::format("*{}[{}]", option.name, zsh_text(option.help));
        if (!option.value_name.empty())
            word += fmt::format(":{}:{}", zsh_text(option.value_name), takes_a_path(option) ? "_files" : " ");
        out += " \\\n        " + in_quotes(word);
    }
    return out + (usage.options.empty() ? " '*:FILE:_files'\n}\n" : "\n}\n");
}

}  // namespace

std::string bash_completion(const Usage& usage) {
    std::vector<std::string> cases;
    usage.for_each([&](const Usage& command) {
        std::string words;
        std::string plain;
        for (const Usage& inner : command.commands) words += inner.last_word() + ' ';
        for (const Usage::Option& option : command.options) {
            if (option.is_positional()) continue;
            words += option.name + ' ';
            if (!option.value_name.empty() && !takes_a_path(option)) plain += option.name + ' ';
        }
        // The longest path must be tried first.
        cases.insert(cases.begin(),
                     fmt::format("        {}*) words={} plain={} ;;\n", in_quotes(path_of(command) + ' '),
                                 in_quotes(words), in_quotes(' ' + plain)));
    });
    return fmt::format(R"({0}() {{
    local words plain typed=${{COMP_WORDS[COMP_CWORD]}}
    case " ${{COMP_WORDS[*]:1:COMP_CWORD-1}} " in
{1}    esac
    COMPREPLY=()
    if [[ $plain == *" ${{COMP_WORDS[COMP_CWORD-1]}} "* ]]; then
        compopt +o default 2>/dev/null
    elif [[ $typed == -* || $words != -* ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
    fi
}}
complete -o default -F {0} {2}
)",
                       function_name(usage), fmt::join(cases, ""), in_quotes(usage.name));
}

std::string zsh_completion(const Usage& usage) {
    std::string out = "#compdef " + usage.name + '\n';
    // The file is itself the body of a function that has the program's name.
    Usage top = usage;
    top.name += " main";
    top.for_each([&](const Usage& command) { out += zsh_function(command); });
    return out + function_name(top) + " \"$@\"\n";
}

std::string fish_completion(const Usage& usage) {
    std::string out;
    usage.for_each([&](const Usage& command) {
        const std::string typed = "(string join ' ' -- '' (commandline -opc)[2..] '')";
        const std::string path = path_of(command) + ' ';
        const std::string pattern = in_quotes(command.commands.empty() ? path + '*' : path);
        const std::string start = fmt::format("complete -c {} -n {}", in_quotes(usage.name),
                                              in_quotes("string match -q -- " + pattern + ' ' + typed));
        for (const Usage& inner : command.commands)
            out += fmt::format("{} -f -a {} -d {}\n", start, in_quotes(inner.last_word()),
                               in_quotes(inner.summary()));
        for (const Usage::Option& option : command.options) {
            if (option.is_positional()) continue;
            const char* value = takes_a_path(option) ? " -r" : " -x";
            out += fmt::format("{} -l {}{} -d {}\n", start, option.name.substr(2),
                               option.value_name.empty() ? "" : value, in_quotes(option.help));
        }
    });
    return out;
}

}  // namespace backstep::runtime
