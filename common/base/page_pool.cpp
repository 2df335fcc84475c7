#include "base/page_pool.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <mutex>
#include <new>
#include <utility>

namespace backstep::page_pool {
namespace {

constexpr std::size_t kSmallestBlock = 64;
/// The system backs a slab with memory only as it is used, so a large one costs nothing, and lasts most
/// matches. It is aligned to its size, so that a block's address leads to its run.
constexpr std::size_t kSlabBytes = std::size_t{64} << 20;
/// A run holds blocks of one size, and serves any size again once they are all released. Otherwise each size
/// would keep its own peak, and memory would creep up for hours as piles of new shapes come and go.
constexpr std::size_t kRunBytes = std::size_t{32} << 10;
#if defined(__SANITIZE_ADDRESS__)
constexpr std::size_t kLargestPooledBlock = 0;  // so that the sanitizer sees every page's lifetime
#else
/// A larger block is rare, and goes to the heap so that it can be given back.
constexpr std::size_t kLargestPooledBlock = std::size_t{256} << 10;
#endif

struct FreeBlock {
    FreeBlock* next;
};

struct Run {
    /// In the list of its size while it has room, or in that of the empty runs.
    Run* previous;
    Run* next;
    std::byte* fresh;  ///< The first block that was never handed out.
    FreeBlock* released;
    std::uint32_t capacity;
    std::uint32_t used;
};

/// The start of a slab.
using RunTable = std::array<Run, kSlabBytes / kRunBytes>;

/// Each power of two is divided into four sizes.
int size_step_shift(std::size_t bytes) {
    return std::max(static_cast<int>(std::bit_width(bytes - 1)) - 3, 0);
}

std::size_t size_class(std::size_t size) {
    const int shift = size_step_shift(size);
    return static_cast<std::size_t>(shift) * 4 + (size >> shift);
}

std::size_t whole_runs(std::size_t bytes) {
    return (bytes + kRunBytes - 1) / kRunBytes * kRunBytes;
}

Run& run_of(void* block) {
    const std::size_t offset = reinterpret_cast<std::uintptr_t>(block) % kSlabBytes;
    return (*reinterpret_cast<RunTable*>(static_cast<std::byte*>(block) - offset))[offset / kRunBytes];
}

void link(Run*& list, Run& run) {
    run.previous = nullptr;
    run.next = std::exchange(list, &run);
    if (run.next != nullptr) run.next->previous = &run;
}

void unlink(Run*& list, Run& run) {
    (run.previous != nullptr ? run.previous->next : list) = run.next;
    if (run.next != nullptr) run.next->previous = run.previous;
}

class Pool {
public:
    void* allocate(std::size_t size) {
        Run*& list = with_room_[size_class(size)];
        if (list == nullptr) link(list, start_run(size));
        Run& run = *list;
        if (++run.used == run.capacity) unlink(list, run);
        if (run.released != nullptr) return std::exchange(run.released, run.released->next);
        return std::exchange(run.fresh, run.fresh + size);
    }

    void release(void* block, std::size_t size) {
        Run*& list = with_room_[size_class(size)];
        Run& run = run_of(block);
        if (run.used == run.capacity) link(list, run);
        run.released = new (block) FreeBlock{run.released};
        if (--run.used > 0) return;
        unlink(list, run);
        run.fresh = static_cast<std::byte*>(block) - reinterpret_cast<std::uintptr_t>(block) % kRunBytes;
        link(empty_[whole_runs(size) / kRunBytes], run);
    }

    std::mutex mutex;
    std::size_t in_use = 0;

private:
    /// A block that exceeds a run has several to itself.
    Run& start_run(std::size_t size) {
        const std::size_t bytes = whole_runs(size);
        Run*& empty = empty_[bytes / kRunBytes];
        Run& run = empty != nullptr ? *empty : carve(bytes);
        if (empty != nullptr) unlink(empty, run);
        run.released = nullptr;
        run.capacity = static_cast<std::uint32_t>(bytes / size);
        run.used = 0;
        return run;
    }

    Run& carve(std::size_t bytes) {
        if (slab_left_ < bytes) {
            auto* slab = static_cast<std::byte*>(::operator new (kSlabBytes, std::align_val_t{kSlabBytes}));
            new (slab) RunTable;
            slab_cursor_ = slab + whole_runs(sizeof(RunTable));
            slab_left_ = kSlabBytes - whole_runs(sizeof(RunTable));
        }
        slab_left_ -= bytes;
        Run& run = run_of(slab_cursor_);
        run.fresh = std::exchange(slab_cursor_, slab_cursor_ + bytes);
        return run;
    }

    std::array<Run*, 80> with_room_{};                               ///< By size class.
    std::array<Run*, kLargestPooledBlock / kRunBytes + 1> empty_{};  ///< By length, in runs.
    std::byte* slab_cursor_ = nullptr;
    std::size_t slab_left_ = 0;
};

Pool& pool() {
    static auto* const instance = new Pool;  // never destroyed, because static states may outlive it
    return *instance;
}

}  // namespace

std::size_t block_size(std::size_t bytes) {
    bytes = std::max(bytes, kSmallestBlock);
    const int shift = size_step_shift(bytes);
    return (((bytes - 1) >> shift) + 1) << shift;
}

void* allocate(std::size_t bytes) {
    const std::size_t size = block_size(bytes);
    Pool& self = pool();
    const std::scoped_lock lock(self.mutex);
    self.in_use += size;
    return size > kLargestPooledBlock ? ::operator new(size) : self.allocate(size);
}

void release(void* block, std::size_t bytes) {
    const std::size_t size = block_size(bytes);
    Pool& self = pool();
    const std::scoped_lock lock(self.mutex);
    self.in_use -= size;
    if (size > kLargestPooledBlock) {
        ::operator delete(block);
    } else {
        self.release(block, size);
    }
}

std::size_t bytes_in_use() {
    const std::scoped_lock lock(pool().mutex);
    return pool().in_use;
}

}  // namespace backstep::page_pool
