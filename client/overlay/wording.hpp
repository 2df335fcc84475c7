// The overlay's and the HUD's numbers, in words.
#pragma once

#include <string>

#include "netcode/telemetry.hpp"

namespace backstep::client {

const char* verdict_name(netcode::Verdict verdict);
/// For example "repaired in 112 ms from a 14.2 kB snapshot".
std::string repair_text(const netcode::Desync& desync);
/// What else there is to say, when `shown` of the differences are listed. It may be empty.
std::string remainder_text(const netcode::Desync& desync, std::size_t shown);
/// For example "4:07". A started second counts, so it reads 0:00 only when time is up.
std::string clock_text(float seconds);

}  // namespace backstep::client
