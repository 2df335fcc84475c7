#include "runtime/platform/clock.hpp"

#include <chrono>
#include <ctime>
#include <thread>

namespace backstep::runtime {

Micros clock_now() {
    // By the monotonic clock, a client that wakes with its laptop would not know that it was away.
    timespec now{};
    clock_gettime(CLOCK_BOOTTIME, &now);
    return now.tv_sec * kSecond + now.tv_nsec / 1000;
}

void sleep_until(Micros time) {
    std::this_thread::sleep_for(std::chrono::microseconds(time - clock_now()));
}

}  // namespace backstep::runtime
