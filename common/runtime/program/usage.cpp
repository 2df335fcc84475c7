#include "runtime/program/usage.hpp"

#include <backstep/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

namespace backstep::runtime {
namespace {

thread_local Usage* wanted = nullptr;

}  // namespace

std::string Usage::summary() const {
    std::string sentence = description.substr(0, std::min(description.find(". "), description.find('\n')));
    if (sentence.ends_with('.') || sentence.ends_with(':')) sentence.pop_back();
    return sentence;
}

void Usage::for_each(const std::function<void(const Usage&)>& visit) const {
    visit(*this);
    for (const Usage& command : commands) command.for_each(visit);
}

bool answer_usage_request(std::span<char*> arguments, const std::function<Usage()>& usage) {
    if (wanted != nullptr) {
        *std::exchange(wanted, nullptr) = usage();
        return true;
    }
    if (arguments.size() < 2 || std::string_view(arguments[1]) != "--generate") return false;
    const std::map<std::string, std::string (*)(const Usage&)> formats{
        {"man", man_page}, {"bash", bash_completion}, {"zsh", zsh_completion}, {"fish", fish_completion}};
    const auto format = formats.find(arguments.size() == 3 ? arguments[2] : "");
    if (format == formats.end()) throw UsageError("--generate takes one of man, bash, zsh and fish");
    fmt::print("{}", format->second(usage()));
    return true;
}

Usage usage_of(const std::function<int(std::span<char*>)>& command, std::vector<std::string> words) {
    std::vector<char*> arguments(words.size());
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    Usage usage;
    {
        struct Forget {
            ~Forget() { wanted = nullptr; }
        } const forget;
        wanted = &usage;
        command(arguments);
    }
    for (Usage& inner : usage.commands) {
        words.push_back(inner.last_word());
        inner = usage_of(command, words);
        words.pop_back();
    }
    return usage;
}

}  // namespace backstep::runtime
