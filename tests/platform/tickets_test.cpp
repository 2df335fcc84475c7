#include "runtime/admin/tickets.hpp"

#include <backstep/error.hpp>

#include <gmock/gmock.h>

namespace backstep::runtime {
namespace {

using netcode::bytes_of;

const std::string kSecret = "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60";
const std::string kServer(64, 'a');
const std::string kAda(64, '1');
const std::string kEve(64, '2');

class Tickets : public ::testing::Test {
protected:
    /// Empty if it is admitted.
    std::string refusal(const std::string& text, const std::string& client = kAda, std::int64_t now_s = 900) {
        try {
            gate.check(text, client, now_s);
            return {};
        } catch (const DecodeError& error) {
            return error.what();
        }
    }
    /// As another library would write it.
    static std::string signed_claims(const std::string& claims) {
        const std::string text = "eyJhbGciOiJFZERTQSJ9." + netcode::base64url(bytes_of(claims));
        return text + '.' +
               netcode::base64url(
                   bytes_of(netcode::sign(bytes_of(text), netcode::parse_key(kSecret).value())));
    }

    Ticket ticket{.server_key = kServer, .account = "4711", .expires_s = 1000};
    TicketGate gate{{netcode::verifying_key({}), netcode::parse_key(public_ticket_key(kSecret)).value()},
                    kServer};
};

using ::testing::HasSubstr;

TEST_F(Tickets, UseTheKeysOfRfc8032) {
    EXPECT_EQ(public_ticket_key(kSecret), "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a");
}

TEST_F(Tickets, CarryTheMostThatTheyMay) {
    ticket = {kServer,
              std::string(kMaxAccountBytes, '"'),
              1000,
              std::string(kMaxAccountBytes, '\\'),
              {std::string(kMaxPayloadTypeBytes, 'x'), std::vector(kMaxPlayerDataBytes, std::byte{0xFE})},
              4,
              kAda};
    const std::string text = make_ticket(ticket, kSecret);
    EXPECT_EQ(gate.check(text, kAda, 900), ticket);
    EXPECT_EQ(server_key_in(text), kServer);

    ticket.data.bytes.emplace_back();
    EXPECT_THROW(make_ticket(ticket, kSecret), std::invalid_argument);
}

TEST_F(Tickets, AnyChangedOrMissingLetterIsRefused) {
    const std::string text = make_ticket(ticket, kSecret);
    ASSERT_EQ(refusal(text), "");
    for (std::size_t at = 0; at < text.size(); ++at) {
        std::string changed = text;
        changed[at] = changed[at] == 'A' ? 'Q' : 'A';
        EXPECT_NE(refusal(changed), "") << at;
        EXPECT_NE(refusal(text.substr(0, at)), "") << at;
    }
}

TEST_F(Tickets, ARefusalNamesItsCause) {
    EXPECT_THAT(refusal(""), HasSubstr("only those who have a ticket"));
    EXPECT_THAT(refusal(make_ticket(ticket, kEve)), HasSubstr("not signed by this server's matchmaker"));
    EXPECT_THAT(refusal(make_ticket(ticket, kSecret), kAda, 1007), HasSubstr("expired 7 s ago"));
    ticket.client_key = kEve;
    EXPECT_THAT(refusal(make_ticket(ticket, kSecret)), HasSubstr("another client"));
    ticket.server_key = kEve;
    EXPECT_THAT(refusal(make_ticket(ticket, kSecret), kEve), HasSubstr("another server"));
}

TEST_F(Tickets, AfterTheExpiryOnlyWhoHasJoinedMayComeBack) {
    const std::string text = make_ticket(ticket, kSecret);
    ASSERT_EQ(refusal(text, kAda, 999), "");
    EXPECT_EQ(refusal(text, kAda, 2000), "");
    EXPECT_THAT(refusal(text, kEve, 2000), HasSubstr("expired"));
    EXPECT_THAT(refusal(text, kAda, 1001 + TicketGate::kReconnectS), HasSubstr("expired"));
}

TEST_F(Tickets, OtherLibrariesTokensAreRead) {
    const std::string start = R"({"iss":"us","sub":"4711","aud":[")" + std::string(64, 'A') + R"("])";
    EXPECT_EQ(refusal(signed_claims(start + R"(,"exp":1000.5,"nbf":930,"extra":{"a":[1]}})")), "");
    EXPECT_THAT(refusal(signed_claims(start + "}")), HasSubstr("expiry"));
    EXPECT_THAT(refusal(signed_claims(start + R"(,"exp":1798761600000})")), HasSubstr("in seconds"));
    EXPECT_THAT(refusal(signed_claims(start + R"(,"exp":"1000"})")), HasSubstr("'exp' has the wrong type"));
    EXPECT_THAT(refusal(signed_claims(start + R"(,"exp":9000,"nbf":8000})")), HasSubstr("not valid yet"));
    EXPECT_THAT(refusal(signed_claims(std::string(2000, '['))), HasSubstr("malformed"));
}

}  // namespace
}  // namespace backstep::runtime
