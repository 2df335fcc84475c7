#include "netcode/client/input_log.hpp"

#include <limits>

namespace backstep::netcode {
namespace {

/// How many unacknowledged inputs may have a press.
constexpr Tick kMaxOpenPresses = 255;
/// For a packet's first tick, which is coded against nothing.
constexpr std::size_t kOpeningBits = kMaxLocalPlayers * InputCodec::kMaxInputBits;
static_assert(kMaxClientHeaderBits + kOpeningBits + kMaxLocalPlayers * kMaxTicksInPacket +
                      kMaxOpenPresses * InputCodec::kMaxPressBits <=
                  kMaxMessageBits,
              "All open presses must fit one packet");

}  // namespace

InputLog::InputLog(const Spans& spans, std::size_t held_bytes, std::vector<PlayerSlot> locals,
                   Tick start_tick, Outbox& outbox)
    : spans_(spans),
      codec_(held_bytes),
      locals_(std::move(locals)),
      outbox_(outbox),
      assembler_(held_bytes, start_tick),
      true_(2 * spans.inputs),  // a history's length behind the confirmed tick, and as much ahead of it
      received_through_(start_tick),
      own_(spans.inputs) {}

bool InputLog::read_true_inputs(const ServerHeader& header, ByteView body, Tick confirmed_tick) {
    const Tick before = assembler_.through();
    if (!assembler_.add(header, body, confirmed_tick + spans_.inputs, true_)) return false;
    for (Tick tick = std::max(before, assembler_.through() - true_.capacity()) + 1;
         tick <= assembler_.through(); ++tick) {
        if (const TickInputs* inputs = true_.find(tick)) outbox_.note_true_inputs(tick, *inputs, locals_);
    }
    restart_after(received_through_);
    return true;
}

void InputLog::restart_after(Tick tick) {
    received_through_ = tick;
    while (true_.find(received_through_ + 1) != nullptr) ++received_through_;
}

void InputLog::add_own(Tick tick, OwnInputs inputs) {
    if (own_newest_) {
        OwnInputs held = own_.at(*own_newest_);
        for (Input& input : held) input.pressed = 0;
        for (Tick skipped = std::max(*own_newest_, tick - own_.capacity()) + 1; skipped < tick; ++skipped)
            own_.put(skipped) = held;
    } else {
        own_acknowledged_ = tick - 1;
    }
    for (Input& input : inputs) input = codec_.trimmed(input);
    own_.put(tick) = inputs;
    own_newest_ = tick;
}

void InputLog::acknowledge_own(Tick tick) {
    if (own_newest_) own_acknowledged_ = std::clamp(tick, own_acknowledged_, *own_newest_);
}

std::pair<Tick, Tick> InputLog::open_ticks() const {
    const Tick newest = own_newest_.value_or(own_acknowledged_);
    return {std::max(own_acknowledged_, newest - std::min<Tick>(kMaxTicksInPacket, own_.capacity())) + 1,
            newest};
}

Tick InputLog::presses_in(Tick tick) const {
    return std::ranges::count_if(own_.at(tick), [](const Input& input) { return input.pressed != 0; });
}

Tick InputLog::last_addable_tick() const {
    const auto [first, newest] = open_ticks();
    Tick last = std::numeric_limits<Tick>::max();
    Tick presses = 0;
    for (Tick tick = newest; tick >= first; --tick) {
        if (presses_in(tick) == 0) continue;
        presses += presses_in(tick);
        last = std::min(tick + std::min<Tick>(kMaxTicksInPacket, own_.capacity()) - 1,
                        newest + (kMaxOpenPresses - presses) / std::ssize(locals_));
    }
    return last;
}

void InputLog::write_own(BitWriter& writer, ClientHeader header) const {
    const auto [first, newest] = open_ticks();
    const auto press_bits = [&](Tick tick) {
        return locals_.size() + static_cast<std::size_t>(presses_in(tick)) * InputCodec::kMaxPressBits;
    };
    std::size_t bits = kMaxClientHeaderBits + kOpeningBits;
    for (Tick tick = first; tick <= newest; ++tick) bits += press_bits(tick);
    Tick first_whole = newest;
    for (; first_whole > first; --first_whole) {
        for (std::size_t local = 0; local < locals_.size(); ++local)
            bits += codec_.size_bits(own_.at(first_whole - 1)[local], own_.at(first_whole)[local]);
        bits -= press_bits(first_whole);
        if (bits > kMaxMessageBits) break;
    }

    header.received_through = assembler_.through();
    header.held = assembler_.held();
    header.first_tick = first;
    header.count = static_cast<std::uint32_t>(newest + 1 - first);
    write(writer, header);
    OwnInputs before{};
    for (Tick tick = first; tick <= newest; ++tick) {
        for (std::size_t local = 0; local < locals_.size(); ++local) {
            const Input input{own_.at(std::max(tick, first_whole))[local].held, own_.at(tick)[local].pressed};
            codec_.write(writer, std::exchange(before[local], input), input);
        }
    }
}

TickInputs InputLog::best_guess(Tick tick, const TickInputs& previous) const {
    if (const TickInputs* known = true_.find(tick)) return *known;
    TickInputs guess{.present = previous.present, .players = previous.players, .paused = previous.paused};
    for_each_slot(guess.present, [&](PlayerSlot slot) { guess.players[slot].pressed = 0; });
    const OwnInputs* own = own_.find(tick);
    for (std::size_t local = 0; own != nullptr && local < locals_.size(); ++local) {
        if (guess.has(locals_[local])) guess.players[locals_[local]] = (*own)[local];
    }
    if (!guess.paused) outbox_.predict(tick, received_through_ + 1, locals_, guess);
    return guess;
}

}  // namespace backstep::netcode
