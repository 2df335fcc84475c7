#include "netcode/server/roll.hpp"

#include "netcode/protocol/payloads.hpp"

namespace backstep::netcode {

void Roll::arrive(PlayerEvent who, bool rejoined) {
    depart(who.slot, !rejoined);
    Seat& seat = seats_[who.slot];
    seat.holder = std::move(who);
    seat.is_news = true;
}

void Roll::depart(PlayerSlot slot, bool for_good) {
    Seat& seat = seats_[slot];
    seat.holder.reset();
    seat.owes_left = seat.owes_left || (for_good && (present_ | lost_).has(slot));
}

void Roll::note(const GameCommand& command) {
    if (command.from == kNoSlot || command.payload.type != Picks::kType ||
        !fits(command.payload, kMaxPlayerDataBytes))
        return;
    Payload& data = seats_[command.from].holder.value().data;
    if (data.type.empty() || data.type == Picks::kType) data = command.payload;
}

void Roll::start_match() {
    present_ = lost_ = {};
    for (Seat& seat : seats_) {
        seat.is_news = true;
        seat.owes_left = false;
    }
}

void Roll::call(TickInputs& inputs, std::ptrdiff_t& room) {
    using Kind = PlayerEvent::Kind;
    for_each_slot(inputs.present | present_ | lost_, [&](PlayerSlot slot) {
        Seat& seat = seats_[slot];
        if (std::exchange(seat.owes_left, false)) {
            inputs.events.push_back({Kind::left, slot});
            inputs.remove(slot);
            lost_.remove(slot);
        } else if (!inputs.has(slot)) {
            if (present_.has(slot)) inputs.events.push_back({Kind::lost, slot});
            lost_.add(slot);
        } else if (seat.is_news && room > 0) {
            PlayerEvent& event = inputs.events.emplace_back(seat.holder.value());
            event.kind = (present_ | lost_).has(slot) ? Kind::returned : Kind::joined;
            room -= static_cast<std::ptrdiff_t>(weight_of(event.data) + event.name.size() + event.key.size());
            seat.is_news = false;
            lost_.remove(slot);
        } else if (!present_.has(slot)) {
            inputs.remove(slot);
        }
    });
    present_ = inputs.present;
}

}  // namespace backstep::netcode
