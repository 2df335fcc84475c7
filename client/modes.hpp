// The two things that the program does. Each opens the window, and returns when it is closed.
#pragma once

#include "options.hpp"

namespace backstep::client {

struct ValidationLog;

/// Joins the window, on this thread, to a session that simulates on a thread of its own.
void play(const Options& options, ValidationLog* validation);
/// Throws UsageError, before any window opens, if the file is no recording.
void replay(const Options& options, ValidationLog* validation);

}  // namespace backstep::client
