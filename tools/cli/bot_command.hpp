#pragma once

#include <span>

namespace backstep::cli {

/// `backstep bot`: a complete predicting client without a window.
int bot_command(std::span<char*> arguments);

}  // namespace backstep::cli
