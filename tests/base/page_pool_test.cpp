#include "base/page_pool.hpp"

#include <backstep/math.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

namespace backstep::page_pool {
namespace {

std::span<std::byte> take(std::size_t size, std::uint32_t mark) {
    const std::span block(static_cast<std::byte*>(allocate(size)), size);
    std::ranges::fill(block, static_cast<std::byte>(mark));
    return block;
}

TEST(PagePool, BlocksOfAnySizeAreAlignedAndNeverOverlap) {
    const std::size_t before = bytes_in_use();
    Random random(1);
    std::vector<std::span<std::byte>> blocks(500);
    const auto give_back = [&](std::uint32_t at) {
        if (blocks[at].empty()) return;
        EXPECT_EQ(std::ranges::count(blocks[at], static_cast<std::byte>(at)), std::ssize(blocks[at]));
        release(blocks[at].data(), blocks[at].size());
    };
    for (int turn = 0; turn < 10'000; ++turn) {
        const std::uint32_t at = random.below(500);
        give_back(at);
        const std::uint32_t most = 1U << random.below(20);
        blocks[at] = take(1 + random.below(most), at);
        ASSERT_EQ(reinterpret_cast<std::uintptr_t>(blocks[at].data()) % 16, 0U);
    }
    for (std::uint32_t at = 0; at < blocks.size(); ++at) give_back(at);
    EXPECT_EQ(bytes_in_use(), before);
}

TEST(PagePool, WhatOneSizeHasReleasedServesAnother) {
#if defined(__SANITIZE_ADDRESS__)
    GTEST_SKIP() << "under this sanitizer, pages come from the heap";
#endif
    const auto highest_address = [](std::size_t size, std::size_t count) {
        std::vector<void*> blocks(count);
        for (void*& block : blocks) block = allocate(size);
        for (void* block : blocks) release(block, size);
        return reinterpret_cast<std::uintptr_t>(std::ranges::max(blocks));
    };
    const std::uintptr_t peak = highest_address(256, 16'384);
    for (const std::size_t size : {512U, 1024U, 4096U})
        EXPECT_LE(highest_address(size, (4U << 20) / size), peak);
}

}  // namespace
}  // namespace backstep::page_pool
