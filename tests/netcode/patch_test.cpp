// Snapshots that send only what the client lacks.
#include <backstep/error.hpp>

#include <gmock/gmock.h>

#include "arena/arena.hpp"
#include "netcode/protocol/pages.hpp"
#include "netcode/protocol/snapshot.hpp"
#include "test_match.hpp"

namespace backstep::netcode {
namespace {

Bytes noise(std::uint64_t seed, std::size_t size) {
    Random random(seed);
    Bytes bytes(size);
    for (std::byte& byte : bytes) byte = static_cast<std::byte>(random.bits());
    return bytes;
}

struct Exchange {
    Exchange(const Bytes& ours, const Bytes& theirs)
        : outline{.raw_bytes = static_cast<std::uint32_t>(theirs.size()), .sections = hash_sections(theirs)},
          base(ours, outline),
          bytes(encode(outline).size()) {
        PageList all;
        for (const PageList& list : base.answer()) {
            EXPECT_TRUE(decode_client_message(encode(list)));
            bytes += encode(list).size();
            all.pages.insert(all.pages.end(), list.pages.begin(), list.pages.end());
            all.sections = list.sections;
        }
        EXPECT_LE(all.pages.size(), kMaxListedPages);
        patch = make_patch(theirs, all);
        bytes += compress(patch).size();
        EXPECT_TRUE(base.apply(patch) == theirs);
    }

    SnapshotOutline outline;
    PatchBase base;
    std::size_t bytes;
    Bytes patch;
};

TEST(Patch, AChangeAnInsertionOrARemovalCostsLittleWhereverItIs) {
    const Bytes theirs = noise(1, 1 << 20);
    Random random(2);
    for (int trial = 0; trial < 60; ++trial) {
        Bytes ours = theirs;
        const auto at = ours.begin() + random.below(1'000'000);
        if (trial % 3 == 0) *at ^= std::byte{1};
        if (trial % 3 == 1) ours.insert(at, 37, std::byte{7});
        if (trial % 3 == 2) ours.erase(at, at + 200);
        EXPECT_LT(Exchange(ours, theirs).bytes, 8000U) << trial;
    }
}

TEST(Patch, WithNothingInCommonItCostsLittleMoreThanTheWhole) {
    const Bytes theirs = noise(1, 3 << 20);
    for (const Bytes& ours : {Bytes(), noise(2, 5), noise(3, 9 << 20), Bytes(1 << 20)})
        EXPECT_LT(Exchange(ours, theirs).bytes, theirs.size() + 20'000);
}

TEST(Patch, BytesThatRepeatAreCutIntoNoMoreSectionsThanAMessageHolds) {
    for (const std::byte fill : {std::byte{0}, std::byte{1}}) {
        const Bytes same(5 << 20, fill);
        EXPECT_LE(Exchange(same, same).outline.sections.size(), kMaxSections);
    }
}

TEST(Patch, OneThatDoesNotFitItsOutlineIsRefused) {
    const Bytes theirs = noise(1, 50'000);
    Bytes ours = theirs;
    ours[20'000] ^= std::byte{1};
    const Exchange exchange(ours, theirs);
    Bytes twice = exchange.patch;
    twice.insert(twice.end(), exchange.patch.begin(), exchange.patch.end());
    EXPECT_THROW((void)exchange.base.apply(twice), DecodeError);
    EXPECT_THROW((void)exchange.base.apply(ByteView(exchange.patch).subspan(5)), DecodeError);
    EXPECT_THROW((void)PatchBase({}, exchange.outline).apply(exchange.patch), DecodeError);
}

struct City : ::testing::Test {
    City() {
        for (std::uint64_t seed = 2; seed < 6; ++seed) match.server().add_bot("bot", arena::make_bot(seed));
    }

    static constexpr Micros kRoundTrip = 200 * kMillisecond;
    TestMatch match{{.make_game = [] { return arena::make_game(); },
                     .make_state = [](Game&) { return arena::load_match({.scene = "city"}); }}};
};

TEST_F(City, OneFlippedBitIsRepairedWithUnderFourKilobytesInTwoRoundTrips) {
    Seat& seat = match.join({.link = {kRoundTrip},
                             .client = {.inject_desync_after_ticks = {300}},
                             .controller = arena::make_bot(1)});
    match.run_for(7 * kSecond);

    ASSERT_EQ(seat.desyncs.size(), 1U);
    const Desync& desync = seat.desyncs[0].desync;
    ASSERT_EQ(desync.differences.size(), 1U);
    EXPECT_EQ(desync.differences[0].name.object, seat.injections.at(0).flipped.object);
    EXPECT_EQ(desync.differences[0].name.field, seat.injections.at(0).flipped.field);
    EXPECT_LT(desync.snapshot_bytes, 4000U);
    EXPECT_GT(compress(seat.desyncs[0].server_state).size(), 50'000U);
    EXPECT_LT(desync.repair_time, 3 * kRoundTrip) << "two, and the ticks that each message waits for";
    EXPECT_EQ(seat.verdicts.rbegin()->second, Verdict::match);
}

TEST_F(City, ARejoinGetsOnlyWhatHasChangedSince) {
    const auto cache = std::make_shared<VirtualClient::Cache>();
    const auto join = [&](std::shared_ptr<const GameState> earlier) -> Seat& {
        Seat& seat =
            match.join({.link = kLan, .client = {.earlier_state = std::move(earlier)}, .cache = cache});
        match.run_for(kSecond);
        expect_in_sync(match, seat);
        seat.end(DisconnectReason::goodbye);
        return seat;
    };
    const std::shared_ptr<const GameState> earlier = join(nullptr).core().last_state();
    const std::uint64_t patched = join(earlier).samples.back().message_bytes.snapshots;
    const std::uint64_t whole = join(nullptr).samples.back().message_bytes.snapshots;
    EXPECT_LT(patched, whole * 3 / 4);
}

TEST_F(City, ANewMatchInTheMiddleOfAComparisonEndsIt) {
    Seat& seat = match.join({.link = {kRoundTrip}});
    match.run_for(2 * kSecond);
    seat.core().inject_desync();
    while (match.count(ServerEvent::Kind::desynced) == 0 && match.now() < 4 * kSecond)
        match.run_for(kMillisecond);
    match.run_for(kRoundTrip * 3 / 4);
    ASSERT_TRUE(match.server().start_match(*arena::load_match({.scene = "arena"}), "arena", std::nullopt));
    match.run_for(3 * kSecond);

    EXPECT_EQ(seat.welcome->match, 2U);
    EXPECT_THAT(seat.desyncs, ::testing::IsEmpty());
    EXPECT_EQ(seat.verdicts.rbegin()->second, Verdict::match);
    EXPECT_EQ(seat.core().stats().rejected_packets + match.server().rejected_packets(), 0U);
}

TEST(History, StatesAreKeptOnlyWhileAClientMayNeedThem) {
    TestMatch match;
    Seat& seat = match.join({.link = {100 * kMillisecond}});
    match.run_for(4 * kSecond);
    EXPECT_TRUE(match.server().history().has_state(match.tick() - 5));
    EXPECT_FALSE(match.server().history().has_state(match.tick() - 15));
    seat.drop_for(2 * kSecond);
    match.run_for(2 * kSecond);
    EXPECT_TRUE(match.server().history().has_state(match.tick() - 120));
}

}  // namespace
}  // namespace backstep::netcode
