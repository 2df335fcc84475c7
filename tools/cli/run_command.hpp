#pragma once

#include <span>

namespace backstep::cli {

/// `backstep run`: steps a scene as fast as possible, and prints a summary as JSON.
int run_command(std::span<char*> arguments);

}  // namespace backstep::cli
