// Getting in: refusals, seats and rejoining.
#include <gmock/gmock.h>

#include "test_match.hpp"

namespace backstep::netcode {
namespace {

using Kind = ServerEvent::Kind;
using ::testing::HasSubstr;

/// A peer that says what the test tells it to, and keeps what it hears.
class Stranger {
public:
    explicit Stranger(TestMatch& match, Origin origin = 7)
        : match_(match),
          link_(match.scheduler(), {}, 1,
                [this](Channel channel, ByteView bytes) {
                    if (channel == Channel::control) heard.push_back(decode_server_message(bytes).value());
                }),
          peer_(match.connect(origin, &link_)) {}
    ~Stranger() { match_.disconnect(peer_, DisconnectReason::goodbye, 0); }

    void say(const ClientMessage& message) { match_.deliver(peer_, Channel::control, encode(message)); }
    void say(const ClientHeader& header) {
        BitWriter writer;
        write(writer, header);
        match_.deliver(peer_, Channel::ticks, writer.bytes());
    }
    template <class Answer>
    Answer ask(const ClientMessage& message) {
        const std::size_t before = heard.size();
        say(message);
        match_.run_for(50 * kMillisecond);
        return std::get<Answer>(heard.at(before));
    }

    std::vector<ServerMessage> heard;

private:
    TestMatch& match_;
    VirtualLink link_;
    PeerId peer_;
};

const Hello kHello{.game = TallyGame().identity()};

std::uint64_t present(TestMatch& match) {
    return match.server().history().frame(match.tick()).inputs.present;
}

TEST(Refusal, SaysWhyWithinASecond) {
    TestMatch match({.server = {.max_players = 1}});
    match.join({.link = kLan});
    Seat& surplus = match.join();
    auto newer_game = std::make_unique<TallyGame>();
    newer_game->revision = 7;
    Seat& newer = match.join({.game = std::move(newer_game)});
    match.run_for(kSecond);

    EXPECT_THAT(surplus.core().failure(), HasSubstr("full"));
    EXPECT_THAT(newer.core().failure(), HasSubstr("revision 1 and the client has 7"));
    EXPECT_EQ(match.count(Kind::joined), 1U);
}

TEST(Refusal, EndsAClientWhoseWorldIsNeverChecked) {
    for (const bool claims_to_adopt : {false, true}) {
        TestMatch match;
        Seat& honest = match.join();
        Stranger dodger(match);
        const Tick start = dodger.ask<Welcome>(kHello).tick;
        for (std::uint16_t second = 1; second <= 32; ++second) {
            EXPECT_EQ(match.count(Kind::refused), second <= 30 ? 0U : 1U) << second;
            dodger.say(ClientHeader{.sequence = second,
                                    .received_through = match.tick(),
                                    .epoch = 1,
                                    .adopted = claims_to_adopt,
                                    .confirmed_tick = start});
            match.run_for(kSecond);
        }
        EXPECT_THAT(std::get<Refusal>(dodger.heard.back()).reason, HasSubstr("could not be checked"));
        EXPECT_EQ(match.server().totals().players, 1);
        expect_in_sync(match, honest);
    }
}

TEST(Refusal, EndsAPeerThatStaysSilent) {
    TestMatch match;
    const Stranger mute(match);
    match.run_for(6 * kSecond);

    EXPECT_THAT(std::get<Refusal>(mute.heard.back()).reason, HasSubstr("did not introduce itself"));
    EXPECT_EQ(match.server().peers(), 0U);
}

TEST(Refusal, ByTheGameCostsNoSeatAndCarriesItsReason) {
    std::vector<Visitor> visitors;
    const auto admit = [&](const Visitor& visitor) {
        visitors.push_back(visitor);
        return visitor.name == "Eve" ? "you are banned" + std::string(2000, '!') : "";
    };
    TestMatch match({.server = {.max_players = 1, .admit = admit}});
    Seat& banned = match.join({.client = {.name = "Eve", .token = Token{1}}});
    match.run_for(kSecond);
    Seat& welcome = match.join({.client = {.name = "Ada"}});
    match.run_for(2 * kSecond);

    EXPECT_THAT(banned.core().failure(), HasSubstr("you are banned"));
    expect_in_sync(match, welcome);
    ASSERT_EQ(visitors.size(), 2U);
    EXPECT_EQ(visitors[1].slot, welcome.slot());
}

TEST(Seats, EveryoneSeesALeaveAndTheSlotIsUsedAgain) {
    TestMatch match;
    Seat& leaver = match.join({.link = kLan, .client = {.name = "Zoë"}});
    match.run_for(kSecond);
    Seat& stayer = match.join({.client = {.name = "Zoë"}});
    Seat& watcher = match.join({.client = {.spectator = true}});
    match.run_for(2 * kSecond);
    EXPECT_EQ(watcher.roster[stayer.slot()], "Zoë 2");

    leaver.end(DisconnectReason::goodbye);
    match.run_for(kSecond);
    EXPECT_EQ(match.count(Kind::left), 1U);
    EXPECT_EQ(present(match), 0b10U);
    EXPECT_EQ(watcher.roster[0], "");

    Seat& successor = match.join();
    match.run_for(2 * kSecond);
    EXPECT_EQ(successor.slot(), leaver.slot());
    for (Seat* seat : {&stayer, &watcher, &successor}) expect_in_sync(match, *seat);
}

TEST(Seats, ALostOneIsKeptForAMinuteAndNoLonger) {
    for (const Micros absence : {58 * kSecond, 62 * kSecond}) {
        TestMatch match({.server = {.max_players = 1}});
        Seat& first = match.join({.client = {.token = Token{1}}});
        match.run_for(kSecond);
        first.end(DisconnectReason::lost);
        match.run_for(kTimeout + absence - kSecond);
        Seat& rival = match.join({.client = {.token = Token{2}}});
        match.run_for(kSecond);
        Seat& again = match.join({.client = {.token = Token{1}}});
        match.run_for(2 * kSecond);

        const bool in_time = absence < kRejoinWindow;
        EXPECT_THAT((in_time ? rival : again).core().failure(),
                    HasSubstr(in_time ? "kept a minute" : "full"));
        expect_in_sync(match, in_time ? again : rival);
        EXPECT_EQ(match.count(Kind::rejoined), in_time ? 1U : 0U);
    }
}

TEST(Seats, OneThatWasGivenUpGoesToANewcomerOnlyWhenNoOtherIsFree) {
    TestMatch match({.server = {.max_players = 2}});
    Seat& leaver = match.join({.client = {.token = Token{1}}});
    match.run_for(kSecond);
    leaver.end(DisconnectReason::goodbye);
    match.run_for(kSecond);
    Seat& second = match.join();
    match.run_for(kSecond);
    Seat& third = match.join();
    match.run_for(kSecond);

    EXPECT_EQ(second.slot(), 1);
    EXPECT_EQ(third.slot(), 0);
    EXPECT_FALSE(third.welcome->rejoined);
}

TEST(Seats, APlayerWhoIsBackBeforeItIsMissedNeverLeavesTheWorld) {
    TestMatch match;
    Seat& old = match.join({.client = {.name = "Ada", .token = Token{1}}});
    match.run_for(2 * kSecond);
    match.after_each_tick = [&] { ASSERT_EQ(present(match), 1U); };
    Seat& fresh = match.join({.client = {.name = "Ada", .token = Token{1}}});
    match.run_for(3 * kSecond);

    EXPECT_THAT(old.core().failure(), HasSubstr("joined again from elsewhere"));
    EXPECT_EQ(fresh.roster[0], "Ada");
    EXPECT_EQ(match.count(Kind::left), 0U);
    EXPECT_EQ(match.server().peers(), 1U);
    expect_in_sync(match, fresh);
}

TEST(Seats, SpectatorsTakeNoneAndAreLimited) {
    TestMatch match({.server = {.max_players = 1}});
    std::deque<Stranger> spectators;
    for (Origin origin = 0; origin < kMaxSpectators; ++origin)
        spectators.emplace_back(match, origin).say(Hello{.game = kHello.game, .spectator = true});
    match.run_for(5 * kSecond);
    Seat& surplus = match.join({.client = {.spectator = true}});
    Seat& player = match.join();
    match.run_for(2 * kSecond);

    EXPECT_THAT(surplus.core().failure(), HasSubstr("no room for another spectator"));
    expect_in_sync(match, player);
}

TEST(Flood, OfJoinsCostsOneSnapshotATickAndLetsOthersIn) {
    TestMatch match({.server = {.max_players = 64}});
    Seat& player = match.join({.link = kLan});
    match.run_for(2 * kSecond);
    std::deque<Stranger> flood;
    std::size_t joined = 1;
    match.after_each_tick = [&] {
        const std::size_t before = std::exchange(joined, match.count(Kind::joined));
        ASSERT_LE(joined, before + 1);
        while (flood.size() > 20) flood.pop_front();
        for (int count = 0; count < 5; ++count) flood.emplace_back(match).say(kHello);
    };
    match.run_for(kSecond);
    Seat& newcomer = match.join({.origin = 8});

    EXPECT_EQ(late_share(match, player, 5 * kSecond), 0);
    EXPECT_LT(joined, 120U);
    EXPECT_GT(match.count(Kind::refused), 1000U);
    expect_in_sync(match, player);
    expect_in_sync(match, newcomer);
}

TEST(Flood, OfDivergingClientsCostsOneSnapshotATickAndRepairsEach) {
    TestMatch match({.server = {.tick_rate = 15, .max_players = 64}});
    std::vector<Seat*> seats(30);
    for (Seat*& seat : seats) {
        auto flawed = std::make_unique<TallyGame>();
        flawed->flaw = 1;
        seat = &match.join({.link = kLan, .game = std::move(flawed)});
    }
    match.run_for(20 * kSecond);

    std::size_t repairs = 0;
    for (Seat* seat : seats) {
        EXPECT_GE(seat->desyncs.size(), 7U);
        repairs += seat->desyncs.size();
    }
    EXPECT_LE(repairs, static_cast<std::size_t>(match.tick()));
}

}  // namespace
}  // namespace backstep::netcode
