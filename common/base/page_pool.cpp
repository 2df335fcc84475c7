#include "base/page_pool.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <mutex>
#include <new>
#include <utility>

namespace backstep::page_pool {
namespace {

constexpr std::size_t kSmallestBlock = 64;
/// The system backs a slab with memory only as it is used, so a large one costs nothing, and lasts most
/// matches.
constexpr std::size_t kSlabBytes = std::size_t{64} << 20;
/// A larger block is rare, and goes to the heap so that it can be given back.
#if defined(__SANITIZE_ADDRESS__)
constexpr std::size_t kLargestPooledBlock = 0;  // so that the sanitizer sees every page's lifetime
#else
constexpr std::size_t kLargestPooledBlock = std::size_t{256} << 10;
#endif

struct FreeBlock {
    FreeBlock* next;
};

struct Pool {
    std::mutex mutex;
    std::array<FreeBlock*, 80> free_lists{};
    std::byte* slab_cursor = nullptr;
    std::size_t slab_left = 0;
    std::size_t in_use = 0;
};

Pool& pool() {
    static auto* const instance = new Pool;  // never destroyed, because static states may outlive it
    return *instance;
}

/// Each power of two is divided into four sizes.
int size_step_shift(std::size_t bytes) {
    return std::max(static_cast<int>(std::bit_width(bytes - 1)) - 3, 0);
}

std::size_t size_class(std::size_t size) {
    const int shift = size_step_shift(size);
    return static_cast<std::size_t>(shift) * 4 + (size >> shift);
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
    if (size > kLargestPooledBlock) return ::operator new(size);
    if (FreeBlock*& list = self.free_lists[size_class(size)]; list != nullptr) {
        return std::exchange(list, list->next);
    }
    if (self.slab_left < size) {
        self.slab_cursor = static_cast<std::byte*>(::operator new(kSlabBytes));
        self.slab_left = kSlabBytes;
    }
    self.slab_left -= size;
    return std::exchange(self.slab_cursor, self.slab_cursor + size);
}

void release(void* block, std::size_t bytes) {
    const std::size_t size = block_size(bytes);
    Pool& self = pool();
    const std::scoped_lock lock(self.mutex);
    self.in_use -= size;
    if (size > kLargestPooledBlock) {
        ::operator delete(block);
        return;
    }
    FreeBlock*& list = self.free_lists[size_class(size)];
    list = new (block) FreeBlock{list};
}

std::size_t bytes_in_use() {
    const std::scoped_lock lock(pool().mutex);
    return pool().in_use;
}

}  // namespace backstep::page_pool
