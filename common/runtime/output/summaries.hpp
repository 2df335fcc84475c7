// The JSON that `--summary` writes and commands print. Scripts rely on these keys; docs/commands.md lists
// them.
#pragma once

#include <optional>

#include "netcode/protocol/telemetry.hpp"
#include "netcode/server/host.hpp"
#include "netcode/simulator/soak.hpp"
#include "runtime/transport/server_finder.hpp"

namespace backstep::runtime {

/// A summary's lists stop growing here, so that a process can run for months.
inline constexpr std::size_t kMaxSummaryEntries = 1000;

struct ClientSummary {
    struct Repair {
        netcode::Desync desync;
        std::string report_path;  ///< Empty if none was written.
    };

    struct Chat {
        std::string from;
        std::string text;
    };

    std::optional<Tick> joined_tick;
    Tick confirmed_tick = 0;
    double join_ms = 0;
    std::string server_key;
    std::string key;
    int rejoins = 0;
    int matches = 0;
    bool diverging = false;
    double rtt_ms = 0;
    double tick_ms_p50 = 0;
    double tick_ms_p99 = 0;
    netcode::ClientStats stats;
    std::uint64_t bytes_sent = 0;
    std::uint64_t bytes_received = 0;
    std::vector<netcode::Injection> injected;
    std::vector<Repair> desyncs;
    std::vector<Chat> chat;
};

using Position = std::array<float, 3>;

struct ServerSummary {
    struct Player {
        netcode::PlayerStats stats;
        std::optional<Position> start_position;
        std::optional<Position> position;
    };

    Tick ticks = 0;
    double tick_ms_p50 = 0;
    double tick_ms_p99 = 0;
    std::uint64_t rejected_packets = 0;
    std::uint64_t failed_sends = 0;
    std::vector<Player> players;
    std::uint32_t matches = 0;
    std::string result{};      ///< Of the last match.
    bool interrupted = false;  ///< The server stopped before that match was over.
    std::string server_key{};
};

std::string to_json(const ClientSummary& summary);
std::string to_json(const ServerSummary& summary);
std::string to_json(const std::vector<FoundServer>& servers);
/// The last two are paths, or empty.
std::string to_json(std::uint64_t seed, const netcode::SoakResult& result, const std::string& report,
                    const std::string& recording);

}  // namespace backstep::runtime
