// A whole tick of a match, on the server and on a client, leaves the heap alone. The virtual match of the
// other tests allocates for every packet, so this one has a plain wire of its own.
#include <gtest/gtest.h>

#include "arena/arena.hpp"
#include "base/spsc_queue.hpp"
#include "netcode/client/client_core.hpp"
#include "netcode/server/server_core.hpp"
#include "support/allocation_count.hpp"

namespace backstep::netcode {
namespace {

/// One direction, three ticks long.
class Wire {
public:
    void put(Channel channel, ByteView message) {
        Packet packet{channel, message.size()};
        std::ranges::copy(message, packet.bytes.begin());
        ASSERT_TRUE(stages_[now_].push(packet));
    }
    template <class Receive>
    void advance(const Receive& receive) {
        now_ = (now_ + 1) % stages_.size();
        for (Packet packet; stages_[now_].pop(packet);)
            receive(packet.channel, std::span(packet.bytes).first(packet.size));
    }

private:
    struct Packet {
        Channel channel = Channel::control;
        std::size_t size = 0;
        std::array<std::byte, kMaxMessageBytes> bytes{};
    };
    using Stage = SpscQueue<Packet>;

    std::array<Stage, 3> stages_{Stage(64), Stage(64), Stage(64)};
    std::size_t now_ = 0;
};

struct Hosts : ServerHost, ClientHost {
    void send(PeerId /*peer*/, Channel channel, ByteView message) override { down.put(channel, message); }
    void disconnect(PeerId /*peer*/) override { ADD_FAILURE(); }
    void flush() override {}
    void compress_snapshot(RawSnapshot raw) override { snapshot = SnapshotPacker().pack(std::move(raw)); }
    void notify(const ServerEvent& /*event*/) override {}

    void send(Channel channel, ByteView message) override { up.put(channel, message); }
    void on_desync(DesyncReport&& /*report*/) override { ADD_FAILURE(); }

    Wire up;
    Wire down;
    PackedSnapshot snapshot;
};

TEST(Allocation, NoneInAMatchAfterWarmUp) {
#if defined(__SANITIZE_ADDRESS__)
    GTEST_SKIP() << "under this sanitizer, pages come from the heap";
#endif
    Hosts hosts;
    const auto server_game = arena::make_game();
    const auto client_game = arena::make_game();
    const auto player = arena::make_bot(9);
    ServerCore server({}, *server_game, *arena::load_match({"arena"}), hosts);
    for (std::uint64_t bot = 0; bot < 3; ++bot) server.add_bot("bot", arena::make_bot(bot));
    server.connected(0, 1, 0);
    ClientCore client({}, *client_game, *player, hosts);

    const auto allocations_in = [&](Tick ticks) {
        const std::size_t before = testing::allocation_count();
        for (; ticks > 0; --ticks) {
            const Micros now = server.history().tick() * kSecond / 60;
            hosts.up.advance(
                [&](Channel channel, ByteView bytes) { server.receive(now, 1, channel, bytes); });
            if (hosts.snapshot.compressed) server.snapshot_compressed(std::exchange(hosts.snapshot, {}));
            server.tick(now);
            hosts.down.advance([&](Channel channel, ByteView bytes) { client.receive(now, channel, bytes); });
            client.advance(now);
        }
        return testing::allocation_count() - before;
    };
    EXPECT_GT(allocations_in(1200), 0U);
    const std::uint64_t rollbacks = client.stats().rollbacks;
    EXPECT_EQ(allocations_in(600), 0U);
    EXPECT_GT(client.stats().rollbacks, rollbacks + 100);
}

}  // namespace
}  // namespace backstep::netcode
