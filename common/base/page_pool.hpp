// Memory for pages: runs of equal blocks, in slabs that are never returned, so that a simulation in a steady
// state does not touch the heap. Safe to call from any thread.
#pragma once

#include <cstddef>

namespace backstep::page_pool {

/// The size that a request for `bytes` gets: at most a quarter more.
std::size_t block_size(std::size_t bytes);
/// Aligned to 16 bytes.
void* allocate(std::size_t bytes);
/// `bytes` is any size with the same block_size as the request's.
void release(void* block, std::size_t bytes);
/// The total size of the blocks that are allocated and not released.
std::size_t bytes_in_use();

}  // namespace backstep::page_pool
