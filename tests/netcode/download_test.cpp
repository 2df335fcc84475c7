// How a level reaches a client, and what it costs after that.
#include <gmock/gmock.h>

#include "arena/arena.hpp"
#include "arena/state.hpp"
#include "netcode/protocol/snapshot.hpp"
#include "test_match.hpp"

namespace backstep::netcode {
namespace {

using Cache = VirtualClient::Cache;

class Download : public ::testing::Test {
protected:
    Seat& join(const std::shared_ptr<Cache>& own_cache, const LinkProfile& link = kWan,
               const ClientConfig& config = {}) {
        Seat& seat = match.join(
            {.link = link, .client = config, .controller = arena::make_bot(1), .cache = own_cache});
        for (int second = 0; second < 60 && !seat.welcome; ++second) match.run_for(kSecond);
        match.run_for(3 * kSecond);
        return seat;
    }
    static std::uint64_t downloaded(const Seat& seat) { return seat.core().stats().downloaded_bytes; }

    TestMatch match{{.make_game = [] { return arena::make_game(); },
                     .make_state = [](Game&) { return arena::load_match({"park"}); }}};
    std::shared_ptr<Cache> cache = std::make_shared<Cache>();
};

TEST_F(Download, SurvivesABadLinkAndASecondJoinDownloadsNothing) {
    Seat& first = join(cache, kBad);
    expect_in_sync(match, first);
    EXPECT_GT(downloaded(first), 100'000U);
    Seat& second = join(cache);
    expect_in_sync(match, second);
    EXPECT_EQ(downloaded(second), 0U);
    EXPECT_LT(second.bytes_down(), downloaded(first) / 2);
}

TEST_F(Download, ReplacesOnlyWhatIsDamagedInTheCache) {
    join(cache, kLan);
    const Cache whole = *cache;
    ASSERT_GE(whole.size(), 3U);
    cache->begin()->second.back() ^= std::byte{1};
    cache->rbegin()->second = std::next(whole.begin())->second;
    Seat& seat = join(cache, kLan);
    expect_in_sync(match, seat);
    EXPECT_EQ(downloaded(seat), whole.begin()->second.size() + whole.rbegin()->second.size());
    EXPECT_EQ(*cache, whole);
}

TEST_F(Download, ARepairAndItsReportHoldNoTriangles) {
    const Seat& seat = join(nullptr, kWan, {.inject_desync_after_ticks = {300}});
    const std::uint64_t level_bytes = downloaded(seat);
    const std::uint64_t before = seat.bytes_down();
    match.run_for(3 * kSecond);
    ASSERT_EQ(seat.desyncs.size(), 1U);
    EXPECT_EQ(seat.verdicts.rbegin()->second, Verdict::match);
    EXPECT_LT(seat.bytes_down() - before, level_bytes / 4);
    const AssetId level = arena::ArenaState::of(match.state()).world.geometry(0)->id();
    const auto& assets = seat.desyncs[0].assets;
    const auto named = std::ranges::find(assets, level, &ReportAsset::id);
    ASSERT_NE(named, assets.end());
    EXPECT_THAT(named->bytes, ::testing::IsEmpty());
}

/// A client that is sent what a false server likes.
class FalseOffer : public ::testing::Test {
protected:
    FalseOffer() { match.run_for(kSecond); }

    std::string failure_after(const AssetEntry& entry) {
        Bytes raw;
        match.state().save(raw);
        ClientCore& core = seat.core();
        core.receive(seat.local_time(), Channel::control, encode(AssetOffer{{entry}}));
        core.receive(seat.local_time(), Channel::control,
                     encode(SnapshotBegin{2,
                                          match.tick(),
                                          match.state().hash(),
                                          {},
                                          static_cast<std::uint32_t>(raw.size()),
                                          static_cast<std::uint32_t>(compress(raw).size())}));
        core.receive(seat.local_time(), Channel::chunks, encode(SnapshotChunk{2, 0, compress(raw)}));
        core.receive(seat.local_time(), Channel::chunks, encode(SnapshotChunk{2, 1, compressed}));
        match.run_for(50 * kMillisecond);
        return core.failure();
    }

    TestMatch match;
    std::shared_ptr<Cache> cache = std::make_shared<Cache>();
    Seat& seat = match.join({.cache = cache});
    AssetRef asset = Asset::make(AssetKind::data, Bytes(100));
    Bytes compressed = compress(asset->bytes());
    AssetEntry honest{asset->id(), digest({asset->bytes()}),
                      static_cast<std::uint32_t>(asset->bytes().size()),
                      static_cast<std::uint32_t>(compressed.size())};
};

TEST_F(FalseOffer, AnHonestOneIsCached) {
    EXPECT_EQ(failure_after(honest), "");
    EXPECT_EQ(cache->size(), 1U);
}

TEST_F(FalseOffer, BytesThatLackTheirHashEndTheJoinAndAreNotCached) {
    honest.digest[0] ^= 1;
    EXPECT_THAT(failure_after(honest), ::testing::HasSubstr("announced hash"));
    EXPECT_THAT(*cache, ::testing::IsEmpty());
}

TEST_F(FalseOffer, SoDoesAWrongId) {
    honest.id.words[0] ^= 1;
    EXPECT_THAT(failure_after(honest), ::testing::HasSubstr("announced id"));
}

TEST_F(FalseOffer, OnePastTheLimitIsRefusedAtOnce) {
    honest.raw_bytes = kMaxAssetBytes;
    seat.core().receive(seat.local_time(), Channel::control, encode(AssetOffer{std::vector(5, honest)}));
    EXPECT_THAT(seat.core().failure(), ::testing::HasSubstr("more assets than the protocol allows"));
}

}  // namespace
}  // namespace backstep::netcode
