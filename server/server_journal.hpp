#pragma once

#include <map>

#include "runtime/output/summaries.hpp"
#include "runtime/platform/address.hpp"

namespace backstep::server {

/// A server event, with what the runtime knows about it.
struct ServerNews {
    netcode::ServerEvent event;
    runtime::Address address;
    bool connection_lost = false;
    std::optional<runtime::Position> position{};  ///< Of a player who has entered or is leaving.
    std::uint32_t match = 0;                      ///< As in the MatchStatus, as is the next.
    std::string scene{};
};

/// The log line for a host. Empty if there is nothing to tell.
std::string log_line(const ServerNews& news);

/// Collects everyone who has played, for the summary.
class PlayerRecords {
public:
    void note(const ServerNews& news);
    /// For one who has left, or is still there at the end.
    void close(const netcode::PlayerStats& stats, const std::optional<runtime::Position>& position);
    [[nodiscard]] const std::vector<runtime::ServerSummary::Player>& players() const { return players_; }

private:
    std::map<PlayerSlot, std::optional<runtime::Position>> start_positions_;
    std::vector<runtime::ServerSummary::Player> players_;
};

}  // namespace backstep::server
