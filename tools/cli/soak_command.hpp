#pragma once

#include <span>

namespace backstep::cli {

/// `backstep soak`: whole matches on a virtual clock and network, under audit.
int soak_command(std::span<char*> arguments);

}  // namespace backstep::cli
