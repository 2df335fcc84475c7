#include <gtest/gtest.h>

#include "physics/random_scene.hpp"
#include "support/allocation_count.hpp"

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
            const std::size_t before = backstep::testing::allocation_count();
            for (int i = 0; i < ticks; ++i) {
                World& saved = history[static_cast<std::size_t>(i) % history.size()];
                if (i % 50 == 49) scene.world = saved;
                saved = scene.world;
                random.meddle(scene.world);
                scene.step();
                EXPECT_NE(scene.world.hash(), saved.hash());
            }
            return backstep::testing::allocation_count() - before;
        };
        EXPECT_GT(run(300), 0U);
        EXPECT_EQ(run(300), 0U) << threads << " threads";
    }
}

}  // namespace
}  // namespace backstep::physics::testing
