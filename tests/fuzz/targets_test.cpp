// Keeps the seeds valid as formats change, and replays what the fuzzers have found.
#include "targets.hpp"

#include <gtest/gtest.h>

#include "support/temp_dir.hpp"

namespace backstep::fuzz {
namespace {

TEST(Fuzz, EverySeedGetsPastItsDecoderAndNoiseDoesNot) {
    for (const Target* target : kTargets) {
        SCOPED_TRACE(target->name);
        const std::vector<Bytes> seeds = target->seeds();
        EXPECT_FALSE(seeds.empty());
        for (const Bytes& seed : seeds) EXPECT_LE(seed.size(), 16384U) << "tools/fuzz would cut it short";
        for (std::size_t index = 0; index < seeds.size(); ++index)
            EXPECT_TRUE(target->run(seeds[index])) << index;
        EXPECT_FALSE(target->run(Bytes(40, std::byte{0x41})));
    }
}

/// A target stops the program if it finds its bug again.
TEST(Fuzz, InputsThatOnceFoundBugsAreHarmless) {
    int replayed = 0;
    for (const auto& file : std::filesystem::directory_iterator(BACKSTEP_FUZZ_FINDS)) {
        const std::string input = testing::read_file(file.path());
        for (const Target* target : kTargets) {
            if (!file.path().filename().string().starts_with(target->name)) continue;
            target->run(std::as_bytes(std::span(input)));
            ++replayed;
        }
    }
    EXPECT_GT(replayed, 0);
}

}  // namespace
}  // namespace backstep::fuzz
