// Healthy matches, on networks and machines that are not.
#include <gmock/gmock.h>

#include "arena/arena.hpp"
#include "test_match.hpp"

namespace backstep::netcode {
namespace {

using Kind = ServerEvent::Kind;

TEST(Match, ArenaRollsBackOftenAndNeverDesyncs) {
    TestMatch match({.make_game = [] { return arena::make_game(); },
                     .make_state = [](Game&) { return arena::load_match({"arena"}); }});
    match.server().add_bot("house", arena::make_bot(1));
    Seat& early = match.join({.controller = arena::make_bot(2)});
    match.run_for(5 * kSecond);
    Seat& late = match.join({.link = kBad, .controller = arena::make_bot(3)});
    match.run_for(7 * kSecond);

    for (Seat* seat : {&early, &late}) {
        expect_in_sync(match, *seat);
        EXPECT_GT(seat->core().stats().rollbacks, 50U);
        EXPECT_TRUE(std::ranges::any_of(
            seat->samples, [](const TickSample& sample) { return sample.rollback_work.reused > 0; }));
        EXPECT_GT(std::ranges::max(seat->samples, {}, &TickSample::correction_m).correction_m, 0.01F);
    }
    EXPECT_THAT(late.roster[0], "house");
}

TEST(Match, APlayerAloneNeverRollsBackOnceItHasEntered) {
    TestMatch match;
    Seat& seat = match.join({.link = {100 * kMillisecond}});
    match.run_for(2 * kSecond);
    const std::uint64_t rollbacks = seat.core().stats().rollbacks;
    match.run_for(10 * kSecond);

    expect_in_sync(match, seat);
    EXPECT_EQ(seat.core().stats().rollbacks, rollbacks);
    EXPECT_EQ(tally_of(seat.core().timeline()->head_state()).presses[0], seat.fidget().presses)
        << "a press shows on the tick that it is made";
    EXPECT_NEAR(seat.samples.back().rtt_ms, 100, 1);
}

struct Network {
    const char* name;
    LinkProfile link;
    double max_late_share;
    double max_depth_past_round_trip;
};

std::ostream& operator<<(std::ostream& out, const Network& network) {
    return out << network.name;
}

class OnNetwork : public ::testing::TestWithParam<Network> {};

TEST_P(OnNetwork, InputsArriveInTimeAndEachPressActsOnce) {
    const Network network = GetParam();
    TestMatch match({.seed = 5});
    std::vector<Seat*> seats(8);
    for (Seat*& seat : seats) seat = &match.join({.link = network.link});
    match.run_for(4 * kSecond);

    EXPECT_LE(late_share(match, *seats[0], 60 * kSecond), network.max_late_share);
    for (Seat* seat : seats) seat->fidget().press_chance = 0;
    match.run_for(2 * kSecond);

    for (Seat* seat : seats) {
        expect_in_sync(match, *seat);
        EXPECT_GT(seat->fidget().presses, 100U);
        EXPECT_EQ(match.tally().presses[seat->slot()], seat->fidget().presses);
        EXPECT_LE(seat->mean_rollback_ticks(),
                  to_ms(network.link.round_trip) * 0.06 + network.max_depth_past_round_trip);
    }
}

INSTANTIATE_TEST_SUITE_P(
    Match, OnNetwork,
    ::testing::Values(Network{"lan", kLan, 0.001, 3}, Network{"wan", kWan, 0.01, 3},
                      Network{"bad", kBad, 0.05, 8},
                      Network{
                          "bad_without_bursts", {kBad.round_trip, kBad.jitter, kBad.loss, 1, 0.1F}, 0.05, 6},
                      Network{"one_second", {kSecond, 20 * kMillisecond, 0.02F}, 0.01, 3}));

TEST(Match, EightPlayersNeedLittleBandwidth) {
    TestMatch match;
    Seat& seat = match.join();
    for (int others = 0; others < 7; ++others) match.join();
    match.run_for(20 * kSecond);

    expect_in_sync(match, seat);
    EXPECT_LT(seat.bytes_down() * 8 / 20, 64'000U);
    EXPECT_LT(seat.bytes_up() * 8 / 20, 40'000U);
}

TEST(Match, NoInputIsLateWithoutLatencyAtAnyTickRate) {
    for (const int rate : {15, 60, 240}) {
        TestMatch match({.server = {.tick_rate = rate}});
        Seat& seat = match.join({.link = {}});
        match.run_for(2 * kSecond);
        EXPECT_EQ(late_share(match, seat, 10 * kSecond), 0) << rate;
        expect_in_sync(match, seat);
    }
}

TEST(Match, FollowsADriftingClockAndChangesOfLatency) {
    for (const double speed : {0.99, 1.01}) {
        TestMatch match;
        Seat& seat = match.join({.link = kLan, .clock_speed = speed});
        for (const Micros round_trip_ms : {1, 400, 20}) {
            seat.set_link({round_trip_ms * kMillisecond});
            match.run_for(8 * kSecond);
            EXPECT_EQ(late_share(match, seat, 5 * kSecond), 0) << speed << ' ' << round_trip_ms;
            EXPECT_LT(seat.samples.back().input_margin_ms, 50) << speed << ' ' << round_trip_ms;
        }
        expect_in_sync(match, seat);
    }
}

TEST(Match, CrossesTheWrapOfTicksAndSequenceNumbers) {
    TestMatch match({.server = {.tick_rate = 240, .first_tick = (Tick{1} << 32) - 1000}});
    Seat& seat = match.join({.link = kLan});
    match.server().add_bot("bot", std::make_unique<Fidget>(1, 20));
    match.run_for(280 * kSecond);

    EXPECT_GT(seat.on_server().inputs, 0x10000U);
    EXPECT_EQ(late_share(match, seat, kSecond), 0);
    expect_in_sync(match, seat);
}

TEST(Match, SixtyFourPlayersWhoChangeEveryByteOnEveryTickKeepUp) {
    const auto widest_game = [] {
        auto game = std::make_unique<TallyGame>();
        game->held_bytes = kMaxHeldBytes;
        return game;
    };
    TestMatch match({.server = {.max_players = 64}, .make_game = widest_game});
    for (std::uint64_t bot = 0; bot < 62; ++bot)
        match.server().add_bot("bot", std::make_unique<Fidget>(bot, 1));
    Seat& near = match.join({.link = kWan, .stick_period = 1});
    Seat& far = match.join({.link = {300 * kMillisecond, 0, 0.02F}, .stick_period = 1});
    match.run_for(10 * kSecond);

    expect_in_sync(match, near);
    expect_in_sync(match, far);
}

TEST(Match, APlayerIsBackInControlSoonAfterAnOutage) {
    TestMatch match;
    Seat& seat = match.join();
    Seat& other = match.join({.link = kLan});
    match.run_for(3 * kSecond);
    seat.drop_for(3 * kSecond);
    match.run_for(4 * kSecond);

    EXPECT_GT(seat.on_server().late_inputs, 100U);
    EXPECT_LT(late_share(match, seat, kSecond), 0.05);
    seat.fidget().press_chance = 0;
    match.run_for(kSecond);
    EXPECT_EQ(match.tally().presses[seat.slot()], seat.fidget().presses);
    expect_in_sync(match, seat);
    EXPECT_LE(other.core().stats().max_rollback_ticks, 4);
}

TEST(Match, NoPressIsLostInAnOutageThatOutlastsAPacketsWorthOfInputs) {
    for (const int rate : {15, 60, 240}) {
        TestMatch match({.server = {.tick_rate = rate}});
        Seat& seat = match.join();
        seat.fidget().press_chance = 0.3F;
        match.run_for(3 * kSecond);
        seat.drop_for(12 * kSecond);
        match.run_for(14 * kSecond);
        seat.fidget().press_chance = 0;
        match.run_for(2 * kSecond);
        EXPECT_EQ(match.tally().presses[0], seat.fidget().presses) << rate;
    }
}

TEST(Match, AClientSuspendedForLongerThanTheHistoryGetsOneSnapshot) {
    TestMatch match;
    Seat& seat = match.join();
    match.run_for(3 * kSecond);
    seat.suspend_for(10 * kSecond);
    match.run_for(11 * kSecond);

    EXPECT_EQ(match.count(Kind::fell_behind), 1U);
    EXPECT_LT(late_share(match, seat, kSecond), 0.05);
    expect_in_sync(match, seat, 2);
}

TEST(Match, TheLeadStaysBoundedWhileTheServerRunsSlow) {
    TestMatch match;
    Seat& seat = match.join();
    match.server_step_cost = kSecond / 48;
    for (int second = 0; second < 30; ++second) {
        match.run_for(kSecond);
        EXPECT_LT(seat.core().timeline()->head() - match.tick(), 30);
    }
    match.server_step_cost = 0;
    match.run_for(5 * kSecond);
    EXPECT_LT(late_share(match, seat, 5 * kSecond), 0.02);
    expect_in_sync(match, seat);
}

TEST(Match, AnOverloadedClientPredictsLessFarButItsInputsStayOnTime) {
    TestMatch match;
    match.server().add_bot("restless", std::make_unique<Fidget>(1, 1));
    Seat& seat = match.join({.link = {300 * kMillisecond}});
    seat.step_cost = 4 * kMillisecond;  // a full rollback on each tick would take five ticks
    match.run_for(10 * kSecond);

    EXPECT_LT(late_share(match, seat, 10 * kSecond), 0.05);
    EXPECT_GT(seat.samples.back().overload_ticks, 8);
    expect_in_sync(match, seat);

    seat.step_cost = 0;
    match.run_for(5 * kSecond);
    EXPECT_EQ(seat.samples.back().overload_ticks, 0);
}

TEST(Match, InputDelayMakesRollbacksShallower) {
    TestMatch match;
    Seat& eager = match.join();
    Seat& patient = match.join({.client = {.input_delay_ticks = 4}});
    match.run_for(20 * kSecond);

    EXPECT_NEAR(eager.mean_rollback_ticks() - patient.mean_rollback_ticks(), 4, 1);
    expect_in_sync(match, patient);
}

TEST(Match, ALargeJoinOverALossyLinkCompletesAndDisturbsNobody) {
    const auto large_game = [] {
        auto game = std::make_unique<TallyGame>();
        game->ballast_bytes = 500'000;
        return game;
    };
    TestMatch match({.make_game = large_game});
    Seat& settled = match.join({.link = kLan});
    match.run_for(2 * kSecond);
    Seat& newcomer = match.join({.link = {100 * kMillisecond, 0, 0.05F}});

    EXPECT_EQ(late_share(match, settled, 8 * kSecond), 0);
    expect_in_sync(match, newcomer);
}

TEST(Match, EveryoneLearnsHowEachPlayerIsDoing) {
    TestMatch match;
    Seat& near = match.join({.link = kLan});
    Seat& far = match.join({.link = {200 * kMillisecond, 40 * kMillisecond, 0.1F},
                            .client = {.inject_desync_after_ticks = {100}}});
    match.run_for(20 * kSecond);

    EXPECT_NEAR(near.standings.at(far.slot()).rtt_ms, 200, 25);
    EXPECT_EQ(near.standings.at(far.slot()).desyncs, 1);
    EXPECT_LT(far.standings.at(near.slot()).rtt_ms, 3);
    EXPECT_EQ(far.standings.at(near.slot()).late_per_mille, 0);
    EXPECT_NEAR(far.samples.back().jitter_ms, 14, 7);

    far.drop_for(kSecond);
    match.run_for(2 * kSecond);
    EXPECT_GT(near.standings.at(far.slot()).late_per_mille, 100);
}

TEST(Effects, EachIsAnnouncedOnceAndThenConfirmedOrCancelledOnce) {
    TestMatch match;
    Seat& seat = match.join({.link = kBad});
    match.run_for(2 * kSecond);
    Seat& other = match.join({.link = kBad});
    match.run_for(10 * kSecond);
    seat.core().inject_desync();
    match.run_for(20 * kSecond);
    seat.fidget().press_chance = other.fidget().press_chance = 0;
    match.run_for(2 * kSecond);

    std::map<std::uint64_t, std::vector<EffectStatus>> stories;
    std::array<std::uint32_t, 2> presses{};
    int cancelled = 0;
    for (const EffectEvent& event : seat.effects) {
        stories[event.id].push_back(event.status);
        cancelled += event.status == EffectStatus::cancelled ? 1 : 0;
        if (event.status == EffectStatus::confirmed && event.effect.kind == kPressEffect)
            ++presses.at(event.effect.subject);
    }
    for (const EffectEvent& event : seat.effects) {
        const std::vector<EffectStatus>& story = stories[event.id];
        ASSERT_EQ(story.front(), EffectStatus::predicted);
        if (event.tick > seat.hashes.rbegin()->first - 30) continue;
        ASSERT_EQ(story.size(), 2U);
        ASSERT_NE(story.back(), EffectStatus::predicted);
    }
    EXPECT_EQ(seat.desyncs.size(), 1U);
    EXPECT_GT(cancelled, 10);
    EXPECT_EQ(presses[0], seat.fidget().presses);
    EXPECT_EQ(presses[1], other.fidget().presses);
}

TEST(Effects, ThoseWithoutAnOutcomeAreCancelledWhenTheConnectionIsLost) {
    TestMatch match;
    Seat& seat = match.join();
    seat.fidget().press_chance = 1;
    match.run_for(2 * kSecond);
    const auto told = [&](EffectStatus status) {
        return std::ranges::count(seat.effects, status, &EffectEvent::status);
    };
    const auto open = [&] {
        return told(EffectStatus::predicted) - told(EffectStatus::confirmed) - told(EffectStatus::cancelled);
    };
    ASSERT_GT(open(), 0);
    seat.core().disconnected();
    EXPECT_EQ(open(), 0);
}

}  // namespace
}  // namespace backstep::netcode
