#include "netcode/simulator/truth.hpp"

namespace backstep::netcode {

std::uint64_t digest_of_news(const TickInputs& inputs) {
    if (inputs.events.empty() && inputs.commands.empty()) return 0;
    Bytes coded;
    InputCodec(0).put(coded, {}, {.events = inputs.events, .commands = inputs.commands});
    return hash_bytes(coded);
}

void Truth::add(const History& history) {
    const Tick tick = history.tick();
    if (tick == 0) {
        starts_.push_back(end_);
        present_ = lost_ = {};
    }
    const TickInputs& inputs = history.frame(tick).inputs;
    ticks_.put(end_++) = {history.hash(tick), digest_of_news(inputs)};
    if (!inputs.paused) return check_events(tick, inputs);
    audit(inputs.events.empty() && inputs.commands.empty(), tick, "a paused tick has a command or an event");
}

void Truth::check_events(Tick tick, const TickInputs& inputs) {
    using Kind = PlayerEvent::Kind;
    for (const PlayerEvent& event : inputs.events) {
        const bool known = (present_ | lost_).has(event.slot);
        audit(event.kind == Kind::lost ? present_.has(event.slot) : known != (event.kind == Kind::joined),
              tick, "a player's event is out of turn");
        present_.remove(event.slot);
        lost_.remove(event.slot);
        if (event.kind != Kind::left) (event.kind == Kind::lost ? lost_ : present_).add(event.slot);
    }
    audit(inputs.present == present_, tick, "a player came or went without an event");
}

const Truth::Entry* Truth::find(MatchNumber match, Tick tick) const {
    if (match == 0 || match > starts_.size()) return nullptr;
    const Tick place = starts_[match - 1] + tick;
    return match < starts_.size() && place >= starts_[match] ? nullptr : ticks_.find(place);
}

}  // namespace backstep::netcode
