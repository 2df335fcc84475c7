// Who gets in, what a stranger can make a server do, and how a connection follows its client.
#include <gmock/gmock.h>

#include "netcode/protocol/discovery.hpp"
#include "secure/secure_net.hpp"
#include "support/vandal.hpp"

namespace backstep::netcode {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using Node = SecureNet::Node;

const KeyPair kImpostor(Secret{0, 3});

/// Each says one thing a tick.
void talk(SecureNet& net, Node& client, Node& server, Micros time) {
    for (const Micros until = net.now() + time; net.now() < until; net.run_for(16 * kMillisecond)) {
        client.say("up " + std::to_string(net.now()));
        server.say("down " + std::to_string(net.now()));
    }
}

std::string refusal_of(const std::string& asked, const std::string& given,
                       const std::optional<PublicKey>& key = {}) {
    SecureNet net;
    const Node& server = net.serve(asked);
    const Node& client = net.dial(given, key);
    net.run_for(kSecond);
    EXPECT_EQ(client.openings, client.refusal.empty() ? 1 : 0);
    EXPECT_EQ(server.openings, client.openings);
    return client.refusal;
}

TEST(Handshake, TakesTwoRoundTripsOrThreeWithAPasswordAndShowsNothing) {
    for (const std::string password : {"", "correct horse"}) {
        SecureNet net;
        Node& server = net.serve(password);
        Node& client = net.dial(password);
        net.run_for(kSecond);
        EXPECT_EQ(client.opened_at / SecureNet::kRoundTrip, password.empty() ? 2 : 3);
        EXPECT_EQ(client.remote_key, kServerIdentity.key);
        EXPECT_EQ(server.remote_key, kClientIdentity.key);
        EXPECT_EQ(server.first_words + ", " + client.first_words, "good day, come in");

        client.say("my token");
        server.say("my name");
        net.run_for(kSecond);
        EXPECT_THAT(server.heard, ElementsAre("my token"));
        EXPECT_THAT(client.heard, ElementsAre("my name"));
        for (const Datagram& datagram : net.wire) {
            for (const std::string& secret :
                 std::vector<std::string>{"horse", "good day", "come in", "my token", "my name",
                                          text_of(bytes_of(kClientIdentity.key))})
                EXPECT_THAT(text_of(datagram.bytes), Not(HasSubstr(secret)));
        }
    }
}

TEST(Handshake, AWrongKeyOrPasswordIsRefused) {
    EXPECT_EQ(refusal_of("sesame", "sesame", kServerIdentity.key), "");
    EXPECT_THAT(refusal_of("sesame", "Sesame"), HasSubstr("the password is wrong"));
    EXPECT_THAT(refusal_of("sesame", ""), HasSubstr("needs a password"));
    EXPECT_THAT(refusal_of("", "", kImpostor.key), HasSubstr("its key is " + key_text(kServerIdentity.key)));
    EXPECT_THAT(refusal_of("", "sesame"), HasSubstr("the server has no password"));
    EXPECT_EQ(refusal_of("", "sesame", kServerIdentity.key), "") << "its key has shown who it is";
}

TEST(Handshake, AnOfferThatLiesAboutItsKeyOrPasswordOpensNothing) {
    for (const bool about_key : {false, true}) {
        SecureNet net;
        const Node& server = about_key ? net.serve("", kImpostor) : net.serve("sesame");
        const Node& client = net.dial("", kServerIdentity.key);
        net.tap = [](Datagram& datagram) {
            if (const std::optional<Offer> offer = decode_offer(datagram.bytes))
                datagram.bytes = encode(Offer{
                    .knock_id = offer->knock_id, .server = kServerIdentity.key, .cookie = offer->cookie});
            return true;
        };
        net.run_for(3 * kSecond);
        EXPECT_EQ(client.openings + server.openings, 0);
        EXPECT_GT(net.listener().take_failed_handshakes(), 0U);
    }
}

/// It does the handshake rightly, with a guess for the password, and then says that the proof was right.
TEST(Handshake, AFalseServerThatAdmitsEveryoneIsRefusedAndGetsOneGuess) {
    for (const bool answers : {true, false}) {
        SecureNet net;
        const Node& client = net.dial("sesame");
        std::optional<Sealer> sealer;
        int inits = 0;
        net.tap = [&](Datagram& datagram) {
            const auto reply = [&](ByteView bytes) {
                net.inject({datagram.to, datagram.from, joined({bytes})});
            };
            if (const auto knock = decode_knock(datagram.bytes)) {
                reply(encode(Offer{.knock_id = *knock, .needs_password = true, .server = kImpostor.key}));
            } else if (const std::optional<Init> init = decode_init(datagram.bytes)) {
                ++inits;
                NoiseHandshake noise(prologue_of(true), kImpostor, Secret{0, 4}, std::nullopt);
                EXPECT_TRUE(noise.read_first(init->noise));
                ByteView first = init->noise;
                const Cpace guess = password_exchange("guess", kImpostor.key, kClientIdentity.key, {},
                                                      take_block<32>(first), Secret{5});
                reply(encode_accept(
                    noise.write_second(joined({bytes_of(Block<4>{2}), bytes_of(guess.share())})).value()));
                sealer.emplace(noise.keys().send);
            } else if (DatagramBuffer buffer; answers) {
                reply(sealer->seal(SealKind::verdict, Bytes(40), buffer));
            }
            return false;
        };
        net.run_for(10 * kSecond);
        EXPECT_EQ(client.openings, 0);
        EXPECT_EQ(inits, 1);
        EXPECT_THAT(client.refusal, HasSubstr(answers ? "does not know the password" : ""));
    }
}

TEST(Handshake, ARecordingOfOneOpensNoOther) {
    SecureNet net;
    Node& server = net.serve("sesame");
    Node& client = net.dial("sesame");
    net.run_for(kSecond);
    client.say("jump");
    net.run_for(kSecond);
    server.end->close(server.id);
    for (const Datagram& datagram : std::vector(net.wire)) {
        net.inject(datagram);
        net.run_for(SecureNet::kRoundTrip);
    }
    EXPECT_EQ(server.openings, 1);
    EXPECT_THAT(server.heard, ElementsAre("jump"));
}

TEST(Handshake, GuessesAreLimitedForTheGuessersMachineOnly) {
    SecureNet net;
    net.serve("sesame");
    std::uint16_t port = 0;
    const auto attempt = [&](const std::string& password, std::uint8_t host) {
        const Node& client = net.dial(password, {}, host_number(host, ++port));
        net.run_for(400 * kMillisecond);
        return client.openings == 1 ? "in" : client.refusal;
    };
    for (int guess = 0; guess < 10; ++guess)
        EXPECT_THAT(attempt("guess", 7), HasSubstr(guess < 5 ? "is wrong" : "too many"));
    EXPECT_THAT(attempt("sesame", 7), HasSubstr("too many"));
    EXPECT_EQ(attempt("sesame", 8), "in");
    net.run_for(10 * kSecond);
    EXPECT_EQ(attempt("sesame", 7), "in");
}

TEST(Handshake, SucceedsThroughTampering) {
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
        const std::string password = seed % 2 == 0 ? "" : "sesame";
        SecureNet net;
        net.serve(password);
        const Node& client = net.dial(password);
        testing::Vandal vandal(seed);
        net.tap = [&](Datagram& datagram) {
            const auto mischief = vandal.meddle(datagram.bytes);
            if (!mischief) return true;
            const bool back = mischief->deed == testing::Vandal::Deed::reflected;
            net.inject(
                {back ? datagram.to : datagram.from, back ? datagram.from : datagram.to, mischief->bytes});
            return !mischief->replaces();
        };
        net.run_for(2 * kSecond);
        EXPECT_EQ(client.openings, 1) << seed << ": " << client.refusal;
    }
}

