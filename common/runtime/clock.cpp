#include "runtime/clock.hpp"

#include <chrono>
#include <ctime>
#include <thread>

namespace backstep::runtime {

Micros clock_now() {
    // Unlike the monotonic clock it counts a laptop's sleep, so a client that wakes knows that it was away.
    timespec now{};
    clock_gettime(CLOCK_BOOTTIME, &now);
    return now.tv_sec * kSecond + now.tv_nsec / 1000;
}

void sleep_until(Micros time) {
    std::this_thread::sleep_for(std::chrono::microseconds(time - clock_now()));
}

}  // namespace backstep::runtime
