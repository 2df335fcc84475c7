#include "physics/workers.hpp"

#include "base/float_mode.hpp"

namespace backstep::physics {
namespace {

/// The loops of a step follow each other within microseconds, so a waiting thread first spins; then it lets
/// others have its core; and only between steps does it sleep.
constexpr int kSpins = 100;
constexpr int kYields = 1000;
constexpr std::size_t kBlocksPerThread = 8;

void pause_briefly(int attempt) {
    if (attempt >= kSpins) {
        std::this_thread::yield();
        return;
    }
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("yield");
#endif
}

}  // namespace

Workers::Workers(std::uint32_t threads) : shares_(threads) {
    for (std::uint32_t thread = 1; thread < threads; ++thread) {
        threads_.emplace_back([this, thread] { serve(thread); });
    }
}

Workers::~Workers() {
    {
        const std::scoped_lock lock(mutex_);
        stopping_ = true;
        ++loop_number_;
    }
    wake_.notify_all();
    for (std::thread& thread : threads_) thread.join();
}

void Workers::share(const Loop& loop) {
    loop_ = loop;
    loop_.grain = std::max(loop.grain, loop.count / (kBlocksPerThread * shares_.size()));
    const std::uint64_t blocks = (loop.count + loop_.grain - 1) / loop_.grain;
    unfinished_blocks_.store(blocks, std::memory_order_relaxed);
    for (std::size_t i = 0; i < shares_.size(); ++i) {
        const std::uint64_t first = blocks * i / shares_.size();
        const std::uint64_t end = blocks * (i + 1) / shares_.size();
        shares_[i].blocks.store(end << 32 | first, std::memory_order_release);
    }
    ++loop_number_;
    if (sleepers_ != 0) {
        const std::scoped_lock lock(mutex_);
        sleepers_ = 0;
        wake_.notify_all();
    }
    take_blocks(0);
    for (int attempt = 0; unfinished_blocks_.load(std::memory_order_acquire) != 0;
         attempt += attempt < kSpins) {
        pause_briefly(attempt);
    }
}

void Workers::take_blocks(std::uint32_t thread) {
    std::size_t finished = 0;
    for (std::size_t i = 0; i < shares_.size(); ++i) {
        std::atomic<std::uint64_t>& blocks = shares_[(thread + i) % shares_.size()].blocks;
        std::uint64_t seen = blocks.load(std::memory_order_relaxed);
        while ((seen & 0xFFFFFFFF) < seen >> 32) {
            // A thread takes its own blocks from the front, and those of others from the back.
            const std::uint64_t rest = i == 0 ? seen + 1 : seen - (std::uint64_t{1} << 32);
            if (!blocks.compare_exchange_weak(seen, rest, std::memory_order_acquire,
                                              std::memory_order_relaxed)) {
                continue;
            }
            // Holding an unfinished block keeps the owner from changing loop_.
            const std::size_t first = (i == 0 ? seen & 0xFFFFFFFF : rest >> 32) * loop_.grain;
            loop_.call(loop_.context, first, std::min(first + loop_.grain, loop_.count), thread);
            ++finished;
            seen = rest;
        }
    }
    if (finished != 0) unfinished_blocks_.fetch_sub(finished, std::memory_order_release);
}

void Workers::await_loop(std::uint32_t last_seen) {
    for (int attempt = 0; attempt < kSpins + kYields; ++attempt) {
        if (loop_number_.load(std::memory_order_relaxed) != last_seen) return;
        pause_briefly(attempt);
    }
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [&] {
        ++sleepers_;
        return loop_number_ != last_seen;
    });
}

void Workers::serve(std::uint32_t thread) {
    const StandardFloatMode float_mode;
    while (true) {
        const std::uint32_t number = loop_number_;
        if (stopping_) return;
        take_blocks(thread);
        await_loop(number);
    }
}

}  // namespace backstep::physics
