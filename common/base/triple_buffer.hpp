#pragma once

#include <array>
#include <atomic>

namespace backstep {

/// Hands the newest value from one thread to one other. Neither ever waits, and values may be skipped.
template <class T>
class TripleBuffer {
public:
    /// The writer's buffer. It holds some earlier value, whose memory can be reused.
    T& back() { return buffers_[back_]; }
    void publish() { back_ = middle_.exchange(back_ | kFresh, std::memory_order_acq_rel) & ~kFresh; }

    /// Makes the newest published value the front one. False if nothing was published since the last call.
    bool refresh() {
        if ((middle_.load(std::memory_order_relaxed) & kFresh) == 0) return false;
        front_ = middle_.exchange(front_, std::memory_order_acq_rel) & ~kFresh;
        return true;
    }
    /// The reader's buffer, unchanged until the next `refresh`.
    [[nodiscard]] const T& front() const { return buffers_[front_]; }

private:
    static constexpr unsigned kFresh = 4;

    std::array<T, 3> buffers_{};
    alignas(64) unsigned back_ = 0;
    alignas(64) std::atomic<unsigned> middle_{1};
    alignas(64) unsigned front_ = 2;
};

}  // namespace backstep
