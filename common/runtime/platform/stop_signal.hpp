#pragma once

namespace backstep::runtime {

/// Makes SIGINT, SIGTERM and SIGHUP set a flag instead of ending the program. Under `nohup`, SIGHUP stays
/// ignored. A closed pipe becomes a write error. On Windows they are Ctrl-C, Ctrl-Break, the closing of
/// the console, and ChildProcess::ask_to_stop.
void catch_stop_signals();
bool stop_requested();

}  // namespace backstep::runtime
