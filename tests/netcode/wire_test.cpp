// Encodings, and what happens to bytes that are not one.
#include <backstep/error.hpp>

#include <gmock/gmock.h>

#include "netcode/protocol/snapshot.hpp"
#include "netcode/protocol/text.hpp"
#include "test_match.hpp"

namespace backstep::netcode {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;

Bytes random_bytes(Random& random) {
    Bytes bytes(random.below(random.chance(0.5F) ? 24 : 1300));
    for (std::byte& byte : bytes) byte = static_cast<std::byte>(random.bits());
    if (!bytes.empty()) bytes[0] &= std::byte{7};
    return bytes;
}

TEST(InputCodec, RoundTripsJoinsLeavesAndPresses) {
    Random random(3);
    const InputCodec codec(kMaxHeldBytes);
    TickInputs before;
    for (int tick = 0; tick < 2000; ++tick) {
        TickInputs inputs;
        Slots present = before.present;
        if (random.chance(0.1F)) present = {{random.bits(), random.bits(), random.bits(), random.bits()}};
        for_each_slot(present, [&](PlayerSlot slot) {
            Input input{.held = before.players[slot].held};
            std::uint8_t& byte = input.held[random.below(kMaxHeldBytes)];
            if (random.chance(0.3F))
                byte += static_cast<std::uint8_t>(random.chance(0.5F) ? random.bits() : random.below(19) - 9);
            if (random.chance(0.2F)) input.pressed = static_cast<std::uint16_t>(1U << random.below(16));
            inputs.set(slot, input);
            if (!before.has(slot))
                inputs.events.push_back({.slot = slot, .name = "Zoë", .data = {"kit", Bytes(slot)}});
            if (random.chance(0.01F)) inputs.commands.push_back({slot, 7, {"go", Bytes(random.below(4097))}});
        });
        inputs.paused = random.chance(0.05F);
        Bytes coded;
        codec.put(coded, before, inputs);
        ByteView rest = coded;
        codec.take(rest, before);
        ASSERT_TRUE(rest.empty());
        ASSERT_TRUE(before == inputs) << tick;
    }
}

TEST(InputCodec, RefusesNewsThatContradictsWhoIsPresentOrIsPastALimit) {
    const auto round_trip = [](TickInputs inputs) {
        inputs.set(1, {});
        Bytes coded;
        InputCodec(3).put(coded, {}, inputs);
        ByteView rest = coded;
        TickInputs decoded;
        InputCodec(3).take(rest, decoded);
    };
    EXPECT_NO_THROW(round_trip({.events = {{.slot = 1}}, .commands = {{.from = 1}, {.from = kNoSlot}}}));
    EXPECT_THROW(round_trip({.events = {{.slot = 2}}}), DecodeError);
    EXPECT_THROW(round_trip({.events = {{PlayerEvent::Kind::left, 1}}}), DecodeError);
    EXPECT_THROW(round_trip({.events = {{PlayerEvent::Kind::left, 256}}}), DecodeError);
    EXPECT_THROW(round_trip({.events = {{.slot = 1}, {.slot = 1}}}), DecodeError);
    EXPECT_THROW(round_trip({.commands = {{.from = 2}}}), DecodeError);
    EXPECT_THROW(round_trip({.commands = {{.payload = {"a\n"}}}}), DecodeError);
    EXPECT_THROW(round_trip({.commands = {{.payload = {"a", Bytes(kMaxCommandBytes + 1)}}}}), DecodeError);
}

TEST(Headers, TheLongestOnesFitTheirAllowance) {
    constexpr Tick kFar = Tick{1} << 40;
    HeldTicks held{.count = kMaxHeldRanges};
    for (Tick place = 0; HeldTicks::Range & range : held.ranges) {
        range = {kFar + (place + 1) * HeldTicks::kMaxSpan, kFar + (place + 2) * HeldTicks::kMaxSpan};
        place += 2;
    }
    BitWriter client;
    write(client,
          ClientHeader{.rtt_ms = 1, .received_through = kFar, .adopted = true, .count = 255, .held = held});
    EXPECT_LE(client.size_bits(), kMaxClientHeaderBits);
    BitWriter joining;
    write(joining,
          ClientHeader{.rtt_ms = 1, .received_through = kFar, .receipt = {~0U}, .count = 255, .held = held});
    EXPECT_LE(joining.size_bits(), kMaxClientHeaderBits);
    BitWriter server;
    write(server, ServerHeader{.tick = kFar,
                               .arrival = Arrival{1, 7, Arrival::kMaxWait},
                               .input_ack = 0,
                               .standing = Standing{},
                               .count = 255,
                               .fragment = ServerHeader::Fragment{}});
    EXPECT_LE(server.size_bits(), kMaxServerHeaderBits);
}

TEST(Messages, AreRejectedWhenCutShortPaddedOrOutOfRange) {
    const SnapshotBegin begin{
        .epoch = 1, .tick = 9, .first_bad_tick = 5, .raw_bytes = 9, .compressed_bytes = 9};
    Bytes bytes = encode(begin);
    EXPECT_EQ(std::get<SnapshotBegin>(decode_server_message(bytes).value()).first_bad_tick, 5);
    for (std::size_t size = 0; size < bytes.size(); ++size)
        EXPECT_FALSE(decode_server_message(ByteView(bytes).first(size)));
    bytes.emplace_back();
    EXPECT_FALSE(decode_server_message(bytes));

    EXPECT_FALSE(decode_server_message(encode(Welcome{.tick_rate = 0})));
    EXPECT_FALSE(decode_server_message(encode(Welcome{.tick_rate = 60, .slot = 256})));
    EXPECT_FALSE(decode_server_message(encode(Welcome{.tick_rate = 60, .tick = -1})));
    EXPECT_FALSE(decode_server_message(encode(RosterUpdate{{{256, "x"}}})));
    EXPECT_FALSE(decode_server_message(encode(HashRequest{1, 1'000'000})));
    EXPECT_FALSE(
        decode_server_message(encode(SnapshotBegin{.epoch = 1, .raw_bytes = ~0U, .compressed_bytes = 1})));
}

TEST(Snapshot, MustDecompressToExactlyTheAnnouncedSize) {
    const Bytes compressed = compress(Bytes(1'000'000));
    EXPECT_EQ(decompress(compressed, 1'000'000).size(), 1'000'000U);
    EXPECT_THROW(decompress(compressed, 1000), DecodeError);
    EXPECT_THROW(decompress(compressed, 2'000'000), DecodeError);
}

/// Sends a snapshot over a link that passes `capacity` chunks in a round trip and loses a twentieth of those.
/// Returns how many round trips and how many chunks that took.
std::pair<int, int> transfer(const Bytes& raw, int capacity) {
    const Bytes compressed = compress(raw);
    SnapshotSender sender(1, std::make_shared<const Bytes>(compressed));
    SnapshotReceiver receiver({.raw_bytes = static_cast<std::uint32_t>(raw.size()),
                               .compressed_bytes = static_cast<std::uint32_t>(compressed.size())});
    Random random(1);
    int round = 0;
    int sent = 0;
    for (; !receiver.complete() && round < 1000; ++round) {
        for (int room = capacity; const std::optional<SnapshotChunk> chunk = sender.next_chunk(round);
             ++sent) {
            if (--room < 0 || random.chance(0.05F)) continue;
            EXPECT_TRUE(receiver.add(decode_chunk(encode(*chunk)).value()));
        }
        sender.acknowledge(receiver.receipt());
        sender.give_up_on(round);
    }
    EXPECT_TRUE(receiver.raw() == raw);
    return {round, sent};
}

TEST(Snapshot, RandomLossHardlySlowsATransferAndANarrowLinkIsNotSwamped) {
    constexpr int kChunks = 1000;
    Bytes raw(kChunks * kChunkBytes);
    Random random(2);
    for (std::byte& byte : raw) byte = static_cast<std::byte>(random.bits());
    EXPECT_LE(transfer(raw, 1000).first, 16);
    EXPECT_LE(transfer(raw, 12).second, kChunks * 3 / 2);

    SnapshotReceiver receiver({.compressed_bytes = kMaxSnapshotBytes});
    EXPECT_FALSE(receiver.add({1, kChunkSpan, ByteView(raw).first(kChunkBytes)})) << "too far ahead";
    EXPECT_FALSE(receiver.add({1, 0, ByteView(raw).first(5)})) << "too short";
}

TEST(Text, KeepsAccentsAndReplacesWhatATerminalWouldObey) {
    EXPECT_EQ(clean_name("Zoë 李 🙂 %s"), "Zoë 李 🙂 %s");
    EXPECT_EQ(clean_name("a\n\x1b[2J\xc2\x9b"), "a??[2J?");
    EXPECT_EQ(clean_name("\xff\xc0\xaf\xed\xa0\x80\xe2\x82"), "????????");
    EXPECT_EQ(clean_text("ééé", 5), "éé");
    for (const char* mark : {"\u200E", "\u200F", "\u061C", "\u200B", "\uFEFF"})
        EXPECT_EQ(clean_name(std::string("a") + mark + "b"), "a?b");
}

TEST(BadPackets, FromAStrangerOrAPlayerAreCountedAndDisturbNobody) {
    TestMatch match;
    Seat& honest = match.join();
    Seat& faulty = match.join();
    match.run_for(kSecond);
    Random random(9);
    for (int round = 0; round < 5000; ++round) {
        const auto channel = static_cast<Channel>(random.below(2));
        match.server().receive(match.now(), random.chance(0.5F) ? faulty.peer() : 77, channel,
                               random_bytes(random));
        match.run_for(kMillisecond);
    }

    EXPECT_GT(match.server().rejected_packets(), 4950U);
    EXPECT_THAT(honest.wrong_ticks(), IsEmpty());
    EXPECT_GT(honest.hashes.rbegin()->first, match.tick() - 30);
}

TEST(BadPackets, WellFormedLiesAboutTicksAreHarmless) {
    TestMatch match;
    Seat& honest = match.join();
    Seat& liar = match.join();
    match.run_for(kSecond);
    Random random(4);
    const auto any_tick = [&] {
        const Tick reach = Tick{1} << random.below(31);
        return match.tick() - reach + random.below(static_cast<std::uint32_t>(2 * reach));
    };
    for (int round = 0; round < 20'000; ++round) {
        const ClientHeader header{.sequence = static_cast<std::uint16_t>(random.bits()),
                                  .received_through = any_tick(),
                                  .epoch = static_cast<Epoch>(liar.on_server().snapshots_sent),
                                  .adopted = random.chance(0.8F),
                                  .receipt = {random.below(1000), random.bits()},
                                  .confirmed_tick = any_tick(),
                                  .first_tick = any_tick(),
                                  .count = 1};
        BitWriter writer;
        write(writer, header);
        InputCodec(3).write(writer, Input{}, Input{.pressed = 1});
        match.server().receive(match.now(), liar.peer(), Channel::ticks, writer.bytes());
        match.server().receive(match.now(), liar.peer(), Channel::control, encode(HashList{any_tick(), {}}));
        match.run_for(kMillisecond);
    }

    EXPECT_GT(liar.on_server().desyncs, 0U);
    EXPECT_LE(liar.on_server().snapshots_sent, 22U);
    EXPECT_THAT(honest.wrong_ticks(), IsEmpty());
    EXPECT_GT(honest.hashes.rbegin()->first, match.tick() - 30);
}

TEST(BadPackets, FromAFalseServerAreCountedByTheClient) {
    TestMatch match;
    Seat& seat = match.join();
    match.run_for(kSecond);
    Random random(11);
    for (int round = 0; round < 5000; ++round) {
        seat.core().receive(seat.local_time(), static_cast<Channel>(random.below(2)), random_bytes(random));
        match.run_for(kMillisecond);
    }
    EXPECT_GT(seat.core().stats().rejected_packets, 4950U);
}

TEST(BadPackets, ASnapshotThatIsNotTheAnnouncedStateEndsTheClientInWords) {
    TestMatch match;
    Seat& seat = match.join();
    match.run_for(kSecond);
    Bytes raw;
    TallyGame().new_state()->save(raw);
    const Bytes compressed = compress(raw);
    seat.core().receive(
        seat.local_time(), Channel::control,
        encode(SnapshotBegin{2, match.tick(), 12345, std::nullopt, static_cast<std::uint32_t>(raw.size()),
                             static_cast<std::uint32_t>(compressed.size())}));
    seat.core().receive(seat.local_time(), Channel::chunks, encode(SnapshotChunk{2, 0, compressed}));
    match.run_for(kSecond);

    EXPECT_THAT(seat.core().failure(), HasSubstr("snapshot is unusable"));
}

}  // namespace
}  // namespace backstep::netcode
