#include "support/allocation_count.hpp"

#include <atomic>
#include <cstdlib>
#include <new>

#if defined(_WIN32)
#include <malloc.h>
#endif

namespace {
std::atomic<std::size_t> allocations{0};

#if defined(_WIN32)
void* acquire(std::size_t bytes, std::size_t alignment) {
    return _aligned_malloc(bytes, alignment);
}
void release(void* block) {
    _aligned_free(block);
}
#else
void* acquire(std::size_t bytes, std::size_t alignment) {
    return std::aligned_alloc(alignment, bytes);
}
void release(void* block) {
    std::free(block);
}
#endif

void* counted(std::size_t bytes, std::size_t alignment) {
    ++allocations;
    void* block = acquire((bytes / alignment + 1) * alignment, alignment);
    if (block == nullptr) throw std::bad_alloc();
    return block;
}
}  // namespace

// Not inlined, or g++ sees free() called on the result of new.
[[gnu::noinline]] void* operator new(std::size_t bytes) {
    return counted(bytes, alignof(std::max_align_t));
}
[[gnu::noinline]] void* operator new(std::size_t bytes, std::align_val_t alignment) {
    return counted(bytes, static_cast<std::size_t>(alignment));
}
[[gnu::noinline]] void operator delete(void* block) noexcept {
    release(block);
}
[[gnu::noinline]] void operator delete(void* block, std::size_t /*bytes*/) noexcept {
    release(block);
}
[[gnu::noinline]] void operator delete(void* block, std::align_val_t /*alignment*/) noexcept {
    release(block);
}
[[gnu::noinline]] void operator delete(void* block, std::size_t /*bytes*/,
                                       std::align_val_t /*alignment*/) noexcept {
    release(block);
}

std::size_t backstep::testing::allocation_count() {
    return allocations;
}
