// Each is a Command::run.
#pragma once

#include <span>

namespace backstep::cli {

int bench_command(std::span<char*> arguments);
int check_command(std::span<char*> arguments);
int run_command(std::span<char*> arguments);

}  // namespace backstep::cli
