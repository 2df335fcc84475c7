#pragma once

#include "netcode/secure/keys.hpp"
#include "netcode/server/host.hpp"

namespace backstep::netcode {

/// Who has which slot. The seat of a player who has gone is kept for its token, for kRejoinWindow.
class Seats {
public:
    explicit Seats(int count) : seats_(static_cast<std::size_t>(count)) {}

    /// The seat that is taken with this token, or kept for it; else kNoSlot.
    [[nodiscard]] PlayerSlot find(Micros now, const std::optional<Token>& token) const;
    /// The lowest free seat; else the one whose player said goodbye longest ago; else kNoSlot.
    [[nodiscard]] PlayerSlot vacancy(Micros now, const Slots& promised = {}) const;
    /// Whether it is taken, or kept.
    [[nodiscard]] bool is_claimed(Micros now, PlayerSlot slot) const { return seats_[slot].claimed(now); }
    [[nodiscard]] int taken() const;

    void take(PlayerSlot slot, const std::optional<Token>& token) { seats_[slot] = {true, token}; }
    void leave(Micros now, PlayerSlot slot, DisconnectReason reason);

private:
    struct Seat {
        bool taken = false;
        std::optional<Token> token;
        Micros kept_until = 0;
        DisconnectReason reason = DisconnectReason::lost;

        [[nodiscard]] bool claimed(Micros now) const { return taken || (token && now <= kept_until); }
    };

    std::vector<Seat> seats_;
};

}  // namespace backstep::netcode
