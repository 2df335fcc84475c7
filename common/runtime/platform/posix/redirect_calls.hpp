#pragma once

#include <span>
#include <string_view>

namespace backstep::runtime {

struct Redirection {
    std::string_view function;
    void* replacement = nullptr;
};

/// Sends the calls that the program and its loaded libraries make to these functions of another shared
/// library to the replacements, by rewriting their tables of imports. Unlike LD_PRELOAD, that needs no file
/// beside a game's programs.
void redirect_calls(std::span<const Redirection> redirections);

}  // namespace backstep::runtime
