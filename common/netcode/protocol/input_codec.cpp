#include "netcode/protocol/input_codec.hpp"

#include "netcode/protocol/payloads.hpp"
#include "netcode/protocol/text.hpp"

namespace backstep::netcode {
namespace {

constexpr std::size_t kSlotBits = 8;
static_assert(kMaxPlayers == 1U << kSlotBits);
static_assert(32 + kMaxPlayers * (kSlotBits + InputCodec::kMaxInputBits) <= 8 * BitWriter::kCapacityBytes);
/// A stick that is moved by hand changes by little in a tick: from -8 to 7.
constexpr std::size_t kSmallBits = 4;
constexpr std::uint8_t kSmallBias = 8;
constexpr std::size_t kKeyDigits = 64;

bool is_arrival(PlayerEvent::Kind kind) {
    return kind == PlayerEvent::Kind::joined || kind == PlayerEvent::Kind::returned;
}

void put_news(Bytes& out, const TickInputs& inputs) {
    Writer writer(out);
    writer(static_cast<std::uint16_t>(inputs.events.size()),
           static_cast<std::uint16_t>(inputs.commands.size()));
    for (const PlayerEvent& event : inputs.events) {
        writer(static_cast<std::uint8_t>(event.kind), event.slot);
        if (is_arrival(event.kind)) writer(event.name, event.key, event.data);
    }
    for (const GameCommand& command : inputs.commands) writer(command.from, command.number, command.payload);
}

PlayerEvent take_event(Reader& reader, const TickInputs& inputs) {
    PlayerEvent event;
    std::uint8_t kind = 0;
    reader(kind, event.slot);
    Reader::require(kind < static_cast<std::uint8_t>(PlayerEvent::Kind::count), "an event is unknown");
    event.kind = static_cast<PlayerEvent::Kind>(kind);
    if (is_arrival(event.kind)) {
        event.name = read_text(reader, kMaxNameBytes);
        event.key = read_text(reader, kKeyDigits);
        reader(event.data);
    }
    Reader::require(event.slot < kMaxPlayers && inputs.has(event.slot) == is_arrival(event.kind) &&
                        (inputs.events.empty() || inputs.events.back().slot < event.slot) &&
                        fits(event.data, kMaxPlayerDataBytes),
                    "an event is malformed");
    return event;
}

void take_news(ByteView& bytes, TickInputs& inputs) {
    Reader reader(bytes);
    std::uint16_t events = 0;
    std::uint16_t commands = 0;
    reader(events, commands);
    Reader::require(commands <= InputCodec::kMaxCommandsInTick, "a tick has too many commands");
    for (; events > 0; --events) inputs.events.push_back(take_event(reader, inputs));
    for (; commands > 0; --commands) {
        GameCommand& command = inputs.commands.emplace_back();
        reader(command.from, command.number, command.payload);
        Reader::require(
            (command.from == kNoSlot || inputs.has(command.from)) && fits(command.payload, kMaxCommandBytes),
            "a command is malformed");
    }
    bytes = bytes.last(reader.remaining());
}

}  // namespace

void InputCodec::write(BitWriter& writer, const Input& before, const Input& input) const {
    const bool moved = input.held != before.held;
    if (!writer.flag(moved || input.pressed != 0)) return;
    const auto biased = [&](std::size_t i) {
        return static_cast<std::uint8_t>(input.held[i] - before.held[i] + kSmallBias);
    };
    bool small = true;
    for (std::size_t i = 0; i < held_bytes_; ++i) small = small && biased(i) < 1U << kSmallBits;
    if (!writer.flag(small) || writer.flag(moved)) {
        for (std::size_t i = 0; i < held_bytes_; ++i) {
            if (writer.flag(input.held[i] != before.held[i]))
                writer.bits(small ? biased(i) : input.held[i], small ? kSmallBits : 8);
        }
        if (!writer.flag(input.pressed != 0)) return;
    }
    const bool wide = writer.flag(input.pressed > 0xF);
    writer.bits(input.pressed, wide ? 16 : 4);
}

void InputCodec::read(BitReader& reader, Input& input) const {
    input.pressed = 0;
    if (!reader.flag()) return;
    const bool small = reader.flag();
    if (!small || reader.flag()) {
        for (std::uint8_t& byte : std::span(input.held).first(held_bytes_)) {
            if (reader.flag())
                byte = static_cast<std::uint8_t>(small ? byte + reader.bits(kSmallBits) - kSmallBias
                                                       : reader.bits(8));
        }
        if (!reader.flag()) return;
    }
    const bool wide = reader.flag();
    input.pressed = static_cast<std::uint16_t>(reader.bits(wide ? 16 : 4));
}

std::size_t InputCodec::size_bits(const Input& before, const Input& input) const {
    BitWriter scratch;
    write(scratch, before, input);
    return scratch.size_bits();
}

void InputCodec::put(Bytes& out, const TickInputs& before, const TickInputs& inputs) const {
    const Slots changed = (inputs.present & ~before.present) | (before.present & ~inputs.present);
    const bool news = !inputs.events.empty() || !inputs.commands.empty();
    BitWriter writer;
    if (writer.flag(!changed.empty() || news || inputs.paused)) {
        writer.flag(inputs.paused);
        writer.flag(news);
        writer.varint(static_cast<std::uint32_t>(changed.count()));
        for_each_slot(changed, [&](PlayerSlot slot) { writer.bits(slot, kSlotBits); });
    }
    for_each_slot(inputs.present,
                  [&](PlayerSlot slot) { write(writer, before.players[slot], inputs.players[slot]); });
    out.insert(out.end(), writer.bytes().begin(), writer.bytes().end());
    if (news) put_news(out, inputs);
}

void InputCodec::take(ByteView& bytes, TickInputs& inputs) const {
    BitReader reader(bytes);
    inputs.events.clear();
    inputs.commands.clear();
    const bool unusual = reader.flag();
    inputs.paused = unusual && reader.flag();
    const bool news = unusual && reader.flag();
    const std::uint32_t changed = unusual ? reader.varint() : 0;
    Reader::require(changed <= kMaxPlayers, "a tick has too many players");
    for (std::uint32_t i = 0; i < changed; ++i) {
        const std::size_t slot = reader.bits(kSlotBits);
        inputs.has(slot) ? inputs.remove(slot) : inputs.present.add(slot);
    }
    for_each_slot(inputs.present, [&](PlayerSlot slot) { read(reader, inputs.players[slot]); });
    Reader::require(!reader.failed(), "the data ends early");
    bytes = bytes.subspan(reader.bytes_read());
    if (news) take_news(bytes, inputs);
}

Input InputCodec::trimmed(Input input) const {
    std::ranges::fill(std::span(input.held).subspan(held_bytes_), 0);
    return input;
}

}  // namespace backstep::netcode
