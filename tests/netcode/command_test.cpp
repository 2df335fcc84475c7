// Commands: typed, predicted by their sender, and in every step exactly once and in one order.
#include <backstep/payload.hpp>

#include <gmock/gmock.h>

#include "netcode/desync/tick_news.hpp"
#include "netcode/simulator/correspondence.hpp"
#include "netcode/simulator/truth.hpp"
#include "test_match.hpp"

namespace backstep::netcode {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

struct Build {
    enum class Tier : std::uint8_t { wood, stone, count };
    struct Part {
        Tier tier = Tier::wood;
        std::string label;

        static constexpr void fields(auto&& visit, auto&... part) {
            visit("tier", part.tier...);
            visit("label", part.label...);
        }
    };

    static constexpr const char* kType = "build";
    Vec2 at_m{};
    std::vector<Part> parts;

    static constexpr void fields(auto&& visit, auto&... build) {
        visit("at", build.at_m...);
        visit("parts", build.parts...);
    }
};

Payload of_size(std::size_t bytes, std::size_t mark) {
    return {"order", Bytes(bytes, static_cast<std::byte>(mark))};
}

/// Touches nothing, so that it is never guessed wrong.
struct Idler : Controller {
    Input next_input(const GameState& /*state*/, PlayerSlot /*self*/) override { return {}; }
};

TEST(Payload, HoldsListsAndTextAndRefusesWhatPackCannotHaveMade) {
    const Payload payload = pack(Build{{1.5F, -2}, {{Build::Tier::stone, "Zoë"}}});
    EXPECT_EQ(describe_fields<Picks>(payload), "");
    EXPECT_EQ((describe_fields<Picks, Build>(payload)),
              "at.x = 1.5, at.y = -2, parts[0].tier = 1, parts[0].label = \"Zoë\"");
    EXPECT_EQ(unpack<Build>(payload).value().parts.at(0).label, "Zoë");

    for (std::size_t size = 0; size < payload.bytes.size(); ++size)
        EXPECT_FALSE(unpack<Build>({payload.type, {payload.bytes.data(), payload.bytes.data() + size}}));
    for (const std::size_t spoiled : {3U, 11U, 12U}) {  // into a NaN, a long list, and no tier
        Payload bad = payload;
        bad.bytes[spoiled] = std::byte{0x7F};
        EXPECT_FALSE(unpack<Build>(bad)) << spoiled;
    }
}

TEST(Commands, AreToldInWordsWithTheirSender) {
    Roster roster;
    roster[200] = "Ana";
    const TickInputs inputs{
        .events = {{.slot = 3, .name = "Bo", .data = pack(Picks{{2}})}, {PlayerEvent::Kind::lost, 4}},
        .commands = {{200, 1, pack(Build{{1, 2}, {}})}, {kNoSlot, 0, of_size(2, 0x1B)}}};
    EXPECT_THAT(describe_news(inputs, roster, describe_fields<Build>),
                ElementsAre("Bo joined with picks (options[0] = 2)", "player 4 lost the connection",
                            "Ana sent build (at.x = 1, at.y = 2)", "the server sent order (2 bytes: 1b 1b)"));
}

TEST(Commands, TheSenderSeesItsOwnAtOnceAndIsNotRolledBackForIt) {
    TestMatch match;
    Seat& seat = match.join({.link = {100 * kMillisecond}, .controller = std::make_unique<Idler>()});
    match.run_for(2 * kSecond);
    const std::uint64_t rollbacks = seat.core().stats().rollbacks;
    ASSERT_TRUE(seat.core().outbox().add_command(1, 0, of_size(3000, 1)));
    match.run_for(20 * kMillisecond);
    EXPECT_EQ(tally_of(seat.core().timeline()->head_state()).commands, 1U);
    EXPECT_EQ(match.tally().commands, 0U);

    match.run_for(kSecond);
    EXPECT_EQ(seat.core().stats().rollbacks, rollbacks);
    ASSERT_EQ(match.news.commands.size(), 1U);
    EXPECT_EQ(seat.outcomes.at(0).tick, match.news.commands[0].first);
    expect_in_sync(match, seat);
}

TEST(Commands, ReachEveryStepOnceAndInOneOrderOverABadLinkAndThroughARepair) {
    TestMatch match;
    std::array seats{&match.join({.link = kBad}), &match.join({.link = kBad}), &match.join({.link = kWan})};
    match.run_for(4 * kSecond);
    for (std::uint32_t number = 1; number <= 60; ++number) {
        for (Seat* seat : seats)
            ASSERT_TRUE(seat->core().outbox().add_command(number, 0,
                                                          of_size(number % 10 == 0 ? 4096 : number, number)));
        if (number == 20) seats[0]->core().inject_desync();
        if (number == 40) seats[1]->drop_for(kSecond);
        match.run_for(100 * kMillisecond);
    }
    match.run_for(10 * kSecond);

    EXPECT_EQ(match.news.commands.size(), 180U);
    std::map<PlayerSlot, std::uint32_t> last;
    for (const auto& [tick, command] : match.news.commands) EXPECT_EQ(command.number, ++last[command.from]);
    EXPECT_EQ(seats[0]->desyncs.size(), 1U);
    for (const Seat* seat : seats) {
        EXPECT_TRUE(seat->news.commands == match.news.commands);
        EXPECT_EQ(tally_of(seat->core().timeline()->head_state()).commands, 180U);
    }
}

TEST(Commands, OneThatTheServerRefusesIsTakenBackWithTheReason) {
    MatchOptions options;
    options.server.rules.check_command = [](const GameState&, const GameCommand& command) {
        return command.payload.bytes.empty() ? "too\npoor" : "";
    };
    TestMatch match(options);
    Seat& seat = match.join();
    match.run_for(2 * kSecond);
    ASSERT_TRUE(seat.core().outbox().add_command(1, 0, of_size(0, 0)));
    ASSERT_TRUE(seat.core().outbox().add_command(2, 0, of_size(1, 0)));
    match.run_for(30 * kMillisecond);
    EXPECT_EQ(tally_of(seat.core().timeline()->head_state()).commands, 2U);
    match.run_for(kSecond);

    EXPECT_EQ(tally_of(seat.core().timeline()->head_state()).commands, 1U);
    EXPECT_EQ(seat.outcomes.at(0).refusal, "too?poor");
    EXPECT_TRUE(seat.outcomes.at(1).tick);
    expect_in_sync(match, seat);
}

TEST(Commands, TheServerAndBotsOnEitherSideIssueTheirOwn) {
    struct Orderer final : Idler {
        void add_commands(const GameState& state, PlayerSlot /*self*/, std::vector<Payload>& out) override {
            if (tally_of(state).ticks > 100 && !std::exchange(done, true)) out.push_back(of_size(5, 5));
        }
        bool done = false;
    };
    MatchOptions options;
    options.server.rules.before_tick = [](const GameState& state, MatchControl& server) {
        if (tally_of(state).ticks == 200) server.issue(of_size(9, 9));
    };
    TestMatch match(options);
    match.server().add_bot("bot", std::make_unique<Orderer>());
    Seat& seat = match.join({.controller = std::make_unique<Orderer>()});
    match.run_for(5 * kSecond);

    std::multiset<PlayerSlot> senders;
    for (const auto& [tick, command] : seat.news.commands) senders.insert(command.from);
    EXPECT_THAT(senders, ElementsAre(0, 1, kNoSlot));
    EXPECT_THROW(match.server().issue(of_size(kMaxCommandBytes + 1, 0)), std::invalid_argument);
    expect_in_sync(match, seat);
}

TEST(Commands, ARejoinNeitherLosesNorDoublesThoseThatWereUnderWay) {
    // Cut off before they arrive, before their answers do, and after.
    for (const Micros cut_after : {20 * kMillisecond, 100 * kMillisecond, 300 * kMillisecond}) {
        TestMatch match;
        const ClientConfig config{.token = Token{1}, .outbox = std::make_shared<Outbox>(5)};
        Seat& first = match.join({.link = {100 * kMillisecond}, .client = config});
        match.run_for(2 * kSecond);
        for (std::uint32_t number = 1; number <= 3; ++number)
            ASSERT_TRUE(config.outbox->add_command(number, 0, of_size(2000, number)));
        match.run_for(cut_after);
        first.drop_for(kTimeout);
        first.end(DisconnectReason::lost);
        match.run_for(kSecond);
        const Seat& second = match.join({.client = config});
        match.run_for(3 * kSecond);

        EXPECT_EQ(match.tally().commands, 3U) << cut_after;
        EXPECT_EQ(first.outcomes.size() + second.outcomes.size(), 3U) << cut_after;
    }
}

TEST(Commands, AClientThatSendsAllItCanIsHeldToItsRateAndStarvesNobody) {
    TestMatch match;
    Seat& greedy = match.join({.link = kLan});
    Seat& modest = match.join({.link = kLan});
    match.run_for(kSecond);
    std::uint32_t number = 0;
    match.after_each_tick = [&] {
        while (greedy.core().outbox().add_command(number + 1, 0, of_size(4096, 0))) ++number;
    };
    match.run_for(10 * kSecond);
    ASSERT_TRUE(modest.core().outbox().add_command(1, 0, of_size(1, 0)));
    match.run_for(100 * kMillisecond);

    EXPECT_EQ(modest.outcomes.size(), 1U);
    EXPECT_NEAR(static_cast<double>(greedy.outcomes.size()) * 4160, (16 << 10) + 10 * 8000, 2 * 4160);
    EXPECT_EQ(number - greedy.outcomes.size(), kMaxOpenCommands);
    expect_in_sync(match, greedy);
}

TEST(Inputs, FourPlayersOnOneClientWhoChangeEveryByteLoseNoPressInAnOutage) {
    MatchOptions options;
    options.make_game = [] {
        auto game = std::make_unique<TallyGame>();
        game->held_bytes = kMaxHeldBytes;
        return game;
    };
    TestMatch match(options);
    std::array<Fidget, 3> others{Fidget(1, 1), Fidget(2, 1), Fidget(3, 1)};
    ClientConfig config;
    for (Fidget& other : others) config.companions.push_back({.controller = &other});
    Seat& seat = match.join({.client = config, .stick_period = 1});
    const auto set_chance = [&](float chance) {
        for (Fidget* player : {&seat.fidget(), others.data(), &others[1], &others[2]})
            player->press_chance = chance;
    };
    set_chance(0.8F);
    match.run_for(2 * kSecond);
    seat.up_link().cut_until(match.now() + 4 * kSecond);
    match.run_for(6 * kSecond);
    set_chance(0);
    match.run_for(5 * kSecond);

    EXPECT_GT(seat.fidget().presses, 200U);
    EXPECT_EQ(match.tally().presses[0], seat.fidget().presses);
    for (std::size_t other = 0; other < others.size(); ++other)
        EXPECT_EQ(match.tally().presses[other + 1], others[other].presses);
    EXPECT_LE(seat.up().largest_message_bytes, kMaxMessageBytes);
}

TEST(SoakAudit, ObjectsToACommandThatIsDoubledReorderedGarbledOrLost) {
    TestMatch match;
    Correspondence sender(0);
    match.join({.client = {.outbox = sender.outbox()}});
    for (int count = 0; count < 3; ++count) sender.send_command();
    match.run_for(2 * kSecond);
    const auto objection = [&](const std::function<void(Correspondence&, GameCommand, GameCommand)>& story) {
        Correspondence copy = sender;
        try {
            story(copy, match.news.commands.at(0).second, match.news.commands.at(1).second);
        } catch (const AuditFailure& failure) {
            return std::string(failure.what());
        }
        return std::string();
    };
    const auto stamp = [](Correspondence& ledger, std::initializer_list<GameCommand> commands) {
        for (const GameCommand& command : commands) ledger.note_stamped(9, command);
    };
    EXPECT_EQ(objection([&](auto& ledger, const auto& a, const auto& b) { stamp(ledger, {a, b}); }), "");
    EXPECT_THAT(objection([&](auto& ledger, const auto& a, const auto&) {
                    stamp(ledger, {a, a});
                }),
                HasSubstr("twice"));
    EXPECT_THAT(objection([&](auto& ledger, const auto& a, const auto& b) {
                    stamp(ledger, {b, a});
                }),
                HasSubstr("overtook"));
    EXPECT_THAT(objection([&](auto& ledger, const auto& a, const auto& b) {
                    stamp(ledger, {{a.from, a.number, b.payload}});
                }),
                HasSubstr("garbled"));
    EXPECT_THAT(objection([&](auto& ledger, const auto& a, const auto&) {
                    ledger.note_outcome(9, {a.number, 9});
                }),
                HasSubstr("not what became"));
    EXPECT_THAT(
        objection([&](auto& ledger, const auto& a, const auto&) { ledger.note_outcome(9, {a.number}); }),
        HasSubstr("lost"));
}

TEST(SoakAudit, ObjectsToAPlayerWhoComesWithoutAnEventOrTwice) {
    const auto play = [](const std::vector<std::vector<PlayerEvent>>& ticks) {
        TallyGame game;
        History history(game, *game.new_state(), 0, 60);
        Truth truth(60);
        truth.add(history);
        for (const std::vector<PlayerEvent>& events : ticks) {
            history.add_inputs({.present = {{1}}, .events = events});
            history.step();
            truth.add(history);
        }
    };
    EXPECT_NO_THROW(play({{PlayerEvent{}}, {}}));
    EXPECT_THAT([&] { play({std::vector<PlayerEvent>()}); },
                ThrowsMessage<AuditFailure>(HasSubstr("without an event")));
    EXPECT_THAT(
        [&] {
            play({{PlayerEvent{}}, {PlayerEvent{}}});
        },
        ThrowsMessage<AuditFailure>(HasSubstr("out of turn")));
}

}  // namespace
}  // namespace backstep::netcode
