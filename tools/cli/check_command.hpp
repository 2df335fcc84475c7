#pragma once

#include <span>

namespace backstep::cli {

/// `backstep check`: validates a scene, and warns of bodies that start inside each other.
int check_command(std::span<char*> arguments);

}  // namespace backstep::cli
