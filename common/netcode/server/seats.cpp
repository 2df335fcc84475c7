#include "netcode/server/seats.hpp"

#include <algorithm>

namespace backstep::netcode {

PlayerSlot Seats::find(Micros now, const std::optional<Token>& token) const {
    for (std::size_t slot = 0; token && slot < seats_.size(); ++slot) {
        const Seat& seat = seats_[slot];
        if (seat.claimed(now) && seat.token && same_secret(*seat.token, *token))
            return static_cast<PlayerSlot>(slot);
    }
    return kNoSlot;
}

PlayerSlot Seats::vacancy(Micros now, const Slots& promised) const {
    PlayerSlot given_up = kNoSlot;
    for (std::size_t slot = 0; slot < seats_.size(); ++slot) {
        const Seat& seat = seats_[slot];
        if (promised.has(slot)) continue;
        if (!seat.claimed(now)) return static_cast<PlayerSlot>(slot);
        if (seat.taken || seat.reason != DisconnectReason::goodbye) continue;
        if (given_up == kNoSlot || seat.kept_until < seats_[given_up].kept_until) {
            given_up = static_cast<PlayerSlot>(slot);
        }
    }
    return given_up;
}

int Seats::taken() const {
    return static_cast<int>(std::ranges::count(seats_, true, &Seat::taken));
}

void Seats::leave(Micros now, PlayerSlot slot, DisconnectReason reason) {
    seats_[slot] = {false, seats_[slot].token, now + kRejoinWindow, reason};
}

}  // namespace backstep::netcode
