#pragma once

#include "netcode/server/config.hpp"
#include "netcode/server/member.hpp"
#include "netcode/server/roll.hpp"

namespace backstep::netcode {

/// Checks commands, and stamps each with its tick.
class CommandDesk {
public:
    /// Of all clients together, in the bytes of `weight_of`: 64 KB a second. Every client downloads them.
    static constexpr Rate kRate{16 << 10, 16};
    /// Of the server and its bots.
    static constexpr std::size_t kMaxOwnWaiting = 256;

    CommandDesk(const ServerRules& rules, Members& members, const Roll& roll)
        : rules_(rules), members_(members), roll_(roll) {}

    /// From the server or from its bot. False if too many wait.
    bool issue(PlayerSlot from, Payload payload);
    void start_match() { own_.clear(); }

    /// One tick's circumstances.
    struct Moment {
        Micros now;
        const History& history;
        const MatchStatus& match;
    };
    /// Adds to the next tick's `inputs` what is due, until `room` bytes are used up, and answers the senders.
    /// If that tick is paused, it only refuses what is meant for a match that is over.
    void stamp(const Moment& moment, TickInputs& inputs, std::ptrdiff_t room);

private:
    [[nodiscard]] std::string objection_to(const GameCommand& command, const Moment& moment) const;
    /// Empty if the member's oldest command has to wait.
    std::optional<CommandAnswer> decide(Member& member, const Moment& moment, TickInputs& inputs);

    const ServerRules& rules_;
    Members& members_;
    const Roll& roll_;
    std::deque<GameCommand> own_;
    RateLimit limit_{kRate};
    PeerId first_ = 0;
};

}  // namespace backstep::netcode