TEST(Handshake, AServerOfAnotherVersionIsNamed) {
    // The first release answers a knock with its listing, and a later one with an offer.
    for (const std::uint32_t protocol : {1U, 42U}) {
        SecureNet net;
        const Node& client = net.dial();
        net.tap = [&](Datagram& knock) {
            net.inject({knock.to, knock.from,
                        protocol == 1 ? QueryResponder().answer(0, 1, knock.bytes, {.protocol = 1}).value()
                                      : encode(Offer{decode_knock(knock.bytes).value(), protocol})});
            return false;
        };
        net.run_for(kSecond);
        EXPECT_THAT(client.refusal,
                    HasSubstr("the versions differ: the server has protocol " + std::to_string(protocol)));
    }
}

TEST(Stranger, WithAnUnprovenAddressLeavesNoTraceAndGetsLessThanItSent) {
    SecureNet net;
    net.serve();
    net.dial();
    net.tap = [](Datagram& datagram) { return !decode_init(datagram.bytes); };
    net.run_for(150 * kMillisecond);
    const Bytes knock = net.wire.front().bytes;
    const Datagram init = net.wire.back();
    for (std::uint16_t port = 1; port <= 1000; ++port) {
        for (const Bytes& bytes : {knock, init.bytes})
            net.inject({host_number(9, port), kServerAddress, bytes}, 0);
        net.run_for(kMillisecond);
        ASSERT_EQ(net.listener().held(), 0U);
    }
    EXPECT_GT(net.bytes_to(host_number(9, 1)), 0U);
    EXPECT_LT(net.bytes_to(host_number(9, 1)), knock.size());

    net.inject(init, 0);
    net.run_for(kMillisecond);
    EXPECT_EQ(net.listener().held(), 1U) << "from the address that got the cookie";
    net.run_for(2 * Listener::kCookiePeriod);
    net.inject(init, 0);
    net.run_for(kMillisecond);
    EXPECT_EQ(net.listener().held(), 0U) << "the cookie has expired, and so has the connection";
}

