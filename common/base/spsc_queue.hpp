#pragma once

#include <atomic>
#include <cstddef>
#include <utility>
#include <vector>

namespace backstep {

/// A bounded queue from one thread to one other. Neither ever waits, and nothing is allocated after
/// construction.
template <class T>
class SpscQueue {
public:
    explicit SpscQueue(std::size_t capacity) : slots_(capacity) {}

    /// False, and nothing is queued, unless more than `keep_free` slots are free.
    template <class Value>
    [[nodiscard]] bool push(Value&& value, std::size_t keep_free = 0) {
        const std::size_t tail = tail_.load(std::memory_order_relaxed);
        if (tail - head_.load(std::memory_order_acquire) + keep_free >= slots_.size()) return false;
        slots_[tail % slots_.size()] = std::forward<Value>(value);
        tail_.store(tail + 1, std::memory_order_release);
        return true;
    }

    /// False if the queue is empty.
    [[nodiscard]] bool pop(T& out) {
        const std::size_t head = head_.load(std::memory_order_relaxed);
        if (head == tail_.load(std::memory_order_acquire)) return false;
        out = std::move(slots_[head % slots_.size()]);
        head_.store(head + 1, std::memory_order_release);
        return true;
    }

private:
    std::vector<T> slots_;
    alignas(64) std::atomic<std::size_t> head_{0};
    alignas(64) std::atomic<std::size_t> tail_{0};
};

}  // namespace backstep
