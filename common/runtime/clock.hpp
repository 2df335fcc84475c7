#pragma once

#include "base/time.hpp"

namespace backstep::runtime {

/// The monotonic clock.
Micros clock_now();
void sleep_until(Micros time);

}  // namespace backstep::runtime
