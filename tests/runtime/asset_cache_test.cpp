#include "runtime/output/asset_cache.hpp"

#include <gtest/gtest.h>

#include "support/temp_dir.hpp"

namespace backstep::runtime {
namespace {

namespace fs = std::filesystem;

netcode::AssetEntry entry(std::uint32_t number) {
    return {.id = {{number}}};
}

TEST(AssetCache, DropsWhatWasUsedLongestAgoAndLeavesOtherFilesAlone) {
    const testing::TempDir dir;
    const std::string notes = dir.write("notes.asset", std::string(1000, 'x'));
    const netcode::Bytes bytes(100, std::byte{7});
    for (std::uint32_t number = 0; number < 5; ++number) {
        for (const fs::path& path : fs::directory_iterator(dir.path()))
            fs::last_write_time(path, fs::last_write_time(path) - std::chrono::hours(1));
        AssetCache cache(dir.path(), "game", 300);
        cache.store(entry(number), bytes);
        EXPECT_EQ(cache.find(entry(0)), bytes);
    }
    const AssetCache cache(dir.path(), "game");
    for (const std::uint32_t number : {1U, 2U}) EXPECT_FALSE(cache.find(entry(number)));
    for (const std::uint32_t number : {0U, 3U, 4U}) EXPECT_TRUE(cache.find(entry(number)));
    EXPECT_TRUE(fs::exists(notes));
}

TEST(AssetCache, OneServerCannotReplaceAnothersAssetByItsId) {
    const testing::TempDir dir;
    AssetCache cache(dir.path(), "game");
    cache.store(entry(1), netcode::Bytes(1));
    cache.store({.id = entry(1).id, .digest = {9}}, netcode::Bytes(2));
    EXPECT_EQ(cache.find(entry(1)), netcode::Bytes(1));
}

}  // namespace
}  // namespace backstep::runtime
