#pragma once

#include <optional>

#include "netcode/protocol/protocol.hpp"

namespace backstep::netcode {

/// Turns who holds each seat into what the step is told. It catches up at the next tick that is played, so no
/// event is lost in a pause, and a tick without either lies between two players of one slot.
class Roll {
public:
    explicit Roll(int seats) : seats_(static_cast<std::size_t>(seats)) {}

    /// `who` has the slot, name, key and data. `rejoined`: it is the one who had the seat before.
    void arrive(PlayerEvent who, bool rejoined);
    void depart(PlayerSlot slot, bool for_good);
    /// A command that changes a player's Picks does so for later matches too.
    void note(const GameCommand& command);
    /// The new match's step knows nobody.
    void start_match();

    /// `inputs.present` has those whose inputs have begun. This takes out who may not enter yet, and adds the
    /// events. Arrivals wait once they have used up `room`, in bytes.
    void call(TickInputs& inputs, std::ptrdiff_t& room);

    /// Whether the step knows the seat's present holder.
    [[nodiscard]] bool has_entered(PlayerSlot slot) const {
        return seats_[slot].holder && !seats_[slot].is_news;
    }
    /// Those whom the step awaits back.
    [[nodiscard]] const Slots& lost() const { return lost_; }

private:
    struct Seat {
        std::optional<PlayerEvent> holder;
        bool is_news = false;
        bool owes_left = false;
    };

    std::vector<Seat> seats_;
    Slots present_;
    Slots lost_;
};

}  // namespace backstep::netcode
