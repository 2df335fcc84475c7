// What a ticket grants. Its text here is "ACCOUNT/PLAYERS", and any padding.
#include <gmock/gmock.h>

#include "test_match.hpp"

namespace backstep::netcode {
namespace {

using ::testing::HasSubstr;

const Payload kGranted{"rank", {std::byte{9}}};

class Ticketed : public ::testing::Test {
protected:
    Seat& join(const std::string& ticket, ClientConfig client = {}) {
        client.ticket = ticket;
        Seat& seat = match.join({.client = std::move(client)});
        match.run_for(2 * kSecond);
        return seat;
    }

    ServerConfig config() {
        ServerConfig server;
        server.admit = [this](const Visitor& visitor) {
            visitors.push_back(visitor);
            return "";
        };
        server.check_ticket = [](const std::string& text, const std::string& /*client_key*/) {
            if (text.empty()) throw DecodeError("no ticket");
            const std::size_t slash = text.find('/');
            return Ticket{.account = text.substr(0, slash),
                          .name = "Ada",
                          .data = kGranted,
                          .players = text[slash + 1] - '0'};
        };
        return server;
    }

    std::vector<Visitor> visitors;
    TestMatch match{{.server = config()}};
};

TEST_F(Ticketed, TheMatchmakerDecidesTheNameAndTheData) {
    EXPECT_THAT(join("").core().failure(), HasSubstr("no ticket"));
    Seat& seat = join("4711/1" + std::string(kMaxTicketBytes - 6, ' '),
                      {.name = "admin", .data = {"rank", {std::byte{99}}}});

    ASSERT_EQ(visitors.size(), 1U);
    EXPECT_EQ(visitors[0].account, "4711");
    EXPECT_EQ(seat.on_server().name, "Ada");
    EXPECT_EQ(seat.news.events.at(0).data, kGranted);
}

TEST_F(Ticketed, AnAccountHasOneSeatOrOneSpectator) {
    Seat& first = join("4711/1");
    const PlayerSlot slot = first.slot();
    EXPECT_EQ(join("4711/1").slot(), slot);
    EXPECT_THAT(first.core().failure(), HasSubstr("joined again"));
    EXPECT_NE(join("4712/1").slot(), slot);

    Seat& watcher = join("4713/0", {.spectator = true});
    join("4713/0", {.spectator = true});
    EXPECT_THAT(watcher.core().failure(), HasSubstr("joined again"));
    EXPECT_EQ(match.server().totals().players, 2);
    EXPECT_EQ(match.server().totals().spectators, 1);
}

TEST_F(Ticketed, ItAdmitsNoMorePlayersThanItIsFor) {
    Fidget other(2, 5);
    EXPECT_THAT(join("4711/0").core().failure(), HasSubstr("for a spectator"));
    EXPECT_THAT(join("4711/1", {.companions = {{.controller = &other}}}).core().failure(),
                HasSubstr("for 1 of these 2"));
    EXPECT_EQ(join("4711/2", {.companions = {{.controller = &other}}}).core().failure(), "");
    EXPECT_EQ(match.server().totals().players, 2);
}

}  // namespace
}  // namespace backstep::netcode
