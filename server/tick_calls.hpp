#pragma once

#include <atomic>
#include <future>

#include "base/spsc_queue.hpp"

namespace backstep::server {

/// Lets one other thread run a function on the simulation's, between two ticks.
class TickCalls {
public:
    /// Waits for the result, or throws what the function did. Throws std::runtime_error once closed.
    template <class Function>
    auto call(Function function) {
        using Result = decltype(function());
        auto task = std::make_shared<std::packaged_task<Result()>>(std::move(function));
        std::future<Result> result = task->get_future();
        const bool queued = pending_.push([task] { (*task)(); });
        for (;;) {
            const bool closed = closed_ || !queued;
            if (result.wait_for(std::chrono::milliseconds(20)) == std::future_status::ready)
                return result.get();
            if (closed) throw std::runtime_error("the server is stopping");
        }
    }

    /// On the simulation's thread.
    void run_pending() {
        if (std::function<void()> function; pending_.pop(function)) function();
    }
    /// Once that thread has stopped.
    void close() { closed_ = true; }

private:
    SpscQueue<std::function<void()>> pending_{1};
    std::atomic<bool> closed_ = false;
};

}  // namespace backstep::server
