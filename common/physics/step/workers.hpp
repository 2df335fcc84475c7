#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>
#include <vector>

namespace backstep::physics {

/// Threads that share loops with their owner. A loop waits only for blocks that a thread has begun, never for
/// a thread to turn up, so having more threads than cores costs little. Which thread runs which block varies.
class Workers {
public:
    /// `threads` counts the owner's, which has index 0.
    explicit Workers(std::uint32_t threads);
    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;
    ~Workers();

    [[nodiscard]] std::uint32_t thread_count() const { return static_cast<std::uint32_t>(shares_.size()); }

    /// Calls `run(first, last, thread)` on ranges that cover [0, count), and returns when all are done.
    /// `grain` is about as many items as make a hand-over worthwhile.
    template <class Run>
    void for_ranges(std::size_t count, std::size_t grain, const Run& run) {
        if (count <= grain || threads_.empty()) {
            if (count != 0) run(std::size_t{0}, count, 0U);
            return;
        }
        const auto call = [](const void* context, std::size_t first, std::size_t last, std::uint32_t thread) {
            (*static_cast<const Run*>(context))(first, last, thread);
        };
        share({call, &run, count, grain});
    }
    /// Calls `run(index, thread)` for each index.
    template <class Run>
    void for_each(std::size_t count, std::size_t grain, const Run& run) {
        for_ranges(count, grain, [&run](std::size_t first, std::size_t last, std::uint32_t thread) {
            for (std::size_t index = first; index < last; ++index) run(index, thread);
        });
    }

    /// Runs two jobs that share nothing, side by side if `worthwhile`. Neither may use these workers.
    template <class First, class Second>
    void run_both(bool worthwhile, const First& first, const Second& second) {
        for_each(2, worthwhile ? 1 : 2,
                 [&](std::size_t job, std::uint32_t /*thread*/) { job == 0 ? first() : second(); });
    }

private:
    struct Loop {
        void (*call)(const void* context, std::size_t first, std::size_t last, std::uint32_t thread);
        const void* context;
        std::size_t count;
        std::size_t grain;
    };
    /// The blocks that one thread takes first, so that it meets the same data in loop after loop.
    struct alignas(64) Share {
        std::atomic<std::uint64_t> blocks{0};  ///< The next one in the low half, the end in the high half.
    };

    void share(const Loop& loop);
    void take_blocks(std::uint32_t thread);
    void serve(std::uint32_t thread);
    /// False if none came soon.
    [[nodiscard]] bool await_loop(std::uint32_t last_seen) const;

    Loop loop_{};
    std::vector<Share> shares_;
    std::uint32_t most_awake_;  ///< Helpers that have a core beside the owner's; the rest take turns.
    alignas(64) std::atomic<std::uint32_t> loop_number_{0};
    std::atomic<std::uint32_t> awake_{0};  ///< Counting those that have been called.
    std::atomic<bool> stopping_{false};
    alignas(64) std::atomic<std::size_t> unfinished_blocks_{0};
    std::mutex mutex_;
    std::uint32_t calls_ = 0;  ///< How many sleeping helpers are to wake.
    std::condition_variable wake_;
    std::vector<std::thread> threads_;
};

/// One T for each thread, on cache lines of its own.
template <class T>
class PerThread {
public:
    explicit PerThread(const Workers& workers) : slots_(workers.thread_count()) {}

    T& operator[](std::uint32_t thread) { return slots_[thread].value; }
    template <class Visit>
    void for_each(const Visit& visit) {
        for (Slot& slot : slots_) visit(slot.value);
    }

private:
    struct alignas(64) Slot {
        T value;
    };
    std::vector<Slot> slots_;
};

}  // namespace backstep::physics
