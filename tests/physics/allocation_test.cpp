#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>
#include <new>

#include "physics/random_scene.hpp"

namespace {
std::atomic<std::size_t> allocations{0};

void* counted(std::size_t bytes, std::size_t alignment) {
    ++allocations;
    void* block = std::aligned_alloc(alignment, (bytes / alignment + 1) * alignment);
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
    std::free(block);
}
[[gnu::noinline]] void operator delete(void* block, std::size_t /*bytes*/) noexcept {
    std::free(block);
}
[[gnu::noinline]] void operator delete(void* block, std::align_val_t /*alignment*/) noexcept {
    std::free(block);
}
[[gnu::noinline]] void operator delete(void* block, std::size_t /*bytes*/,
                                       std::align_val_t /*alignment*/) noexcept {
    std::free(block);
}

namespace backstep::physics::testing {
namespace {

TEST(Allocation, NoneAfterWarmUp) {
#if defined(__SANITIZE_ADDRESS__)
    GTEST_SKIP() << "under this sanitizer, pages come from the heap";
#endif
    for (const std::uint32_t threads : {1U, 2U}) {
        Scene scene(kNoSleep, {.threads = threads});
        scene.add_ground();
        scene.add_pile(6, 6, 9);
        const RandomScene random{.seed = 4,
                                 .origin_m = {0, 0, 1000},
                                 .first = 700};  // a table grows once for each new range of 256 ids
        random.build(scene.world);
        std::array<World, 8> history;
        const auto run = [&](int ticks) {
            const std::size_t before = allocations;
            for (int i = 0; i < ticks; ++i) {
                World& saved = history[static_cast<std::size_t>(i) % history.size()];
                if (i % 50 == 49) scene.world = saved;
                saved = scene.world;
                random.meddle(scene.world);
                scene.step();
                EXPECT_NE(scene.world.hash(), saved.hash());
            }
            return allocations - before;
        };
        EXPECT_GT(run(300), 0U);
        EXPECT_EQ(run(300), 0U) << threads << " threads";
    }
}

}  // namespace
}  // namespace backstep::physics::testing
