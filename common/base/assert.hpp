#pragma once

namespace backstep {
[[noreturn]] void assertion_failed(const char* condition, const char* file, int line);
}

/// Stops the program on a mistake of our own, in every build. Never for input from a file or a packet.
#define BACKSTEP_ASSERT(condition) \
    ((condition) ? void() : ::backstep::assertion_failed(#condition, __FILE__, __LINE__))
