#include "netcode/recording/tick_codec.hpp"

#include "netcode/protocol/input_codec.hpp"
#include "netcode/recording/varint.hpp"

namespace backstep::netcode {
namespace {

void read_format1_inputs(ByteView& bytes, std::size_t held_bytes, const TickInputs& before,
                         TickInputs& inputs) {
    inputs.present.words[0] = before.present.words[0] ^ take_number(bytes);
    for_each_slot(inputs.present, [&](PlayerSlot slot) {
        Input& input = inputs.players[slot];
        for (std::size_t i = 0; i < held_bytes; ++i)
            input.held[i] = static_cast<std::uint8_t>(before.players[slot].held[i] + take_byte(bytes));
        input.pressed = static_cast<std::uint16_t>(take_number(bytes));
    });
}

}  // namespace

void write_hash(Bytes& out, std::uint64_t hash) {
    for (int shift = 0; shift < 64; shift += 8) put_byte(out, hash >> shift);
}

std::uint64_t read_hash(ByteView& bytes) {
    std::uint64_t hash = 0;
    for (int shift = 0; shift < 64; shift += 8) hash |= std::uint64_t{take_byte(bytes)} << shift;
    return hash;
}

std::vector<RecordedTick> read_ticks(ByteView& bytes, std::size_t count, std::size_t held_bytes,
                                     std::uint32_t format) {
    std::vector<RecordedTick> ticks(count);
    for (RecordedTick& tick : ticks) tick.hash = read_hash(bytes);
    const TickInputs nobody;
    for (std::size_t i = 0; i < count; ++i) {
        const TickInputs& before = i == 0 ? nobody : ticks[i - 1].inputs;
        if (format == 1) {
            read_format1_inputs(bytes, held_bytes, before, ticks[i].inputs);
        } else {
            InputCodec(held_bytes).take(bytes, ticks[i].inputs = before);
        }
    }
    return ticks;
}

}  // namespace backstep::netcode
