#include "runtime/transport/network.hpp"

#include <backstep/error.hpp>

#include <enet/enet.h>
#include <gmock/gmock.h>

#include "netcode/protocol/messages.hpp"
#include "runtime/platform/clock.hpp"
#include "runtime/transport/link_conditioner.hpp"
#include "secure/secure_net.hpp"
#include "support/process.hpp"

namespace backstep::runtime {
namespace {

using netcode::Channel;
using Kind = NetworkEvent::Kind;

NetworkEvent next_event(Network& network) {
    NetworkEvent event;
    if (!testing::eventually([&] { return network.poll(event); })) throw std::runtime_error("no event came");
    return event;
}

Network::Connect call(const Network& server) {
    return {{{server.address()}}};
}

TEST(Invite, IsAHostWithOrWithoutAPortAndAKey) {
    const std::string key(64, 'a');
    for (const auto& [typed, meant] : std::vector<std::pair<std::string, std::string>>{
             {"127.0.0.1", "127.0.0.1:27850"},
             {"0.0.0.0:9", "127.0.0.1:9"},
             {"[::]:9", "127.0.0.1:9"},
             {"::1", "[::1]:27850"},
             {"[::1]", "[::1]:27850"},
             {" 127.0.0.1:8, [::1]:9/" + std::string(64, 'A') + "\r\n", "127.0.0.1:8,[::1]:9/" + key}})
        EXPECT_EQ(resolve_server(typed).str(), meant);
    EXPECT_EQ(resolve_server("localhost:9").addresses.front().str(), "127.0.0.1:9");
    EXPECT_EQ(resolve_server("::1", 9, key).str(), "[::1]:9/" + key);

    for (const char* bad : {"", ":1", "127.0.0.1:", "127.0.0.1:0", "127.0.0.1:65536", "127.0.0.1:1x", "[::1",
                            "[::1]9", "127.0.0.1,", "127.0.0.1/", "127.0.0.1/abc"})
        EXPECT_THROW(resolve_server(bad), UsageError) << bad;
    EXPECT_THROW(resolve_server("::1/" + key, 9, std::string(64, 'b')), UsageError);
}

TEST(Network, ReliableMessagesCrossALossyLinkInOrderAndOthersAreDelayedOrLost) {
    Network server(Network::Listen{Address::loopback()});
    const LinkConditioner link({server.address()}, {40 * kMillisecond, 0, 0.1F}, 1);
    std::optional<Network> client(std::in_place, Network::Connect{{link.entrances()}});
    const NetworkEvent connected = next_event(*client);
    ASSERT_EQ(connected.kind, Kind::connected);

    constexpr int kMessages = 200;
    const netcode::Bytes large(netcode::kMaxMessageBytes);  // a datagram each
    const Micros start = clock_now();
    for (int i = 0; i < kMessages; ++i) {
        const std::array number{static_cast<std::byte>(i)};
        client->send(connected.peer, Channel::ticks, large);
        client->send(connected.peer, Channel::control, number);
        client->flush();
        sleep_until(clock_now() + 2 * kMillisecond);
    }

    ASSERT_EQ(next_event(server).kind, Kind::connected);
    int unreliable = 0;
    for (int reliable = 0; reliable < kMessages;) {
        const NetworkEvent event = next_event(server);
        ASSERT_EQ(event.kind, Kind::message);
        EXPECT_GE(event.time - start, 20 * kMillisecond);
        if (event.message.channel == Channel::ticks) {
            ++unreliable;
        } else {
            ASSERT_EQ(std::to_integer<int>(event.message.buffer[0]), reliable++);
        }
    }
    EXPECT_GT(unreliable, 0);
    EXPECT_LT(unreliable, kMessages);
    EXPECT_GT(client->bytes_sent(), kMessages * (netcode::kMaxMessageBytes + 28));
    EXPECT_EQ(server.rejected_packets(), 0U);
}

TEST(Network, AFloodIsCountedAndDroppedAndOtherPeersAreStillHeard) {
    Network server(Network::Listen{Address::loopback()});
    Network flooder(call(server));
    const netcode::PeerId flooded = next_event(flooder).peer;
    const netcode::PeerId flooding = next_event(server).peer;
    Network other(call(server));
    const netcode::PeerId calm = next_event(other).peer;
    ASSERT_EQ(next_event(server).kind, Kind::connected);

    const std::array<std::byte, 1> byte{};
    ASSERT_TRUE(testing::eventually([&] {
        for (int count = 0; count < 300; ++count) flooder.send(flooded, Channel::ticks, byte);
        flooder.flush();
        return server.rejected_packets() > 3000;
    }));
    other.send(calm, Channel::control, byte);
    other.flush();
    NetworkEvent event = next_event(server);
    for (int count = 0; count < 100'000 && event.peer == flooding; ++count) event = next_event(server);
    EXPECT_NE(event.peer, flooding);
    EXPECT_EQ(event.kind, Kind::message);
}

TEST(Network, AnOverfullSendQueueCostsNoOtherPeerAnything) {
    Network server(Network::Listen{Address::loopback()});
    const Network swamped(call(server));
    const netcode::PeerId swamped_id = next_event(server).peer;
    Network other(call(server));
    const netcode::PeerId other_id = next_event(server).peer;
    ASSERT_EQ(next_event(other).kind, Kind::connected);

    // Each burst is faster than the network's thread, until one is too much.
    std::array<std::byte, 1> number{};
    NetworkEvent event;
    int sent = 0;
    for (; sent < 200 && !server.poll(event); ++sent) {
        for (int count = 0; count < 20'000; ++count) server.send(swamped_id, Channel::control, number);
        number[0] = static_cast<std::byte>(sent);
        server.send(other_id, Channel::control, number);
    }
    if (sent == 200) event = next_event(server);
    EXPECT_EQ(std::pair(event.kind, event.peer), std::pair(Kind::lost, swamped_id));
    for (int expected = 0; expected < sent; ++expected) {
        event = next_event(other);
        ASSERT_EQ(event.kind, Kind::message);
        ASSERT_EQ(std::to_integer<int>(event.message.buffer[0]), expected);
    }
    EXPECT_FALSE(server.poll(event));
}

TEST(Network, SnapshotsForEveryoneLeaveRoomForTheTicks) {
    Network server(Network::Listen{Address::loopback()});
    const Network loading(call(server));
    const netcode::PeerId loading_id = next_event(server).peer;
    Network playing(call(server));
    const netcode::PeerId playing_id = next_event(server).peer;
    ASSERT_EQ(next_event(playing).kind, Kind::connected);

    // As many as a new match gives a full server to send at once.
    const netcode::Bytes chunk(netcode::kMaxMessageBytes);
    for (std::uint8_t tick = 0; tick < 32; ++tick) {
        for (int count = 0; count < 1024; ++count) server.send(loading_id, Channel::chunks, chunk);
        server.send(playing_id, Channel::ticks, std::array{std::byte{tick}});
    }
    server.flush();
    for (std::uint8_t tick = 0; tick < 32; ++tick)
        ASSERT_EQ(next_event(playing).message.buffer[0], std::byte{tick});
}

TEST(Listener, HasRoomForEveryPlayerAndSpectatorAtOnce) {
    netcode::SecureNet net;
    const netcode::SecureNet::Node& server = net.serve();
    for (std::uint16_t port = 1; port <= kMaxPlayers; ++port) net.dial("", {}, netcode::host_number(2, port));
    for (std::uint16_t port = 1; port <= netcode::kMaxSpectators; ++port)
        net.dial("", {}, netcode::host_number(3, port));
    net.run_for(2 * kSecond);
    EXPECT_EQ(server.openings, kMaxPlayers + netcode::kMaxSpectators);
    EXPECT_EQ(server.expiries, 0);
}

TEST(Network, AFailedSendAndAnOversizedDatagramAreCountedApart) {
    const Network caller(Network::Connect{{{Address::loopback()}}});  // nothing can be sent to port 0
    EXPECT_TRUE(testing::eventually([&] { return caller.failed_sends() > 0; }));
    EXPECT_EQ(caller.rejected_packets(), 0U);

    const Network server(Network::Listen{Address::loopback()});
    UdpSocket(Address::loopback()).send(server.address(), netcode::Bytes(8000));
    EXPECT_TRUE(testing::eventually([&] { return server.rejected_packets() == 1; }));
    EXPECT_EQ(server.failed_sends(), 0U);
}

TEST(Network, SaysGoodbyeWhenItIsDestroyed) {
    Network server(Network::Listen{Address::loopback()});
    {
        Network client(call(server));
        ASSERT_EQ(next_event(client).kind, Kind::connected);
        ASSERT_EQ(next_event(server).kind, Kind::connected);
    }
    EXPECT_EQ(next_event(server).kind, Kind::closed);
}

TEST(Network, TellsEachSideTheOthersKeyOverIpv6) {
    const netcode::KeyPair host(netcode::random_secret());
    const netcode::KeyPair guest(netcode::random_secret());
    Network server(Network::Listen{.address = Address::loopback_v6(), .identity = host.secret});
    // As for a name with both records, of which only the second leads to the server.
    const UdpSocket silent(Address::loopback());
    Network client(
        Network::Connect{.server = {{silent.address(), server.address()}}, .identity = guest.secret});
    EXPECT_EQ(next_event(client).key, host.key);
    const NetworkEvent event = next_event(server);
    EXPECT_EQ(event.key, guest.key);
    EXPECT_TRUE(event.address.str().starts_with("[::1]:"));
}

TEST(FirstRelease, ItsClientIsToldThatTheVersionsDiffer) {
    const Network server(Network::Listen{Address::loopback()});
    ASSERT_EQ(enet_initialize(), 0);
    const ENetAddress here{htonl(INADDR_LOOPBACK), 0};
    const ENetAddress there{here.host, server.address().port};
    const std::unique_ptr<ENetHost, void (*)(ENetHost*)> old(enet_host_create(&here, 1, 3, 0, 0),
                                                             enet_host_destroy);
    ENetPeer* peer = enet_host_connect(old.get(), &there, 3, 0);
    std::optional<netcode::ServerMessage> answer;
    ASSERT_TRUE(testing::eventually([&] {
        ENetEvent event{};
        enet_host_service(old.get(), &event, 0);
        // Its Hello, with the shortest names.
        const std::array<std::uint8_t, 33> hello{0, 1};
        if (event.type == ENET_EVENT_TYPE_CONNECT)
            enet_peer_send(peer, 0,
                           enet_packet_create(hello.data(), hello.size(), ENET_PACKET_FLAG_RELIABLE));
        if (event.type != ENET_EVENT_TYPE_RECEIVE) return false;
        answer = netcode::decode_server_message(
            std::as_bytes(std::span(event.packet->data, event.packet->dataLength)));
        enet_packet_destroy(event.packet);
        return true;
    }));
    EXPECT_THAT(std::get<netcode::Refusal>(answer.value()).reason, ::testing::HasSubstr("versions differ"));
    EXPECT_LE(server.bytes_sent(), server.bytes_received());
}

}  // namespace
}  // namespace backstep::runtime
