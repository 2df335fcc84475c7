// Time-stamped lines on standard error, from any thread. They can block, so simulation threads hand their
// news to another thread instead.
#pragma once

#include <string_view>

namespace backstep::runtime {

/// From now on each line is an object with `time` (UTC), `level` and `message`. Call it before any thread
/// logs.
void log_as_json();

void log_info(std::string_view line);
void log_warning(std::string_view line);

}  // namespace backstep::runtime
