#pragma once

#include <backstep/match.hpp>
#include <backstep/ticket.hpp>

#include <functional>
#include <string>

namespace backstep::netcode {

struct ServerConfig {
    std::string name;
    int tick_rate = 60;
    int max_players = 16;  ///< Bots included.
    Tick first_tick = 0;
    std::string build;
    /// Optional. As GameDefinition::admit.
    std::function<std::string(const Visitor&)> admit;
    ServerRules rules{};
    std::string scene{};                ///< The first match's name.
    std::vector<std::string> scenes{};  ///< The names of those that it plays in turn; at most kMaxScenes.
    Tick match_ticks = 0;               ///< A match ends after so many steps. Zero: only by its rules.
    Tick result_ticks = 300;
    /// Not zero: each match waits until it has so many players, bots included, and all are ready.
    int wait_for_players = 0;
    Tick ready_ticks = 1800;  ///< How long it then waits for the last to be ready.
    /// For the whole of Spans::states, and not only while a client may need them for a repair.
    bool keeps_all_states = false;
    /// If set, everyone needs a ticket. It gets one, which may be empty, and the client's key. It throws
    /// DecodeError with the reason for a refusal.
    std::function<Ticket(const std::string& ticket, const std::string& client_key)> check_ticket{};
};

}  // namespace backstep::netcode
