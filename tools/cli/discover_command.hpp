#pragma once

#include <span>

namespace backstep::cli {

/// `backstep discover`: lists the servers on the LAN.
int discover_command(std::span<char*> arguments);

}  // namespace backstep::cli
