// Tickets, by which a matchmaker decides who plays on a server that has `--ticket-key`. docs/tickets.md has
// the format, for matchmakers in other languages.
#pragma once

#include <backstep/input.hpp>

#include <string_view>

namespace backstep {

inline constexpr std::size_t kMaxAccountBytes = 128;
inline constexpr std::size_t kMaxTicketBytes = 4096;

struct Ticket {
    std::string server_key{};  ///< Of the only server that takes it, as that logs and publishes it.
    /// The player's identity at the matchmaker, as plain text. An account has one seat, from any machine.
    std::string account{};
    std::int64_t expires_s = 0;  ///< Since 1970. Whoever has joined with it may reconnect for 4 hours more.
    std::string name{};          ///< Empty: the one that the client gives.
    Payload data{};              ///< In place of ClientOptions::data.
    int players = 1;             ///< How many may share the client. Zero: it may only watch.
    std::string client_key{};    ///< If not empty, the only client that may use it.

    bool operator==(const Ticket&) const = default;
};

// `secret_key` is 64 hexadecimal digits of 32 random bytes, as in the file that `backstep ticket` makes. Both
// throw std::invalid_argument, which names what is wrong.

/// For ClientOptions::ticket.
std::string make_ticket(const Ticket& ticket, std::string_view secret_key);
/// For `--ticket-key`. It is no secret.
std::string public_ticket_key(std::string_view secret_key);

}  // namespace backstep
