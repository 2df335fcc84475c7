// Who plays: what the step learns of them, players who share a client, and a full server.
#include <backstep/payload.hpp>

#include <gmock/gmock.h>

#include "test_match.hpp"

namespace backstep::netcode {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Kind = PlayerEvent::Kind;

std::vector<Kind> story_of(const News& news, PlayerSlot slot) {
    std::vector<Kind> kinds;
    for (const PlayerEvent& event : news.events) {
        if (event.slot == slot) kinds.push_back(event.kind);
    }
    return kinds;
}

TEST(Slots, HoldAll256AndFit64BitsOnlyBelow64) {
    Slots slots;
    for (const std::size_t slot : {255U, 0U, 64U, 63U}) slots.add(slot);
    std::vector<PlayerSlot> listed;
    for_each_slot(slots, [&](PlayerSlot slot) { listed.push_back(slot); });
    EXPECT_THAT(listed, ElementsAre(0, 63, 64, 255));
    EXPECT_EQ((~slots).count(), 252);
    EXPECT_FALSE(slots.has(kNoSlot));
    EXPECT_THROW(static_cast<void>(std::uint64_t{slots}), std::out_of_range);
    EXPECT_EQ(std::uint64_t{slots & Slots{{~0ULL}}}, 1 | 1ULL << 63);
}

TEST(PlayerEvents, TellEveryStepWhoCameWithWhatAndHowTheyWent) {
    TestMatch match;
    const Seat& witness = match.join();
    match.run_for(kSecond);
    const ClientConfig ana{
        .name = "Ana", .token = Token{1}, .data = {"kit", Bytes(kMaxPlayerDataBytes, std::byte{7})}};
    for (const DisconnectReason reason :
         {DisconnectReason::lost, DisconnectReason::goodbye, DisconnectReason::lost}) {
        Seat& seat = match.join({.client = ana});
        match.run_for(2 * kSecond);
        seat.end(reason);
        match.run_for(kTimeout + kSecond);
    }
    match.run_for(kRejoinWindow);

    EXPECT_THAT(story_of(witness.news, 1), ElementsAre(Kind::joined, Kind::lost, Kind::returned, Kind::left,
                                                       Kind::joined, Kind::lost, Kind::left));
    EXPECT_TRUE(witness.news.events == match.news.events);
    const PlayerEvent& joined = witness.news.events.at(1);
    EXPECT_EQ(joined.name, "Ana");
    EXPECT_EQ(joined.key, key_text({}));
    EXPECT_TRUE(joined.data == ana.data);
}

TEST(PlayerEvents, ASeatThatChangesHandsInAPauseIsLeftBeforeItIsJoined) {
    TestMatch match({.server = {.max_players = 1}});
    Seat& first = match.join();
    match.run_for(kSecond);
    match.server().set_paused(true);
    first.end(DisconnectReason::goodbye);
    match.run_for(kSecond);
    Seat& second = match.join();
    match.run_for(2 * kSecond);
    match.server().set_paused(false);
    match.run_for(kSecond);

    EXPECT_THAT(story_of(match.news, 0), ElementsAre(Kind::joined, Kind::left, Kind::joined));
    expect_in_sync(match, second);
}

TEST(PlayerData, LetsTheServerRefuseAJoinWithAReason) {
    MatchOptions options;
    options.server.admit = [](const Visitor& visitor) {
        return Picks::of(visitor.data, 0, 3) == 2 ? "that car is taken" : "";
    };
    TestMatch match(options);
    const Seat& refused = match.join({.client = {.data = pack(Picks{{2}})}});
    const Seat& admitted = match.join({.client = {.data = pack(Picks{{1}})}});
    match.run_for(kSecond);

    EXPECT_THAT(refused.core().failure(), HasSubstr("that car is taken"));
    EXPECT_TRUE(admitted.welcome);
}

TEST(Couch, PlayersOfOneClientComeRejoinAndGoTogetherEachWithItsOwnInputs) {
    TestMatch match({.server = {.max_players = 4}});
    Fidget second(1, 3);
    Fidget third(2, 4);
    const ClientConfig couch{.name = "Ana",
                             .token = Token{255},
                             .companions = {{"Ana", {}, &second}, {"Cy", pack(Picks{{1}}), &third}}};
    Seat& before = match.join({.client = couch});
    const Seat& too_many = match.join({.client = {.companions = {{.controller = &second}}}});
    match.run_for(3 * kSecond);
    EXPECT_THAT(too_many.core().failure(), HasSubstr("no room for 2, with 3 of 4 players"));
    EXPECT_THAT(std::span(before.roster).first(4), ElementsAre("Ana", "Ana 2", "Cy", ""));
    EXPECT_EQ(before.standings.size(), 3U);
    expect_in_sync(match, before);

    before.end(DisconnectReason::lost);
    Seat& after = match.join({.client = couch});
    match.run_for(3 * kSecond);
    ASSERT_TRUE(after.core().outbox().add_command(1, 2, {"wave"}));
    match.run_for(kSecond);
    EXPECT_EQ(match.news.commands.at(0).second.from, 2);
    EXPECT_NE(match.tally().travelled[1], match.tally().travelled[2]);
    EXPECT_EQ(match.server().totals().players, 3);
    after.end(DisconnectReason::goodbye);
    match.run_for(kSecond);
    for (PlayerSlot slot = 0; slot < 3; ++slot)
        EXPECT_THAT(story_of(match.news, slot), ElementsAre(Kind::joined, Kind::returned, Kind::left));
}

/// Of one client among bots who all move every held byte anywhere, once in `period` ticks.
double kbit_per_s_down(int players, int period, std::uint8_t held_bytes = 3, const LinkProfile& link = kWan) {
    MatchOptions options{.server = {.max_players = players}};
    options.make_game = [=] {
        auto game = std::make_unique<TallyGame>();
        game->held_bytes = held_bytes;
        return game;
    };
    TestMatch match(options);
    for (int bot = 1; bot < players; ++bot)
        match.server().add_bot("bot", std::make_unique<Fidget>(bot, period));
    Seat& seat = match.join({.link = link, .stick_period = period});
    match.run_for(5 * kSecond);
    const std::uint64_t before = seat.bytes_down();
    match.run_for(10 * kSecond);
    expect_in_sync(match, seat);
    EXPECT_EQ(seat.slot(), players - 1);
    EXPECT_EQ(seat.roster[static_cast<std::size_t>(players) - 2], "bot " + std::to_string(players - 1));
    EXPECT_LE(seat.down().largest_message_bytes, kMaxMessageBytes);
    return static_cast<double>(seat.bytes_down() - before) * 8 / 10'000;
}

TEST(FullServer, TheDownloadStaysWithinItsBoundsHoweverOftenSticksMove) {
    for (const int period : {1, 2, 5, 20}) {
        for (const auto& [players, bound] : {std::pair(64, 160), std::pair(256, 600)}) {
            const double rate = kbit_per_s_down(players, period);
            EXPECT_LT(rate, bound) << period;
            RecordProperty(std::to_string(players) + "_every_" + std::to_string(period),
                           std::to_string(rate));
        }
    }
}

TEST(FullServer, ATickThatSpansPacketsGetsThroughABadLink) {
    EXPECT_GT(kbit_per_s_down(256, 1, kMaxHeldBytes, kBad), 3 * kMaxMessageBytes * 8 * 60 / 1000);
}

TEST(FullServer, Takes256PlayersAnd256SpectatorsToTheNextMatch) {
    TestMatch match({.server = {.tick_rate = 15, .max_players = 256, .result_ticks = 1}});
    std::vector<Seat*> seats;
    seats.reserve(kMaxPlayers + kMaxSpectators);
    for (std::size_t count = 0; count < kMaxPlayers + kMaxSpectators; ++count) {
        seats.push_back(
            &match.join({.link = kLan,
                         .client = {.spectator = count < kMaxSpectators, .data = {"kit", Bytes(500)}},
                         .stick_period = 1000}));
    }
    match.server().set_paused(true);
    match.run_for(36 * kSecond);
    match.server().end_match({});
    match.start_next_match(*TallyGame().new_state());
    match.run_for(3 * kSecond);

    EXPECT_EQ(match.server().history().frame(match.tick()).inputs.present.count(), 256);
    EXPECT_EQ(match.server().totals().spectators, 256);
    for (Seat* seat : seats) expect_in_sync(match, *seat, 2);
}

}  // namespace
}  // namespace backstep::netcode
