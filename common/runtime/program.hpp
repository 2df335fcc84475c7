#pragma once

#include <functional>
#include <string>

namespace backstep::runtime {

/// The frame of every `main`. It catches the stop signals and runs `body`. An exception becomes one line on
/// standard error and the exit status: 2 for a UsageError, 1 for any other.
int run_program(const std::string& name, const std::function<int()>& body);

}  // namespace backstep::runtime
