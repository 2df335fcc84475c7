// Verdicts on desyncs with real causes, which the real netcode finds and reports.
#include <backstep/archive.hpp>

#include "netcode/desync/diagnosis.hpp"

#include <gmock/gmock.h>

#include "arena/arena.hpp"
#include "netcode/desync/player_names.hpp"
#include "netcode/test_match.hpp"
#include "runtime/session/lab_game.hpp"
#include "swarm_game.hpp"

namespace backstep::inspect {
namespace {

using namespace netcode;
using runtime::Fault;
using runtime::LabGame;
using ::testing::Contains;
using ::testing::HasSubstr;

/// A match of Swarm with a bot, so that the one client has guesses to take back.
struct Duel {
    Duel(const SwarmGame& servers, const SwarmGame& clients)
        : match({.make_game = [=] { return std::make_unique<SwarmGame>(servers); }}),
          seat(match.join({.game = std::make_unique<SwarmGame>(clients)})) {
        match.server().add_bot("bot", std::make_unique<Fidget>(1, 3));
    }

    /// By way of a file's bytes.
    DesyncReport report(std::size_t index = 0, const std::string& client_build = "one build") {
        for (int second = 0; second < 20 && seat.desyncs.size() <= index; ++second) match.run_for(kSecond);
        DesyncReport report = seat.desyncs.at(index);
        report.server_build = "one build";
        report.client_build = client_build;
        return decode_desync_report(encode(report));
    }

