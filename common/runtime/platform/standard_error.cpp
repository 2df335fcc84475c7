#include "runtime/platform/standard_error.hpp"

#include <chrono>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "runtime/platform/files.hpp"
#include "runtime/platform/process.hpp"

// The descriptor cannot be made non-blocking, because the shell and other programs share that setting. So a
// thread does the writing, and is left behind if it is still blocked when the program ends.

namespace backstep::runtime {
namespace {

constexpr auto kLinePatience = std::chrono::milliseconds(100);
constexpr auto kExitPatience = std::chrono::seconds(1);

struct Backlog {
    std::mutex mutex;
    std::condition_variable shrunk;
    std::deque<std::string> texts;  ///< A thread is writing the first, if there is any.
    std::size_t bytes = 0;
};

const std::shared_ptr<Backlog>& shared_backlog() {
    static const auto backlog = std::make_shared<Backlog>();
    return backlog;
}

void write_until_empty(const std::shared_ptr<Backlog>& backlog) {
    std::unique_lock lock(backlog->mutex);
    while (!backlog->texts.empty()) {
        const std::string& text = backlog->texts.front();
        lock.unlock();
        static_cast<void>(
            write_all(standard_error_descriptor(), text));  // There is nowhere to report a failure.
        lock.lock();
        backlog->bytes -= text.size();
        backlog->texts.pop_front();
        backlog->shrunk.notify_all();
    }
}

}  // namespace

bool write_standard_error(std::string_view text) {
    Backlog& backlog = *shared_backlog();
    std::unique_lock lock(backlog.mutex);
    if (backlog.bytes + text.size() > kMaxUnreadLogBytes) return false;
    const bool idle = backlog.texts.empty();
    if (idle) std::thread(write_until_empty, shared_backlog()).detach();
    backlog.texts.emplace_back(text);
    backlog.bytes += text.size();
    if (idle) backlog.shrunk.wait_for(lock, kLinePatience, [&] { return backlog.texts.empty(); });
    return true;
}

void drain_standard_error() {
    Backlog& backlog = *shared_backlog();
    std::unique_lock lock(backlog.mutex);
    while (!backlog.texts.empty()) {
        const std::size_t before = backlog.bytes;
        if (!backlog.shrunk.wait_for(lock, kExitPatience, [&] { return backlog.bytes < before; })) return;
    }
}

}  // namespace backstep::runtime
