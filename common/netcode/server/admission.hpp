#pragma once

#include <map>

#include "netcode/protocol/messages.hpp"
#include "netcode/protocol/rate_limit.hpp"

namespace backstep::netcode {

/// The peers that are connected and not yet admitted. It checks their games, and queues those that pass.
class Admission {
public:
    /// A peer that leaves us waiting for its Hello for this long is refused.
    static constexpr Micros kPatience = 5 * kSecond;
    /// For each origin, after a burst that lets one machine fill the server with bots.
    static constexpr Micros kHelloInterval = 500 * kMillisecond;

    struct Applicant {
        PeerId peer = 0;
        PublicKey key{};
        Hello hello;
        std::vector<CompanionHello> companions;
        std::string ticket;
        std::string account{};  ///< From the ticket, once that is checked.
    };

    class Door {
    public:
        virtual ~Door() = default;
        /// It may not call back into the Admission.
        virtual void refuse(PeerId peer, const std::string& reason) = 0;
    };

    Admission(GameIdentity game, int seats, Door& door)
        : game_(std::move(game)), door_(door), hellos_({std::max(seats, 64) + 36, kHelloInterval}) {}

    void connected(Micros now, PeerId peer, Origin origin, const PublicKey& key);
    void disconnected(PeerId peer) { pending_.erase(peer); }
    /// False if it is out of place, and then nothing changes.
    [[nodiscard]] bool receive(Micros now, PeerId peer, const Hello& hello);
    [[nodiscard]] bool receive(PeerId peer, const CompanionHello& hello);
    [[nodiscard]] bool receive(PeerId peer, const TicketPart& part);
    void refuse_the_silent(Micros now);
    /// Takes out the one that connected first, of those that have passed.
    std::optional<Applicant> next_applicant();

    [[nodiscard]] bool has(PeerId peer) const { return pending_.contains(peer); }
    [[nodiscard]] std::size_t size() const { return pending_.size(); }

private:
    struct PendingPeer {
        Origin origin = 0;
        PublicKey key{};
        Micros since = 0;
        std::optional<Hello> hello;  ///< Once it has passed.
        std::vector<CompanionHello> companions{};
        std::string ticket{};

        [[nodiscard]] bool introduced() const {
            return hello && companions.size() == hello->companions && ticket.size() == hello->ticket_bytes;
        }
    };

    [[nodiscard]] std::string objection_to(const Hello& hello) const;
    void refuse(PeerId peer, const std::string& reason);

    GameIdentity game_;
    Door& door_;
    OriginLimits hellos_;
    std::map<PeerId, PendingPeer> pending_;
};

}  // namespace backstep::netcode
