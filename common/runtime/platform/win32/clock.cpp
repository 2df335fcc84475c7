#include "runtime/platform/clock.hpp"

#include "runtime/platform/win32/native.hpp"

#include <mmsystem.h>

namespace backstep::runtime {
namespace {

/// CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, which MinGW's headers lack.
constexpr DWORD kHighResolution = 2;

}  // namespace

Micros clock_now() {
    static const std::int64_t per_second = [] {
        timeBeginPeriod(1);  // Every wait would otherwise take a multiple of 15.6 ms.
        LARGE_INTEGER frequency{};
        QueryPerformanceFrequency(&frequency);
        return frequency.QuadPart;
    }();
    LARGE_INTEGER now{};
    QueryPerformanceCounter(&now);
    return now.QuadPart / per_second * kSecond + now.QuadPart % per_second * kSecond / per_second;
}

void sleep_until(Micros time) {
    const Micros left = time - clock_now();
    if (left <= 0) return;
    const Descriptor timer =
        adopt(CreateWaitableTimerExW(nullptr, nullptr, kHighResolution, TIMER_ALL_ACCESS));
    const LARGE_INTEGER from_now{.QuadPart = -10 * left};
    require(SetWaitableTimer(native(timer), &from_now, 0, nullptr, nullptr, FALSE) != 0);
    WaitForSingleObject(native(timer), INFINITE);
}

}  // namespace backstep::runtime
