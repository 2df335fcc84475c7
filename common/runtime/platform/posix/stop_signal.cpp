#include "runtime/platform/stop_signal.hpp"

#include <atomic>
#include <csignal>

namespace backstep::runtime {
namespace {

std::atomic<bool> stop_flag{false};
static_assert(std::atomic<bool>::is_always_lock_free);

}  // namespace

void catch_stop_signals() {
    struct sigaction action {};
    action.sa_handler = [](int) { stop_flag = true; };
    action.sa_flags = SA_RESTART;
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    struct sigaction inherited {};
    sigaction(SIGHUP, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);  // a limit on file sizes then fails a write, as a full disk does
}

bool stop_requested() {
    return stop_flag;
}

}  // namespace backstep::runtime
