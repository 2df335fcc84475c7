#pragma once

#include <span>

namespace backstep::cli {

/// `backstep explain`: a desync report in words.
int explain_command(std::span<char*> arguments);

}  // namespace backstep::cli