    TestMatch match;
    Seat& seat;
};

Diagnosis judged(const DesyncReport& report, SwarmGame game = SwarmGame()) {
    return diagnose(report, game);
}

SwarmGame of_next_revision() {
    SwarmGame game;
    ++game.revision;
    return game;
}

TEST(Verdict, AClientBuiltWithFastMath) {
    Duel duel{SwarmGame(), SwarmGame(fly_with_fast_math)};
    for (const std::size_t index : {0U, 1U}) {
        const DesyncReport report = duel.report(index, "fast");
        EXPECT_EQ(report.compares_first_bad_tick(), index == 0);
        EXPECT_EQ(judged(report).cause, Cause::arithmetic);
        EXPECT_EQ(judged(report).rerun, Rerun::gives_server);
    }
    const Diagnosis on_the_client = judged(duel.report(0, "fast"), SwarmGame(fly_with_fast_math));
    EXPECT_EQ(on_the_client.cause, Cause::arithmetic);
    EXPECT_EQ(on_the_client.rerun, Rerun::gives_client);
}

TEST(Verdict, AServerBuiltWithFastMath) {
    EXPECT_EQ(judged(Duel(SwarmGame(fly_with_fast_math), SwarmGame()).report(0, "strict")).cause,
              Cause::arithmetic);
}

TEST(Verdict, ARuleWithAStaticVariable) {
    const SwarmGame game(fly_strictly, [](Swarm& swarm, const TickInputs& /*inputs*/) {
        static std::uint32_t steps = 0;
        if (swarm.tick > 100) swarm.score += ++steps % 7;
    });
    const DesyncReport report = Duel(game, game).report();
    EXPECT_EQ(judged(report, game).cause, Cause::hidden_state);
    EXPECT_EQ(judged(report, of_next_revision()).cause, Cause::hidden_state);
}

// In these two, each copy of the game has the variable to itself, as each process would.

TEST(Verdict, AHiddenCounterThatSeldomMattersIsNotTakenForAStrayWrite) {
    const SwarmGame game(fly_strictly, [steps = 0](Swarm& swarm, const TickInputs& /*inputs*/) mutable {
        if (++steps % 200 == 0) ++swarm.score;
    });
    Duel duel(game, game);
    for (const std::size_t index : {0U, 1U, 2U})
        EXPECT_EQ(judged(duel.report(index), game).cause, Cause::hidden_state);
}

TEST(Verdict, ARuleThatRemembersTheLastInputOutsideTheState) {
    const SwarmGame game(fly_strictly,
                         [last = std::uint8_t{}](Swarm& swarm, const TickInputs& inputs) mutable {
                             const std::uint8_t held = inputs.players[1].held[0];
                             if (std::exchange(last, held) != held) ++swarm.score;
                         });
    Duel duel(game, game);
    for (const std::size_t index : {0U, 1U, 2U})
        EXPECT_EQ(judged(duel.report(index), game).cause, Cause::hidden_state);
}

TEST(Verdict, AWriteToTheClientsStateAfterItWasHashed) {
    Duel duel{SwarmGame(), SwarmGame()};
    duel.match.run_for(2 * kSecond);
    // It lasts only if a rollback starts from that state.
    for (int attempt = 0; attempt < 200 && duel.seat.wrong_ticks().empty(); ++attempt) {
        const Timeline& timeline = *duel.seat.core().timeline();
        swarm_of(*timeline.confirmed_state(timeline.confirmed_tick())).x[3] += 1e-4F;
        duel.match.run_for(50 * kMillisecond);
    }
    const Diagnosis diagnosis = judged(duel.report());
    EXPECT_EQ(diagnosis.cause, Cause::outside_write);
    EXPECT_THAT(diagnosis.evidence, Contains(HasSubstr("no longer has the hash")));
}

TEST(Verdict, AWriteBetweenTheClientsStepAndItsHashEvenSoonAfterARepair) {
    Duel duel{SwarmGame(), SwarmGame()};
    for (const std::size_t index : {0U, 1U}) {
        duel.match.run_for(kSecond);
        duel.seat.core().inject_desync();
        const DesyncReport report = duel.report(index);
        EXPECT_EQ(report.compares_first_bad_tick(), index == 0);
        EXPECT_EQ(judged(report).cause, Cause::outside_write);
        EXPECT_THAT(judged(report).advice, HasSubstr("in the client"));
        EXPECT_EQ(judged(report).first_differences.size(), index);
        EXPECT_EQ(report.desync.first_differences.size(), index)
            << "the client's log names the field by these";
    }
    const Diagnosis later = judged(duel.report(), of_next_revision());
    EXPECT_EQ(later.cause, Cause::outside_write);
    EXPECT_EQ(later.rerun, Rerun::other_simulation);
}

TEST(Verdict, AWriteToTheServersStateIsKnownWhateverTheBuilds) {
    Duel duel{SwarmGame(), SwarmGame()};
    duel.match.run_for(2 * kSecond);
    swarm_of(duel.match.state()).score += 100;
    EXPECT_EQ(judged(duel.report()).cause, Cause::outside_write);
    EXPECT_THAT(judged(duel.report()).advice, HasSubstr("in the server"));
    EXPECT_EQ(judged(duel.report(0, "another build")).cause, Cause::outside_write);
}

TEST(Verdict, OtherRulesUnderTheSameRevisionAreNotTakenForArithmetic) {
    const SwarmGame windy(fly_strictly, [](Swarm& swarm, const TickInputs& /*inputs*/) {
        for (float& speed : swarm.speed) speed += 2;
    });
    Duel duel(SwarmGame(), windy);
    EXPECT_EQ(judged(duel.report(0, "another build")).cause, Cause::unknown);
    const Diagnosis diagnosis = judged(duel.report());
    EXPECT_EQ(diagnosis.cause, Cause::unknown);
    EXPECT_THAT(diagnosis.remaining, ::testing::ElementsAre(Cause::hidden_state, Cause::other_rules));
    EXPECT_THAT(diagnosis.advice, HasSubstr("synctest --against"));
}

TEST(Verdict, RoundingIsNotBlamedOnBuildsThatAreTheSame) {
    const Diagnosis diagnosis = judged(Duel(SwarmGame(), SwarmGame(fly_with_fast_math)).report());
    EXPECT_THAT(diagnosis.remaining, ::testing::ElementsAre(Cause::hidden_state, Cause::arithmetic));
}

TEST(Verdict, AnotherReportOfTheRunSettlesAnOpenOne) {
    const SwarmGame fast(fly_with_fast_math);
    Duel duel{SwarmGame(), fast};
    DesyncReport first = duel.report(0, "fast");
    const DesyncReport later = duel.report(1, "fast");
    Diagnosis open = judged(later, fast);
    ASSERT_EQ(open.cause, Cause::unknown);

    first.client_run = later.client_run + 1;
    settle_by(first, judged(first, fast), "first", later, open);
    EXPECT_EQ(open.cause, Cause::unknown);
    first.client_run = later.client_run;
    settle_by(first, judged(first, fast), "first", later, open);
    EXPECT_EQ(open.cause, Cause::arithmetic);
}

TEST(PlayerNames, ReplaceWholeSlotsThatHaveOne) {
    const Roster roster{"", "player 2", "Ana"};
    EXPECT_EQ(with_player_names("contact of player 1 and shell 3 of player 2", roster),
              "contact of player 2 and shell 3 of Ana");
    for (const char* same :
         {"player 0", "player 21", "player 2-1", "multiplayer 2", "player ", "player 99999999999999999999"})
        EXPECT_EQ(with_player_names(same, roster), same);
}

TEST(Verdict, WithoutEvidenceItIsUnknown) {
    DesyncReport report = Duel(SwarmGame(), SwarmGame(fly_with_fast_math)).report();
    report.client_reruns.clear();
    EXPECT_EQ(judged(report).cause, Cause::unknown);
    report.agreed_state.pop_back();
    EXPECT_THAT(judged(report).evidence, Contains(HasSubstr("does not load")));
}

TEST(Lab, EachFaultGivesOneDesyncOfItsKind) {
    TestMatch match({.make_game = [] { return arena::make_game(); },
                     .make_state = [](Game&) { return arena::load_match({FILES_DIR "/yard.toml"}); }});
    match.server().add_bot("bot", arena::make_bot(1));
    auto game = std::make_unique<LabGame>(arena::definition(), GameOptions{});
    LabGame& lab = *game;
    Seat& seat = match.join({.game = std::move(game), .controller = arena::make_bot(2)});
    match.run_for(2 * kSecond);

    std::size_t desyncs = 0;
    // The short pause gives reports that compare a later tick.
    for (const Micros pause : {7 * kSecond, 2 * kSecond}) {
        for (const Cause cause : {Cause::arithmetic, Cause::hidden_state, Cause::outside_write}) {
            if (cause == Cause::outside_write) {
                seat.core().inject_desync();
            } else {
                lab.arm(cause == Cause::arithmetic ? Fault::arithmetic : Fault::hidden_state);
            }
            match.run_for(pause);
            ASSERT_EQ(seat.desyncs.size(), ++desyncs);
            DesyncReport report = seat.desyncs.back();
            report.server_build = "one build";
            report.client_build =
                lab.fault_at(report.desync.tick) == Fault::arithmetic ? "another" : "one build";
            EXPECT_EQ(diagnose(report, *arena::make_game()).cause, cause) << desyncs;
        }
    }
}

TEST(Lab, EachFaultGoesToTheBodyInSight) {
    TestMatch match({.make_game = [] { return arena::make_game(); },
                     .make_state = [](Game&) { return arena::load_match({"pile"}); }});
    auto game = std::make_unique<LabGame>(arena::definition(), GameOptions{});
    LabGame& lab = *game;
    Seat& seat = match.join({.link = kLan, .game = std::move(game), .controller = arena::make_bot(2)});
    match.run_for(kSecond / 2);
    const std::array<std::uint32_t, 2> in_sight{1'000'000, 77};
    lab.aim(in_sight);
    const std::unique_ptr<GameState> copy = arena::load_match({"pile"});
    const std::string object = lab.flip_a_bit(*copy).value().object;
    EXPECT_THAT(object, HasSubstr("77"));

    lab.arm(Fault::hidden_state);
    match.run_for(kSecond);
    ASSERT_EQ(seat.desyncs.size(), 1U);
    EXPECT_EQ(seat.desyncs[0].desync.first_field().object, object);
}

TEST(Lab, ANewMatchMeetsNoOldFaultAndTakesNewOnes) {
    const auto hash_after = [](Game& game, const std::function<void()>& half_way) {
        const std::unique_ptr<GameState> state = arena::load_match({FILES_DIR "/yard.toml"});
        std::vector<Effect> effects;
        for (int tick = 0; tick < 20; ++tick) {
            if (tick == 10) half_way();
            game.step(*state, {}, effects);
        }
        return state->hash();
    };
    const std::uint64_t truth = hash_after(*arena::make_game(), [] {});
    LabGame lab(arena::definition(), {});
    for (int match = 0; match < 2; ++match) {
        EXPECT_NE(hash_after(lab, [&] { lab.arm(Fault::hidden_state); }), truth);
        lab.start_timeline();
        EXPECT_EQ(hash_after(lab, [] {}), truth);
        lab.start_timeline();
    }
}

TEST(Ulps, CountTheFloatsBetween) {
    const float tiny = std::numeric_limits<float>::denorm_min();
    EXPECT_EQ(distance_ulps(field_value(1.0F), field_value(std::nextafter(1.0F, 0.0F))), 1U);
    EXPECT_EQ(distance_ulps(field_value(-tiny), field_value(2 * tiny)), 3U);
    EXPECT_EQ(distance_ulps(field_value(-1.0), field_value(-2.0)), std::uint64_t{1} << 52);
    EXPECT_EQ(distance_ulps(field_value(1), field_value(2)), std::nullopt);
    EXPECT_EQ(distance_ulps(field_value(1.0F), field_value(std::nanf(""))), std::nullopt);
}

}  // namespace
}  // namespace backstep::inspect
