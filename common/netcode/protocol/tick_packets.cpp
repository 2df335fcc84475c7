#include "netcode/protocol/tick_packets.hpp"

#include <cmath>

namespace backstep::netcode {
namespace {

constexpr std::size_t kSlotBits = 8;
constexpr std::size_t kRttBits = 12;
constexpr std::size_t kPerMilleBits = 10;
constexpr std::size_t kDesyncBits = 16;

void write_saturated(BitWriter& writer, int value, std::size_t bits) {
    writer.bits(static_cast<std::uint64_t>(std::clamp(value, 0, (1 << bits) - 1)), bits);
}

}  // namespace

void write(BitWriter& writer, const ClientHeader& header) {
    writer.bits(header.sequence, 16);
    if (writer.flag(header.rtt_ms.has_value())) write_saturated(writer, *header.rtt_ms, kRttBits);
    writer.bits(header.match, kMatchBits);
    writer.tick(header.received_through);
    Tick before = header.received_through;
    for (const HeldTicks::Range& range : header.held.all()) {
        writer.flag(true);
        writer.varint(static_cast<std::uint32_t>(range.first - before));
        writer.varint(static_cast<std::uint32_t>(range.last - range.first));
        before = range.last;
    }
    if (header.held.count < kMaxHeldRanges) writer.flag(false);
    writer.bits(header.epoch, 8);
    if (writer.flag(header.adopted)) {
        writer.signed_varint(header.received_through - header.confirmed_tick);
        writer.bits(header.hash_chain, 64);
    } else {
        writer.varint(header.receipt.first_missing);
        for (std::size_t bit = 0; bit < kChunkSpan; ++bit) writer.flag(header.receipt.have[bit]);
    }
    writer.bits(header.count, 8);
    if (header.count != 0) writer.signed_varint(header.first_tick - header.received_through);
}

ClientHeader read_client_header(BitReader& reader, Tick nearby) {
    ClientHeader header;
    header.sequence = static_cast<std::uint16_t>(reader.bits(16));
    if (reader.flag()) header.rtt_ms = static_cast<int>(reader.bits(kRttBits));
    header.match = static_cast<std::uint8_t>(reader.bits(kMatchBits));
    header.received_through = reader.tick(nearby);
    for (Tick before = header.received_through; header.held.count < kMaxHeldRanges && reader.flag();) {
        const Tick first = before + reader.varint();
        before = first + reader.varint();
        header.held.ranges[header.held.count++] = {first, before};
    }
    header.epoch = static_cast<Epoch>(reader.bits(8));
    header.adopted = reader.flag();
    if (header.adopted) {
        header.confirmed_tick = header.received_through - reader.signed_varint();
        header.hash_chain = reader.bits(64);
    } else {
        header.receipt.first_missing = reader.varint();
        for (std::size_t bit = 0; bit < kChunkSpan; ++bit) header.receipt.have[bit] = reader.flag();
    }
    header.count = static_cast<std::uint32_t>(reader.bits(8));
    if (header.count != 0) header.first_tick = header.received_through + reader.signed_varint();
    return header;
}

void write(BitWriter& writer, const ServerHeader& header) {
    writer.bits(header.match, kMatchBits);
    writer.tick(header.tick);
    if (writer.flag(header.arrival.has_value())) {
        writer.bits(header.arrival->sequence, 16);
        writer.bits(header.arrival->missed_before, 3);
        writer.varint(static_cast<std::uint32_t>(header.arrival->wait / Arrival::kWaitUnit));
    }
    if (writer.flag(header.input_ack.has_value())) writer.signed_varint(*header.input_ack - header.tick);
    writer.bits(header.epoch, 8);
    writer.signed_varint(header.tick - header.verified_tick);
    if (writer.flag(header.standing.has_value())) {
        writer.bits(header.standing->slot, kSlotBits);
        write_saturated(writer, header.standing->rtt_ms, kRttBits);
        write_saturated(writer, header.standing->late_per_mille, kPerMilleBits);
        write_saturated(writer, header.standing->desyncs, kDesyncBits);
    }
    if (writer.flag(header.delivery.has_value())) {
        for (const float share : {header.delivery->lost, header.delivery->reordered})
            write_saturated(writer, static_cast<int>(std::lround(share * 1000)), kPerMilleBits);
    }
    writer.bits(header.count, 8);
    writer.signed_varint(header.tick - (header.first_tick + header.count - 1));
    writer.flag(header.continues);
    if (writer.flag(header.fragment.has_value())) {
        writer.bits(header.fragment->index, 5);
        writer.bits(header.fragment->total_bytes, 16);
    }
}

ServerHeader read_server_header(BitReader& reader, Tick nearby) {
    ServerHeader header;
    header.match = static_cast<std::uint8_t>(reader.bits(kMatchBits));
    header.tick = reader.tick(nearby);
    if (reader.flag()) {
        Arrival& arrival = header.arrival.emplace();
        arrival.sequence = static_cast<std::uint16_t>(reader.bits(16));
        arrival.missed_before = static_cast<std::uint32_t>(reader.bits(3));
        arrival.wait = reader.varint() * Arrival::kWaitUnit;
        reader.require(arrival.wait <= Arrival::kMaxWait);
    }
    if (reader.flag()) header.input_ack = header.tick + reader.signed_varint();
    header.epoch = static_cast<Epoch>(reader.bits(8));
    header.verified_tick = header.tick - reader.signed_varint();
    if (reader.flag()) {
        Standing& standing = header.standing.emplace();
        standing.slot = static_cast<PlayerSlot>(reader.bits(kSlotBits));
        standing.rtt_ms = static_cast<int>(reader.bits(kRttBits));
        standing.late_per_mille = static_cast<int>(reader.bits(kPerMilleBits));
        standing.desyncs = static_cast<int>(reader.bits(kDesyncBits));
    }
    if (reader.flag()) {
        Delivery& delivery = header.delivery.emplace();
        for (float* share : {&delivery.lost, &delivery.reordered})
            *share = static_cast<float>(reader.bits(kPerMilleBits)) / 1000;
    }
    header.count = static_cast<std::uint32_t>(reader.bits(8));
    const Tick last_tick = header.tick - reader.signed_varint();
    header.first_tick = last_tick - header.count + 1;
    header.continues = reader.flag();
    if (reader.flag()) {
        ServerHeader::Fragment& fragment = header.fragment.emplace(ServerHeader::Fragment{});
        fragment.index = static_cast<std::uint32_t>(reader.bits(5));
        fragment.total_bytes = static_cast<std::uint32_t>(reader.bits(16));
        reader.require(header.count == 1 && fragment.total_bytes <= kMaxTickBytes &&
                       fragment.index * kFragmentBytes < fragment.total_bytes);
    }
    reader.require(header.count > 0 && is_tick(header.first_tick));
    reader.require(is_tick(header.tick) && last_tick <= header.tick && header.verified_tick <= header.tick);
    return header;
}

}  // namespace backstep::netcode
