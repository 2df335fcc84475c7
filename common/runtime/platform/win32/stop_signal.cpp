#include "runtime/platform/stop_signal.hpp"

#include <atomic>

#include "runtime/platform/win32/native.hpp"

namespace backstep::runtime {
namespace {

std::atomic<bool> stop_flag{false};

BOOL WINAPI on_console_event(DWORD event) {
    stop_flag = true;
    // After these, Windows ends the process as soon as this returns, and anyway within five seconds.
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
    return TRUE;
}

void CALLBACK on_stop_event(void* /*context*/, BOOLEAN /*timed_out*/) {
    stop_flag = true;
}

}  // namespace

std::wstring stop_event_name(DWORD process) {
    return L"Local\\backstep-stop-" + std::to_wstring(process);
}

void catch_stop_signals() {
    SetConsoleCtrlHandler(on_console_event, TRUE);
    HANDLE event = CreateEventW(nullptr, TRUE, FALSE, stop_event_name(GetCurrentProcessId()).c_str());
    HANDLE wait = nullptr;
    RegisterWaitForSingleObject(&wait, event, on_stop_event, nullptr, INFINITE, WT_EXECUTEONLYONCE);
}

bool stop_requested() {
    return stop_flag;
}

}  // namespace backstep::runtime
