#pragma once

#include <span>

namespace backstep::cli {

/// `backstep synctest`: rolls back on every tick, and fails if that ever changes a result.
int synctest_command(std::span<char*> arguments);

}  // namespace backstep::cli
