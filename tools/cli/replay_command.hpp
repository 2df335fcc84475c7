#pragma once

#include <span>

namespace backstep::cli {

/// `backstep replay`: info, verify, diff and export.
int replay_command(std::span<char*> arguments);

}  // namespace backstep::cli
