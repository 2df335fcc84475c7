#include <gtest/gtest.h>

#include <thread>

#include "base/spsc_queue.hpp"
#include "base/triple_buffer.hpp"

namespace backstep {
namespace {

constexpr int kValues = 50'000;

TEST(TripleBuffer, ReaderSeesWholeValuesThatNeverGoBack) {
    TripleBuffer<std::array<int, 32>> buffer;
    const std::jthread writer([&] {
        for (int value = 1; value <= kValues; ++value) {
            buffer.back().fill(value);
            buffer.publish();
        }
    });
    for (int last = 0; last < kValues; std::this_thread::yield()) {
        if (!buffer.refresh()) continue;
        ASSERT_GT(buffer.front()[0], last);
        last = buffer.front()[0];
        ASSERT_EQ(buffer.front().back(), last);
    }
    EXPECT_FALSE(buffer.refresh());
}

TEST(SpscQueue, DeliversEverythingInOrder) {
    SpscQueue<int> queue(1024);
    const std::jthread writer([&] {
        for (int value = 0; value < kValues; ++value) {
            while (!queue.push(value)) std::this_thread::yield();
        }
    });
    for (int expected = 0; expected < kValues; ++expected) {
        int value = -1;
        while (!queue.pop(value)) std::this_thread::yield();
        EXPECT_EQ(value, expected);
    }
}

TEST(SpscQueue, RefusesWhenFullOrWithinItsReserve) {
    SpscQueue<int> queue(2);
    EXPECT_TRUE(queue.push(1, 1));
    EXPECT_FALSE(queue.push(2, 1));
    EXPECT_TRUE(queue.push(2));
    EXPECT_FALSE(queue.push(3));
}

}  // namespace
}  // namespace backstep
