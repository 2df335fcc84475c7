// What goes on around the simulation: matches in sequence, pauses, and messages.
#include <gmock/gmock.h>

#include "arena/arena.hpp"
#include "netcode/protocol/payloads.hpp"
#include "test_match.hpp"

namespace backstep::netcode {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::IsEmpty;

std::vector<MatchPhase> phases_of(const Seat& seat) {
    std::vector<MatchPhase> phases;
    for (const MatchStatus& status : seat.statuses) {
        if (phases.empty() || phases.back() != status.phase) phases.push_back(status.phase);
    }
    return phases;
}

std::vector<std::string> chat_of(const Seat& seat) {
    std::vector<std::string> lines;
    for (const GameMessage& message : seat.messages) {
        if (message.payload.type == kChatType)
            lines.push_back(message.name + ": " + std::string(text_of(message.payload)));
    }
    return lines;
}

void say(Seat& seat, std::string_view text, std::optional<Slots> to = {}) {
    ASSERT_TRUE(seat.core().outbox().add_post({to, chat_payload(text)}));
}

TEST(Matches, AResultIsShownAndEveryoneGoesOnToTheNextWithTheirPicks) {
    MatchOptions options{.server = {.scene = "a", .scenes = {"a", "b"}, .result_ticks = 60}};
    options.server.rules.result = [](const GameState& state, bool /*time_up*/) {
        return tally_of(state).ticks == 200 ? std::optional(MatchResult{"player 0 wins"}) : std::nullopt;
    };
    TestMatch match(options);
    Seat& seat = match.join({.client = {.name = "Ana"}});
    match.run_for(2 * kSecond);
    ASSERT_TRUE(seat.core().outbox().add_command(1, 0, pack(Picks{{2}})));
    match.run_for(1500 * kMillisecond);
    ASSERT_TRUE(seat.core().outbox().add_command(2, 0, {"late"}));
    match.run_for(500 * kMillisecond);
    EXPECT_EQ(seat.statuses.back().result, "Ana wins");
    EXPECT_EQ(match.tally().ticks, 200U);
    EXPECT_EQ(seat.outcomes.at(1).refusal, "the match has ended");
    match.start_next_match(*TallyGame().new_state());
    match.run_for(2 * kSecond);

    using enum MatchPhase;
    EXPECT_THAT(phases_of(seat), ElementsAre(playing, ended, loading, playing));
    EXPECT_EQ(seat.statuses.back().scene, "b");
    EXPECT_EQ(match.news.events.size(), 2U);
    EXPECT_EQ(Picks::of(match.news.events.back().data, 0, 3), 2);
    EXPECT_EQ(match.count(ServerEvent::Kind::left), 0U);
    expect_in_sync(match, seat, 2);
}

TEST(Matches, AMapChangeTakesNoLongerThanAJoinAndSurvivesAnUnfinishedDownload) {
    const std::unique_ptr<GameState> park = arena::load_match({"park"});
    const LinkProfile link{100 * kMillisecond};
    const auto arena_match = [](const char* scene) {
        return MatchOptions{.server = {.result_ticks = 1},
                            .make_game = [] { return arena::make_game(); },
                            .make_state = [=](Game&) { return arena::load_match({scene}); }};
    };
    TestMatch fresh(arena_match("park"));
    const Seat& joiner = fresh.join({.link = link});
    fresh.run_for(2 * kSecond);

    TestMatch match(arena_match("arena"));
    std::vector<Seat*> seats(8);
    for (Seat*& seat : seats) seat = &match.join({.link = link});
    match.run_for(kSecond);
    Seat& slow = match.join({.link = {kSecond}});
    match.run_for(600 * kMillisecond);
    match.server().end_match({});
    match.start_next_match(*park);
    const Micros changed_at = match.now();
    match.run_for(4 * kSecond);

    for (const Seat* seat : seats) {
        EXPECT_GT(seat->joined_at, changed_at);
        EXPECT_LE(seat->joined_at - changed_at, joiner.joined_at);
    }
    EXPECT_EQ(slow.welcome.value().match, 2U);
    EXPECT_THAT(slow.wrong_ticks(), IsEmpty());
    EXPECT_EQ(slow.core().stats().rejected_packets + match.server().rejected_packets(), 0U);
}

TEST(Matches, TheVoteChoosesTheNextSceneUnlessTheResultDoes) {
    TestMatch match(
        {.server = {.rules = {.vote = true}, .scenes = {"a", "b", "c", "d"}, .match_ticks = 120}});
    std::array seats{&match.join(), &match.join(), &match.join()};
    match.run_for(3 * kSecond);
    EXPECT_EQ(seats[0]->statuses.back().result, "Time is up");
    EXPECT_THAT(seats[0]->scenes, ElementsAre("a", "b", "c", "d"));
    seats[0]->core().vote(3);
    seats[1]->core().vote(2);
    seats[2]->core().vote(3);
    match.run_for(kSecond);
    EXPECT_THAT(seats[1]->statuses.back().votes, ElementsAre(0, 0, 1, 2));
    match.start_next_match(*TallyGame().new_state());
    EXPECT_EQ(match.server().status().scene, "d");
    match.start_next_match(*TallyGame().new_state());
    EXPECT_EQ(match.server().status().scene, "a") << "the votes do not carry over";

    match.run_for(kSecond);
    seats[0]->core().vote(3);
    match.server().end_match({.next_scene = 2});
    match.start_next_match(*TallyGame().new_state());
    EXPECT_EQ(match.server().status().scene, "c");
}

TEST(Matches, WaitForEnoughPlayersAndForThemToBeReadyButNotForEver) {
    TestMatch match({.server = {.result_ticks = 1, .wait_for_players = 2, .ready_ticks = 600}});
    const Seat& eager = match.join();
    match.run_for(20 * kSecond);
    EXPECT_EQ(eager.statuses.back().players_needed, 1);
    Seat& slow = match.join({.client = {.always_ready = false}});
    match.run_for(3 * kSecond);
    EXPECT_EQ(eager.statuses.back().ready, Slots{{1}});
    EXPECT_EQ(match.tally().ticks, 0U);
    slow.core().set_ready(true);
    match.run_for(kSecond);
    EXPECT_GT(match.tally().ticks, 30U);

    match.server().end_match({});
    match.start_next_match(*TallyGame().new_state());
    match.run_for(9 * kSecond);
    EXPECT_EQ(match.tally().ticks, 0U);
    match.run_for(2 * kSecond);
    EXPECT_GT(match.tally().ticks, 30U);
    expect_in_sync(match, slow, 2);
}

TEST(Matches, APauseStopsTheStepAndTheTimeLimitAndHoldsCommandsBack) {
    TestMatch match({.server = {.match_ticks = 300}});
    Seat& seat = match.join();
    match.run_for(2 * kSecond);
    match.server().set_paused(true);
    const std::uint64_t steps = match.tally().ticks;
    match.run_for(kSecond);
    ASSERT_TRUE(seat.core().outbox().add_command(1, 0, {"go"}));
    match.run_for(40 * kSecond);
    EXPECT_EQ(tally_of(seat.core().timeline()->head_state()).ticks, steps);
    EXPECT_THAT(seat.outcomes, IsEmpty());

    const std::uint32_t presses = match.tally().presses[0];
    seat.fidget().press_chance = 0;
    match.run_for(kSecond);
    match.server().set_paused(false);
    match.run_for(kSecond);
    const std::optional<Tick> ends_at = seat.statuses.back().ends_at;
    match.run_for(3 * kSecond);
    EXPECT_EQ(match.tally().presses[0], presses) << "what was pressed in the pause acted";
    EXPECT_EQ(match.tally().commands, 1U);
    EXPECT_EQ(match.tally().ticks, 300U);
    EXPECT_EQ(match.events.back().tick, ends_at);
    expect_in_sync(match, seat);
}

TEST(Chat, GoesToAllOrToSomeAsPlainTextUnderTheNameThatTheServerGave) {
    TestMatch match;
    Seat& ana = match.join({.link = kLan, .client = {.name = "Ana"}});
    const Seat& bo = match.join({.link = kLan, .client = {.name = "Bo"}});
    Seat& watcher = match.join({.link = kLan, .client = {.name = "server", .spectator = true}});
    match.run_for(kSecond);
    say(ana, "hi %s\n\x1b[2J李");
    say(ana, "psst", Slots{{0b10}});
    say(ana, "  ");
    match.run_for(kSecond);
    say(watcher, "me too");
    match.run_for(kSecond);
    match.server().say(std::string(500, 'x'), Slots{{0b1}});
    match.run_for(kSecond);

    EXPECT_THAT(chat_of(bo), ElementsAre("Ana: hi %s??[2J李", "Ana: psst", "server 2: me too"));
    EXPECT_THAT(chat_of(watcher), ElementsAre("Ana: hi %s??[2J李", "server 2: me too"));
    EXPECT_EQ(chat_of(ana).at(3), "server: " + std::string(kMaxChatBytes, 'x'));
    EXPECT_EQ(match.count(ServerEvent::Kind::said), 2U) << "a whisper stays out of the log";
}

TEST(Chat, IsHeldToItsRateAndAMuteOutlastsARejoin) {
    TestMatch match;
    const ClientConfig config{.name = "Ana", .token = Token{1}};
    Seat& ana = match.join({.link = kLan, .client = config});
    const Seat& bo = match.join({.link = kLan});
    match.run_for(kSecond);
    for (int line = 0; line < 8; ++line) say(ana, "spam");
    match.run_for(kSecond);
    EXPECT_EQ(bo.messages.size(), 5U);
    EXPECT_EQ(chat_of(ana).back(), "server: Not sent: too many lines at once");

    match.server().set_muted(ana.peer(), true);
    ana.end(DisconnectReason::goodbye);
    match.run_for(kSecond);
    Seat& again = match.join({.link = kLan, .client = config});
    say(again, "back");
    match.run_for(kSecond);
    EXPECT_THAT(chat_of(again), ElementsAre("server: Not sent: you are muted"));
    EXPECT_EQ(bo.messages.size(), 5U);
}

TEST(GameMessages, AFastSenderIsSlowedDownAndAStalledReaderHoldsUpNobody) {
    TestMatch match;
    Seat& sender = match.join();
    Seat& reader = match.join({.link = kBad});
    Seat& stalled = match.join();
    match.run_for(3 * kSecond);
    std::size_t sent = 0;
    match.after_each_tick = [&] {
        while (sent < 600 &&
               sender.core().outbox().add_post({.payload = {"note", {static_cast<std::byte>(sent)}}}))
            ++sent;
    };
    stalled.suspend_for(9 * kSecond);
    match.run_for(kSecond);
    EXPECT_LT(sent, 300U);
    match.run_for(40 * kSecond);

    ASSERT_EQ(sender.messages.size(), 600U);
    for (std::size_t i = 0; i < 600; ++i)
        ASSERT_EQ(sender.messages[i].payload.bytes[0], static_cast<std::byte>(i));
    std::size_t dropped = 0;
    for (const std::string& line : chat_of(stalled)) {
        EXPECT_THAT(line, EndsWith("could not keep up"));
        dropped += std::stoul(line.substr(8));
    }
    EXPECT_GT(dropped, 0U);
    EXPECT_EQ(stalled.messages.size() - chat_of(stalled).size() + dropped, 600U);
    expect_in_sync(match, reader);
}

}  // namespace
}  // namespace backstep::netcode