TEST(Stranger, WhoFloodsHandshakesEndsNoConnectionAndKeepsNobodyOut) {
    SecureNet net;
    Node& server = net.serve();
    Node& player = net.dial();
    net.run_for(kSecond);
    player.say("before");
    for (std::uint16_t port = 1; port <= 600; ++port) net.dial("", {}, host_number(9, port));
    net.run_for(20 * kMillisecond);
    const Node& newcomer = net.dial("", {}, host_number(3));
    net.run_for(kSecond);
    player.say("after");
    net.run_for(SecureNet::kRoundTrip);

    EXPECT_THAT(server.heard, ElementsAre("before", "after"));
    EXPECT_EQ(newcomer.openings, 1);
    EXPECT_LT(server.openings, Listener::kHandshakeRate.burst + 20);
    EXPECT_LE(net.listener().held(), Listener::kMaxOfOneOrigin + 3);
}

class Moving : public ::testing::Test {
protected:
    void SetUp() override {
        net.run_for(kSecond);
        talk(net, client, server, kSecond);
    }

    SecureNet net;
    Node& server = net.serve();
    Node& client = net.dial();
};

TEST_F(Moving, AClientIsFollowedToANewPortOrAddressWithinHalfASecond) {
    for (const Endpoint& address :
         {host_number(2, 2000), Endpoint{{{0x20, 1, 0x0D, 0xB8}}, 5}, host_number(2)}) {
        client.address = address;
        client.heard.clear();
        talk(net, client, server, 500 * kMillisecond);
        EXPECT_THAT(client.heard, Not(IsEmpty()));
        EXPECT_EQ(server.moves.back(), address);
    }
    EXPECT_EQ(server.openings, 1);
}

TEST_F(Moving, CopiesFromElsewhereDivertNothingEvenIfTheyComeFirst) {
    const Endpoint thief = host_number(9);
    net.tap = [&](Datagram& datagram) {
        if (datagram.to == kServerAddress) net.inject({thief, kServerAddress, datagram.bytes}, kMillisecond);
        return true;
    };
    talk(net, client, server, 3 * kSecond);
    // And when the client has fallen silent.
    net.run_for(kSecond);
    for (const Datagram& old : std::vector(net.wire)) {
        if (!decode_knock(old.bytes)) net.inject({thief, kServerAddress, old.bytes});  // which anyone may
    }
    net.run_for(kSecond);

    EXPECT_THAT(server.moves, IsEmpty());
    EXPECT_EQ(net.bytes_to(thief), 0U);
    EXPECT_EQ(server.heard.size(), client.heard.size()) << "each once";
}

TEST_F(Moving, AForgedAddressThatCannotAnswerGetsLessThanCameFromIt) {
    const Endpoint victim = host_number(9);
    std::size_t forged_bytes = 0;
    net.tap = [&](Datagram& datagram) {
        if (datagram.to != kServerAddress) return true;
        datagram.from = victim;
        forged_bytes += datagram.bytes.size();
        return true;
    };
    talk(net, client, server, 3 * kSecond);
    EXPECT_THAT(server.moves, IsEmpty());
    EXPECT_GT(net.bytes_to(victim), 0U);
    EXPECT_LT(net.bytes_to(victim), forged_bytes);
}

}  // namespace
}  // namespace backstep::netcode
