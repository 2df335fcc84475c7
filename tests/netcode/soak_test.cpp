// A short set of soaks, and proof that their checks can fail.
#include "netcode/simulator/soak.hpp"

#include <gmock/gmock.h>

#include "arena/arena.hpp"
#include "netcode/simulator/audited_client.hpp"
#include "test_match.hpp"

namespace backstep::netcode {
namespace {

using ::testing::HasSubstr;

/// `flaw` may change each game that is made. The first is the server's.
SoakResult soak_tally(SoakSetup setup, const std::function<void(TallyGame&, int number)>& flaw = {}) {
    const std::unique_ptr<GameState> initial = TallyGame().new_state();
    setup.initial_state = initial.get();
    setup.make_game = [&, number = 0]() mutable {
        auto game = std::make_unique<TallyGame>();
        if (flaw) flaw(*game, number++);
        return game;
    };
    setup.make_player = [](std::uint64_t seed) { return std::make_unique<Fidget>(seed, 5); };
    return soak(setup);
}

TEST(Soak, ManySeedsOfASmallGame) {
    std::uint64_t map_changes = 0;
    std::uint64_t pauses = 0;
    for (std::uint64_t seed = 1; seed <= 30; ++seed) {
        const SoakResult result = soak_tally(
            {.seed = seed, .duration = 120 * kSecond, .link = std::array{kLan, kWan, kBad}[seed % 3]});
        ASSERT_EQ(result.failure, "") << "seed " << seed;
        for (const std::uint64_t count :
             {result.rejoins, result.outages, result.stalls, result.injected_desyncs, result.presses,
              result.effects, result.commands, result.refused_commands, result.player_events,
              result.messages}) {
            EXPECT_GT(count, 0U) << "seed " << seed;
        }
        EXPECT_GT(result.compared_ticks, 10'000U);
        map_changes += result.matches - 1;
        pauses += result.pauses;
    }
    EXPECT_GT(map_changes, 50U);
    EXPECT_GT(pauses, 50U);
}

TEST(Soak, ArenaOnEachProfile) {
    std::uint64_t seed = 0;
    for (const auto& [scene, link] :
         {std::pair("arena", kLan), {"arena", kWan}, {"arena", kBad}, {"park", kWan}, {"park", kBad}}) {
        const std::unique_ptr<GameState> initial = arena::load_match({scene});
        const SoakResult result = soak({.seed = ++seed,
                                        .clients = 3,
                                        .duration = 15 * kSecond,
                                        .link = link,
                                        .initial_state = initial.get(),
                                        .make_game = [] { return arena::make_game(); },
                                        .make_player = arena::make_bot});
        EXPECT_EQ(result.failure, "") << "seed " << seed;
        EXPECT_GT(result.rollbacks, 200U);
    }
}

TEST(Soak, SixtyFourClientsAt300MsWhoChangeTheirInputOnEveryTickKeepUp) {
    const std::unique_ptr<GameState> initial = TallyGame().new_state();
    const SoakResult result =
        soak({.clients = 64,
              .duration = 5 * kSecond,
              .link = {300 * kMillisecond, 0, 0.02F},
              .incidents = false,
              .initial_state = initial.get(),
              .make_game = [] { return std::make_unique<TallyGame>(); },
              .make_player = [](std::uint64_t seed) { return std::make_unique<Fidget>(seed, 1); }});
    EXPECT_EQ(result.failure, "");
    EXPECT_EQ(result.joins, 64U);
    EXPECT_GT(result.rollbacks, 64U * 300);
    EXPECT_LT(result.mean_rollback_ticks, 18 + 3);
}

TEST(Soak, OneSeedGivesOneRun) {
    const std::uint64_t digest = soak_tally({.seed = 5, .link = kBad}).digest;
    EXPECT_EQ(soak_tally({.seed = 5, .link = kBad}).digest, digest);
    EXPECT_NE(soak_tally({.seed = 6, .link = kBad}).digest, digest);
}

TEST(Soak, NoticesAClientThatComputesDifferentlyOrCannotJoin) {
    EXPECT_THAT(soak_tally({}, [](TallyGame& game, int number) { game.flaw = number == 3 ? 1 : 0; }).failure,
                HasSubstr("its confirmed hash is not the server's"));
    EXPECT_THAT(
        soak_tally({}, [](TallyGame& game, int number) { game.revision = number == 3 ? 2 : 1; }).failure,
        HasSubstr("refused"));
}

/// A client whose audit is told the authoritative hashes and nothing else, so that the test can lie to it.
class Audit : public ::testing::Test {
protected:
    Audit() {
        match.after_each_tick = [this] { truth.add(match.server().history()); };
        match.after_each_tick();
        match.run_for(kSecond);
        client.emplace(
            match, truth, correspondence,
            VirtualClient::Setup{kWan, {}, std::make_unique<TallyGame>(), std::make_unique<Fidget>(1, 5)});
        match.run_for(3 * kSecond);
        client->check_bounds();
    }

    static std::string complaint(const std::function<void()>& action) {
        try {
            action();
        } catch (const AuditFailure& failure) {
            return failure.what();
        }
        return "none";
    }

    TestMatch match;
    Truth truth{60};
    Correspondence correspondence{0};
    std::optional<AuditedClient> client;
};

TEST_F(Audit, NoticesAPressThatIsLostOrDoubled) {
    EXPECT_THAT(complaint([&] { client->check_settled(); }), HasSubstr("a press never acted"));
    EXPECT_THAT(complaint([&] { client->note_true_input({.pressed = 2}); }),
                HasSubstr("a press acted twice"));
}

TEST_F(Audit, NoticesADesyncThatIsInventedOrNeverRepaired) {
    EXPECT_THAT(complaint([&] { client->note_event({.kind = ServerEvent::Kind::desynced}); }),
                HasSubstr("not injected"));
    client->inject_desync();
    match.run_for(40 * kSecond);
    EXPECT_THAT(complaint([&] { client->check_bounds(); }), HasSubstr("never repaired"));
}

TEST_F(Audit, NoticesAStepThatGetsOtherCommandsThanTheServers) {
    ClientHost& host = *client;
    EXPECT_EQ(complaint([&] { host.on_confirmed_inputs(match.tick(), {}); }), "none");
    EXPECT_THAT(complaint([&] { host.on_confirmed_inputs(match.tick(), {.commands = {{}}}); }),
                HasSubstr("other commands"));
}

TEST_F(Audit, NoticesAClientThatFallsBehind) {
    client->suspend_for(10 * kSecond);
    match.run_for(3 * kSecond);
    EXPECT_THAT(complaint([&] { client->check_settled(); }), HasSubstr("fallen behind"));
}

TEST(LinkModel, LosesTheStatedShareInRunsOfTheStatedLength) {
    LinkModel model(kBad, 1);
    double lost = 0;
    double runs = 0;
    bool losing = false;
    for (int packet = 0; packet < 200'000; ++packet) {
        const bool was_losing = std::exchange(losing, !model.next_delay());
        lost += losing ? 1 : 0;
        runs += losing && !was_losing ? 1 : 0;
    }
    EXPECT_NEAR(lost / 200'000, 0.1, 0.005);
    EXPECT_NEAR(lost / runs, 3, 0.1);
}

}  // namespace
}  // namespace backstep::netcode
