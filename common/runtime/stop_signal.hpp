#pragma once

namespace backstep::runtime {

/// Makes SIGINT and SIGTERM set a flag instead of ending the program. A closed pipe becomes a write error.
void catch_stop_signals();
bool stop_requested();

}  // namespace backstep::runtime
