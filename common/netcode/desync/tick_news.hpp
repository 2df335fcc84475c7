// A tick's events and commands, in words.
#pragma once

#include <functional>

#include "netcode/protocol/telemetry.hpp"

namespace backstep::netcode {

/// One line of clean text for each, such as "Ana sent build (at.x = 3)". `describe` is as in the
/// GameDefinition, and may be empty.
std::vector<std::string> describe_news(const TickInputs& inputs, const Roster& roster,
                                       const std::function<std::string(const Payload&)>& describe);

}  // namespace backstep::netcode
