#pragma once

#include <span>

namespace backstep::cli {

/// `backstep replay export`: a recording as a trace, on standard output.
int replay_export(std::span<char*> arguments);

}  // namespace backstep::cli
