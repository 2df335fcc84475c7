// Reading the tickets that ticket.hpp makes.
#pragma once

#include <backstep/ticket.hpp>

#include <map>
#include <set>

#include "netcode/secure/signature.hpp"

namespace backstep::runtime {

/// For a client, which cannot check the signature: the key of the server that the ticket is for. Throws
/// DecodeError.
std::string server_key_in(std::string_view ticket);

/// A server's check of tickets.
class TicketGate {
public:
    /// A matchmaker's clock may be so far ahead of ours.
    static constexpr std::int64_t kClockSlackS = 60;

    /// A ticket from any of the `matchmakers` will do.
    TicketGate(std::vector<netcode::VerifyingKey> matchmakers, std::string server_key)
        : matchmakers_(std::move(matchmakers)), server_key_(std::move(server_key)) {}

    /// A client that has shown a ticket in time may reconnect with it for so long after its expiry.
    static constexpr std::int64_t kReconnectS = 4 * std::int64_t{3600};

    /// Throws DecodeError, with the reason for the player.
    Ticket check(std::string_view ticket, const std::string& client_key, std::int64_t now_s);

private:
    /// With one ticket, further clients may join but not come back after its expiry.
    static constexpr std::size_t kMaxClientsOfTicket = 8;

    std::vector<netcode::VerifyingKey> matchmakers_;
    std::string server_key_;
    /// The clients that have shown each ticket in time, by its expiry and digest.
    std::map<std::pair<std::int64_t, netcode::Block<16>>, std::set<std::string>> holders_;
};

}  // namespace backstep::runtime
