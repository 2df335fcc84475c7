#pragma once

#include <cstdint>

namespace backstep {

/// While it lives, this thread rounds to nearest, keeps denormals and traps nothing, whatever an audio or
/// graphics library left set. Hold one wherever a simulated value is computed, on worker threads too.
class StandardFloatMode {
public:
    StandardFloatMode();
    ~StandardFloatMode();
    StandardFloatMode(const StandardFloatMode&) = delete;
    StandardFloatMode& operator=(const StandardFloatMode&) = delete;

private:
    std::uint64_t saved_;
};

}  // namespace backstep
