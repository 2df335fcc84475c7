#include "runtime/clock.hpp"

#include <chrono>
#include <thread>

namespace backstep::runtime {

using std::chrono::microseconds;
using std::chrono::steady_clock;

Micros clock_now() {
    return std::chrono::duration_cast<microseconds>(steady_clock::now().time_since_epoch()).count();
}

void sleep_until(Micros time) {
    std::this_thread::sleep_until(steady_clock::time_point(microseconds(time)));
}

}  // namespace backstep::runtime
