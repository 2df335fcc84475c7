#include "netcode/client/input_log.hpp"

namespace backstep::netcode {

InputLog::InputLog(const Spans& spans, std::size_t held_bytes, PlayerSlot self, Tick start_tick)
    : spans_(spans),
      codec_(held_bytes),
      self_(self),
      true_(2 * spans.inputs),  // a history's length behind the confirmed tick, and as much ahead of it
      received_through_(start_tick),
      own_(spans.inputs) {
    decoded_.reserve(kMaxTicksInPacket);
}

bool InputLog::read_true_inputs(BitReader& reader, const ServerHeader& header, Tick confirmed_tick) {
    const TickInputs* before = header.continues ? true_.find(header.first_tick - 1) : nullptr;
    if (header.continues && before == nullptr) return false;
    TickInputs inputs = before != nullptr ? *before : TickInputs{};
    decoded_.clear();
    while (decoded_.size() < header.count && !reader.failed()) {
        codec_.read(reader, inputs);
        decoded_.push_back(inputs);
    }
    if (!reader.finished()) return false;

    Tick tick = header.first_tick;
    for (const TickInputs& decoded : decoded_) {
        if (tick > received_through_ && tick <= confirmed_tick + spans_.inputs) true_.put(tick) = decoded;
        ++tick;
    }
    restart_after(received_through_);
    return true;
}

void InputLog::restart_after(Tick tick) {
    received_through_ = tick;
    while (true_.find(received_through_ + 1) != nullptr) ++received_through_;
}

void InputLog::add_own(Tick tick, const Input& input) {
    if (own_newest_) {
        const Input held{.held = own_.at(*own_newest_).held};
        for (Tick skipped = std::max(*own_newest_, tick - own_.capacity()) + 1; skipped < tick; ++skipped) {
            own_.put(skipped) = held;
        }
    } else {
        own_acknowledged_ = tick - 1;
    }
    own_.put(tick) = codec_.trimmed(input);
    own_newest_ = tick;
}

void InputLog::acknowledge_own(Tick tick) {
    if (own_newest_) own_acknowledged_ = std::clamp(tick, own_acknowledged_, *own_newest_);
}

Tick InputLog::last_addable_tick() const {
    const Tick window = std::min<Tick>(kMaxTicksInPacket, own_.capacity());
    const Tick newest = own_newest_.value_or(own_acknowledged_);
    for (Tick tick = std::max(own_acknowledged_, newest - window) + 1; tick <= newest; ++tick) {
        if (own_.at(tick).pressed != 0) return tick + window - 1;
    }
    return std::numeric_limits<Tick>::max();
}

void InputLog::write_own(BitWriter& writer, ClientHeader header) const {
    const Tick newest = own_newest_.value_or(own_acknowledged_);
    const Tick limit =
        std::max(own_acknowledged_, newest - std::min<Tick>(kMaxTicksInPacket, own_.capacity())) + 1;
    Tick first = newest + 1;
    for (std::size_t bits = kMaxClientHeaderBits + 2 * InputCodec::kMaxInputBits;
         first > limit && bits <= kMaxMessageBits;) {
        if (--first < newest) bits += codec_.size_bits(own_.at(first), own_.at(first + 1));
    }
    header.first_tick = first;
    header.count = static_cast<std::uint32_t>(newest + 1 - first);
    write(writer, header);
    for (Tick tick = first; tick <= newest; ++tick) {
        codec_.write(writer, tick == first ? Input{} : own_.at(tick - 1), own_.at(tick));
    }
}

TickInputs InputLog::best_guess(Tick tick, const TickInputs& previous) const {
    if (const TickInputs* known = true_.find(tick)) return *known;
    TickInputs guess = previous;
    for_each_slot(guess.present, [&](PlayerSlot slot) { guess.players[slot].pressed = 0; });
    if (const Input* own = own_.find(tick); own != nullptr && guess.has(self_)) guess.players[self_] = *own;
    return guess;
}

}  // namespace backstep::netcode
