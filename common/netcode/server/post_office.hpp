#pragma once

#include "netcode/server/config.hpp"
#include "netcode/server/member.hpp"

namespace backstep::netcode {

inline constexpr const char* kServerName = "server";

/// Carries the messages that the simulation never sees, chat among them. A client that posts faster than its
/// rate gets its receipts later, and so slows down. One that reads too slowly loses messages, and holds up
/// nobody.
class PostOffice {
public:
    /// Of all clients together, in the bytes of `weight_of`: 32 KB a second.
    static constexpr Rate kRate{32 << 10, 32};

    PostOffice(const ServerRules& rules, Members& members, ServerHost& host)
        : rules_(rules), members_(members), host_(host) {}

    /// The server's own.
    void send(Tick tick, Payload payload, const std::optional<Slots>& to);
    /// Passes on what clients have posted, and sends each what it has room for.
    void run(Micros now, const History& history);

private:
    [[nodiscard]] std::string objection_to(Micros now, Member& sender, const GameMessage& message,
                                           const History& history) const;
    void pass_on(Micros now, Member& sender, Post post, const History& history);
    void deliver(Tick tick, const GameMessage& message, const std::optional<Slots>& to, const Member* sender);

    const ServerRules& rules_;
    Members& members_;
    ServerHost& host_;
    RateLimit limit_{kRate};
    PeerId first_ = 0;
};

}  // namespace backstep::netcode
